// The host IR of a file, and what the AST says of its functions.

#ifndef RURE_LIB_SCAN_HOST_HOSTMODULE_H
#define RURE_LIB_SCAN_HOST_HOSTMODULE_H

#include "../Models/ModelTable.h"
#include "rure/Program/Kernel.h"

#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace rure {

struct TopLevelDecls {
  std::vector<clang::Decl *> Decls;
  /// Set while code is generated, which reads more of them from a precompiled
  /// header. They go straight to it.
  clang::ASTConsumer *Generator = nullptr;
};

class HostModule {
public:
  /// Emits \p TopLevel unoptimised, and \p Wanted even where nothing uses them.
  /// It has diagnostics of its own, so errors elsewhere in the file do not stop
  /// it; the declarations that hold them must have lost their bodies.
  HostModule(clang::CompilerInstance &Compiler, TopLevelDecls &TopLevel,
             llvm::ArrayRef<clang::FunctionDecl *> Wanted, ModelTable &Models);

  /// False where clang could not generate the code; nothing else works then.
  bool isValid() const { return Generator->GetModule() != nullptr; }
  llvm::Module &code() { return *Generator->GetModule(); }
  clang::ASTContext &ast() { return Context; }

  const clang::FunctionDecl *declOf(const llvm::Function &Code);
  /// The kernel that \p Code is the host stub of, or null.
  const clang::FunctionDecl *kernelOf(const llvm::Function &Code);
  /// As Kernel::HostArguments.
  std::vector<std::optional<ArgumentSlot>>
  argumentsOf(const clang::FunctionDecl &Kernel);
  /// The C or C++ name of a global function from a system header, else empty.
  llvm::StringRef libraryName(const llvm::Function &Code);
  /// A function of the CUDA runtime or driver, or of a library such as cuBLAS.
  bool isCuda(const llvm::Function &Code) {
    return libraryName(Code).starts_with("cu");
  }
  /// A function of the C or C++ library, or one that a model trusts, which
  /// gives the same on every GPU.
  bool isStandard(const llvm::Function &Code);
  /// One of those that runs none of the program's code, and waits for no
  /// thread.
  bool isSelfContained(const llvm::Function &Code);
  /// A function of the user's whose body is not here.
  bool isExternal(const llvm::Function &Code);
  /// Part of CUB or Thrust, which choose their launches for the device at hand.
  bool isDispatchLibrary(const llvm::Function &Code) {
    return hasRole(Code, FunctionModel::Role::Dispatches);
  }
  const FunctionModel *modelOf(const llvm::Function &Code);
  bool hasRole(const llvm::Function &Code, FunctionModel::Role What) {
    return Models.has(declOf(Code), What);
  }

  ModelTable &Models;

private:
  bool isTrusted(const llvm::Function &Code);
  bool isLibrary(const clang::FunctionDecl &Function) const;

  clang::ASTContext &Context;
  clang::CodeGenOptions Options;
  clang::DiagnosticOptions DiagnosticOptions;
  clang::DiagnosticsEngine Diagnostics;
  llvm::LLVMContext IRContext;
  std::unique_ptr<clang::CodeGenerator> Generator;
  llvm::TargetLibraryInfoImpl KnownToLLVM;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_HOSTMODULE_H
