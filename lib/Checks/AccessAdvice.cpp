#include "AccessAdvice.h"

#include "KernelFaults.h"

using namespace llvm;

namespace rure {

std::optional<CostRun> runForAdvice(LaunchOnArch &Launch, Sample::Kind What) {
  if (!Launch.code() || !Launch.Kernel->isTunable() ||
      Launch.Kernel->Source->InLibrary ||
      any_of(Launch.code()->Instructions, [](const KernelInstruction &Inst) {
        return Inst.Kind == Opcode::Clobber && !(Inst.Index & IsMaths);
      }))
    return std::nullopt;
  std::optional<CostRun> Run = runForCosts(Launch, What);
  if (!Run || !(*Run)->IsTimeKnown)
    return std::nullopt;
  // A block that an input gives may never have the shape of the sample.
  for (const NamedInput *Input : Launch.inputs().in(Launch.Threads.Value))
    if (!Input->isProblemSize() &&
        is_contained(make_first_range(Run->Values.Inputs), Input))
      return std::nullopt;
  return Run;
}

bool pays(LaunchOnArch &Launch, const CostRun &Run, const Load &After) {
  // The second is about a microsecond, beside the several of any launch.
  constexpr double LeastGain = 1.1, LeastCyclesSaved = 2000;
  double Before = Run->Needs.cycles();
  unsigned Multiprocessors =
      Launch.Multiprocessors.value_or(Launch.Arch.MostMultiprocessors);
  return Before >= LeastGain * After.cycles() &&
         (!Run.FixedBlocks || divideCeil(*Run.FixedBlocks, Multiprocessors) *
                                      (Before - After.cycles()) >=
                                  LeastCyclesSaved) &&
         Launch.Here.mayBeReached();
}

DraftDetails &reportAccess(LaunchOnArch &Launch, Findings &Out,
                           const CostRun &Run, const SiteCost &Site,
                           Statement Headline, StringRef Unit) {
  bool Varies = Site.Cost < 0.99 * Site.Requests * Site.Worst.Cost;
  DraftDetails &Found = Out.warn(
      Launch, Site.Writes ? "write" : "read", std::move(Headline),
      formatv("a warp takes {0}{1} {2}, where {3} would do",
              Varies ? "up to " : "", Site.Worst.Cost, Unit, Site.Worst.Ideal));
  if (Location InKernel = Launch.code()->locationOf(Site.At);
      InKernel.Line != 0)
    Found.Route.insert(Found.Route.begin(),
                       {std::exchange(Found.Where, InKernel),
                        "launched here with " + blockText(Run.In)});
  if (!Run.Values.Inputs.empty())
    Found.Notes.push_back({Run.Values.Inputs.front().first->Name->Where,
                           "that is " + Run.inputsText()});
  return Found;
}

std::string threadsText(const CostRun &Run, const SiteCost &Site) {
  return formatv("threads {0} and {1}", rankText(Run.In, Site.Worst.Threads[0]),
                 rankText(Run.In, Site.Worst.Threads[1]));
}

} // namespace rure
