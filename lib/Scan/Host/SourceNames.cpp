#include "SourceNames.h"

#include "HostModule.h"
#include "HostValueReader.h"
#include "rure/Program/Print.h"
#include "rure/Support/Text.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace rure {

/// The name of the record for a call's result.
constexpr StringLiteral ResultLabel = "()";

/// The variables of one function, and its expressions that may read an integer
/// from memory or from a call.
struct SourceNames::FunctionText : clang::DynamicRecursiveASTVisitor {
  explicit FunctionText(Locator &Where) : Where(Where) {}

  bool TraverseLambdaExpr(clang::LambdaExpr *) override { return true; }
  bool VisitVarDecl(clang::VarDecl *Variable) override {
    if (Variable->getIdentifier())
      Variables.try_emplace(Variable->getName(), Variable);
    return true;
  }
  /// Visits an expression before its parts, so the outermost stays.
  bool VisitExpr(clang::Expr *E) override {
    const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
    // The message of a static_assert has no type at all.
    if (!(isa<clang::CallExpr, clang::MemberExpr, clang::ArraySubscriptExpr>(
              E) ||
          (Unary && Unary->getOpcode() == clang::UO_Deref)) ||
        !E->getType()->isIntegralOrEnumerationType())
      return true;
    // All that the body of a macro gives has the location of its use.
    clang::SourceLocation Loc = Where.Sources.getFileLoc(E->getExprLoc());
    if (Loc == Where.Sources.getSpellingLoc(E->getExprLoc())) {
      Location At = Where.presumed(Loc);
      Expressions.try_emplace({At.Line, At.Column}, E);
    }
    return true;
  }

  Locator &Where;
  StringMap<const clang::VarDecl *> Variables;
  DenseMap<std::pair<unsigned, unsigned>, const clang::Expr *> Expressions;
  std::vector<StatedRange> Ranges;
  StringMap<bool> Asserted;
};

SourceNames::SourceNames(HostModule &Host, Locator &Where,
                         ArrayRef<StatedRange> Ranges, bool LacksAssertions)
    : Where(Where), Ranges(Ranges), Host(Host),
      LacksAssertions(LacksAssertions) {
  for (const Function &Code : Host.code())
    if (const clang::FunctionDecl *Declared = Host.declOf(Code);
        Declared && Code.getSubprogram()) {
      Declarations[Code.getSubprogram()] = Declared;
      if (Host.Models.isInLibrary(*Declared))
        Where.Libraries.insert(Code.getSubprogram());
    }
}

void SourceNames::label(Function &Code) {
  DISubprogram *Scope = Code.getSubprogram();
  LLVMContext &Context = Code.getContext();
  DILocation *Start =
      Scope ? DILocation::get(Context, Scope->getLine(), 0, Scope) : nullptr;
  if (!Where.userFrame(Start))
    return;
  auto *Type = DIBasicType::get(Context, dwarf::DW_TAG_base_type, "long", 64, 0,
                                dwarf::DW_ATE_signed, DINode::FlagZero);
  auto Add = [&](Value *Named, StringRef Name, Instruction &At,
                 BasicBlock::iterator Before) {
    DILocation *Loc = At.getDebugLoc() ? At.getDebugLoc().get() : Start;
    // A variable for each record, or the optimiser drops all but the last.
    auto *Variable = DILocalVariable::getDistinct(
        Context, Scope, Name, Scope->getFile(), Loc->getLine(), Type, 0,
        DINode::FlagZero, 0, nullptr);
    Before->getParent()->insertDbgRecordBefore(
        DbgVariableRecord::createDbgVariableRecord(
            Named, Variable, DIExpression::get(Context, {}), Loc),
        Before);
  };
  for (Instruction &Inst : instructions(Code)) {
    auto *Store = dyn_cast<StoreInst>(&Inst);
    auto *Call = dyn_cast<CallBase>(&Inst);
    if (Store && isa<AllocaInst>(Store->getPointerOperand()) &&
        Store->getValueOperand()->getType()->isIntegerTy() &&
        cast<AllocaInst>(Store->getPointerOperand())
            ->getAllocatedType()
            ->isIntegerTy() &&
        !isa<Constant>(Store->getValueOperand()))
      Add(Store->getValueOperand(), Store->getPointerOperand()->getName(), Inst,
          Inst.getIterator());
    if (!Call || !Call->getType()->isIntegerTy() || !Call->getCalledFunction())
      continue;
    const auto *Method = dyn_cast_or_null<clang::CXXMethodDecl>(
        Host.declOf(*Call->getCalledFunction()));
    if (auto After = Call->getInsertionPointAfterDef();
        After && Method && Method->isConst())
      Add(Call, ResultLabel, Inst, *After);
  }
}

