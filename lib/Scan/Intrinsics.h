// Spells LLVM's integer instructions and intrinsics with the plain operations
// of a value graph.

#ifndef RURE_LIB_SCAN_INTRINSICS_H
#define RURE_LIB_SCAN_INTRINSICS_H

#include "rure/Program/Value.h"

#include "llvm/IR/IntrinsicInst.h"

namespace rure {

/// For an instruction that has an Op of the same meaning.
std::optional<Op> plainOperation(unsigned Opcode);

/// The optimiser brings these in itself, for a test for a power of two, say.
/// \p Read gives an operand.
std::optional<ValueId>
expandIntrinsic(llvm::IntrinsicInst &Call, ValueGraph &Graph,
                llvm::function_ref<ValueId(llvm::Value *)> Read);

} // namespace rure

#endif // RURE_LIB_SCAN_INTRINSICS_H
