#include "rure/Analysis/Samples.h"

#include "rure/Analysis/LaunchOnArch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

static ArrayRef<uint64_t> candidatesFor(Sample::Kind What) {
  static constexpr uint64_t Small[] = {1,  2,   4,   8,   16,  32,
                                       64, 128, 256, 512, 1024};
  static constexpr uint64_t Round[] = {1024, 512,  256, 128, 64, 32, 2048,
                                       4096, 8192, 16,  8,   4,  2,  1};
  static constexpr uint64_t Ragged[] = {1003, 1000, 1008, 992, 1152, 3072, 251,
                                        200,  100,  96,   45,  24,   7,    3};
  if (What == Sample::Kind::Small)
    return Small;
  if (What == Sample::Kind::Ragged)
    return Ragged;
  return Round;
}

/// For a total that is divided by other inputs, so that a few parts remain.
static constexpr uint64_t Totals[] = {1 << 22, 1 << 16, 1 << 12, 1 << 10};

static Term starts(LaunchOnArch &Launch) {
  const CompiledKernel *Compiled = Launch.compiled();
  unsigned Most =
      Compiled ? Compiled->Attributes.MaxThreads.value_or(MaxThreadsPerBlock)
               : MaxThreadsPerBlock;
  Term All = ule(Launch.Threads.Value, Most);
  if (Launch.hasLimits())
    All =
        All && ule(Launch.SharedBytes.Value, Launch.Arch.sharedPerBlockOptIn());
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    All = All && ult(Launch.Block[Axis].Value - 1, MaxBlockDims[Axis]) &&
          ult(Launch.Grid[Axis].Value - 1, MaxGridDims[Axis]);
  return All;
}

Assignment Sample::values() const {
  Assignment All = Choices;
  for (auto [Input, Value] : Inputs)
    All.emplace_back(Input->Self, Input->Self.like(Value));
  return All;
}

Sampler::Sampler(LaunchOnArch &Launch)
    : Launch(Launch), Allowed(Launch.Here.withStableInputs(starts(Launch))) {
  std::vector<ValueId> Ids = Launch.Facts.configuration();
  append_range(Ids, Launch.Facts.passed());
  std::set<unsigned> Unknowns;
  for (ValueId Id : Ids)
    if (Term Value =
            Launch.Here.withStableInputs(Launch.Values.term(Id)).simplified();
        !Launch.Terms.unknownsIn(Value).empty()) {
      Used.push_back(Value);
      const std::vector<unsigned> &Own = Launch.Terms.unknownsIn(Value);
      Unknowns.insert(Own.begin(), Own.end());
    }
  for (unsigned Index : Unknowns)
    if (Launch.inputs().isChoice(Index))
      Choices.push_back(Launch.Terms[Index].Self);
  findDividends(Ids);
  if (!Used.empty())
    Allowed =
        (Allowed && Launch.inputs().guardOn(to_vector(Unknowns))).simplified();
}

void Sampler::findDividends(ArrayRef<ValueId> Ids) {
  const ValueGraph &Graph = Launch.Values.Graph;
  auto InputsOf = [&](ValueId Id) {
    return Launch.inputs().in(Launch.Values.term(Id));
  };
  for (ValueId Id : Graph.slice(Ids))
    if (const ValueNode &Node = Graph[Id];
        (Node.Kind == Op::UDiv || Node.Kind == Op::SDiv) &&
        !Graph.constantAt(Node.Operands[1]))
      if (std::vector<const NamedInput *> Above = InputsOf(Node.Operands[0]),
          Below = InputsOf(Node.Operands[1]);
          Above.size() == 1 && !Below.empty() && !is_contained(Below, Above[0]))
        Dividends.push_back(Above[0]);
}

bool Sampler::isPossible(const Term &Condition) {
  if (Condition.isFalse() || Condition.isTrue())
    return Condition.isTrue();
  // Most of a condition is that of the last, whose case may still do.
  if (!LastCase.empty() && substitute(Condition, LastCase).isTrue())
    return true;
  Assignment Case;
  Answer Found = Launch.Terms.findCase(Condition, Case, Budget);
  // The queries of one launch differ only in some numbers.
  if (Found == Answer::Unknown)
    Budget /= 4;
  if (Found != Answer::Yes)
    return false;
  for (const auto &Earlier : LastCase)
    if (none_of(make_first_range(Case),
                [&](const Term &Each) { return Each.isSameAs(Earlier.first); }))
      Case.push_back(Earlier);
  LastCase = std::move(Case);
  return true;
}