std::pair<StringRef, clang::SourceLocation>
SourceNames::sourceOf(const clang::FunctionDecl &Function) {
  const clang::SourceManager &Sources = Where.Sources;
  const clang::FunctionDecl *Pattern =
      Function.getTemplateInstantiationPattern();
  const clang::FunctionDecl &Written = Pattern ? *Pattern : Function;
  const clang::Decl *Whole = Written.getDescribedFunctionTemplate();
  clang::SourceRange Range = (Whole ? Whole : &Written)->getSourceRange();
  if (Range.isInvalid())
    return {};
  auto [File, Begin] =
      Sources.getDecomposedLoc(Sources.getFileLoc(Range.getBegin()));
  StringRef Text = Sources.getBufferData(File).take_front(
      Sources.getFileOffset(Sources.getFileLoc(Range.getEnd())));
  size_t From = Text.take_front(Begin).rfind('\n') + 1;
  while (From != 0) {
    size_t Above = Text.take_front(From - 1).rfind('\n') + 1;
    StringRef Line = withoutBOM(Text.drop_front(Above)).ltrim(" \t");
    if (!Line.starts_with("/") && !Line.starts_with("*"))
      break;
    From = Above;
  }
  return {Text.drop_front(From), Sources.getComposedLoc(File, From)};
}

void SourceNames::readRanges(const clang::FunctionDecl &Function,
                             FunctionText &Into) {
  constexpr StringLiteral Keyword = "rure-range:";
  auto [Text, Start] = sourceOf(Function);
  for (size_t From = 0; (From = Text.find(Keyword, From)) != StringRef::npos;) {
    From += Keyword.size();
    Expected<std::vector<StatedRange>> Stated =
        parseRanges(Text.drop_front(From).split('\n').first.split("*/").first);
    if (Stated)
      append_range(Into.Ranges, *Stated);
    else if (std::string Cause = toString(Stated.takeError()); Error.empty())
      Error =
          briefLocation(Where.of(Start.getLocWithOffset(From))) + ": " + Cause;
  }
}

bool SourceNames::assertsInDebugBuilds(const DISubprogram *Function,
                                       StringRef Name) {
  static const Regex Assertion(
      "^[ \t]*(assert|[A-Z_]*(DEBUG|DCHECK)[A-Z_]*) *\\(", Regex::Newline);
  FunctionText &Own = textOf(Function);
  const clang::FunctionDecl *Declared = Declarations.lookup(Function);
  if (!LacksAssertions || !Declared)
    return false;
  auto [Known, IsNew] = Own.Asserted.try_emplace(Name, false);
  if (IsNew) {
    Regex Compared("[^A-Za-z0-9_.>]" + Regex::escape(Name) + " *[<>!]");
    for (StringRef Statement : split(sourceOf(*Declared).first, ';'))
      Known->second |= Statement.contains(Name) && Assertion.match(Statement) &&
                       Compared.match(Statement);
  }
  return Known->second;
}

auto SourceNames::textOf(const DISubprogram *Function) -> FunctionText & {
  std::shared_ptr<FunctionText> &Known = Texts[Function];
  if (Known)
    return *Known;
  Known = std::make_shared<FunctionText>(Where);
  const clang::FunctionDecl *Declared = Declarations.lookup(Function);
  if (Declared && Declared->hasBody(Declared)) {
    for (clang::ParmVarDecl *Parameter : Declared->parameters())
      Known->VisitVarDecl(Parameter);
    Known->TraverseStmt(Declared->getBody());
    for (const clang::FunctionDecl *Each : Declared->redecls())
      readRanges(*Each, *Known);
  }
  return *Known;
}

