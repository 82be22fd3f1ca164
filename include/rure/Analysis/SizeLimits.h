// The limits that a launch's sizes are held to, as the checks of run-time sizes
// and the launch's contract both read them.

#ifndef RURE_ANALYSIS_SIZELIMITS_H
#define RURE_ANALYSIS_SIZELIMITS_H

#include "rure/Analysis/LaunchOnArch.h"
#include "rure/Program/Contract.h"

namespace rure {

struct SizeLimit {
  Quantity Amount;
  uint64_t Most;
  /// "gridDim.y"
  std::string Name;
  /// "gridDim.y may be at most 65535"
  std::string Because;
  /// What else may have another limit.
  enum class Varies { Never, ByKernel, ByDevice } How = Varies::Never;

  WitnessQuery query() const {
    return {ugt(Amount.Value, Most), !Amount.FromConstants};
  }
};

SizeLimit gridLimit(LaunchOnArch &Launch, unsigned Axis);
/// On its threads, and then on its z extent.
std::array<SizeLimit, 2> blockLimits(LaunchOnArch &Launch);
/// These need the architecture's limits.
SizeLimit sharedLimit(LaunchOnArch &Launch);
SizeLimit optInLimit(AttributeCallOnArch &Call);

Contract contractOf(LaunchOnArch &Launch);

} // namespace rure

#endif // RURE_ANALYSIS_SIZELIMITS_H
