#include "Invariants.h"

#include "rure/Analysis/CostRuns.h"
#include "rure/Analysis/Coverage.h"

using namespace llvm;

namespace rure {

static Note observeWork(LaunchOnArch &Launch, unsigned Axes,
                        std::vector<uint64_t> &Values) {
  if (Launch.Here.isPlainlyDead())
    return {Launch.Site.Where,
            "a launch that has the same size does not run on " +
                Launch.Device.name()};
  Coverage Found = coverageOf(Launch, Axes);
  append_range(Values, Found.Threads);
  return {Found.Where.Line ? Found.Where : Launch.Site.Where, Found.Obstacle};
}

static Note observeElements(LaunchOnArch &Launch, const std::string &Array,
                            std::vector<uint64_t> &Values) {
  if (Launch.Here.isPlainlyDead())
    return {};
  for (Sample::Kind What : {Sample::Kind::Round, Sample::Kind::Ragged}) {
    std::optional<CostRun> Run = runForCosts(Launch, What);
    if (!Run && What == Sample::Kind::Ragged)
      continue;
    if (!Run)
      return {Launch.Site.Where, "this launch could not be followed"};
    if (auto Used = (*Run)->Elements.find(Array);
        Used != (*Run)->Elements.end()) {
      if (!Used->second)
        return {Launch.Site.Where,
                "an index of '" + Array + "' is unknown in this launch"};
      Values.push_back(*Used->second);
    }
  }
  return {};
}

void observe(const Setup &On, const Unit &In, const Invariant &Kept,
             Observation &Seen) {
  On.Terms.chargeTo("fixes");
  for (const Entry &Within : In.Host.Entries) {
    // Other files may call it with other arguments. They are held to the rules
    // of the language for an array, but nothing holds them to a block.
    if (Within.Kind == Entry::Role::Shared && !Kept.Array.empty())
      continue;
    On.Terms.reuseUnknowns();
    EntryOnArch Values(On, In, Within);
    for (const Launch &Facts : Within.Launches) {
      auto Axes = Kept.Sites.find(Facts.Site);
      if (Axes == Kept.Sites.end() || !Seen.Obstacle.Message.empty())
        continue;
      LaunchOnArch Launch(Values, Facts);
      Seen.Obstacle = Kept.Array.empty()
                          ? observeWork(Launch, Axes->second, Seen.Values)
                          : observeElements(Launch, Kept.Array, Seen.Values);
    }
  }
}

} // namespace rure
