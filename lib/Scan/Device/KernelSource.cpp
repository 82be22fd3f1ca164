#include "KernelSource.h"

#include "rure/Model/Architecture.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace rure {
namespace {

/// The axis of \p E, if it is a member of the built-in variable \p Name.
std::optional<unsigned> builtinAxis(const Expr *E, StringRef Name) {
  const auto *Read = dyn_cast<PseudoObjectExpr>(E->IgnoreParenImpCasts());
  const auto *Member =
      Read ? dyn_cast<MSPropertyRefExpr>(Read->getSyntacticForm()) : nullptr;
  if (!Member)
    return std::nullopt;
  const Expr *Base = Member->getBaseExpr();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Base))
    Base = Opaque->getSourceExpr();
  const auto *Variable = dyn_cast<DeclRefExpr>(Base->IgnoreParenImpCasts());
  if (!Variable || Variable->getDecl()->getName() != Name)
    return std::nullopt;
  return Member->getPropertyDecl()->getName().front() - 'x';
}

/// True if \p Sum is \p Product + threadIdx, in either order.
bool addsThreadIndex(const Expr *Sum, const Expr &Product, unsigned Axis) {
  const auto *Add = dyn_cast<BinaryOperator>(Sum);
  if (!Add || Add->getOpcode() != BO_Add)
    return false;
  const Expr *Left = Add->getLHS(), *Right = Add->getRHS();
  if (Right->IgnoreParens() == &Product)
    std::swap(Left, Right);
  return Left->IgnoreParens() == &Product &&
         builtinAxis(Right, "threadIdx") == Axis;
}

/// The parameters are BLOCK_DIM_X and so on, or BlockDimX in later versions.
std::optional<Collective> collectiveOf(const CXXMethodDecl &Member) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Member.getParent());
  const auto *Library = dyn_cast_or_null<NamespaceDecl>(
      Class ? Class->getDeclContext()->getNonTransparentContext() : nullptr);
  while (Library && Library->isInline())
    Library = dyn_cast<NamespaceDecl>(Library->getParent());
  if (!Library || Library->getName() != "cub")
    return std::nullopt;
  std::optional<unsigned> Threads;
  for (auto [Parameter, Given] :
       llvm::zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
                 Class->getTemplateArgs().asArray()))
    if (Parameter->getName().starts_with("BLOCK_DIM_") ||
        Parameter->getName().starts_with("BlockDim"))
      Threads = Threads.value_or(1) * Given.getAsIntegral().getZExtValue();
  if (!Threads)
    return std::nullopt;
  bool TakesCount = any_of(Member.parameters(), [](const ParmVarDecl *Each) {
    return Each->getName().contains("valid");
  });
  StringRef Name = Class->getName();
  return Collective{("cub::" + Name).str(), *Threads, TakesCount,
                    Name != "BlockLoad" && Name != "BlockStore"};
}

class BodyReader : public DynamicRecursiveASTVisitor {
public:
  BodyReader(ASTContext &Context, Locator &Where, FunctionSource &Result)
      : Context(Context), Where(Where), Result(Result) {}

  bool VisitVarDecl(VarDecl *Variable) override {
    QualType Type = Variable->getType();
    if (Variable->getInitStyle() == VarDecl::CInit && isFixedType(Type))
      Initialisers.insert(Variable->getInit());
    if (Variable->isLocalVarDecl() && Variable->hasLocalStorage() &&
        !Type->isDependentType() &&
        (Type->isConstantArrayType() || Type->isRecordType()))
      Result.Aggregates.push_back(
          {Variable->getNameAsString(), Where.of(Variable->getLocation()),
           static_cast<uint64_t>(
               Context.getTypeSizeInChars(Type).getQuantity())});
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && Callee->getDefinition() &&
        !Where.isSystem(Callee->getLocation()))
      Result.Callees.push_back(Callee->getDefinition());
    if (const auto *Member = dyn_cast_or_null<CXXMethodDecl>(Callee);
        Member && Member->isInstance() && !isa<CXXDestructorDecl>(Member))
      if (std::optional<Collective> Found = collectiveOf(*Member))
        Result.Collectives.emplace_back(Member, std::move(*Found));
    return true;
  }

  bool VisitCastExpr(CastExpr *Cast) override {
    if (Cast->getCastKind() == CK_IntegralCast && !Cast->isValueDependent() &&
        Context.getTypeSize(Cast->getType()) == 64 &&
        Context.getTypeSize(Cast->getSubExpr()->getType()) == 32)
      findProducts(Cast->getSubExpr(), *Cast);
    if (Cast->getCastKind() == CK_LValueBitCast)
      readCastAccess(*Cast);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *Operation) override {
    if (Operation->getOpcode() == UO_Deref)
      readAccess(*Operation, *Operation->getSubExpr());
    return true;
  }

  bool VisitArraySubscriptExpr(ArraySubscriptExpr *Element) override {
    readAccess(*Element, *Element->getBase());
    return true;
  }

