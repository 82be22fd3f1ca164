// Parts a run's inputs into those that can be finished apart, and finishes
// them.

#ifndef RURE_LIB_ENGINE_GROUPS_H
#define RURE_LIB_ENGINE_GROUPS_H

#include "Collect.h"
#include "Verify.h"

namespace rure {

/// Takes the inputs from their host facts to verified drafts.
class GroupRunner {
public:
  GroupRunner(Inputs &Run, const WholeProgram &Program, FactCollector &Facts,
              FixVerifier &Fixes, const RunOptions &Options, Workers &Threads);

  /// A few groups at a time, so that only their kernels' bodies are in memory.
  void finishAll();

  /// Tells Options.OnFindings of those of \p All that it has not had.
  void reportRest(llvm::ArrayRef<Finding> All);

  /// About NOLINT comments.
  std::vector<Note> Remarks;

private:
  void finish(size_t Index);
  void check(llvm::ArrayRef<Input *> Files, Scheduler &Pool);
  std::vector<Finding> finalFindings(InputGroup Group,
                                     const VerifiedFixes &Verified) const;
  void report(llvm::ArrayRef<Finding> Findings);

  Inputs &Run;
  const WholeProgram &Program;
  FactCollector &Facts;
  FixVerifier &Fixes;
  const RunOptions &Options;
  Workers &Threads;
  /// In the order of their first paths.
  std::vector<std::vector<Input *>> Groups;

  std::mutex Lock;
  /// For each group that is finished and not reported.
  std::map<size_t, std::vector<Finding>> Waiting;
  size_t NextToReport = 0;
  std::set<std::tuple<Location, std::string, std::string>> Reported;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_GROUPS_H
