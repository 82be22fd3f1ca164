#include "rure/Analysis/PathCondition.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace rure {

/// Above every limit, and low enough for sums and signed comparisons.
static constexpr uint64_t HighestValue = uint64_t(1) << 62;

PathCondition::PathCondition(Translator &Values, const Step &At)
    : Values(Values), Terms(Values.Terms), At(At),
      Conditions(Values.conditions(At.Guard)) {
  addStatedRanges(Conditions);
}

void PathCondition::addStatedRanges(std::vector<Term> &Parts) {
  for (const ValueName &Name : At.Names) {
    // A range must not hide the failure of a constant outside it.
    if (!Name.Stated || Values.quantity(Name.Value).Value.isNumber())
      continue;
    Term Value = Values.quantity(Name.Value).Value;
    Parts.push_back(
        (uge(Value, Name.Stated->Least) && ule(Value, Name.Stated->Most))
            .simplified());
  }
}

std::vector<Term> PathCondition::firstConditions() {
  std::vector<Term> Parts = Values.conditions(At.FirstGuard);
  addStatedRanges(Parts);
  return Parts;
}

Term PathCondition::withStableInputs(const Term &T) {
  const Assignment &Repeated = Values.repeatedReads();
  if (Repeated.empty())
    return T;
  // An entry may have thousands of reads, and a term has few of them.
  const std::vector<unsigned> &Own = Terms.unknownsIn(T);
  Assignment Needed;
  for (const auto &[Later, First] : Repeated)
    if (llvm::any_of(Terms.unknownsIn(Later), [&](unsigned Index) {
          return llvm::binary_search(Own, Index);
        }))
      Needed.emplace_back(Later, First);
  return Needed.empty() ? T.simplified() : substitute(T, Needed);
}

Answer PathCondition::findCase(const Term &Condition, Assignment &Case) {
  Answer Found = Terms.findCase(Condition, Case, Budget);
  GaveUp |= Found == Answer::Unknown;
  return Found;
}

bool PathCondition::isPlainlyDead() const {
  return llvm::any_of(Conditions, std::mem_fn(&Term::isFalse));
}

bool PathCondition::requiresPlainly(const Term &Part) const {
  return llvm::any_of(Conditions,
                      [&](const Term &Own) { return Own.isSameAs(Part); });
}

Solution PathCondition::solve(const Term &Condition, const Term &Watched,
                              llvm::ArrayRef<Term> Guard) {
  Term Query = Condition.simplified();
  llvm::DenseSet<unsigned> Involved(llvm::from_range, Terms.unknownsIn(Query));
  Involved.insert_range(Terms.unknownsIn(Watched));
  bool IsCostly = Terms.isCostly(Query);
  auto IsInvolved = [&](unsigned Unknown) {
    return Involved.contains(Unknown);
  };
  auto Bears = [&](const Term &Part) {
    const std::vector<unsigned> &Own = Terms.unknownsIn(Part);
    return IsCostly ? !Terms.isTooLarge(Part) && llvm::all_of(Own, IsInvolved)
                    : !Terms.isCostly(Part) && llvm::any_of(Own, IsInvolved);
  };
  std::vector<bool> Added(Guard.size());
  for (bool Grew = !Involved.empty(); std::exchange(Grew, false);)
    for (auto [Index, Part] : llvm::enumerate(Guard)) {
      if (Added[Index] || !Bears(Part))
        continue;
      Involved.insert_range(Terms.unknownsIn(Part));
      Query = Query && Part;
      Added[Index] = Grew = true;
    }
  Solution Found = Terms.solve(Query, Watched, Budget);
  // Where only the guard is too hard, the value is as good as unknown.
  if (unsigned None = 0; Found.Possible == Answer::Unknown)
    GaveUp |= Terms.solve(Condition, Watched, None).Possible == Answer::Unknown;
  return Found;
}

Answer PathCondition::possible(const Term &Condition) {
  return solve(Condition, Terms.number(0)).Possible;
}

bool PathCondition::canHappen(const Term &Condition) {
  if (Condition.simplified().isFalse())
    return false;
  std::vector<Term> Guard;
  for (const Term &Part : Conditions)
    Guard.push_back(withStableInputs(Part));
  return solve(withStableInputs(Condition), Terms.number(0), Guard).Possible ==
             Answer::Yes &&
         isReachable() != Answer::No;
}

std::optional<Certainty> PathCondition::judge(const Term &Bad,
                                              const Term &FromConstants) {
  if (alwaysHolds(Bad))
    return isReachable() != Answer::No ? std::optional(Certainty::Always)
                                       : std::nullopt;
  if (canHappen(Bad && FromConstants))
    return Certainty::Sometimes;
  return std::nullopt;
}

