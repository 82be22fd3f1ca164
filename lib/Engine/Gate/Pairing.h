// Tells which of a baseline's kernels is which of today's.

#ifndef RURE_LIB_ENGINE_GATE_PAIRING_H
#define RURE_LIB_ENGINE_GATE_PAIRING_H

#include "rure/Engine/Baseline.h"

namespace rure {

using KernelRecords = std::vector<const KernelRecord *>;
/// From today's record to the baseline's.
using KernelPairs = std::map<const KernelRecord *, const KernelRecord *>;

/// Moves from the two lists to \p Pairs those that are one kernel on one
/// device, whose parameters may have changed. Where several could be the match,
/// a kernel stays.
void pairKernels(KernelRecords &Before, KernelRecords &After,
                 KernelPairs &Pairs);

} // namespace rure

#endif // RURE_LIB_ENGINE_GATE_PAIRING_H
