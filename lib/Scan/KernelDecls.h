// Describes a kernel from its declarations.

#ifndef RURE_LIB_SCAN_KERNELDECLS_H
#define RURE_LIB_SCAN_KERNELDECLS_H

#include "Locator.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Mangle.h"

namespace rure {

/// A __global__ function that is no template pattern.
bool isKernel(const clang::FunctionDecl &Function);

/// \p Mangler must be the device's.
std::string deviceSymbol(const clang::FunctionDecl &Function,
                         clang::MangleContext &Mangler);

/// Those of the template, for an instantiation.
std::vector<KernelDeclaration>
kernelDeclarations(const clang::FunctionDecl &Function, Locator &Where);

/// By where a parameter is written, as its first instantiation has it. That is
/// slow to find out, and a fix that another one rules out does not compile.
using MutatedParameters = llvm::DenseMap<clang::SourceLocation, bool>;

Kernel describeKernel(const clang::FunctionDecl &Function,
                      clang::MangleContext &Mangler, Locator &Where,
                      MutatedParameters &Mutated);

} // namespace rure

#endif // RURE_LIB_SCAN_KERNELDECLS_H
