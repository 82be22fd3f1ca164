// Compiles an input as if some edits had been made. No file of the user's
// changes.

#ifndef RURE_LIB_ENGINE_RECOMPILE_H
#define RURE_LIB_ENGINE_RECOMPILE_H

#include "Queries.h"
#include "rure/Fix/Edits.h"

namespace rure {

/// Each gives nothing if the edited code does not compile. Thread-safe.
struct Recompiler {
  InputGroup Group;
  const WholeProgram &Program;
  const RunOptions &Options;
  const FileTexts &Originals;

  std::optional<std::vector<Build>> device(const Input &File, Target Virtual,
                                           const std::set<Edit> &Edits) const;

  /// Whether the host side has no error that it did not have before.
  bool hostCompiles(const Input &File, const std::set<Edit> &Edits) const;

  struct Question {
    std::vector<llvm::StringRef> Checks;
    std::vector<Invariant> Observes;
  };
  struct Analysis {
    /// How many drafts each check gives at each location.
    std::map<std::pair<llvm::StringRef, Location>, unsigned> Counts;
    std::vector<Observation> Observed;

    unsigned count(llvm::StringRef Check) const;
  };

  /// On a new scan of the host side, which knows no callers from other files.
  /// \p WithBodies reads the kernels anew too.
  std::optional<Analysis> analyse(const Input &File, const Question &Asked,
                                  const std::set<Edit> &Edits = {},
                                  bool WithBodies = false) const;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_RECOMPILE_H
