// Chooses the blocks of a grid to run, and keeps to a budget of steps.

#ifndef RURE_LIB_ANALYSIS_BLOCKRUNNER_H
#define RURE_LIB_ANALYSIS_BLOCKRUNNER_H

#include "rure/Analysis/KernelRuns.h"

namespace rure {

class BlockRunner {
public:
  explicit BlockRunner(LaunchOnArch &Launch);

  /// The first block and the last that works, where most faults are.
  std::vector<LaunchFault> runEnds(const Scenario &In);
  /// Those two, and what it takes to speak for all the others.
  KernelRuns runForEveryInput(const Scenario &In);

  bool RanOut = false, MetUnknownBranch = false;

private:
  /// Null once the budget is spent.
  const Trace *run(const Scenario &In, const Coordinates &Block);
  const Trace *run(const Scenario &In, const Coordinates &Block,
                   std::vector<LaunchFault> &Faults);
  bool isReadInOtherBlock(const Fault &Unread, Scenario In);
  /// \p In, with one block on each axis that the kernel cannot tell apart.
  Coordinates distinctBlocks(const Scenario &In) const;

  const KernelCode &Code;
  const KernelBody &Body;
  RunCache &Cache;
  uint64_t &Spent;
};

} // namespace rure

#endif // RURE_LIB_ANALYSIS_BLOCKRUNNER_H