ArrayRef<StatedRange> SourceNames::rangesIn(const DISubprogram *Function) {
  return textOf(Function).Ranges;
}

bool SourceNames::hasVariable(const DISubprogram *Function, StringRef Name) {
  return textOf(Function).Variables.contains(Name);
}

/// By the usual names of accessors, and by the table for an array of extents.
static InputKind kindOf(const clang::Expr &Read, ModelTable &Models) {
  if (Read.getType()->isEnumeralType())
    return InputKind::Property;
  if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(&Read))
    if (const auto *Array =
            dyn_cast<clang::MemberExpr>(Element->getBase()->IgnoreImpCasts());
        Array &&
        Models.has(Array->getMemberDecl(), FunctionModel::Role::Extent))
      return InputKind::Extent;
  const auto *Call = dyn_cast<clang::CXXMemberCallExpr>(&Read);
  const clang::CXXMethodDecl *Method = Call ? Call->getMethodDecl() : nullptr;
  if (!Method || !Method->getIdentifier() ||
      !is_contained({"size", "numel", "extent", "extent_int", "shape"},
                    Method->getName()))
    return InputKind::Number;
  return Call->getNumArgs() ? InputKind::Extent : InputKind::Count;
}

std::optional<ValueName> SourceNames::expressionAt(const DILocation &Loc) {
  const clang::Expr *Read =
      textOf(Loc.getScope()->getSubprogram())
          .Expressions.lookup({Loc.getLine(), Loc.getColumn()});
  if (!Read)
    return std::nullopt;
  ValueName Name{0, "", Where.of(Read->getBeginLoc()),
                 kindOf(*Read, Host.Models)};
  clang::PrintingPolicy Policy = Host.ast().getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  raw_string_ostream Text(Name.Text);
  Read->printPretty(Text, nullptr, Policy);
  return Name;
}

std::optional<ValueName> SourceNames::nameOf(const DbgVariableRecord &Label) {
  StringRef Name = Label.getVariable()->getName();
  const DILocation &Loc = *Label.getDebugLoc();
  if (Name == ResultLabel)
    return expressionAt(Loc);
  // clang calls a parameter's slot "n.addr", and the second "n" "n7".
  Name.consume_back(".addr");
  const auto &Variables = textOf(Loc.getScope()->getSubprogram()).Variables;
  while (!Variables.contains(Name) && !Name.empty() && isDigit(Name.back()))
    Name = Name.drop_back();
  const clang::VarDecl *Variable = Variables.lookup(Name);
  if (!Variable)
    return std::nullopt;
  return ValueName{0, Name.str(),
                   Loc.getColumn() ? Where.of(Loc)
                                   : Where.of(Variable->getLocation()),
                   Variable->getType()->isEnumeralType() ? InputKind::Property
                                                         : InputKind::Number};
}

NameReader::NameReader(Function &Code, SourceNames &Source,
                       HostValueReader &Reader)
    : Source(Source), Reader(Reader) {
  for (Instruction &Inst : instructions(Code))
    for (DbgVariableRecord &Label : filterDbgVars(Inst.getDbgRecordRange()))
      if (const DILocation *Loc = Label.getDebugLoc();
          !Label.isKillLocation() && !Label.hasArgList() &&
          all_of(Label.getExpression()->expr_ops(), [](const auto &Step) {
            return Step.getOp() == dwarf::DW_OP_LLVM_convert ||
                   Step.getOp() == dwarf::DW_OP_stack_value;
          }))
        Labels[{Loc->getScope()->getSubprogram(), Loc->getInlinedAt()}]
            .push_back(&Label);
}

std::optional<ValueId> NameReader::valueOf(const DbgVariableRecord &Label) {
  Value *Named = Label.getVariableLocationOp(0);
  while (!Reader.valueIfRead(Named) &&
         isa<ZExtInst, SExtInst, TruncInst>(Named))
    Named = cast<CastInst>(Named)->getOperand(0);
  return Reader.valueIfRead(Named);
}

