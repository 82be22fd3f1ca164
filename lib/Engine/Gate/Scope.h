// How the files of a run lie among those of a baseline.

#ifndef RURE_LIB_ENGINE_GATE_SCOPE_H
#define RURE_LIB_ENGINE_GATE_SCOPE_H

#include "Pairing.h"
#include "Root.h"
#include "Survey.h"

namespace rure {

struct Scope {
  Scope(const Inputs &Run, const Baseline &Accepted, std::string Root);

  std::string portable(const std::string &File) const {
    return portablePath(File, Root);
  }
  /// It was deleted or renamed.
  bool isGone(const std::string &Portable) const {
    return !Analysed.contains(Portable) && !existsUnder(Root, Portable);
  }
  /// It is there, and this run says nothing of it.
  bool isLeftOut(const std::string &Portable) const {
    return !Analysed.contains(Portable) && existsUnder(Root, Portable);
  }
  bool leavesAnyOut() const;

  /// A kernel is followed when it moves to another file.
  KernelPairs pairKernels(const Survey &Seen) const;
  FindingRecord recordOf(const Finding &Found) const;

  const Baseline &Accepted;
  const std::string Root;
  /// Portable paths.
  std::set<std::string> Analysed;
  /// The run saw every launch that the project has.
  const bool IsComplete;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_GATE_SCOPE_H
