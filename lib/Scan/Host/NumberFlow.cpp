#include "NumberFlow.h"

#include "../KernelDecls.h"
#include "../UserCodeVisitor.h"
#include "SourceFacts.h"

#include "clang/Basic/Builtins.h"

using namespace clang;

namespace rure {
namespace {

using Kind = NumberUse::Kind;

bool isDim3(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && Class->getName() == "dim3";
}

bool holdsNumbers(QualType Type) {
  return Type->isArithmeticType() || isDim3(Type);
}

/// All its uses are in sight, and are plain references.
bool isFollowed(const VarDecl &Variable) {
  return holdsNumbers(Variable.getType()) && !isa<ParmVarDecl>(Variable) &&
         !Variable.isStaticDataMember() &&
         (Variable.isLocalVarDecl() || !Variable.isExternallyVisible());
}

/// Such as "divideUp(N, Block)".
bool onlyComputes(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || isa<CXXMethodDecl>(Callee) || !holdsNumbers(Call.getType()))
    return false;
  if (Callee->getIdentifier() &&
      is_contained({"min", "max", "ceil", "ceilf"}, Callee->getName()))
    return true;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Callee->getBody());
  const auto *Only = Body && Body->size() == 1
                         ? dyn_cast<ReturnStmt>(Body->body_front())
                         : nullptr;
  return Only && Only->getRetValue() &&
         !Only->getRetValue()->HasSideEffects(Callee->getASTContext());
}

bool prints(const CallExpr &Call) {
  if (const auto *Shift = dyn_cast<CXXOperatorCallExpr>(&Call)) {
    const Expr *Stream = Shift;
    while (Shift && Shift->getOperator() == OO_LessLess) {
      Stream = Shift->getArg(0)->IgnoreImpCasts();
      Shift = dyn_cast<CXXOperatorCallExpr>(Stream);
    }
    const auto *Name = dyn_cast<DeclRefExpr>(Stream);
    return Name && Name->getDecl()->isInStdNamespace();
  }
  return Call.getBuiltinCallee() == Builtin::BIprintf;
}

bool isInstantiated(const FunctionDecl &Pattern) {
  const FunctionTemplateDecl *Template = Pattern.getDescribedFunctionTemplate();
  return Template && !Template->specializations().empty();
}

/// "Blocks++" and "Blocks += 1" name their variable.
const DeclRefExpr *incremented(const Stmt *Statement) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Statement))
    Statement = Block->size() == 1 ? Block->body_front() : Statement;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Statement);
      Unary && Unary->isIncrementOp())
    return dyn_cast<DeclRefExpr>(Unary->getSubExpr());
  const auto *Sum = dyn_cast<CompoundAssignOperator>(Statement);
  return Sum && isa<IntegerLiteral>(Sum->getRHS()->IgnoreImpCasts())
             ? dyn_cast<DeclRefExpr>(Sum->getLHS())
             : nullptr;
}

class FlowReader : public UserCodeVisitor {
public:
  using UserCodeVisitor::UserCodeVisitor;

  bool TraverseDecl(Decl *D) override {
    // A template has its effects in its instantiations. One without any may get
    // them in another build.
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    return (Function && Function->isTemplated() && isInstantiated(*Function)) ||
           UserCodeVisitor::TraverseDecl(D);
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (Variable->getInit() && isFollowed(*Variable))
      follow(Variable->getInit(), {Kind::Variable, Variable->getLocation()});
    return true;
  }

  bool VisitEnumDecl(EnumDecl *Enum) override {
    // An enumerator without a value follows the one before it.
    if (all_of(Enum->enumerators(),
               [](const EnumConstantDecl *Each) {
                 return Each->getInitExpr() != nullptr;
               }) &&
        !Enum->getIdentifier())
      for (const EnumConstantDecl *Each : Enum->enumerators())
        follow(Each->getInitExpr(), {Kind::Variable, Each->getLocation()});
    return true;
  }