std::optional<uint64_t> Sampler::pin(Term &Rest, const Term &Unknown,
                                     ArrayRef<uint64_t> Wanted) {
  bool IsFree = !binary_search(Launch.Terms.unknownsIn(Rest),
                               Launch.Terms.unknownsIn(Unknown).front());
  for (uint64_t Value : Wanted) {
    if (Value > std::max<uint64_t>(1, maxIntN(Unknown.bits())))
      continue;
    if (IsFree)
      return Value;
    if (Term Left = substitute(Rest, {{Unknown, Unknown.like(Value)}});
        isPossible(Left)) {
      Rest = Left;
      return Value;
    }
  }
  return std::nullopt;
}

std::optional<Sample> Sampler::choose(Term Rest, Sample::Kind What,
                                      bool TakesDefaults) {
  constexpr uint64_t LargestInput = 1 << 20;
  auto Pin = [&](const Term &Unknown, ArrayRef<uint64_t> Wanted) {
    std::optional<uint64_t> Value = pin(Rest, Unknown, Wanted);
    if (Value)
      return Value;
    Term Wide = resized(Unknown, 64);
    Solution Any =
        Launch.Terms.solve(Rest && ule(Wide, LargestInput), Wide, Budget);
    return Any.Possible == Answer::Yes ? pin(Rest, Unknown, Any.Witness)
                                       : std::nullopt;
  };
  Sample Found{What, {}, {}};
  for (const Term &Each : Choices)
    if (std::optional<uint64_t> Value =
            TakesDefaults ? Pin(Each, {0, 1}) : Pin(Each, {64, 1, 0}))
      Found.Choices.emplace_back(Each, Each.like(*Value));
    else
      return std::nullopt;
  for (const Term &Each : Used)
    for (const NamedInput *Input :
         Launch.inputs().in(substitute(Each, Found.Choices))) {
      if (is_contained(make_first_range(Found.Inputs), Input))
        continue;
      // What is narrower than a size is a flag.
      std::optional<uint64_t> Value =
          Input->Self.bits() <= 8
              ? Pin(Input->Self, {What == Sample::Kind::Ragged, 0, 1})
          : What == Sample::Kind::Round && is_contained(Dividends, Input)
              ? Pin(Input->Self, Totals)
              : Pin(Input->Self, candidatesFor(What));
      if (!Value)
        return std::nullopt;
      Found.Inputs.emplace_back(Input, *Value);
    }
  if (Found.Inputs.empty())
    Found.What = Sample::Kind::Constants;
  return Found;
}

/// The sizes that the code itself picks among, such as those of a loop.
void Sampler::addOtherBlocks(std::vector<Sample> &Found) {
  constexpr size_t MostSamples = 10;
  Term Threads = Launch.Here.withStableInputs(Launch.Threads.Value);
  if (Threads.isNumber() || !Launch.Threads.FromConstants.isTrue() ||
      !Launch.inputs().determine(Threads))
    return;
  Term Other = Allowed;
  for (size_t Seen = 0; Found.size() < MostSamples;) {
    for (; Seen != Found.size(); ++Seen)
      Other = Other && ne(Threads, substitute(Threads, Found[Seen].values()));
    std::optional<Sample> Next =
        isPossible(Other.simplified())
            ? choose(Other.simplified(), Sample::Kind::Round, false)
            : std::nullopt;
    if (!Next)
      return;
    Found.push_back(std::move(*Next));
  }
}

std::vector<Sample> Sampler::samples() {
  using enum Sample::Kind;
  std::vector<Sample> Found;
  if (Used.empty() || !isPossible(Allowed))
    return Found;
  auto Add = [&](Sample::Kind What, bool TakesDefaults) {
    std::optional<Sample> Next = choose(Allowed, What, TakesDefaults);
    if (Next && (!Next->Choices.empty() || !Next->Inputs.empty()))
      Found.push_back(std::move(*Next));
  };
  if (!Choices.empty())
    Add(Round, /*TakesDefaults=*/true);
  for (Sample::Kind What : {Round, Ragged, Small})
    Add(What, /*TakesDefaults=*/false);
  addOtherBlocks(Found);
  return Found;
}

std::optional<Sample> Sampler::varied(const Sample &Base, size_t Index,
                                      ArrayRef<uint64_t> Wanted) {
  Sample Other = Base;
  auto [Input, Old] = Other.Inputs[Index];
  Other.Inputs.erase(Other.Inputs.begin() + Index);
  Term Rest = substitute(Allowed, Other.values());
  std::optional<uint64_t> Value = pin(Rest, Input->Self, Wanted);
  if (!Value)
    return std::nullopt;
  Other.Inputs.insert(Other.Inputs.begin() + Index, {Input, *Value});
  return Other;
}

} // namespace rure
