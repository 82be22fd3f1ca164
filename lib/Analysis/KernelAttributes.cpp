// The value that cudaFuncSetAttribute has given an attribute of a kernel by the
// time of a launch: the calls that reach the launch, as reaching definitions.

#include "rure/Analysis/LaunchCensus.h"
#include "rure/Analysis/LaunchOnArch.h"
#include "rure/Model/LaunchRules.h"

#include "llvm/ADT/STLExtras.h"

namespace rure {
namespace {

/// Applies the calls that may set one attribute, in the order that they run.
class AttributeState {
public:
  AttributeState(LaunchOnArch &Launch, uint64_t Default, uint64_t Most)
      : Result{{Launch.number(Default), Launch.Terms.truth(true)}}, Most(Most) {
    Result.MayBeSetElsewhere =
        Launch.Program.maySetExternally(Launch.Kernel->Source);
    Result.IsCertain = !Result.MayBeSetElsewhere;
  }

  void mayBeSet(const AttributeCall &Call, const Quantity &Value) {
    if (isRefused(Call, Value))
      return;
    Quantity &Best = Result.Best;
    Best = {ite(ugt(Value.Value, Best.Value), Value.Value, Best.Value),
            Value.FromConstants && Best.FromConstants};
    Result.From = &Call;
    Result.IsCertain = false;
  }

  void isSet(const AttributeCall &Call, const Quantity &Value) {
    if (!isRefused(Call, Value))
      Result = {Value, &Call, Result.Refused, /*IsCertain=*/true};
  }

  AttributeValue Result;

private:
  bool isRefused(const AttributeCall &Call, const Quantity &Value) {
    if (constantOf(Value.Value) <= Most)
      return false;
    Result.Refused = &Call;
    return true;
  }

  uint64_t Most;
};

/// Whether \p Later runs only after \p Launch has, so that it comes too late
/// for the first launch however often their function is called.
bool alwaysFollows(const ValueGraph &Graph, const Step &Later,
                   const Step &Launch) {
  std::vector<ValueId> Given = Graph.conjuncts(Later.Guard);
  return llvm::all_of(Graph.conjuncts(Launch.Guard), [&](ValueId Part) {
    return Graph.constantAt(Part) == 1 || llvm::is_contained(Given, Part);
  });
}

} // namespace

AttributeValue LaunchOnArch::attribute(FuncAttribute Which, uint64_t Default,
                                       uint64_t Most) {
  AttributeState State(*this, Default, Most);
  const Entry &Own = Values.Within;
  std::vector<unsigned> Latest;
  for (AttributeCallRef Call : Program.attributeCallsOf(Kernel->Source)) {
    if (Call.What->Attribute.value_or(Which) != Which)
      continue;
    // Any call may have run in an earlier call of its function, or be run by
    // code that the latest calls come after. Only main runs just once.
    bool MayHaveRun = Call.Within->Kind != Entry::Role::Shared ||
                      Program.mayCallExternalCode();
    if (Call.Within == &Own) {
      unsigned Index = Call.What - Own.AttributeCalls.data();
      bool IsLatest = llvm::is_contained(Facts.LatestAttributeCalls, Index);
      if (IsLatest)
        Latest.push_back(Index);
      bool IsEarlier = llvm::is_contained(Facts.EarlierAttributeCalls, Index);
      if (Own.Kind == Entry::Role::Main)
        MayHaveRun = IsEarlier && !IsLatest;
      else
        MayHaveRun =
            IsEarlier || !alwaysFollows(Own.Values, Call.What->At, Facts.At);
    }
    if (MayHaveRun && !Census.isDead(*this, Call))
      State.mayBeSet(*Call.What,
                     Values.earlierRun(Call).quantity(Call.What->Value));
  }

  llvm::sort(Latest);
  for (unsigned Index : Latest) {
    const AttributeCall &Call = Own.AttributeCalls[Index];
    Term Runs = Terms.truth(true);
    for (const Term &Part : Values.conditions(Call.At.Guard))
      if (!Here.requiresPlainly(Part))
        Runs = Runs && Part;
    if (Call.Kernel && Call.Attribute && Here.alwaysHolds(Runs))
      State.isSet(Call, Values.quantity(Call.Value));
    else if (Here.possible(Runs) != Answer::No)
      State.mayBeSet(Call, Values.quantity(Call.Value));
  }
  Quantity &Best = State.Result.Best;
  Best = {Best.Value.simplified(), Best.FromConstants.simplified()};
  return State.Result;
}

AttributeValue LaunchOnArch::allowedSharedBytes() {
  uint64_t Default = defaultDynamicShared(Arch, Kernel->staticShared());
  uint64_t Most = mostDynamicShared(Arch, Kernel->staticShared());
  ValueId Mode = Facts.Attributes.SharedMode;
  if (Here.alwaysHolds(asks(Mode, Portability::Required)))
    return {{number(Default), Terms.truth(true)}};
  AttributeValue Allowed =
      attribute(FuncAttribute::MaxDynamicShared, Default, Most);
  Allowed.Best.Value =
      ite(asks(Mode, Portability::AsOptedIn), Allowed.Best.Value, number(Most))
          .simplified();
  return Allowed;
}

std::vector<Approximation> LaunchOnArch::newerAttributes() {
  std::vector<Approximation> Found;
  constexpr auto Newer = Approximation::Kind::NewerAttribute;
  if (!Here.alwaysHolds(eq(Values.term(Facts.Attributes.Newer), 0)))
    Found.push_back({Newer, Facts.At.Where});
  if (Kernel)
    for (AttributeCallRef Call : Program.attributeCallsOf(Kernel->Source))
      if (Call.What->Attribute > FuncAttribute::Newest)
        Found.push_back({Newer, Call.What->At.Where});
  return Found;
}

} // namespace rure
