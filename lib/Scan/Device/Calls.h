// What intrinsics, inline PTX and the calls that were not inlined do.

#ifndef RURE_LIB_SCAN_DEVICE_CALLS_H
#define RURE_LIB_SCAN_DEVICE_CALLS_H

#include "CodeBuilder.h"

namespace rure {

/// Returns the result, which is of no use for a call that has none.
Reg lowerCall(llvm::CallBase &Call, CodeBuilder &Out);

/// A fence, by intrinsic or in assembly.
bool isFence(const llvm::Instruction &Inst);

/// Whether \p Call may read what another thread is about to write.
bool readsAtomically(const llvm::CallBase &Call);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_CALLS_H
