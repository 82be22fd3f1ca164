// Recompiles with each remedy's edits, to keep it or drop it.

#ifndef RURE_LIB_ENGINE_VERIFY_H
#define RURE_LIB_ENGINE_VERIFY_H

#include "Input.h"
#include "Scheduler.h"
#include "rure/Fix/Edits.h"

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

/// Tries the proposals of every input's drafts on every architecture, in every
/// file that compiles the kernel. Puts the text that it edited in \p Originals.
/// A fix that must not be made has no edits, and its description says why.
VerifiedFixes verifyRemedies(const Inputs &Run, const WholeProgram &Program,
                             const RunOptions &Options, Scheduler &Pool,
                             FileTexts &Originals);

} // namespace rure

#endif // RURE_LIB_ENGINE_VERIFY_H
