#include "rure/Analysis/CostRuns.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rure {

/// For all instantiations of a kernel on one device.
constexpr uint64_t MostStepsForCosts = 40'000'000;

std::string CostRun::inputsText() const {
  constexpr size_t MostShown = 4;
  std::vector<std::string> Parts;
  for (auto [Input, Value] : ArrayRef(Values.Inputs).take_front(MostShown))
    Parts.push_back("'" + Input->Name->Text + "' at " + utostr(Value));
  return Parts.empty() ? "" : "with " + join(Parts, " and ");
}

static const BlockCosts *costsAt(LaunchOnArch &Launch, const Scenario &In,
                                 const Coordinates &Block) {
  RunCache &Cache = Launch.Runs;
  uint64_t &Spent =
      Cache.SpentOnCosts[{Launch.Kernel->Source->Where, Launch.Device}];
  std::tuple Key(Launch.body()->CodeDigest, In, Block);
  auto Known = Cache.Costs.find(Key);
  // As with traces, a device is charged whether or not another came first.
  bool IsPaid = Known != Cache.Costs.end() &&
                Cache.Charged.contains({&Spent, &Known->second});
  if (!IsPaid && Spent > MostStepsForCosts)
    return nullptr;
  if (Known == Cache.Costs.end())
    Known =
        Cache.Costs.emplace(Key, Cache.Archive.costs(*Launch.body(), In, Block))
            .first;
  if (Cache.Charged.emplace(&Spent, &Known->second).second)
    Spent += Known->second.Steps;
  return &Known->second;
}

std::optional<CostRun> runForCosts(LaunchOnArch &Launch, const Sample &Values) {
  CostRun Run{nullptr, scenarioOf(Launch, Values.values()), Values,
              constantOf(Launch.Blocks.Value)};
  if (!Run.In.threads() || !Run.In.canStart())
    return std::nullopt;
  // An access past an allocation costs as any other.
  for (Buffer &Each : Run.In.Buffers)
    Each.Bytes.reset();
  Coordinates Middle;
  for (auto [Index, Extent] : zip(Middle, Run.In.Grid))
    Index = (Extent.value_or(1) - 1) / 2;
  for (const Coordinates &Block : {Middle, Coordinates{0, 0, 0}}) {
    Run.Costs = costsAt(Launch, Run.In, Block);
    // The grid may be larger than the work.
    if (!Run.Costs || !Run->Sites.empty())
      break;
  }
  if (!Run.Costs || !Run->IsFollowed) {
    Launch.CostsRanOut |= !Run.Costs || Run->RanOut;
    return std::nullopt;
  }
  return Run;
}

std::optional<CostRun> runForCosts(LaunchOnArch &Launch, Sample::Kind What) {
  if (!Launch.code())
    return std::nullopt;
  const std::vector<Sample> &All = Launch.samples();
  const auto Wanted = find_if(All, [&](const Sample &Each) {
    return Each.What == What || Each.What == Sample::Kind::Constants;
  });
  if (Launch.LacksSamples || (Wanted == All.end() && !All.empty()))
    return std::nullopt;
  return runForCosts(Launch, All.empty() ? Sample() : *Wanted);
}

std::string objectName(const LaunchOnArch &Launch, const SiteCost &Site) {
  return objectName(Launch, Site.Object, Site.At, Site.Writes);
}

std::optional<LaunchCosts> costsOf(LaunchOnArch &Launch) {
  std::optional<CostRun> Run = runForCosts(Launch);
  if (!Run)
    return std::nullopt;
  LaunchCosts Made;
  for (const SiteCost &Each : (*Run)->Sites)
    Made.Accesses.push_back({Launch.code()->locationOf(Each.At),
                             objectName(Launch, Each), Each.IsShared,
                             Each.Writes, Each.Bytes,
                             uint64_t(std::llround(Each.Requests)),
                             uint64_t(std::llround(Each.Cost)),
                             uint64_t(std::llround(Each.Ideal))});
  for (auto [Input, Value] : Run->Values.Inputs)
    Made.With.emplace_back(Input->Name->Text, Value);
  Made.Blocks = 1;
  for (std::optional<uint32_t> Extent : Run->In.Grid)
    Made.Blocks *= Extent.value_or(0);
  Made.Instructions = std::llround((*Run)->Needs.Issue * SchedulersPerSM);
  Made.IsComplete = (*Run)->IsComplete && (*Run)->IsTimeKnown;
  return Made;
}

} // namespace rure
