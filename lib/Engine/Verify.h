// Recompiles with each remedy's edits, to keep it or drop it.

#ifndef RURE_LIB_ENGINE_VERIFY_H
#define RURE_LIB_ENGINE_VERIFY_H

#include "EditScope.h"
#include "Scheduler.h"
#include "rure/Fix/Edits.h"
#include "rure/Fix/Safety.h"

namespace rure {

/// By check and edits.
using RemedyKey = std::pair<llvm::StringRef, std::vector<Edit>>;

struct VerifiedFix : Fix {
  bool AddsSpills = false;
};
using VerifiedFixes = std::map<RemedyKey, VerifiedFix>;

inline RemedyKey remedyKey(const Draft &Found, const Remedy &Proposal) {
  return {Found.Check, Proposal.Edits};
}

class FixVerifier {
public:
  FixVerifier(const Inputs &Run, const WholeProgram &Program,
              const RunOptions &Options)
      : Run(Run), Program(Program), Options(Options) {}

  /// Tries the proposals of the drafts of \p Group on every architecture, in
  /// every file that compiles the kernel. A fix that must not be made has no
  /// edits, and its description says why. Threads may call it at once.
  VerifiedFixes verify(InputGroup Group, Scheduler &Pool);

  /// Of all groups. An edit that several propose gets the worst verdict.
  VerifiedFixes Verified;
  /// The text that was edited.
  FileTexts Originals;

private:
  void add(const RemedyKey &Key, std::optional<VerifiedFix> Verdict);

  const Inputs &Run;
  const WholeProgram &Program;
  const RunOptions &Options;
  std::mutex Lock;
  std::set<RemedyKey> Failed;
  /// Made on first use, since they read every source of the run.
  std::optional<FixSafety> Safety;
  std::optional<EditScope> Scope;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_VERIFY_H
