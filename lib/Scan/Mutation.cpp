#include "Mutation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;

namespace rure {
namespace {

/// The analyser follows an argument into a template that forwards it.
struct Forwarders : DynamicRecursiveASTVisitor {
  Forwarders() { ShouldVisitImplicitCode = true; }

  bool VisitCallExpr(CallExpr *Call) override {
    return add(Call->getDirectCallee());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *Call) override {
    return add(Call->getConstructor());
  }

  bool add(FunctionDecl *Callee) {
    if (Callee && Callee->getPrimaryTemplate() && Callee->getDefinition() &&
        llvm::any_of(Callee->parameters(), [](const ParmVarDecl *Each) {
          return Each->getType()->isReferenceType();
        }))
      Found.insert(Callee->getDefinition());
    return true;
  }

  llvm::SetVector<Decl *> Found;
};

/// Whether each use of a variable only loads it, or a member of it.
struct PlainReads : ConstDynamicRecursiveASTVisitor {
  explicit PlainReads(const VarDecl &Variable) : Variable(Variable) {
    ShouldVisitImplicitCode = true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Cast) override {
    const Expr *Read = Cast->getSubExpr()->IgnoreParens();
    for (const MemberExpr *Member;
         (Member = dyn_cast<MemberExpr>(Read)) && !Member->isArrow();)
      Read = Member->getBase()->IgnoreParens();
    if (Cast->getCastKind() == CK_LValueToRValue)
      Loaded = Read;
    return true;
  }
  /// A load is visited just before its operand.
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return Use->getDecl() != &Variable || Use == Loaded;
  }

  const VarDecl &Variable;
  const Expr *Loaded = nullptr;
};

} // namespace

bool isMutated(const VarDecl &Variable, const Stmt &Body) {
  // The analyser matches the whole body again for each use.
  if (PlainReads(Variable).TraverseStmt(&Body))
    return false;

  // The analyser asks for parents. Left alone, clang would map those of the
  // whole file, and load every precompiled header to do so.
  Forwarders Scope;
  for (const DeclContext *Outer = Variable.getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (Outer->isFunctionOrMethod())
      Scope.Found.insert(Decl::castFromDeclContext(Outer));
  for (size_t Index = 0; Index != Scope.Found.size(); ++Index)
    Scope.TraverseDecl(Scope.Found[Index]);

  ASTContext &Context = Variable.getASTContext();
  auto Whole = llvm::to_vector(Context.getTraversalScope());
  Context.setTraversalScope(
      std::vector<Decl *>(Scope.Found.begin(), Scope.Found.end()));
  bool IsMutated = ExprMutationAnalyzer(Body, Context).isMutated(&Variable);
  Context.setTraversalScope({Whole.begin(), Whole.end()});
  return IsMutated;
}

} // namespace rure
