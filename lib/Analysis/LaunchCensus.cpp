#include "rure/Analysis/LaunchCensus.h"

#include "rure/Analysis/LaunchOnArch.h"

namespace rure {

static void count(LaunchOnArch &Launch, unsigned Allowed,
                  LaunchCensus &Census) {
  PathCondition &Here = Launch.Here;
  if (Here.isPlainlyDead())
    return;
  const Quantity &Threads = Launch.Threads;
  Term Counts = ule(Threads.Value, Launch.number(Allowed));
  if (Here.above(Threads, Allowed))
    Counts = Counts || Threads.FromConstants ||
             Launch.Terms.truth(Threads.FromConstants.isFalse());
  Census.LargestLaunched = std::max<unsigned>(
      Census.LargestLaunched,
      Here.largest(Threads.Value, Counts, MaxThreadsPerBlock).value_or(0));
  Census.AnyCooperative |= !Here.alwaysHolds(!Launch.isCooperative());
  uint64_t Default = DefaultSharedPerBlock - Launch.Kernel->staticShared();
  if (!Here.alwaysHolds(ugt(Launch.SharedBytes.Value, Launch.number(Default))))
    Census.SitesWithoutOptIn.insert(Launch.Site.Where);
}

bool CensusCache::isDead(const Setup &On, AttributeCallRef Call) {
  auto [Known, IsNew] = DeadAttributeCalls.try_emplace({Call.What, On.Device});
  if (IsNew)
    Known->second =
        EntryOnArch(On, *Call.In, *Call.Within).isPlainlyDead(Call.What->At);
  return Known->second;
}

const LaunchCensus &CensusCache::of(const KernelOnArch &Kernel) {
  auto [Known, IsNew] = Taken.try_emplace(Kernel.Source->Where);
  LaunchCensus &Census = Known->second;
  if (!IsNew)
    return Census;

  const WholeProgram &Program = Kernel.Program;
  for (KernelRef View : Program.kernelsAt(Kernel.Source->Where)) {
    if (!View->IsDefined)
      continue;
    // The launches on a device without limits are not counted.
    Census.AllKnown &= !Program.mayLaunchExternally(View) &&
                       llvm::all_of(View.In->Devices, findArchitecture);
    for (const Build &Built : View.In->Builds) {
      Setup On{Program,
               Kernel.Multiprocessors,
               Kernel.Terms,
               *this,
               Kernel.Runs,
               Built.Device,
               *findArchitecture(Built.Device)};
      std::optional<KernelUsage> Usage = KernelOnArch(On, View).usage();
      unsigned Allowed = Usage ? largestBlock(*Usage) : MaxThreadsPerBlock;
      Census.LargestPossible = std::max(Census.LargestPossible, Allowed);
      for (LaunchRef Found : Program.launchesOf(View)) {
        if (Found.Within->Kind == Entry::Role::Shared &&
            !Program.mayCallExternalCode())
          continue;
        EntryOnArch Values(On, *Found.In, *Found.Within);
        LaunchOnArch Launch(Values, *Found.What);
        count(Launch, Allowed, Census);
      }
    }
  }
  return Census;
}

} // namespace rure