  /// As in "if (Count % Block) ++Blocks;".
  bool VisitIfStmt(IfStmt *Branch) override {
    const DeclRefExpr *Name =
        Branch->getElse() ? nullptr : incremented(Branch->getThen());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable && isFollowed(*Variable)) {
      record(Name, {Kind::Harmless});
      follow(Branch->getCond(), {Kind::Variable, Variable->getLocation()});
    }
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt *Block) override {
    for (const Stmt *Each : Block->body()) {
      const auto *Whole = dyn_cast<Expr>(Each);
      Whole = Whole ? Whole->IgnoreImplicit() : nullptr;
      if (const auto *Plain = dyn_cast_or_null<BinaryOperator>(Whole);
          Plain && Plain->getOpcode() == BO_Assign)
        assign(Plain->getLHS(), Plain->getRHS());
      else if (const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(Whole);
               Call && Call->getOperator() == OO_Equal)
        assign(Call->getArg(0), Call->getArg(1));
    }
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    if (std::optional<Configuration> Config = configurationOf(*Call)) {
      follow(Config->Grid, {Kind::Grid, Call->getExprLoc()});
      follow(Config->Block, {Kind::Block, Call->getExprLoc()});
    } else if (Enclosing && !Enclosing->hasAttr<CUDADeviceAttr>() &&
               !isKernel(*Enclosing) && prints(*Call)) {
      for (const Expr *Argument : Call->arguments())
        if (isa<IntegerLiteral, DeclRefExpr, MemberExpr>(
                Argument->IgnoreParenCasts()))
          follow(Argument, {Kind::Message, Argument->getExprLoc()});
    }
    return true;
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    for (auto [Capture, Value] :
         zip(Lambda->captures(), Lambda->capture_inits()))
      if (!Lambda->isInitCapture(&Capture))
        follow(Value, {Kind::Harmless});
    return UserCodeVisitor::TraverseLambdaExpr(Lambda);
  }

  bool VisitBinaryOperator(BinaryOperator *Product) override {
    followFactorOfIndex(*Product);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override { return visitLeaf(Name); }
  bool VisitIntegerLiteral(IntegerLiteral *Number) override {
    // Outside a macro, it has the one use that it is written in.
    return !Number->getLocation().isMacroID() || visitLeaf(Number);
  }

  NumberFlow Result;

private:
  bool visitLeaf(const Expr *Leaf) {
    record(Leaf, {Kind::Other, Leaf->getExprLoc()});
    return true;
  }

  /// A walk meets a leaf after all that holds it, so the first use counts.
  void record(const Expr *Leaf, NumberUse Use) {
    SourceLocation Node = Where.Sources.getSpellingLoc(Leaf->getExprLoc());
    if (const auto *Name = dyn_cast<DeclRefExpr>(Leaf)) {
      const ValueDecl *Named = Name->getDecl();
      if (!isa<VarDecl, EnumConstantDecl>(Named) ||
          !holdsNumbers(Named->getType()))
        return;
      Node = Named->getLocation();
    }
    if (Recorded.insert(Leaf).second)
      Result.Uses[Node].push_back(Use);
  }

  /// As in "blockIdx.x * Block".
  bool followFactorOfIndex(const BinaryOperator &Product) {
    if (Product.getOpcode() != BO_Mul || !Enclosing || !isKernel(*Enclosing))
      return false;
    for (auto [Index, Factor] : {std::pair(Product.getLHS(), Product.getRHS()),
                                 {Product.getRHS(), Product.getLHS()}}) {
      auto [Name, Axis] =
          Where.text(Index->IgnoreParenCasts()->getSourceRange()).split('.');
      Factor = Factor->IgnoreParenCasts();
      if (is_contained({"blockIdx", "gridDim"}, Name) && Axis.size() == 1 &&
          isa<IntegerLiteral, DeclRefExpr>(Factor)) {
        record(Factor, {Kind::Kernel, Enclosing->getLocation(),
                        unsigned(Axis[0] - 'x')});
        return true;
      }
    }
    return false;
  }

  void assign(const Expr *Target, const Expr *Value) {
    std::optional<unsigned> Axis;
    Target = Target->IgnoreParens();
    if (const auto *Member = dyn_cast<MemberExpr>(Target))
      if ((Axis = axisOf(*Member)))
        Target = Member->getBase();
    const auto *Name = dyn_cast<DeclRefExpr>(Target);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !isFollowed(*Variable))
      return;
    record(Name, {Kind::Harmless});
    follow(Value, {Kind::Variable, Variable->getLocation()});
    if (Axis.value_or(0) == 0)
      Result.LastAssigned[Variable] = {Axis, Value};
  }

  bool passesOn(const Stmt &Part) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Part))
      return !Binary->isAssignmentOp() && !followFactorOfIndex(*Binary);
    if (const auto *Unary = dyn_cast<UnaryOperator>(&Part))
      return Unary->isArithmeticOp();
    if (const auto *Member = dyn_cast<MemberExpr>(&Part))
      return axisOf(*Member).has_value();
    if (const auto *Call = dyn_cast<CallExpr>(&Part))
      return onlyComputes(*Call);
    if (isa<CXXConstructExpr, InitListExpr>(Part))
      return holdsNumbers(cast<Expr>(Part).getType());
    return isa<ParenExpr, CastExpr, ConditionalOperator, FullExpr,
               MaterializeTemporaryExpr>(Part);
  }

  void follow(const Stmt *Whole, NumberUse Use) {
    for (SmallVector<const Stmt *> Pending{Whole}; !Pending.empty();) {
      const Stmt *Part = Pending.pop_back_val();
      if (isa_and_nonnull<IntegerLiteral, DeclRefExpr>(Part))
        record(cast<Expr>(Part), Use);
      else if (Part && passesOn(*Part) &&
               // What a branch leaves out may have an effect.
               !(isa<ConditionalOperator, BinaryOperator>(Part) &&
                 choosesEffect(*cast<Expr>(Part))))
        append_range(Pending, Part->children());
    }
  }

  bool choosesEffect(const Expr &Choice) const {
    const auto *Binary = dyn_cast<BinaryOperator>(&Choice);
    return Enclosing && (!Binary || Binary->isLogicalOp()) &&
           Choice.HasSideEffects(Enclosing->getASTContext());
  }

  llvm::DenseSet<const Expr *> Recorded;
};

} // namespace

std::optional<unsigned> axisOf(const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field || Member.isArrow() || !isDim3(Member.getBase()->getType()))
    return std::nullopt;
  return Field->getFieldIndex();
}

NumberFlow followNumbers(ASTContext &Context, Locator &Where) {
  FlowReader Reader(Where);
  Reader.walk(Context);
  return std::move(Reader.Result);
}

} // namespace rure
