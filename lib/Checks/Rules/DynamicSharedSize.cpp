#include "../Check.h"

#include "rure/Analysis/ThreadOfLaunch.h"

using llvm::formatv;

namespace rure {

namespace {

/// Beyond every device, and far from overflow.
constexpr uint64_t FarthestOffset = uint64_t(1) << 31;

/// What sizes a block and its shared memory is small. Larger values would only
/// find the point at which a 32-bit count of bytes wraps.
constexpr uint64_t LargestInput = 1 << 15;

/// The dynamic part starts at such a multiple after the static part.
constexpr uint64_t ArrayAlignment = 16;

struct Overrun {
  const SharedAccess *Access;
  /// Only where the launch has a fixed shape.
  std::optional<uint64_t> Needed;
  Term When;
  bool IsCertain = false;
};

std::optional<Overrun> findOverrun(LaunchOnArch &Launch, ThreadOfLaunch &Thread,
                                   const SharedAccess &Access) {
  const Term &Bytes = Launch.SharedBytes.Value, &Threads = Launch.Threads.Value;
  Term Offset = Thread.term(Access.Offset).simplified();
  if (!Thread.dependsOnlyOn(Offset, Threads))
    return std::nullopt;

  Term Happens = Launch.Here.ordinaryInputs(Threads, LargestInput) &&
                 ult(Offset, Launch.number(FarthestOffset));
  Term End = Offset + Launch.number(Access.Bytes);
  // Most accesses are inside for any thread, whatever guards them.
  if (Launch.Here.possible(Thread.inLaunch(Happens && ugt(End, Bytes))) ==
      Answer::No)
    return std::nullopt;
  bool IsDecided = Thread.dependsOnlyOn(Offset);
  for (const Term &Part : Thread.conditions(Access.Guard)) {
    bool IsKnown = Thread.dependsOnlyOn(Part, Threads);
    // An unknown bound on the thread's index may be what keeps it inside.
    if (!IsKnown && Thread.selectsWithinBlock(Part))
      return std::nullopt;
    IsDecided &= Thread.dependsOnlyOn(Part);
    Happens = Happens && Part;
  }
  Happens = Thread.inLaunch(Happens);
  Term When = Happens && ugt(End, Bytes);
  if (!Launch.Here.canHappen(When))
    return std::nullopt;

  std::optional<uint64_t> Given = constantOf(Bytes);
  if (!Given)
    return Overrun{&Access, std::nullopt, When};
  // The hardware checks an address against the rounded allocation only.
  uint64_t Before =
      llvm::alignTo(Launch.Kernel->staticShared(), ArrayAlignment) +
      Launch.Arch.SharedReservedPerBlock;
  uint64_t Allocated =
      llvm::alignTo(Before + *Given, Launch.Arch.SharedAllocationUnit);
  Term Faults = uge(Offset, Launch.number(Allocated - Before));
  return Overrun{&Access,
                 constantOf(Threads)
                     ? Launch.Here.largest(End, Happens, FarthestOffset)
                     : std::nullopt,
                 When,
                 IsDecided && Launch.Here.canHappen(Happens && Faults &&
                                                    Thread.isSureToExist())};
}

} // namespace

/// A kernel must stay inside the dynamic shared memory that its launch gives.
static void checkDynamicSharedSize(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.body() || Launch.body()->SharedAccesses.empty())
    return;
  ThreadOfLaunch Thread(Launch);
  const Term &Bytes = Launch.SharedBytes.Value, &Threads = Launch.Threads.Value;
  // Two unknown sizes may well agree, and a fixed size may suit the only
  // blocks that an unknown one ever is, unless there is no memory at all.
  const auto &OfBytes = Launch.Terms.unknownsIn(Bytes);
  if ((OfBytes != Launch.Terms.unknownsIn(Threads) && constantOf(Bytes) != 0) ||
      Launch.Here.restsOnExternalNumber(Launch.SharedBytes))
    return;

  std::optional<Overrun> Worst;
  for (const SharedAccess &Access : Launch.body()->SharedAccesses)
    if (std::optional<Overrun> Found = findOverrun(Launch, Thread, Access))
      if (!Worst || std::tie(Found->IsCertain, Found->Needed) >
                        std::tie(Worst->IsCertain, Worst->Needed))
        Worst = Found;
  if (!Worst)
    return;

  std::optional<uint64_t> Given = constantOf(Bytes);
  std::string Detail = Given
                           ? formatv("the launch gives {0} bytes", *Given).str()
                           : "the launch gives too few bytes for its block";
  if (Worst->Needed)
    Detail += formatv(", and it uses {0}", *Worst->Needed);
  if (Given && Worst->Needed == *Given * Worst->Access->Bytes)
    Detail += "; the size looks like a count of elements";
  DraftDetails &Found =
      Out.fault(Launch, "overrun",
                {Worst->IsCertain ? Certainty::Always : Certainty::Sometimes,
                 scopeOfDeviceCode(Launch),
                 state("overrun", "past the end of its dynamic shared memory"),
                 Detail,
                 {},
                 Worst->When},
                {"goes", "may go"});
  Found.Notes.push_back({Worst->Access->Where, formatv("'{0}' is indexed here",
                                                       Worst->Access->Array)});
  noteSource(Found, "the size", Launch.Site.SharedSource);
}

extern const Check DynamicSharedSizeCheck = {
    .Info = {.Name = "rure-dynamic-shared-size",
             .Summary =
                 "An extern __shared__ array indexed past the bytes given"},
    .ReadsBodies = true,
    .OnLaunch = checkDynamicSharedSize};

} // namespace rure
