// Compiles the device side of a file to PTX with clang, in this process.

#ifndef RURE_COMPILERPROCESS_CLANGPTX_H
#define RURE_COMPILERPROCESS_CLANGPTX_H

#include "rure/Dialect/ClangRun.h"

#include "llvm/Support/Error.h"

#include <functional>
#include <memory>
#include <string>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace rure {

/// Any may be empty, but those that see IR need Optimized.
struct PtxObservers {
  /// Makes a consumer that sees the AST before code is generated from it, also
  /// when it has errors. The AST stays alive while Optimized runs.
  std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance &)>
      Ast = nullptr;
  /// These see the IR before the optimiser and after it, with value names and
  /// debug locations. They are not called for a file with errors.
  std::function<void(llvm::Module &)> Emitted = nullptr;
  std::function<void(llvm::Module &)> Optimized = nullptr;
  /// Between the two. It may change only attributes. The flag says that the
  /// command itself asks for debug locations, so that they reach the PTX.
  std::function<void(llvm::Module &, bool)> BeforeInlining = nullptr;
};

/// \p Run has a device command. LLVM's backend ends the
/// process on some inputs, such as an instruction that the target lacks.
llvm::Expected<std::string> compileToPtx(ClangRun &Run,
                                         const PtxObservers &Observers = {});

/// The same, but stops before the backend.
llvm::Error compileToOptimizedIr(ClangRun &Run, const PtxObservers &Observers);

} // namespace rure

#endif // RURE_COMPILERPROCESS_CLANGPTX_H
