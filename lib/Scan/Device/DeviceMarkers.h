// Adds to a kernel's IR what its instructions do not say.

#ifndef RURE_LIB_SCAN_DEVICE_DEVICEMARKERS_H
#define RURE_LIB_SCAN_DEVICE_DEVICEMARKERS_H

#include "KernelSource.h"

#include "llvm/IR/Function.h"

namespace rure {

namespace marker {
/// Takes a condition and a TrapKind.
inline constexpr llvm::StringLiteral TrapIf = "__rure_trap_if";
/// Takes the number of a collective.
inline constexpr llvm::StringLiteral Collective = "__rure_collective";
} // namespace marker

/// The text of inline assembly; empty for any other value.
llvm::StringRef assemblyOf(const llvm::Value *V);

/// Makes a return of each "exit" in assembly.
void markExits(llvm::Function &Code);

/// Replaces each branch to a trap by a marker. A launch that traps has failed
/// anyway, so what follows an assertion is as certain as what comes before it.
void markTraps(llvm::Function &Code);

/// clang gives "*(float4 *)&Tile[I]" the alignment of the array, and nvcc that
/// of float4.
void alignCasts(llvm::Module &Code, const CastAlignments &Casts,
                Locator &Where);

/// Puts a marker before each call of \p Member.
void markCollective(llvm::Function &Member, unsigned Number);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_DEVICEMARKERS_H