private:
  void readAccess(const Expr &Access, const Expr &Pointer) {
    if (isa<ExplicitCastExpr>(Pointer.IgnoreParenImpCasts()))
      readCastAccess(Access);
  }

  void readCastAccess(const Expr &Access) {
    QualType Type = Access.getType();
    if (Type->isDependentType() || Type->isIncompleteType() ||
        !Type->isObjectType())
      return;
    Location Line = Where.presumed(Access.getExprLoc());
    Line.Column = 0;
    TypeInfoChars Needs = Context.getTypeInfoInChars(Type);
    addCast(Result.Casts, {{Line, Needs.Width.getQuantity()},
                           unsigned(Needs.Align.getQuantity())});
  }

  void findProducts(const Expr *E, const CastExpr &Wide) {
    const auto *Operation = dyn_cast<BinaryOperator>(E->IgnoreParens());
    if (!Operation ||
        !(Operation->isAdditiveOp() || Operation->getOpcode() == BO_Mul))
      return;
    const Expr *Left = Operation->getLHS(), *Right = Operation->getRHS();
    if (Operation->getOpcode() == BO_Mul &&
        (readProduct(*Operation, Left, Right, Wide) ||
         readProduct(*Operation, Right, Left, Wide)))
      return;
    findProducts(Left, Wide);
    findProducts(Right, Wide);
  }

  bool readProduct(const BinaryOperator &Product, const Expr *Index,
                   const Expr *Other, const CastExpr &Wide) {
    std::optional<unsigned> Axis = builtinAxis(Index, "blockIdx");
    if (!Axis)
      return false;
    WidenedProduct Found;
    if (std::optional<llvm::APSInt> Number =
            Other->getIntegerConstantExpr(Context))
      Found.Factor = Number->getZExtValue();
    else if (builtinAxis(Other, "blockDim") != Axis)
      return false;
    Found.Where = Where.of(Product.getBeginLoc());
    Found.Axis = *Axis;
    // A number stands for the block size only beside threadIdx, unlike a hash.
    const Expr *Whole = Wide.getSubExpr()->IgnoreParens();
    Found.IsGlobalIndex = addsThreadIndex(Whole, Product, *Axis)
                              ? Found.Factor <= MaxThreadsPerBlock
                              : Whole == &Product && !Found.Factor;
    Found.InitialisesVariable = Initialisers.contains(&Wide);
    Found.Type = Wide.getType().getUnqualifiedType().getAsString(
        Context.getPrintingPolicy());
    std::optional<Span> Start = Where.before(Index->getBeginLoc());
    std::optional<Span> Last = Where.token(Index->getEndLoc());
    if (Start && Last)
      Found.Cast = {Start->replacedBy("static_cast<" + Found.Type + ">("),
                    {Last->File, Last->Offset + Last->Length, 0, ")"}};
    Result.Products.push_back(std::move(Found));
    return true;
  }

  ASTContext &Context;
  Locator &Where;
  FunctionSource &Result;
  /// Of the variables so far whose type is fixed.
  llvm::SmallPtrSet<const Expr *, 16> Initialisers;
};

} // namespace

bool isFixedType(QualType Type) {
  while (!isa<BuiltinType>(Type)) {
    const auto *Alias = dyn_cast<TypedefType>(Type);
    if (Alias ? Alias->getDecl()->getDeclContext()->isRecord()
              : !isa<UsingType, PredefinedSugarType>(Type))
      return false;
    Type = Type->getLocallyUnqualifiedSingleStepDesugaredType();
  }
  return true;
}

bool isGlobalIndex(const Expr &E) {
  const auto *Sum = dyn_cast<BinaryOperator>(E.IgnoreParenCasts());
  return Sum && any_of(Sum->children(), [&](const Stmt *Side) {
           const auto *Product =
               dyn_cast<BinaryOperator>(cast<Expr>(Side)->IgnoreParens());
           if (!Product || Product->getOpcode() != BO_Mul)
             return false;
           const Expr *Index = Product->getLHS(), *Extent = Product->getRHS();
           if (builtinAxis(Extent, "blockIdx"))
             std::swap(Index, Extent);
           return builtinAxis(Index, "blockIdx") == 0U &&
                  builtinAxis(Extent, "blockDim") == 0U &&
                  addsThreadIndex(Sum, *Product, 0);
         });
}

const FunctionSource &
KernelSourceReader::readOne(const FunctionDecl &Function) {
  auto [Known, IsNew] = Functions.try_emplace(&Function);
  if (IsNew)
    BodyReader(Function.getASTContext(), Where, Known->second)
        .TraverseStmt(Function.getBody());
  return Known->second;
}

FunctionSource KernelSourceReader::read(const FunctionDecl &Function) {
  FunctionSource All;
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert(&Function);
  for (size_t I = 0; I != Reached.size(); ++I) {
    const FunctionSource &One = readOne(*Reached[I]);
    llvm::append_range(All.Aggregates, One.Aggregates);
    llvm::append_range(All.Products, One.Products);
    llvm::append_range(All.Collectives, One.Collectives);
    for (const auto &Each : One.Casts)
      addCast(All.Casts, Each);
    Reached.insert_range(One.Callees);
  }
  return All;
}

} // namespace rure
