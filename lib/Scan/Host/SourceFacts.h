// One walk of the host AST, for the kernels and for how launches are written.

#ifndef RURE_LIB_SCAN_HOST_SOURCEFACTS_H
#define RURE_LIB_SCAN_HOST_SOURCEFACTS_H

#include "Catalog.h"

#include "clang/AST/ExprCXX.h"

namespace rure {

struct WrittenLaunch {
  clang::CallExpr *Call;
  clang::FunctionDecl *Inside;
};

/// The call that configures a chevron launch ends in the grid, the block, the
/// bytes and the stream. In device code it has other arguments before them.
inline unsigned gridArgument(const clang::CallExpr &Config) {
  return Config.getNumArgs() - 4;
}

/// The arguments that a launch spells out; each may be null.
struct Configuration {
  const clang::Expr *Grid = nullptr, *Block = nullptr, *Shared = nullptr;
};

/// Nothing for a call that is no launch.
std::optional<Configuration> configurationOf(const clang::CallExpr &Call);

struct SourceFacts {
  /// Outside template patterns.
  std::vector<WrittenLaunch> Launches;
  /// The functions of the main file that nothing names, and that clang would
  /// not emit. One in a header is judged by the files that use it.
  std::vector<clang::FunctionDecl *> Unreferenced;
  /// The function bodies and variables that hold a compile error.
  std::vector<clang::DeclaratorDecl *> Broken;
  /// Launches in templates of the main file that nothing instantiates.
  unsigned Uninstantiated = 0;
};

/// Puts the user's kernels and launch sites in \p Known. \p Errors are where
/// the compile errors were reported.
SourceFacts readSourceFacts(clang::ASTContext &Context, Locator &Where,
                            llvm::ArrayRef<clang::SourceLocation> Errors,
                            Catalog &Known);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_SOURCEFACTS_H
