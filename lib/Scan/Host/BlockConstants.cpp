#include "BlockConstants.h"

#include "NumberFlow.h"

#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace rure {
namespace {

/// Variables may be defined by one another in a circle.
constexpr unsigned MostVariables = 8;

using Kind = NumberUse::Kind;

class ConstantFinder {
public:
  ConstantFinder(ASTContext &Context, Locator &Where)
      : Where(Where), Flow(followNumbers(Context, Where)) {}

  void addLaunch(const CallExpr &Call, const Configuration &Config) {
    for (unsigned Axis = 0; Axis != 3; ++Axis) {
      const auto *Number =
          dyn_cast_or_null<IntegerLiteral>(definitionOf(Config.Block, Axis));
      std::optional<Span> Text = Number ? textOf(*Number) : std::nullopt;
      if (!Text || Number->getValue().ule(1))
        continue;
      Found &Own = Constants[*Text];
      Own.Literals.insert(spellingOf(*Number));
      Own.Made.Text = *Text;
      Own.Made.Where = Where.of(spellingOf(*Number));
      Own.Made.Value = Number->getValue().getLimitedValue();
      Own.Made.Launches[Where.of(Call.getExprLoc())] |= 1U << Axis;
      addRepeats(definitionOf(Config.Grid, Axis), Own);
    }
  }

  std::vector<BlockConstant> finish() {
    std::vector<BlockConstant> All;
    for (Found &Each : llvm::make_second_range(Constants)) {
      addUses(Each);
      All.push_back(std::move(Each.Made));
    }
    return All;
  }

private:
  struct Found {
    BlockConstant Made;
    llvm::SmallSetVector<SourceLocation, 4> Literals;
  };

  SourceLocation spellingOf(const IntegerLiteral &Number) const {
    return Where.Sources.getSpellingLoc(Number.getLocation());
  }

  /// Its digits, without a suffix. Nothing unless they are decimal.
  std::optional<Span> textOf(const IntegerLiteral &Number) {
    SourceLocation Spelling = spellingOf(Number);
    std::string Digits = std::to_string(Number.getValue().getLimitedValue());
    std::optional<Span> Text =
        Where.Sources.getFileEntryForID(Where.Sources.getFileID(Spelling))
            ? Where.before(Spelling)
            : std::nullopt;
    if (!Text || Where.text(Spelling).rtrim("uUlL") != Digits)
      return std::nullopt;
    Text->Length = Digits.size();
    return Text;
  }

  /// The expression that gives \p Size that axis, behind variables and casts.
  const Expr *definitionOf(const Expr *Size, unsigned Axis) const {
    for (unsigned Variables = 0; Size && Variables != MostVariables;) {
      Size = Size->IgnoreParenCasts();
      if (const auto *Made = dyn_cast<CXXConstructExpr>(Size)) {
        bool HasAxes = Made->getNumArgs() == 3;
        if (!HasAxes && Made->getNumArgs() != 1)
          return nullptr;
        Size = Made->getArg(HasAxes ? std::exchange(Axis, 0) : 0);
      } else if (const auto *List = dyn_cast<InitListExpr>(Size)) {
        Size = List->getNumInits() == 1 ? List->getInit(0) : nullptr;
      } else if (const auto *Member = dyn_cast<MemberExpr>(Size);
                 Member && axisOf(*Member)) {
        Axis = *axisOf(*Member);
        Size = Member->getBase();
      } else if (const auto *Name = dyn_cast<DeclRefExpr>(Size)) {
        ++Variables;
        Size = valueOf(Name->getDecl(), Axis);
      } else {
        return Axis == 0 ? Size : nullptr;
      }
    }
    return nullptr;
  }

