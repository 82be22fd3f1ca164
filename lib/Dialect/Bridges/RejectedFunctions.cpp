// Where clang rejects what nvcc accepts, a second run can do without the
// function that holds it.

#include "Bridges.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace rure {
namespace {

/// Past lambdas and local classes.
const FunctionDecl *outermostFunction(const DeclContext *Scope) {
  const FunctionDecl *Found = nullptr;
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      Found = Function;
  return Found;
}

struct BodyFinder : DynamicRecursiveASTVisitor {
  BodyFinder(const SourceManager &Sources, SourceLocation Wanted)
      : Sources(Sources), Wanted(Sources.getExpansionLoc(Wanted)) {}

  bool TraverseStmt(Stmt *) override { return true; }
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
      return true;
    CharSourceRange Body =
        Sources.getExpansionRange(Function->getBody()->getSourceRange());
    if (Body.isValid() &&
        Sources.isPointWithin(Wanted, Body.getBegin(), Body.getEnd()))
      Found = Function;
    return !Found;
  }

  const SourceManager &Sources;
  SourceLocation Wanted;
  const FunctionDecl *Found = nullptr;
};

} // namespace

const FunctionDecl *functionWithError(Sema &Actions, SourceLocation Where) {
  const FunctionDecl *Found = outermostFunction(Actions.CurContext);
  for (const Sema::CodeSynthesisContext &Step :
       llvm::reverse(Actions.CodeSynthesisContexts))
    if (!Found &&
        Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation)
      Found = outermostFunction(dyn_cast<DeclContext>(Step.Entity));
  // A call of a host function is an error only once its caller is known to run
  // on the device, and is reported at the end.
  if (!Found && Where.isValid()) {
    BodyFinder Finder(Actions.getSourceManager(), Where);
    Finder.TraverseAST(Actions.getASTContext());
    Found = Finder.Found;
  }
  const FunctionDecl *Pattern =
      Found ? Found->getTemplateInstantiationPattern() : nullptr;
  return Pattern ? Pattern : Found;
}

std::string keyOf(const FunctionDecl &Function) {
  return Function.getLocation().printToString(
      Function.getASTContext().getSourceManager());
}

} // namespace rure
