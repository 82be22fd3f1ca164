#include "KernelText.h"

#include "KernelSource.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace rure {
namespace {

class TextReader : public DynamicRecursiveASTVisitor {
public:
  TextReader(Locator &Where, KernelText &Result)
      : Where(Where), Result(Result) {}

  bool TraverseLambdaExpr(LambdaExpr *) override {
    // What its body does with them is not seen.
    for (SharedTile &Each : Result.Tiles)
      Each.IsOnlyIndexed = false;
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt *Block) override {
    for (const Stmt *Each : Block->body())
      if (std::optional<Span> Before = Where.before(Each->getBeginLoc());
          Before && !isa<SwitchCase, LabelStmt, AttributedStmt>(Each))
        Result.Statements.push_back(
            {positionOf(Each->getBeginLoc()),
             positionOf(
                 Where.Sources.getExpansionRange(Each->getEndLoc()).getEnd()),
             *Before, Where.lineStart(Each->getBeginLoc())});
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    const auto *Array = dyn_cast<IncompleteArrayType>(Variable->getType());
    if (Variable->hasAttr<CUDASharedAttr>() && Array &&
        isFixedType(Array->getElementType()))
      Result.SharedElement = Array->getElementType()
                                 .getCanonicalType()
                                 .getUnqualifiedType()
                                 .getAsString();
    if (Variable->getType()->isReferenceType() && Variable->getInit())
      noteEscape(Variable->getInit());
    if (Variable->hasAttr<CUDASharedAttr>())
      addTile(*Variable);
    return true;
  }

  bool VisitArraySubscriptExpr(ArraySubscriptExpr *Element) override {
    const Expr *Array = Element;
    if (Element->getType()->isArrayType())
      return true;
    while (const auto *Inner = dyn_cast<ArraySubscriptExpr>(Array))
      Array = Inner->getBase()->IgnoreParenImpCasts();
    if (!Escaping.contains(Element))
      Indexed.insert(Array);
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *Operation) override {
    const Expr *Operand = Operation->getSubExpr();
    if (Operation->getOpcode() == UO_Deref)
      UsedInPlace.insert(Operand->IgnoreParenCasts());
    else if (Operation->getOpcode() == UO_AddrOf &&
             !UsedInPlace.contains(Operation))
      noteEscape(Operand);
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    bool IsOfToolkit = Callee && Where.isSystem(Callee->getLocation());
    for (const Expr *Argument : Call->arguments())
      if (IsOfToolkit && Callee->getIdentifier() &&
          Callee->getName().starts_with("atomic"))
        UsedInPlace.insert(Argument->IgnoreParenCasts());
      else if (Argument->isGLValue() && !IsOfToolkit &&
               !(Callee && Callee->isTrivial()))
        noteEscape(Argument);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (auto Tile = Tiles.find(Name->getDecl());
        Tile != Tiles.end() && !Indexed.contains(Name))
      Result.Tiles[Tile->second].IsOnlyIndexed = false;
    return true;
  }

  void findGlobalIndex(const Stmt &Body) {
    for (const Stmt *Each : Body.children()) {
      const auto *Declaration = dyn_cast<DeclStmt>(Each);
      const auto *Variable =
          Declaration && Declaration->isSingleDecl()
              ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
              : nullptr;
      if (!Variable || !Variable->getInit() ||
          !isGlobalIndex(*Variable->getInit()) ||
          !Where.before(Each->getBeginLoc()))
        continue;
      if (std::optional<Span> End = Where.token(Each->getEndLoc()))
        Result.GlobalIndex = {
            Variable->getNameAsString(),
            Where.of(Variable->getLocation()),
            {End->File, End->Offset + 1 + commentAfter(Each->getEndLoc())},
            Where.lineStart(Each->getBeginLoc())};
      return;
    }
  }

private:
  /// Code that has the address of an element may reach the others from it.
  void noteEscape(const Expr *Object) {
    Escaping.insert(Object->IgnoreParenCasts());
  }

  void addTile(const VarDecl &Variable) {
    const Expr *Last = nullptr;
    unsigned Dimensions = 0;
    for (auto Array = Variable.getTypeSourceInfo()
                          ->getTypeLoc()
                          .getUnqualifiedLoc()
                          .getAs<ConstantArrayTypeLoc>();
         Array; Array = Array.getElementLoc()
                            .getUnqualifiedLoc()
                            .getAs<ConstantArrayTypeLoc>()) {
      Last = Array.getSizeExpr();
      ++Dimensions;
    }
    std::optional<SizeText> Length =
        Last && Dimensions > 1 ? Where.sizeText(*Last) : std::nullopt;
    if (!Length)
      return;
    Tiles[&Variable] = Result.Tiles.size();
    Result.Tiles.push_back({Variable.getNameAsString(),
                            Where.of(Variable.getLocation()), *Length});
  }

  /// The length of the comment that ends the line after \p Semicolon.
  unsigned commentAfter(SourceLocation Semicolon) const {
    StringRef Rest =
        StringRef(Where.Sources.getCharacterData(Semicolon) + 1)
            .take_until([](char C) { return C == '\n' || C == '\r'; });
    return Rest.ltrim().starts_with("//") ? Rest.size() : 0;
  }

  std::pair<unsigned, unsigned> positionOf(SourceLocation Loc) {
    Location At = Where.presumed(Loc);
    return {At.Line, At.Column};
  }

  Locator &Where;
  KernelText &Result;
  llvm::DenseMap<const Decl *, size_t> Tiles;
  llvm::DenseSet<const Expr *> Indexed, Escaping, UsedInPlace;
};

} // namespace

KernelText readKernelText(const FunctionDecl &Kernel, Locator &Where) {
  static const llvm::Regex Conditional("^[ \t]*#.*__CUDA_ARCH",
                                       llvm::Regex::Newline);
  KernelText Result;
  TextReader Reader(Where, Result);
  Reader.TraverseStmt(Kernel.getBody());
  Reader.findGlobalIndex(*Kernel.getBody());
  Result.IsConditional =
      Conditional.match(Where.text(Kernel.getBody()->getSourceRange()));
  return Result;
}

} // namespace rure
