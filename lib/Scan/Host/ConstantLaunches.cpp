#include "ConstantLaunches.h"

#include "../KernelDecls.h"
#include "../Mutation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Analysis/Analyses/PostOrderCFGView.h"
#include "clang/Analysis/CFG.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace rure {
namespace {

const Approximation Unread{Approximation::Kind::UnreadGuard};

/// The variables that sound expressions name, once for each mention.
struct Mentions : DynamicRecursiveASTVisitor {
  explicit Mentions(Stmt *Code) { TraverseStmt(Code); }

  bool TraverseRecoveryExpr(RecoveryExpr *) override { return true; }
  bool VisitDeclRefExpr(DeclRefExpr *Reference) override {
    if (auto *Variable = dyn_cast<VarDecl>(Reference->getDecl()))
      Variables.push_back(Variable);
    return true;
  }

  std::vector<VarDecl *> Variables;
};

class ConstantReader {
public:
  ConstantReader(Stmt &Body, ASTContext &Context, Locator &Where,
                 ValueGraph &Graph)
      : Body(Body), Context(Context), Where(Where), Graph(Graph) {}

  ValueId number(Expr *E) {
    std::optional<APValue> Value = evaluate(E);
    return Value && Value->isInt()
               ? Graph.constant(64, Value->getInt().getZExtValue())
               : Graph.unknown(64, Unread);
  }

  Dims dims(Expr *E) {
    std::optional<APValue> Value = evaluate(E);
    Dims Result;
    for (auto [Axis, Extent] : llvm::enumerate(Result))
      Extent =
          Value && Value->isStruct()
              ? Graph.constant(
                    32, Value->getStructField(Axis).getInt().getZExtValue())
              : Graph.unknown(32, Unread);
    return Result;
  }

private:
  std::optional<APValue> evaluate(Expr *E) {
    promoteVariablesIn(E);
    Expr::EvalResult Result;
    if (E->isValueDependent() || !E->EvaluateAsRValue(Result, Context))
      return std::nullopt;
    return Result.Val;
  }

  void promoteVariablesIn(Expr *E) {
    for (VarDecl *Variable : Mentions(E).Variables) {
      if (!Variable->isLocalVarDecl() || Variable->isConstexpr() ||
          !Variable->hasInit() || Variable->getInit()->isValueDependent() ||
          Variable->getType()->isReferenceType() || mayChange(*Variable))
        continue;
      Variable->setType(Variable->getType().withConst());
      Variable->setConstexpr(true);
      promoteVariablesIn(Variable->getInit());
      // Forget that it could not be evaluated before.
      Variable->ensureEvaluatedStmt()->WasEvaluated = false;
    }
  }

  /// A statement that clang dropped may have changed any variable that it
  /// names.
  bool mayChange(const VarDecl &Variable) {
    std::string Text = Where.text(Body.getSourceRange()).str();
    Lexer Tokens(SourceLocation(), Where.Lang, Text.data(), Text.data(),
                 Text.data() + Text.size());
    unsigned Spelled = 0;
    Token Word;
    while (!Tokens.LexFromRawLexer(Word))
      Spelled += Word.is(tok::raw_identifier) &&
                 Word.getRawIdentifier() == Variable.getName();
    return Spelled > 1 + llvm::count(Mentions(&Body).Variables, &Variable) ||
           isMutated(Variable, Body);
  }

  Stmt &Body;
  ASTContext &Context;
  Locator &Where;
  ValueGraph &Graph;
};

enum class Reach { Never, Sometimes, Always };

Reach reachOf(const WrittenLaunch &Written, Stmt &Body) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  std::unique_ptr<CFG> Flow = CFG::buildCFG(
      Written.Inside, &Body, &Written.Inside->getASTContext(), Options);
  if (!Flow)
    return Reach::Sometimes;
  bool Branched = false;
  for (const CFGBlock *Block : PostOrderCFGView(Flow.get())) {
    for (const CFGElement &Element : *Block)
      if (auto Statement = Element.getAs<CFGStmt>();
          Statement && Statement->getStmt() == Written.Call)
        return Branched ? Reach::Sometimes : Reach::Always;
    Branched |= count_if(Block->succs(), [](const CFGBlock *Next) {
                  return Next != nullptr;
                }) > 1;
  }
  return Reach::Never;
}

} // namespace

std::optional<Entry> readConstantLaunch(const WrittenLaunch &Written,
                                        Stmt &Body, Locator &Where,
                                        Catalog &Known) {
  auto *Call = dyn_cast<CUDAKernelCallExpr>(Written.Call);
  Reach Reached = Call ? reachOf(Written, Body) : Reach::Never;
  if (Reached == Reach::Never)
    return std::nullopt;

  Entry Result;
  Result.Name = Written.Inside->getNameAsString();
  ValueGraph &Graph = Result.Values;
  ConstantReader Reader(Body, Written.Inside->getASTContext(), Where, Graph);
  Launch &Found = Result.Launches.emplace_back();
  Found.Site = Known.site(Where.presumed(Call->getExprLoc()));
  Found.At.Where = Known.Facts.Sites[Found.Site].Where;
  Found.At.Guard = Found.At.FirstGuard =
      Reached == Reach::Always ? Graph.truth(true) : Graph.unknown(1, Unread);
  if (Written.Inside->hasAttr<CUDAGlobalAttr>() ||
      Written.Inside->hasAttr<CUDADeviceAttr>())
    Found.Form = LaunchForm::Device;
  if (const FunctionDecl *Callee = Call->getDirectCallee();
      Callee && isKernel(*Callee))
    Found.Kernel = Known.kernel(*Callee);
  Expr **Config =
      Call->getConfig()->getArgs() + gridArgument(*Call->getConfig());
  Found.Grid = Reader.dims(Config[0]);
  Found.Block = Reader.dims(Config[1]);
  Found.SharedBytes = Reader.number(Config[2]);
  for (ValueId *Attribute : Found.Attributes.values())
    *Attribute = Graph.constant(32, 0);
  return Result;
}

} // namespace rure
