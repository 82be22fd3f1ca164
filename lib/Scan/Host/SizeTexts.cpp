#include "SizeTexts.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace rure {

std::optional<SizeText> allocationSizeOf(const CallExpr &Call, Locator &Where) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || Call.getNumArgs() < 2 ||
      !Callee->getName().starts_with("cudaMalloc"))
    return std::nullopt;
  const auto *Address =
      dyn_cast<UnaryOperator>(Call.getArg(0)->IgnoreParenCasts());
  if (!Address || Address->getOpcode() != UO_AddrOf)
    return std::nullopt;
  const Expr &Pointer = *Address->getSubExpr();
  StringRef Text = Where.text(Pointer.getSourceRange());
  std::optional<SizeText> Size = Where.sizeText(*Call.getArg(1));
  if (!Size || Text.empty() || !Pointer.getType()->isPointerType() ||
      Pointer.getType()->isVoidPointerType())
    return std::nullopt;
  Size->Element = "*" + Text.str();
  return Size;
}

/// The local numbers that \p Root reads and that may differ between calls.
static void addRunTimeLocals(const Stmt &Root,
                             llvm::SetVector<const VarDecl *> &Found) {
  if (isa<UnaryExprOrTypeTraitExpr>(Root))
    return;
  const auto *Reference = dyn_cast<DeclRefExpr>(&Root);
  if (const auto *Variable =
          dyn_cast_or_null<VarDecl>(Reference ? Reference->getDecl() : nullptr);
      Variable && Variable->hasLocalStorage() &&
      Variable->getType()->isIntegerType() &&
      (isa<ParmVarDecl>(Variable) || !Variable->getInit() ||
       !Variable->getInit()->isEvaluatable(Variable->getASTContext())))
    Found.insert(Variable);
  for (const Stmt *Child : Root.children())
    if (Child)
      addRunTimeLocals(*Child, Found);
}

std::string staleSourceOf(const Expr &Bytes, const CallExpr &Launch) {
  const auto *Reference =
      dyn_cast<DeclRefExpr>(Bytes.IgnoreUnlessSpelledInSource());
  const auto *Kept =
      dyn_cast_or_null<VarDecl>(Reference ? Reference->getDecl() : nullptr);
  if (!Kept || !Kept->isStaticLocal() || !Kept->getInit())
    return "";
  llvm::SetVector<const VarDecl *> Sources, Passed;
  addRunTimeLocals(*Kept->getInit(), Sources);
  for (const Expr *Argument : Launch.arguments())
    if (Argument != &Bytes)
      addRunTimeLocals(*Argument, Passed);
  for (const VarDecl *Each : Sources)
    if (Passed.contains(Each))
      return Each->getNameAsString();
  return "";
}

} // namespace rure
