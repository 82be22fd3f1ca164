// Reads the kernels' bodies while clang compiles the device side of a file.

#ifndef RURE_SCAN_DEVICESCAN_H
#define RURE_SCAN_DEVICESCAN_H

#include "rure/Dialect/ClangRun.h"
#include "rure/Program/DeviceFacts.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace rure {

/// \p Emitted is the IR that was made from \p Context, with value names and
/// debug locations, before the optimiser. It is left as it is. \p Instantiated
/// are the kernels that the compile instantiated, which may be in system
/// headers. Every local array and struct counts as a stack variable.
DeviceFacts
scanDevice(clang::ASTContext &Context, llvm::Module &Emitted,
           const SourceRoles &Roles,
           llvm::ArrayRef<const clang::FunctionDecl *> Instantiated);

/// Stack memory of an optimised kernel, or of a function that it calls.
struct StackSlot {
  std::string Name;
  uint64_t Bytes = 0;
};
std::vector<StackSlot> stackSlotsOf(llvm::Function &Kernel);

/// Drops the stack variables that the optimiser put in registers.
void keepStackVariables(KernelBody &Body, llvm::ArrayRef<StackSlot> Slots);

} // namespace rure

#endif // RURE_SCAN_DEVICESCAN_H
