#include "../Check.h"
#include "../KernelFaults.h"

using namespace llvm;

namespace rure {

/// The hardware checks an address against the rounded allocation only.
static bool staysInAllocation(const LaunchOnArch &Launch,
                              const LaunchFault &Found) {
  // The dynamic part starts at such a multiple after the static part.
  constexpr uint64_t ArrayAlignment = 16;
  if (!Launch.hasLimits())
    return true;
  uint64_t Before = alignTo(Launch.Kernel->staticShared(), ArrayAlignment) +
                    Launch.Arch.SharedReservedPerBlock;
  uint64_t Allocated =
      alignTo(Before + *Found.In.SharedBytes, Launch.Arch.SharedAllocationUnit);
  return Found.DynamicSharedUsed < Allocated - Before + Found.Bytes;
}

static void reportOverrun(LaunchOnArch &Launch, LaunchFault Found,
                          Findings &Out) {
  uint64_t Given = *Found.In.SharedBytes;
  bool CountsElements =
      Found.Bytes != 1 && Found.DynamicSharedUsed == Given * Found.Bytes;
  std::string Detail =
      formatv("the launch gives {0} byte{1}", Given, Given == 1 ? "" : "s");
  if (Found.In.threads() && Found.Offset >= 0)
    Detail += formatv(", and it uses {0}", Found.DynamicSharedUsed);
  if (CountsElements)
    Detail += "; the size looks like a count of elements";
  if (staysInAllocation(Launch, Found))
    Found.How = Certainty::Sometimes;
  DraftDetails &Draft = reportFault(
      Launch, Out, Found,
      {"overrun",
       {"goes", "may go"},
       Found.Offset < 0
           ? state("underrun", "before the start of its dynamic shared memory")
           : state("overrun", "past the end of its dynamic shared memory"),
       Detail,
       formatv("'{0}' is indexed here: {1} {2} {3}", objectName(Launch, Found),
               threadText(Found, Found.First), verbOf(Found.Writes),
               placeText(Launch, Found))});
  noteSource(Draft, "the size", Launch.Site.SharedSource);
  const std::string &Element = Launch.body()->Text.SharedElement;
  if (CountsElements && Launch.Site.SharedSize && !Element.empty())
    proposeElementSize(Draft, Launch.Site.Where, *Launch.Site.SharedSize,
                       Element);
}

static void checkStaleSize(LaunchOnArch &Launch, Findings &Out) {
  const LaunchSite &Site = Launch.Site;
  if (Site.StaleShared.empty() || !Site.SharedSource ||
      !Launch.Here.mayBeReached())
    return;
  Out.warn(Launch, "stale",
           state("stale",
                 "{0} keeps the dynamic shared memory of the first call",
                 Launch.Kernel),
           formatv("a later call with a larger '{0}' gets too little",
                   Site.StaleShared))
      .Notes.push_back({Site.SharedSource->Where,
                        formatv("'{0}' is static, so it is computed only once",
                                Site.SharedSource->Name)});
}

/// A kernel must stay inside the dynamic shared memory that its launch gives.
static void checkDynamicSharedSize(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.code() ||
      none_of(Launch.code()->Objects, [](const MemoryObject &Each) {
        return Each.In == Space::DynamicShared;
      }))
    return;
  checkStaleSize(Launch, Out);
  for (const LaunchFault *Found : faultsOf(Launch, Fault::Kind::OutOfBounds))
    if (const MemoryObject *Array = variableOf(Launch, *Found);
        Array && Array->In == Space::DynamicShared)
      reportOverrun(Launch, *Found, Out);
}

extern const Check DynamicSharedSizeCheck = {
    .Info = {.Name = "rure-dynamic-shared-size",
             .Summary =
                 "An extern __shared__ array indexed past the bytes given"},
    .ReadsBodies = true,
    .OnViableLaunch = checkDynamicSharedSize};

} // namespace rure
