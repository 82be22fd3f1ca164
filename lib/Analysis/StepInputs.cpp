// The half of StepInputs that finds the inputs of a step, and how they are tied
// to one another and to its guard.

#include "rure/Analysis/Witness.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

bool NamedInput::isProblemSize() const {
  constexpr StringLiteral LaunchWords[] = {"thread", "block", "grid",  "warp",
                                           "smem",   "shmem", "shared"};
  return !MayBeBounded && Kind != InputKind::Property && Self.bits() >= 16 &&
         (isSizeOfData() || none_of(LaunchWords, [&](StringRef Word) {
            return StringRef(Name->Text).contains_insensitive(Word);
          }));
}

StepInputs::StepInputs(EntryOnArch &Values, const Step &At, PathCondition &Here,
                       ArrayRef<ValueId> Used)
    : Values(Values), Terms(Values.Terms), Here(Here) {
  for (const Term &Part : Here.firstConditions())
    Guard.push_back(Here.withStableInputs(Part));
  findNames(At);
  findChoices(Used);
  findBounds(At);
  findSelectors(At);
}

void StepInputs::findNames(const Step &At) {
  DenseMap<ValueId, const EntryInput *> Inputs;
  for (const EntryInput &Each : Values.Within.Inputs)
    Inputs[Each.Value] = &Each;
  for (const ValueName &Name : At.Names) {
    ValueId Id = copiedFrom(Values.Graph, Name.Value);
    const EntryInput *Input = Inputs.lookup(Id);
    if (!Input)
      continue;
    auto Known =
        std::ranges::find(Named, Input->Identity, &NamedInput::Identity);
    if (Known == Named.end()) {
      Named.push_back({&Name, nullptr, std::max(Input->Kind, Name.Kind),
                       Input->Identity, Input->Tensor,
                       Here.withStableInputs(Values.term(Id)),
                       Here.withStableInputs(Values.term(Name.Value))});
      continue;
    }
    Known->Kind = std::max(Known->Kind, Name.Kind);
    // Another variable with the same value would tell the reader nothing.
    if (!Known->Source && Name.Text != Known->Name->Text &&
        StringRef(Name.Text).find_first_of("(.[>") != StringRef::npos)
      Known->Source = &Name;
  }
}

/// What no one has named is no size, but it may pick between sizes.
void StepInputs::findChoices(ArrayRef<ValueId> Used) {
  const ValueGraph &Graph = Values.Graph;
  DenseSet<ValueId> Sizes;
  for (SmallVector<ValueId> Pending(Used); !Pending.empty();)
    if (ValueId Id = Pending.pop_back_val();
        Graph[Id].Bits != 1 && Sizes.insert(Id).second)
      append_range(Pending, Graph[Id].Operands);
  for (ValueId Id : Graph.slice(Used)) {
    const Approximation *Why = Graph.approximationOf(Graph[Id]);
    if (Graph[Id].Kind == Op::Unknown && !Sizes.contains(Id) &&
        (!Why || Why->What <= Approximation::Kind::Memory))
      for (unsigned Index :
           Terms.unknownsIn(Here.withStableInputs(Values.term(Id))))
        Choices.insert(Index);
  }
}

void StepInputs::findBounds(const Step &At) {
  auto IsUnfollowed = [&](unsigned Index) {
    const auto &[Self, Why] = Terms[Index];
    return Why && Why->What > Approximation::Kind::Parameter &&
           Self.bits() != 1 && none_of(Named, [&](const NamedInput &Each) {
             return Each.Self.isSameAs(Terms[Index].Self);
           });
  };
  std::vector<Term> Unclear;
  for (ValueId Id : At.TestedElsewhere)
    Unclear.push_back(Here.withStableInputs(Values.term(Id)));
  for (const Term &Part : Guard)
    if (any_of(Terms.unknownsIn(Part), IsUnfollowed))
      Unclear.push_back(Part);
  for (NamedInput &Each : Named)
    Each.MayBeBounded = any_of(
        Unclear, [&](const Term &Part) { return mentions(Part, Each.Self); });
}

void StepInputs::findSelectors(const Step &At) {
  const ValueGraph &Graph = Values.Graph;
  for (ValueId Part : Graph.conjuncts(At.FirstGuard)) {
    const ValueNode &Test = Graph[Part];
    // Flags and small enumerations would crowd out the sizes.
    if (Test.Kind != Op::Equal || Graph[Test.Operands[1]].Bits < 32 ||
        Graph.constantAt(Test.Operands[1]) <= 1U)
      continue;
    Term Tested =
        Here.withStableInputs(Values.term(copiedFrom(Graph, Test.Operands[0])));
    for (const NamedInput &Each : Named)
      if (Each.Kind != InputKind::Property && Each.Self.isSameAs(Tested))
        Selectors.emplace_back(&Each, *Graph.constantAt(Test.Operands[1]));
  }
}

