#include "../AccessAdvice.h"
#include "../Check.h"
#include "../KernelFaults.h"

using namespace llvm;

namespace rure {

static bool swapPays(LaunchOnArch &Launch, const std::optional<CostRun> &Run) {
  return Run && (*Run)->Swap && pays(Launch, *Run, (*Run)->Swap->Needs);
}

/// Reported only where the block's axes are the wrong way round.
static void checkUncoalescedAccess(LaunchOnArch &Launch, Findings &Out) {
  if (constantOf(Launch.Block[1].Value) == 1U &&
      constantOf(Launch.Block[2].Value) == 1U)
    return;
  std::optional<CostRun> Run = runForAdvice(Launch);
  if (!swapPays(Launch, Run))
    return;
  if (std::optional<CostRun> Odd = runForAdvice(Launch, Sample::Kind::Ragged);
      Odd && !(*Odd)->Swap)
    return;
  const KernelCode &Code = *Launch.code();
  const AxisSwap &Swap = *(*Run)->Swap;
  const SiteCost *Site = nullptr, *Cured = nullptr;
  for (const SiteCost &Before : (*Run)->Sites)
    for (const SiteCost &After : Swap.Sites)
      if (!Before.IsShared && Code[Before.At].Site == Code[After.At].Site &&
          Before.Object == After.Object && Before.Writes == After.Writes &&
          Before.Worst.Cost > Before.Worst.Ideal &&
          Before.Cost - After.Cost > (Site ? Site->Cost - Cured->Cost : 0)) {
        Site = &Before;
        Cured = &After;
      }
  if (!Site)
    return;

  DraftDetails &Found =
      reportAccess(Launch, Out, *Run, *Site,
                   state(Site->Writes ? "write" : "read",
                         Site->Writes ? "{0} writes '{1}' uncoalesced"
                                      : "{0} reads '{1}' uncoalesced",
                         Launch.Kernel, objectName(Launch, *Site)),
                   "sectors");
  noteAt(Found, Launch, Site->At,
         formatv("{0} use addresses that are {1} bytes apart",
                 threadsText(*Run, *Site),
                 std::abs(Site->Worst.Offsets[1] - Site->Worst.Offsets[0])));
  Scenario Swapped = Run->In;
  std::swap(Swapped.Block[0], Swapped.Block[Swap.Axis]);
  Found.Notes.push_back(
      {Launch.Kernel->Source->Where,
       formatv("it would take {0:F0} if x and {1} changed places in the "
               "kernel's indexes and in the launch, with a block of {2}",
               Cured->Cost / Cured->Requests, axisName(Swap.Axis),
               blockText(Swapped))});
}

extern const Check UncoalescedAccessCheck = {
    .Info = {.Name = "rure-uncoalesced-access",
             .Summary = "Scattered accesses that a swap of axes coalesces"},
    .ReadsBodies = true,
    .NeedsLimits = true,
    .OnViableLaunch = checkUncoalescedAccess};

} // namespace rure
