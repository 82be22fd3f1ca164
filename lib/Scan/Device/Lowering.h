// Writes a flattened kernel down as a KernelCode.

#ifndef RURE_LIB_SCAN_DEVICE_LOWERING_H
#define RURE_LIB_SCAN_DEVICE_LOWERING_H

#include "../Locator.h"
#include "rure/Program/KernelCode.h"

#include "llvm/IR/Function.h"

namespace rure {

/// \p Kernel comes from the Flattener. The collectives are left to the caller.
KernelCode lowerKernel(llvm::Function &Kernel, Locator &Where);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_LOWERING_H