uint64_t StepInputs::elementsPerUnit(const NamedInput &Input) const {
  uint64_t Product = 1;
  for (auto [Other, Value] : Selectors)
    if (Input.Kind == InputKind::Extent && Input.Tensor != 0 &&
        Other != &Input && Other->Kind == InputKind::Extent &&
        Other->Tensor == Input.Tensor)
      Product = SaturatingMultiply(Product, Value);
  return Product;
}

bool StepInputs::mentions(const Term &T, const Term &Unknown) {
  return binary_search(Terms.unknownsIn(T), Terms.unknownsIn(Unknown).front());
}

std::vector<const NamedInput *> StepInputs::in(const Term &T) {
  Term Stable = Here.withStableInputs(T).simplified();
  std::vector<const NamedInput *> Found;
  for (const NamedInput &Each : Named)
    if (mentions(Stable, Each.Self))
      Found.push_back(&Each);
  return Found;
}

bool StepInputs::determine(const Term &T) {
  Term Stable = Here.withStableInputs(T).simplified();
  return all_of(Terms.unknownsIn(Stable), [&](unsigned Index) {
    return Choices.contains(Index) ||
           any_of(Named, [&](const NamedInput &Each) {
             return Each.Self.isSameAs(Terms[Index].Self);
           });
  });
}

Term StepInputs::countsFor(const Term &Fails, bool AreEmpty) {
  Term All = Terms.truth(true);
  auto StableTerm = [&](const EntryInput &Of) {
    return Here.withStableInputs(Values.term(Of.Value));
  };
  auto IsUsed = [&](const Term &Self) {
    return mentions(Fails, Self) || any_of(Guard, [&](const Term &Part) {
             return mentions(Part, Self);
           });
  };
  // Code that tests several extents has mostly tested them all.
  auto HasEmptySide = [&](const EntryInput &Count) {
    DenseSet<unsigned> Tested;
    Term Some = Terms.truth(false);
    for (const EntryInput &Extent : Values.Within.Inputs)
      if (Extent.Kind == InputKind::Extent && Extent.Tensor == Count.Tensor &&
          IsUsed(StableTerm(Extent)) && Tested.insert(Extent.Identity).second)
        Some = Some || eq(StableTerm(Extent), 0);
    return Tested.size() > 1 ? Some : Terms.truth(true);
  };
  DenseSet<unsigned> Seen;
  for (const EntryInput &Count : Values.Within.Inputs) {
    if (AreEmpty && Count.Kind == InputKind::Derived &&
        IsUsed(StableTerm(Count)))
      All = All && eq(StableTerm(Count), 0);
    if (Count.Kind != InputKind::Count || !Seen.insert(Count.Identity).second ||
        !IsUsed(StableTerm(Count)))
      continue;
    Term Elements = resized(StableTerm(Count), 64), Product = Terms.number(1);
    for (const EntryInput &Extent : Values.Within.Inputs)
      if (Extent.Kind == InputKind::Extent && Extent.Tensor == Count.Tensor &&
          Seen.insert(Extent.Identity).second &&
          mentions(Fails, StableTerm(Extent)))
        Product = Product * resized(StableTerm(Extent), 64);
    if (AreEmpty)
      All = All && eq(Elements, 0) && HasEmptySide(Count);
    else if (!Product.isNumber())
      All = All && uge(Elements, Product);
  }
  return All.simplified();
}

Term StepInputs::guardOn(ArrayRef<unsigned> Unknowns) {
  DenseSet<unsigned> Own(from_range, Unknowns), Involved = Own;
  auto Touches = [&](const Term &Part, const DenseSet<unsigned> &Set) {
    return any_of(Terms.unknownsIn(Part),
                  [&](unsigned Index) { return Set.contains(Index); });
  };
  Term All = Terms.truth(true);
  std::vector<bool> Added(Guard.size());
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Index, Part] : enumerate(Guard))
      if (!Added[Index] &&
          Touches(Part, Terms.isCostly(Part) ? Own : Involved)) {
        Involved.insert_range(Terms.unknownsIn(Part));
        All = All && Part;
        Added[Index] = Grew = true;
      }
  return All.simplified();
}

} // namespace rure
