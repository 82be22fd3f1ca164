// Turns clang's and LLVM's source locations into our own.

#ifndef RURE_LIB_SCAN_LOCATOR_H
#define RURE_LIB_SCAN_LOCATOR_H

#include "rure/Dialect/ClangRun.h"
#include "rure/Program/HostFacts.h"

#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace rure {

class Locator {
public:
  Locator(const clang::SourceManager &Sources, const clang::LangOptions &Lang,
          const SourceRoles &Roles);

  /// Where the user sees it: for code from a macro, the macro's use.
  Location of(clang::SourceLocation Loc);
  Location of(const llvm::DILocation &Loc);
  /// The location that a debug location for \p Loc will give.
  Location presumed(clang::SourceLocation Loc);

  /// Nothing inside a macro or a system header.
  std::optional<Span> before(clang::SourceLocation Loc);
  std::optional<Span> token(clang::SourceLocation Loc);
  std::optional<SizeText> sizeText(const clang::Expr &Size);
  /// The line break and the indentation in front of \p Loc, which is in a file.
  std::string lineStart(clang::SourceLocation Loc) const;
  /// Empty unless the whole range is written in a file.
  llvm::StringRef text(clang::SourceRange Range) const;

  bool isSystem(clang::SourceLocation Loc) const;

  /// The location of \p Loc in the user's code and the calls that lead there,
  /// skipping system headers and libraries. Nothing if all of it is in them.
  std::optional<Step> chain(const llvm::DILocation *Loc);
  /// The innermost frame of \p Loc that is in the user's code, or null.
  const llvm::DILocation *userFrame(const llvm::DILocation *Loc);

  const clang::SourceManager &Sources;
  const clang::LangOptions &Lang;
  const SourceRoles &Roles;
  /// The functions of modelled libraries, wherever their headers are.
  llvm::DenseSet<const llvm::DISubprogram *> Libraries;

private:
  const std::string &realPath(llvm::StringRef Path);
  bool isSystem(const llvm::DILocation &Loc);

  llvm::StringMap<std::string> RealPaths;
  llvm::DenseSet<const clang::FileEntry *> SystemEntries;
  llvm::DenseMap<const llvm::DIFile *, bool> SystemFiles;
};

/// The line break and the indentation at the end of \p Before, or else a space.
std::string lineStartAfter(llvm::StringRef Before);

} // namespace rure

#endif // RURE_LIB_SCAN_LOCATOR_H
