// The costs of a launch, from a block in the middle of its grid.

#ifndef RURE_ANALYSIS_COSTRUNS_H
#define RURE_ANALYSIS_COSTRUNS_H

#include "rure/Analysis/LaunchOnArch.h"
#include "rure/Program/LaunchCosts.h"

namespace rure {

struct CostRun {
  const BlockCosts *Costs = nullptr;
  Scenario In;
  /// Empty if the costs are the same for every input.
  Sample Values;
  /// Nothing where the size of the problem decides it.
  std::optional<uint64_t> FixedBlocks;

  const BlockCosts *operator->() const { return Costs; }
  /// "with 'n' at 1024"; empty without inputs.
  std::string inputsText() const;
};

/// With the inputs at values of that kind. Nothing where the block is unknown,
/// or its kernel cannot be followed to the end.
std::optional<CostRun> runForCosts(LaunchOnArch &Launch,
                                   Sample::Kind What = Sample::Kind::Round);
std::optional<CostRun> runForCosts(LaunchOnArch &Launch, const Sample &Values);

/// The variable, or the parameter that points into the memory.
std::string objectName(const LaunchOnArch &Launch, const SiteCost &Site);

/// For the plan.
std::optional<LaunchCosts> costsOf(LaunchOnArch &Launch);

} // namespace rure

#endif // RURE_ANALYSIS_COSTRUNS_H
