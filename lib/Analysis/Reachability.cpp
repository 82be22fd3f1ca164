// The half of PathCondition that shows that some run reaches a step, and lists
// the guesses that it took to show it.

#include "rure/Analysis/PathCondition.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

using Guess = Approximation::Kind;

/// Conjuncts that share no unknown, however indirectly, are solved apart.
static std::vector<std::vector<Term>> independentGroups(Solver &Terms,
                                                        ArrayRef<Term> Parts) {
  IntEqClasses Classes(Parts.size());
  DenseMap<unsigned, unsigned> FirstUser;
  for (auto [Index, Part] : enumerate(Parts))
    for (unsigned Unknown : Terms.unknownsIn(Part))
      Classes.join(FirstUser.try_emplace(Unknown, Index).first->second, Index);
  Classes.compress();
  std::vector<std::vector<Term>> Groups(Classes.getNumClasses());
  for (auto [Index, Part] : enumerate(Parts))
    Groups[Classes[Index]].push_back(Part);
  return Groups;
}

static Term allOf(Solver &Terms, ArrayRef<Term> Parts) {
  Term All = Terms.truth(true);
  for (const Term &Part : Parts)
    All = All && Part;
  return All;
}

Answer PathCondition::satisfiable(ArrayRef<Term> Parts) {
  // The queries that led here may have spent the step's budget.
  unsigned Steps = FullBudget;
  auto Solve = [&](ArrayRef<Term> Group) {
    return Terms.solve(allOf(Terms, Group), Terms.number(0), Steps).Possible;
  };
  std::vector<Term> Stable;
  for (const Term &Part : Parts)
    Stable.push_back(withStableInputs(Part));
  Answer Result = Answer::Yes;
  for (std::vector<Term> &Group : independentGroups(Terms, Stable)) {
    Answer Found = Solve(Group);
    if (Found == Answer::Unknown) {
      Result = Found;
      // The cheap conjuncts alone may still contradict one another.
      erase_if(Group, [&](const Term &Part) { return Terms.isCostly(Part); });
      Found = Solve(Group);
    }
    if (Found == Answer::No)
      return Found;
  }
  return Result;
}

Answer PathCondition::isReachable() {
  if (!Reachable)
    Reachable = satisfiable(Conditions);
  return *Reachable;
}

bool PathCondition::testsSizeOfWork(const Term &Part, unsigned Unknown,
                                    const Workload &Work) {
  auto IsIn = [&](ArrayRef<Term> Uses) {
    return any_of(Uses, [&](const Term &T) {
      return binary_search(Terms.unknownsIn(T), Unknown);
    });
  };
  const auto &[Self, Why] = Terms[Unknown];
  bool SizesGrid = IsIn(Work.Grid);
  if (!Why->onlyHidesDevice() || Self.bits() == 1 || IsIn(Work.Tuning) ||
      !(SizesGrid || IsIn(Work.Arguments)))
    return false;
  if (SizesGrid && Why->What <= Guess::Memory)
    return true;

  auto IsImpossible = [&](const Term &Condition) {
    unsigned Steps = FullBudget;
    return Terms.solve(Condition, Terms.number(0), Steps).Possible ==
           Answer::No;
  };
  // "if (flag)" lets -1 through as well; "if (n > 0)" does not.
  if (!SizesGrid && Self.bits() < 64 && !IsImpossible(Part && slt(Self, 0)))
    return false;
  // A test for no work passes all ordinary sizes, and one of a compute
  // capability does not.
  Term Refused = !Part;
  for (unsigned Index : Terms.unknownsIn(Part))
    if (const Term &Other = Terms[Index].Self; Other.bits() != 1)
      Refused = Refused && ugt(Other, 1) && ult(resized(Other, 64), 128 * 128);
  return IsImpossible(Refused);
}

/// Guards often mention these without depending on them.
static bool mayBeIrrelevant(const Approximation *Why) {
  return Why &&
         (Why->What == Guess::DeviceState || Why->What == Guess::LostValue);
}

bool PathCondition::holdsWhatever(ArrayRef<Term> Parts) {
  Term All = withStableInputs(allOf(Terms, Parts));
  Assignment Case;
  unsigned Steps = FullBudget;
  if (Terms.findCase(All, Case, Steps) != Answer::Yes)
    return false;
  erase_if(Case, [&](const auto &Each) {
    return mayBeIrrelevant(Terms[Terms.unknownsIn(Each.first).front()].Why);
  });
  return Terms.solve(!substitute(All, Case), Terms.number(0), Steps).Possible ==
         Answer::No;
}

std::vector<Approximation> PathCondition::approximations(const Workload &Work) {
  std::vector<Term> First = Values.conditions(At.FirstGuard);
  std::vector<Approximation> Used;
  Answer Reached =
      At.FirstGuard == At.Guard ? isReachable() : satisfiable(First);
  if (Reached == Answer::Unknown && Terms.solveThoroughly(withStableInputs(
                                        allOf(Terms, First))) != Answer::Yes)
    Used.push_back({Guess::SolverGaveUp});
  // A later iteration may still get here; its counters say which loop.
  const std::vector<Term> &Parts = Reached == Answer::No ? Conditions : First;
  auto IsReachedWith = [&](const Term &Extra) {
    std::vector<Term> All = Parts;
    All.push_back(Extra);
    return satisfiable(All) == Answer::Yes;
  };
  std::optional<bool> IsIndifferent;
  for (const Term &Part : Parts)
    for (unsigned Unknown : Terms.unknownsIn(Part)) {
      if (!Terms[Unknown].Why || testsSizeOfWork(Part, Unknown, Work))
        continue;
      Approximation Why = *Terms[Unknown].Why;
      if (mayBeIrrelevant(&Why) && !IsIndifferent)
        IsIndifferent = holdsWhatever(Parts);
      if (mayBeIrrelevant(&Why) && *IsIndifferent)
        continue;
      // A cached property is there to be set before it is read.
      if (Why.What == Guess::NotYetSet && IsReachedWith(Terms[Unknown].Self))
        Why.What = Guess::Memory;
      if (!is_contained(Used, Why))
        Used.push_back(std::move(Why));
    }
  if (Reached == Answer::No && none_of(Used, [](const Approximation &Each) {
        return Each.What == Guess::LoopIteration;
      }))
    Used.push_back({Guess::LoopIteration});
  append_range(Used, At.MayStopIn);
  return Used;
}

} // namespace rure
