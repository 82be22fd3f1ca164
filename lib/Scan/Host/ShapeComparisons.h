// A comparison of two tensors' shapes reaches the IR as a memcmp.

#ifndef RURE_LIB_SCAN_HOST_SHAPECOMPARISONS_H
#define RURE_LIB_SCAN_HOST_SHAPECOMPARISONS_H

#include "llvm/IR/Function.h"

namespace rure {

/// Writes each as comparisons of the extents. True if there was one.
bool expandShapeComparisons(llvm::Function &Code);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_SHAPECOMPARISONS_H
