// Finds the offsets that a kernel computes as "blockIdx.x * stride" in 32 bits.

#ifndef RURE_LIB_SCAN_DEVICE_STRIDEDOFFSETS_H
#define RURE_LIB_SCAN_DEVICE_STRIDEDOFFSETS_H

#include "llvm/IR/Instructions.h"

namespace rure {

struct NarrowOffset {
  /// The whole of it, as it is widened, and the product in it.
  llvm::Value *Offset;
  llvm::Instruction *Product;
  bool IsSigned;
  uint64_t ElementBytes;
};

/// Those of an address in global memory.
std::vector<NarrowOffset> stridedOffsetsOf(llvm::GetElementPtrInst &Address);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_STRIDEDOFFSETS_H