  const Expr *valueOf(const ValueDecl *Named, unsigned Axis) const {
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Named))
      return Enumerator->getInitExpr();
    const auto *Variable = dyn_cast<VarDecl>(Named);
    if (!Variable || isa<ParmVarDecl>(Variable))
      return nullptr;
    auto Assigned = Flow.LastAssigned.find(Variable);
    return Assigned != Flow.LastAssigned.end() &&
                   Assigned->second.Axis.value_or(Axis) == Axis
               ? Assigned->second.Value
               : Variable->getInit();
  }

  /// The numbers of "(N + 255) / 256", where the block is written as 256.
  void addRepeats(const Expr *Grid, Found &Own) {
    auto Operation = [](const Expr *E, BinaryOperatorKind Kind) {
      const auto *Binary = dyn_cast_or_null<BinaryOperator>(
          E ? E->IgnoreParenImpCasts() : nullptr);
      return Binary && Binary->getOpcode() == Kind ? Binary : nullptr;
    };
    auto Add = [&](const Expr *E, bool IsOneLess) {
      const auto *Number = dyn_cast<IntegerLiteral>(E->IgnoreParenImpCasts());
      std::optional<Span> Text =
          Number && Number->getValue() == Own.Made.Value - IsOneLess
              ? textOf(*Number)
              : std::nullopt;
      if (Text && Own.Literals.insert(spellingOf(*Number)))
        Own.Made.Repeats.emplace_back(*Text, IsOneLess);
      return Text.has_value();
    };
    if (const BinaryOperator *PlusOne = Operation(Grid, BO_Add))
      Grid = PlusOne->getLHS();
    const BinaryOperator *Quotient = Operation(Grid, BO_Div);
    if (!Quotient || !Add(Quotient->getRHS(), false))
      return;
    const BinaryOperator *LessOne = Operation(Quotient->getLHS(), BO_Sub);
    if (const BinaryOperator *Sum =
            Operation(LessOne ? LessOne->getLHS() : Quotient->getLHS(), BO_Add))
      Add(Sum->getRHS(), !LessOne);
  }

  using Nodes = llvm::SmallSetVector<SourceLocation, 4>;

  /// With the variables that are computed from them.
  Nodes closureOf(Nodes Reached) const {
    for (size_t I = 0; I != Reached.size(); ++I)
      for (const NumberUse &Use : Flow.Uses.lookup(Reached[I]))
        if (Use.What == Kind::Variable)
          Reached.insert(Use.At);
    return Reached;
  }

  bool sizesLaunch(SourceLocation Node) const {
    return any_of(closureOf(Nodes(&Node, &Node + 1)), [&](SourceLocation Each) {
      return any_of(Flow.Uses.lookup(Each), [](const NumberUse &Use) {
        return Use.What == Kind::Grid || Use.What == Kind::Block;
      });
    });
  }

  void addUse(SourceLocation Node, const NumberUse &Use, BlockConstant &Made) {
    if (Use.What == Kind::Grid)
      Made.Grids.push_back(Where.of(Use.At));
    if (Use.What == Kind::Grid || Use.What == Kind::Block)
      Made.Launches.try_emplace(Where.of(Use.At));
    else if (Use.What == Kind::Kernel)
      Made.Kernels[Where.of(Use.At)] |= 1U << Use.Axis;
    // A program may print its sizes. Anything else that it prints is a result.
    else if (!Made.OtherUse &&
             (Use.What == Kind::Other ||
              (Use.What == Kind::Message && !sizesLaunch(Node))))
      Made.OtherUse = Where.of(Use.At);
  }

  void addUses(Found &Own) {
    for (SourceLocation Node : closureOf(Own.Literals)) {
      // It is in the initialiser of a variable that was not followed.
      if (!Flow.Uses.contains(Node) && Own.Literals.contains(Node))
        Own.Made.OtherUse = Own.Made.Where;
      for (const NumberUse &Use : Flow.Uses.lookup(Node))
        addUse(Node, Use, Own.Made);
    }
  }

  Locator &Where;
  NumberFlow Flow;
  std::map<Span, Found> Constants;
};

} // namespace

std::vector<BlockConstant>
findBlockConstants(ASTContext &Context, Locator &Where,
                   ArrayRef<WrittenLaunch> Launches) {
  if (Launches.empty())
    return {};
  ConstantFinder Finder(Context, Where);
  for (const WrittenLaunch &Each : Launches)
    Finder.addLaunch(*Each.Call, *configurationOf(*Each.Call));
  return Finder.finish();
}

} // namespace rure
