// What the checks of run-time sizes share: which inputs are worth a warning,
// and the guard that keeps a failing one away.

#ifndef RURE_LIB_CHECKS_RUNTIMESIZES_H
#define RURE_LIB_CHECKS_RUNTIMESIZES_H

#include "Findings.h"
#include "rure/Analysis/SizeLimits.h"

namespace rure {

extern const OptionInfo DeviceMemoryOption;

/// Whether the data that \p From implies fit a GPU: its threads, the entry's
/// allocations, and \p Bytes. Inputs that it leaves open are \p Rest.
bool fitsGpu(LaunchOnArch &Launch, const Witness &From, const Findings &Out,
             uint64_t Bytes = 0, uint64_t Rest = 1);

/// The least problem size that takes the amount past the limit. Nothing where
/// the code bounds the amount, which is another check's finding.
std::optional<Witness> leastPast(const SizeLimit &Limit, StepInputs &Inputs,
                                 PathCondition &Here);

/// "'k' cannot launch once 'n' is 1025 or more"
Statement failsFrom(const std::optional<KernelOnArch> &Kernel,
                    const Witness &From);

/// Reports \p From, and proposes to test \p Amount, as the source spells it,
/// against the limit. \p Claimed stands for the finding in baselines, in place
/// of the input and its value.
void reportUnbounded(LaunchOnArch &Launch, Findings &Out, llvm::StringRef Cause,
                     const SizeLimit &Limit, const Witness &From,
                     llvm::StringRef Amount, std::optional<Claim> Claimed = {});

} // namespace rure

#endif // RURE_LIB_CHECKS_RUNTIMESIZES_H