std::vector<ValueId> NameReader::assertedAt(const Instruction &Step,
                                            ArrayRef<ValueName> Names) {
  std::vector<ValueId> Asserted;
  for (const DILocation *Loc = Source.Where.userFrame(Step.getDebugLoc()); Loc;
       Loc = Source.Where.userFrame(Loc->getInlinedAt()))
    for (const ValueName &Name : Names)
      if (Source.assertsInDebugBuilds(Loc->getScope()->getSubprogram(),
                                      Name.Text))
        Asserted.push_back(copiedFrom(Reader.graph(), Name.Value));
  return Asserted;
}

namespace {

/// A range, and the depths of calls at which its name means its value.
struct ScopedRange {
  void applyTo(ValueName &Name, size_t Depth, const ValueGraph &Graph) {
    if (Range->Name != Name.Text || Depth < Outermost || Depth > Innermost)
      return;
    // After "n /= 8", the range is still that of the first n.
    std::vector<ValueId> Parts = Graph.slice(Name.Value);
    if (any_of(Bound, [&](ValueId Id) { return binary_search(Parts, Id); }))
      return;
    Bound.push_back(Name.Value);
    Interval Old = Name.Stated.value_or(Interval());
    Name.Stated = {std::max(Old.Least, Range->Values.Least),
                   std::min(Old.Most, Range->Values.Most)};
  }

  const StatedRange *Range;
  size_t Outermost, Innermost;
  std::vector<ValueId> Bound = {};
};

} // namespace

std::vector<ValueName> NameReader::namesAt(const Instruction &Step,
                                           ArrayRef<ValueId> Used,
                                           ValueId Guard) {
  const ValueGraph &Graph = Reader.graph();
  std::vector<ValueId> Roots = Used;
  for (ValueId Part : Graph.conjuncts(Guard))
    if (const ValueNode &Test = Graph[Part];
        Test.Kind == Op::Equal && Graph.constantAt(Test.Operands[1]))
      Roots.push_back(Test.Operands[0]);
  std::vector<ValueId> Slice = Graph.slice(Roots);
  // Outermost first.
  SmallVector<Frame> Frames;
  for (const DILocation *Loc = Source.Where.userFrame(Step.getDebugLoc()); Loc;
       Loc = Source.Where.userFrame(Loc->getInlinedAt()))
    Frames.insert(Frames.begin(),
                  {Loc->getScope()->getSubprogram(), Loc->getInlinedAt()});
  std::vector<ScopedRange> Ranges;
  for (auto [Depth, Each] : enumerate(Frames))
    for (const StatedRange &Range : Source.rangesIn(Each.first))
      Ranges.push_back(
          {&Range, Depth,
           Source.hasVariable(Each.first, Range.Name) ? Depth : Frames.size()});
  for (const StatedRange &Range : Source.Ranges)
    Ranges.push_back({&Range, 0, Frames.size()});

  std::vector<ValueName> Names;
  auto IsUsedInput = [&](ValueId Id) {
    return Reader.Inputs.sourceOf(Id) && binary_search(Slice, Id);
  };
  auto Add = [&](std::optional<ValueName> Name, ValueId Id, size_t Depth) {
    if (!Name)
      return;
    Name->Value = Id;
    for (ScopedRange &Range : Ranges)
      Range.applyTo(*Name, Depth, Graph);
    if ((Name->Stated || IsUsedInput(copiedFrom(Graph, Id))) &&
        none_of(Names, [&](const ValueName &Known) {
          return Known.Value == Id && Known.Text == Name->Text &&
                 (Known.Stated || !Name->Stated);
        }))
      Names.push_back(std::move(*Name));
  };
  for (bool Results : {false, true})
    for (auto [Depth, Each] : enumerate(Frames))
      for (const DbgVariableRecord *Label : Labels.lookup(Each))
        if (std::optional<ValueId> Id = valueOf(*Label);
            Id && !Graph.constantAt(*Id) &&
            Results == (Label->getVariable()->getName() == ResultLabel) &&
            (!Ranges.empty() || IsUsedInput(copiedFrom(Graph, *Id))))
          Add(Source.nameOf(*Label), *Id, Depth);
  for (ValueId Id : Slice)
    if (auto *Read = dyn_cast_or_null<Instruction>(Reader.Inputs.sourceOf(Id));
        Read && Reader.isUserCode(*Read))
      Add(Source.expressionAt(*Read->getDebugLoc()), Id, Frames.size());
  return Names;
}

} // namespace rure
