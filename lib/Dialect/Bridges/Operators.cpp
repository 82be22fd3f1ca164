// Makes the templates of rure_operators.h visible beside a user's operator that
// competes with the built-in one.

#include "Bridges.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace rure {

static bool convertsToNumber(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         llvm::any_of(Class->getVisibleConversionFunctions(),
                      [](const NamedDecl *Each) {
                        const auto *To = dyn_cast<CXXConversionDecl>(Each);
                        return To && !To->isExplicit() &&
                               To->getConversionType()->isArithmeticType();
                      });
}

void preferUsersOperator(const FunctionDecl &Operator) {
  if (!Operator.isOverloadedOperator() || Operator.getNumParams() != 2 ||
      isa<CXXMethodDecl>(Operator) || Operator.isTemplated())
    return;
  QualType Left = Operator.getParamDecl(0)->getType(),
           Right = Operator.getParamDecl(1)->getType();
  if (!Left.getNonReferenceType()->isArithmeticType())
    std::swap(Left, Right);
  if (!Left.getNonReferenceType()->isArithmeticType() ||
      !convertsToNumber(Right))
    return;
  ASTContext &Context = Operator.getASTContext();
  auto *Templates = Context.getTranslationUnitDecl()
                        ->lookup(&Context.Idents.get("__rure_operators"))
                        .find_first<NamespaceDecl>();
  if (!Templates)
    return;
  auto *Scope = const_cast<DeclContext *>(
      Operator.getDeclContext()->getEnclosingNamespaceContext());
  for (NamedDecl *Each : Templates->lookup(Operator.getDeclName()))
    if (!llvm::is_contained(Scope->lookup(Operator.getDeclName()), Each))
      Scope->makeDeclVisibleInContext(Each);
}

} // namespace rure