bool PathCondition::restsOnExternalNumber(const Quantity &Amount) {
  return !Amount.FromConstants.isTrue() &&
         llvm::any_of(Terms.unknownsIn(Amount.Value), [&](unsigned Index) {
           const Approximation *Why = Terms[Index].Why;
           return Why && (Why->What == Approximation::Kind::ExternalCall ||
                          Why->What == Approximation::Kind::LostValue);
         });
}

Term PathCondition::ordinaryInputs(const Term &T, uint64_t Most) {
  Term All = Terms.truth(true);
  for (unsigned Index : Terms.unknownsIn(T)) {
    const Term &Self = Terms[Index].Self;
    if (Self.bits() >= 32)
      All = All &&
            ule(Self,
                std::min(Most, uint64_t(1) << (Self.bits() > 32 ? 40 : 30)));
  }
  return All;
}

bool PathCondition::isBoundedByGuard(const Term &Value, const Term &Limit) {
  const std::vector<unsigned> &Own = Terms.unknownsIn(Value);
  if (Own.empty() || !Limit.isNumber() || llvm::any_of(Own, [&](unsigned U) {
        return Terms[U].Why &&
               Terms[U].Why->What == Approximation::Kind::LoopIteration;
      }))
    return false;
  // What is above 2^31 came from a negative number.
  Term Far = ordinaryInputs(Value) && ugt(Value, Limit * 64) &&
             ult(Value, Terms.number(uint64_t(1) << 31));
  bool IsGuarded = llvm::any_of(Conditions, [&](const Term &Part) {
    return llvm::any_of(Terms.unknownsIn(Part), [&](unsigned U) {
      return llvm::binary_search(Own, U);
    });
  });
  return IsGuarded && possible(Far) == Answer::No &&
         Terms.solve(Far, Value, Budget).Possible == Answer::Yes;
}

std::optional<Excess> PathCondition::above(const Quantity &Amount,
                                           const Term &Limit,
                                           std::optional<Term> Concern) {
  const Term &Value = Amount.Value;
  Term TooLarge = ugt(Value, Limit) && Concern.value_or(Terms.truth(true));
  if (TooLarge.simplified().isFalse())
    return std::nullopt;
  Term Cases = Amount.FromConstants;
  std::optional<Certainty> How = judge(TooLarge, Cases);
  if (!How && isBoundedByGuard(Value, Limit)) {
    Cases = ordinaryInputs(Value) && ule(Value, Limit * 64);
    How = judge(TooLarge, Cases);
  }
  if (!How)
    return std::nullopt;

  if (How == Certainty::Sometimes)
    return Excess{
        *How,
        largest(Value, TooLarge && Cases, HighestValue).value_or(HighestValue),
        /*IsExact=*/false, TooLarge};
  if (std::optional<uint64_t> Only = fixedValue(Value))
    return Excess{*How, *Only, /*IsExact=*/true, TooLarge};
  Term Room = Terms.number(HighestValue) - Value;
  return Excess{*How,
                HighestValue -
                    largest(Room, Terms.truth(true), HighestValue).value_or(0),
                /*IsExact=*/false, TooLarge};
}

std::optional<uint64_t> PathCondition::largest(const Term &Value,
                                               const Term &Condition,
                                               uint64_t Ceiling) {
  auto AtLeast = [&](uint64_t Floor) {
    return solve(Condition && uge(Value, Terms.number(Floor)) &&
                     ule(Value, Terms.number(Ceiling)),
                 Value);
  };
  Solution First = AtLeast(0);
  if (First.Possible == Answer::No)
    return std::nullopt;
  uint64_t Low = First.Witness;
  // The first case found is often the only one, or else nothing bounds it.
  for (uint64_t Probe : {Low + 1, Ceiling})
    if (Low < Probe && Probe <= Ceiling) {
      Solution Found = AtLeast(Probe);
      if (Found.Possible == Answer::No)
        Ceiling = Probe - 1;
      else
        Low = std::max(Probe, Found.Witness);
    }
  while (Low < Ceiling) {
    uint64_t Probe = std::min(Low + (Ceiling - Low + 1) / 2, 2 * Low + 1);
    Solution Found = AtLeast(Probe);
    if (Found.Possible == Answer::No)
      Ceiling = Probe - 1;
    else
      Low = std::max(Probe, Found.Witness);
  }
  return Low;
}

std::optional<uint64_t> PathCondition::fixedValue(const Term &Value) {
  if (std::optional<uint64_t> Known = constantOf(Value))
    return Known;
  Solution One = solve(Terms.truth(true), Value);
  if (One.Possible == Answer::Yes && alwaysHolds(eq(Value, One.Witness)))
    return One.Witness;
  return std::nullopt;
}

} // namespace rure
