// What every compiler instance of ours is made of.

#ifndef RURE_LIB_TOOLCHAIN_SESSION_H
#define RURE_LIB_TOOLCHAIN_SESSION_H

#include "rure/Toolchain/ClangRun.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Frontend/CompilerInstance.h"

namespace rure {

/// A folder of the dialect's that holds no header.
inline constexpr llvm::StringLiteral EmptyDir = "/rure-dialect/empty";

class FirstError : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  llvm::Error takeError() const;

private:
  std::optional<std::string> Message;
};

/// The real files, with a working directory of their own, and the dialect's.
struct SessionFiles {
  SessionFiles();

  /// \p Bytes must outlive the session.
  void embed(llvm::StringRef Path, llvm::StringRef Bytes);

  llvm::IntrusiveRefCntPtr<ReadLog> Log;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Embedded;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> All;
};

/// Readies \p Compiler for an action, which fills \p Roles in.
void prepareCompiler(clang::CompilerInstance &Compiler, SessionFiles &Files,
                     FirstError &Errors, SourceRoles &Roles);

} // namespace rure

#endif // RURE_LIB_TOOLCHAIN_SESSION_H
