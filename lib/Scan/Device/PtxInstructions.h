// Splits inline PTX into instructions, and says what they may do.

#ifndef RURE_LIB_SCAN_DEVICE_PTXINSTRUCTIONS_H
#define RURE_LIB_SCAN_DEVICE_PTXINSTRUCTIONS_H

#include "rure/Program/KernelCode.h"

#include "llvm/ADT/SmallVector.h"

namespace rure {

struct PtxInstruction {
  /// "cp.async.cg.shared.global"
  llvm::StringRef Name;
  llvm::SmallVector<llvm::StringRef, 2> Operands;
  /// It has a predicate, or a label that a branch may return to.
  bool IsPredicated = false;

  llvm::StringRef base() const { return Name.split('.').first; }
  /// "shared" matches "shared::cta" too.
  bool has(llvm::StringRef Modifier) const;
  bool isBlockBarrier() const;
};

std::vector<PtxInstruction> splitAssembly(llvm::StringRef Text);

struct PtxEffects {
  /// ClobberFlags.
  unsigned Memory = 0;
  /// Instructions without operands that stand for the rest.
  llvm::SmallVector<Opcode> Others;
};

PtxEffects effectsOf(llvm::ArrayRef<PtxInstruction> Code);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_PTXINSTRUCTIONS_H
