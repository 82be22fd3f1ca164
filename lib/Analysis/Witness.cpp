#include "rure/Analysis/Witness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace rure {

/// The largest that is not negative, and far beyond any GPU's memory.
static uint64_t ceilingOf(const Term &Unknown) {
  return Unknown.bits() == 1
             ? 1
             : std::min<uint64_t>(maxIntN(Unknown.bits()), uint64_t(1) << 40);
}

static Term isWithin(const Term &Unknown, uint64_t Low, uint64_t High) {
  Term Value = resized(Unknown, 64);
  return uge(Value, Low) && ule(Value, High);
}

static Assignment without(Assignment Case, const Term &Unknown) {
  erase_if(Case, [&](auto &Each) { return Each.first.isSameAs(Unknown); });
  return Case;
}

static uint64_t valueIn(const Assignment &Case, const Term &Unknown) {
  return constantOf(substitute(resized(Unknown, 64), Case)).value_or(0);
}

/// Lowers \p High by evaluation alone. \p Alone has no other unknown.
static uint64_t descend(const Term &Alone, const Term &Unknown, uint64_t Low,
                        uint64_t High) {
  for (uint64_t Step = std::max<uint64_t>(Low, 1); Low < High;) {
    uint64_t Probe = std::min(Step, Low + (High - Low) / 2);
    if (substitute(Alone, {{Unknown, Unknown.like(Probe)}}).isTrue()) {
      High = Probe;
    } else {
      Low = Probe + 1;
      Step = std::max(Low, 4 * Probe);
    }
  }
  return High;
}

std::optional<uint64_t> StepInputs::least(const Term &Condition,
                                          const Term &Unknown, uint64_t Low,
                                          Assignment &Case) {
  uint64_t High = ceilingOf(Unknown);
  if (Low > High || Here.findCase(Condition && isWithin(Unknown, Low, High),
                                  Case) != Answer::Yes)
    return std::nullopt;
  // The first descent mostly ends at the least, which one query then confirms.
  bool IsFirst = true;
  do {
    High = valueIn(Case, Unknown);
    Case = without(std::move(Case), Unknown);
    High = descend(substitute(Condition, Case), Unknown, Low, High);
    Case.emplace_back(Unknown, Unknown.like(High));
    while (Low < High) {
      uint64_t Probe =
          std::exchange(IsFirst, false) ? High - 1 : Low + (High - Low) / 2;
      Assignment Lower;
      Answer Found =
          Here.findCase(Condition && isWithin(Unknown, Low, Probe), Lower);
      if (Found == Answer::Unknown)
        return std::nullopt;
      if (Found == Answer::Yes) {
        Case = std::move(Lower);
        break;
      }
      Low = Probe + 1;
    }
  } while (Low < High);
  return High;
}

Assignment StepInputs::pinOthers(const NamedInput &Input, const Term &Fails,
                                 const Term &Allowed, uint64_t Typical) {
  Assignment Pinned, Unused;
  for (const NamedInput *Other : in(Fails)) {
    const Term &Self = Other->Self;
    if (Other == &Input || Self.bits() == 1)
      continue;
    Term Rest = substitute(Allowed, Pinned);
    uint64_t Wanted = std::min(Typical, ceilingOf(Self));
    std::optional<uint64_t> Value = Wanted;
    if (mentions(Rest, Self) &&
        Here.findCase(substitute(Rest, {{Self, Self.like(Wanted)}}), Unused) !=
            Answer::Yes) {
      Value = least(Rest, Self, Wanted, Unused);
      if (!Value)
        Value = least(Rest, Self, 1, Unused);
    }
    Pinned.emplace_back(Self, Self.like(Value.value_or(0)));
  }
  return Pinned;
}

Witness StepInputs::witnessOf(const NamedInput &Input, const Term &Fails,
                              Assignment Case) {
  // The case may take a default in place of an input.
  auto ValueOf = [&](const NamedInput &Of) {
    Term Shown = substitute(resized(Of.Shown, 64), Case);
    return Shown.isNumber() &&
                   substitute(Of.Shown, without(Case, Of.Self)).isNumber()
               ? *constantOf(Shown)
               : valueIn(Case, Of.Self);
  };
  Witness Found{&Input, ValueOf(Input)};
  for (const NamedInput *Other : in(Fails))
    if (Other != &Input &&
        !substitute(Fails, without(Case, Other->Self)).isTrue())
      Found.Others.emplace_back(Other, ValueOf(*Other));
  constexpr size_t MostOthers = 3;
  for (const auto &Each : Selectors)
    if (Each.first != &Input && Found.Others.size() < MostOthers &&
        !is_contained(make_first_range(Found.Others), Each.first))
      Found.Others.push_back(Each);
  Found.Case = std::move(Case);
  return Found;
}

