// Reads what it takes to write a test of a launch's sizes, as its file would.

#ifndef RURE_LIB_SCAN_HOST_GUARDSITES_H
#define RURE_LIB_SCAN_HOST_GUARDSITES_H

#include "../Locator.h"

#include "clang/AST/ExprCXX.h"

namespace rure {

class GuardSiteReader {
public:
  GuardSiteReader(clang::ASTContext &Context, Locator &Where)
      : Context(Context), Where(Where) {}

  /// \p Launch is a whole statement. Nothing in the body of a macro.
  std::optional<GuardSite> read(const clang::FunctionDecl &Within,
                                const clang::CallExpr &Launch,
                                const clang::Expr *Grid,
                                const clang::Expr *Block,
                                const clang::Expr *SharedBytes);
  /// Is told of each return or jump before the launches that follow it.
  void noteJump(clang::SourceLocation Loc);

private:
  std::string operandText(const clang::Expr *E);
  std::array<std::string, 3> extentsText(const clang::Expr *Dims);
  std::optional<std::string> idiomBefore(const clang::FunctionDecl &Within,
                                         clang::FileID File, unsigned Offset);
  std::optional<Edit> includeOfAssert(clang::FileID File);

  clang::ASTContext &Context;
  Locator &Where;
  /// The tests of each file, by offset.
  llvm::DenseMap<clang::FileID, std::map<unsigned, std::string>> Idioms;
  /// The lines with a macro that returns or jumps.
  llvm::DenseSet<std::pair<clang::FileID, unsigned>> Jumps;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_GUARDSITES_H
