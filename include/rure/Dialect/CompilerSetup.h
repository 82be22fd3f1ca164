// Sets up a clang instance, for a source or a precompiled header: its files,
// its diagnostics and nvcc's dialect.

#ifndef RURE_DIALECT_COMPILERSETUP_H
#define RURE_DIALECT_COMPILERSETUP_H

#include "rure/Dialect/ClangRun.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PPCallbacks.h"

namespace rure {

/// A directory of the dialect's that holds no header.
inline constexpr llvm::StringLiteral EmptyDir = "/rure-dialect/empty";

class FirstError : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  llvm::Error takeError() const;

  /// Is told of every error; may be empty.
  std::function<void(clang::SourceLocation)> OnError;

private:
  std::optional<std::string> Message;
};

/// The real files, with a working directory of their own, and the dialect's.
struct CompilerFiles {
  CompilerFiles();

  /// \p Bytes must outlive these files.
  void embed(llvm::StringRef Path, llvm::StringRef Bytes);

  llvm::IntrusiveRefCntPtr<ReadLog> Log;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Embedded;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> All;
  /// The texts that take the place of files, by path.
  std::vector<std::pair<std::string, std::unique_ptr<llvm::MemoryBuffer>>>
      Overlays;
};

/// Readies \p Compiler for an action, which fills \p Roles in.
void prepareCompiler(clang::CompilerInstance &Compiler, CompilerFiles &Files,
                     FirstError &Errors, SourceRoles &Roles);

/// Gives \p Callbacks to the preprocessor that \p Compiler will make.
void addPPCallbacks(clang::CompilerInstance &Compiler,
                    std::unique_ptr<clang::PPCallbacks> Callbacks);

} // namespace rure

#endif // RURE_DIALECT_COMPILERSETUP_H
