// Compiles an input as if some edits had been made. No file of the user's
// changes.

#ifndef RURE_LIB_ENGINE_RECOMPILE_H
#define RURE_LIB_ENGINE_RECOMPILE_H

#include "Queries.h"
#include "rure/Fix/Edits.h"

namespace rure {

/// Each gives nothing if the edited code does not compile. Thread-safe.
struct Recompiler {
  const Inputs &Run;
  const WholeProgram &Program;
  const RunOptions &Options;
  const FileTexts &Originals;

  std::optional<std::vector<Build>> device(const Input &File, Target Virtual,
                                           const std::set<Edit> &Edits) const;

  /// How many drafts each of \p Checks gives at each location, on a new scan of
  /// the host side, which knows no callers from other files. \p WithBodies
  /// reads the kernels anew too.
  using DraftCounts = std::map<std::pair<llvm::StringRef, Location>, unsigned>;
  std::optional<DraftCounts> countDrafts(const Input &File,
                                         llvm::ArrayRef<llvm::StringRef> Checks,
                                         const std::set<Edit> &Edits,
                                         bool WithBodies) const;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_RECOMPILE_H