std::optional<Witness> StepInputs::threshold(const NamedInput &Input,
                                             const WitnessQuery &Query) {
  const Term &Self = Input.Self;
  Term Fails = Here.withStableInputs(Query.Fails).simplified();
  Term Through =
      Here.withStableInputs(Query.Through.value_or(Terms.truth(true)));
  Term Counts = countsFor(Fails, /*AreEmpty=*/false);
  Term Bounds = guardFor(Fails && Counts);
  for (uint64_t Typical : Query.Typical) {
    Assignment Pinned = pinOthers(Input, Fails, Bounds, Typical), Case, Unused;
    Term Allowed = substitute(Bounds && Counts, Pinned);
    Term Bad = substitute(Fails, Pinned);
    if (std::optional<uint64_t> Least = least(
            Allowed && Bad && substitute(Through, Pinned), Self, 1, Case)) {
      append_range(Case, Pinned);
      Term Works = Allowed && !substitute(Bad, without(Case, Self));
      // Among several inputs, it is the cause only if less of it is allowed.
      Term Below =
          Pinned.empty() ? !substitute(Bad, without(Case, Self)) : Works;
      if (Here.findCase(Below && isWithin(Self, 1, *Least - 1), Unused) ==
          Answer::Yes) {
        Witness Found = witnessOf(Input, Fails, std::move(Case));
        uint64_t Twice = std::min(2 * *Least - 1, ceilingOf(Self));
        Found.AndAbove = Here.findCase(Works && isWithin(Self, *Least, Twice),
                                       Unused) == Answer::No;
        return Found;
      }
    }
    if (Pinned.empty())
      break;
  }
  return std::nullopt;
}

std::optional<Witness> StepInputs::atZero(const NamedInput &Input,
                                          const Term &Condition) {
  const Term &Self = Input.Self;
  Term Fails = Here.withStableInputs(Condition).simplified();
  Assignment Pinned, Case, Unused;
  if (in(Fails).size() > 1)
    Pinned = pinOthers(Input, Fails, guardFor(Fails), 128);
  // Code that returns for one empty tensor mostly covers the others with it.
  Term Empty = Fails && eq(Self, 0) && countsFor(Fails, /*AreEmpty=*/true);
  erase_if(Pinned, [&](const auto &Each) {
    return any_of(Named, [&](const NamedInput &Other) {
      return Other.Kind == InputKind::Count && Other.Self.isSameAs(Each.first);
    });
  });
  if (Here.findCase(substitute(guardFor(Empty) && Empty, Pinned), Case) !=
      Answer::Yes)
    return std::nullopt;
  append_range(Case, Pinned);
  if (Here.findCase(!substitute(Fails, without(Case, Self)), Unused) !=
      Answer::Yes)
    return std::nullopt;
  return Witness{&Input, 0, false, {}, std::move(Case)};
}

std::optional<Witness> StepInputs::example(const Term &Condition) {
  Term Fails = Here.withStableInputs(Condition).simplified();
  std::vector<const NamedInput *> Inputs = in(Fails);
  for (const NamedInput *Input : Inputs)
    if (std::optional<Witness> Found = threshold(*Input, {Fails}))
      return Found;
  Assignment Case;
  if (Inputs.empty() ||
      !least(guardFor(Fails) && Fails, Inputs.front()->Self, 0, Case))
    return std::nullopt;
  return witnessOf(*Inputs.front(), Fails, std::move(Case));
}

uint64_t StepInputs::valueOf(const Term &T, const Witness &At, uint64_t Rest) {
  Term Value = substitute(Here.withStableInputs(T), At.Case);
  Assignment Open;
  for (unsigned Index : Terms.unknownsIn(Value))
    Open.emplace_back(Terms[Index].Self, Terms[Index].Self.like(Rest));
  return constantOf(substitute(Value, Open)).value_or(0);
}

Witness Witness::justBelow() const {
  Witness Below{Input, Value - 1, false, Others, without(Case, Input->Self)};
  Below.Case.emplace_back(Input->Self, Input->Self.like(Below.Value));
  return Below;
}

const std::string &Witness::name() const {
  bool Fits = Value <= uint64_t(maxIntN(Input->Shown.bits()));
  return (Fits || !Input->Source ? Input->Name : Input->Source)->Text;
}

std::string Witness::text() const {
  auto Spelled = [](const NamedInput &Of, uint64_t Number) {
    return Of.Self.bits() != 1 ? std::to_string(Number)
           : Number            ? "true"
                               : "false";
  };
  bool IsThreshold = AndAbove && Input->Self.bits() != 1;
  std::string Text =
      formatv("{0} '{1}' is {2}{3}", IsThreshold ? "once" : "when", name(),
              Spelled(*Input, Value), IsThreshold ? " or more" : "");
  for (auto [Index, Other] : enumerate(Others))
    Text +=
        formatv("{0} '{1}' at {2}", Index ? " and" : ", with",
                Other.first->Name->Text, Spelled(*Other.first, Other.second));
  return Text;
}

} // namespace rure
