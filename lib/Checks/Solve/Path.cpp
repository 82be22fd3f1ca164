#include "Path.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace rure {

/// Above every limit, and low enough for sums and signed comparisons.
static constexpr uint64_t HighestValue = uint64_t(1) << 62;

std::string Excess::text() const {
  const char *Qualifier = IsExact                    ? ""
                          : How == Certainty::Always ? "at least "
                                                     : "up to ";
  return Qualifier + std::to_string(Value);
}

bool Path::isPlainlyDead() const {
  return llvm::any_of(Conditions, std::mem_fn(&Term::is_false));
}

bool Path::requiresPlainly(const Term &Part) const {
  return llvm::any_of(Conditions,
                      [&](const Term &Own) { return eq(Own, Part); });
}

Solution Path::solve(const Term &Condition, const Term &Watched) {
  Term Question = Terms.simplified(Condition);
  llvm::DenseSet<unsigned> Involved(llvm::from_range,
                                    Terms.unknownsIn(Question));
  Involved.insert_range(Terms.unknownsIn(Watched));
  bool IsCostly = Terms.isCostly(Question);
  auto IsInvolved = [&](unsigned Unknown) {
    return Involved.contains(Unknown);
  };
  auto Bears = [&](const Term &Part) {
    const std::vector<unsigned> &Own = Terms.unknownsIn(Part);
    return IsCostly ? !Terms.isHopeless(Part) && llvm::all_of(Own, IsInvolved)
                    : !Terms.isCostly(Part) && llvm::any_of(Own, IsInvolved);
  };
  std::vector<bool> Added(Conditions.size());
  for (bool Grew = !Involved.empty(); std::exchange(Grew, false);)
    for (auto [Index, Part] : llvm::enumerate(Conditions)) {
      if (Added[Index] || !Bears(Part))
        continue;
      Involved.insert_range(Terms.unknownsIn(Part));
      Question = Question && Part;
      Added[Index] = Grew = true;
    }
  Solution Found = Terms.solve(Question, Watched, Budget);
  // Where only the guard is too hard, the value is as good as unknown.
  if (unsigned None = 0; Found.Possible == Answer::Unknown)
    GaveUp |= Terms.solve(Condition, Watched, None).Possible == Answer::Unknown;
  return Found;
}

bool Path::isReachable() {
  if (!Reachable) {
    // The questions that led here may have spent the budget.
    Path Afresh(Terms, Conditions);
    Reachable = llvm::all_of(Conditions, [&](const Term &Part) {
      return Terms.isCostly(Part) || Afresh.possible(Part) != Answer::No;
    });
  }
  return *Reachable;
}

Answer Path::possible(const Term &Condition) {
  return solve(Condition, Terms.number(0)).Possible;
}

bool Path::canHappen(const Term &Condition) {
  return possible(Condition) == Answer::Yes && isReachable();
}

std::optional<Certainty> Path::judge(const Term &Bad, const Term &Written) {
  if (alwaysHolds(Bad))
    return isReachable() ? std::optional(Certainty::Always) : std::nullopt;
  if (canHappen(Bad && Written))
    return Certainty::Sometimes;
  return std::nullopt;
}

bool Path::restsOnUnseenNumber(const Quantity &Amount) {
  return !Amount.Written.is_true() &&
         llvm::any_of(Terms.unknownsIn(Amount.Value), [&](unsigned Index) {
           return Terms[Index].From == Origin::Unseen;
         });
}

Term Path::ordinaryInputs(const Term &T) {
  Term All = Terms.truth(true);
  for (unsigned Index : Terms.unknownsIn(T)) {
    const Term &Self = Terms[Index].Self;
    unsigned Bits = Self.is_bool() ? 1 : Self.get_sort().bv_size();
    if (Bits >= 32)
      All = All && ule(Self, Terms.number(uint64_t(1) << (Bits == 64 ? 40 : 30),
                                          Bits));
  }
  return All;
}

bool Path::isBoundedByGuard(const Term &Value, const Term &Limit) {
  const std::vector<unsigned> &Own = Terms.unknownsIn(Value);
  if (Own.empty() || !Limit.is_numeral() ||
      llvm::any_of(Own, [&](unsigned U) { return Terms[U].IsCounter; }))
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

std::optional<Excess> Path::above(const Quantity &Amount, const Term &Limit,
                                  std::optional<Term> Concern) {
  const Term &Value = Amount.Value;
  Term TooLarge = ugt(Value, Limit) && Concern.value_or(Terms.truth(true));
  if (Terms.simplified(TooLarge).is_false())
    return std::nullopt;
  Term Cases = Amount.Written;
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
        /*IsExact=*/false};
  if (std::optional<uint64_t> Only = fixedValue(Value))
    return Excess{*How, *Only, /*IsExact=*/true};
  Term Room = Terms.number(HighestValue) - Value;
  return Excess{*How,
                HighestValue -
                    largest(Room, Terms.truth(true), HighestValue).value_or(0),
                /*IsExact=*/false};
}

std::optional<uint64_t> Path::largest(const Term &Value, const Term &Condition,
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

std::optional<uint64_t> Path::fixedValue(const Term &Value) {
  if (std::optional<uint64_t> Known = constantOf(Value))
    return Known;
  Solution One = solve(Terms.truth(true), Value);
  if (One.Possible == Answer::Yes &&
      alwaysHolds(Value == Terms.number(One.Witness)))
    return One.Witness;
  return std::nullopt;
}

bool Path::admitsEverydaySizes(const Term &Part) {
  Term Refused = !Part;
  for (unsigned Index : Terms.unknownsIn(Part)) {
    Term Size = resized(Terms[Index].Self, 64);
    if (!Terms[Index].Self.is_bool())
      Refused = Refused && Size > 1 && Size < 128 * 128;
  }
  return Terms.solve(Refused, Terms.number(0), Budget).Possible == Answer::No;
}

Origin Path::originOfGuard(llvm::ArrayRef<Term> Work,
                           llvm::ArrayRef<Term> Choices) {
  llvm::DenseSet<unsigned> Excepted;
  for (const Term &T : Work)
    Excepted.insert_range(Terms.unknownsIn(T));
  for (const Term &T : Choices)
    for (unsigned Index : Terms.unknownsIn(T))
      Excepted.erase(Index);
  Origin Worst = Origin::Input;
  for (const Term &Part : Conditions)
    for (unsigned Index : Terms.unknownsIn(Part))
      if (Terms[Index].From > Worst &&
          !(Excepted.contains(Index) &&
            (Terms[Index].From != Origin::Unseen || admitsEverydaySizes(Part))))
        Worst = Terms[Index].From;
  return Worst;
}

} // namespace rure
