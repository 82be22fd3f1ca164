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
class Module;
} // namespace llvm

namespace rure {

/// \p Optimized is the IR that was made from \p Context, with value names and
/// debug locations. It is left as it is. \p Instantiated are the kernels that
/// the compile instantiated, which may be in system headers.
DeviceFacts
scanDevice(clang::ASTContext &Context, llvm::Module &Optimized,
           const SourceRoles &Roles,
           llvm::ArrayRef<const clang::FunctionDecl *> Instantiated);

} // namespace rure

#endif // RURE_SCAN_DEVICESCAN_H
