#include "../AccessAdvice.h"
#include "../Check.h"
#include "../KernelFaults.h"

using namespace llvm;

namespace rure {
namespace {

/// The best padding of each array, as far as they cost no occupancy together.
std::vector<Padding> choosePaddings(LaunchOnArch &Launch, const CostRun &Run) {
  KernelUsage Usage = *Launch.Kernel->usage();
  uint64_t Dynamic = Run.In.SharedBytes.value_or(0);
  auto Blocks = [&](uint64_t MoreStatic, uint64_t MoreDynamic) {
    KernelUsage Padded = Usage;
    Padded.StaticSharedBytes += MoreStatic;
    return Padded.StaticSharedBytes > DefaultSharedPerBlock
               ? 0
               : computeOccupancy(Launch.Arch, Padded, *Run.In.threads(),
                                  Dynamic + MoreDynamic)
                     .ActiveBlocks;
  };
  std::vector<Padding> Chosen;
  std::array<uint64_t, 2> Added{};
  for (const Padding &Each : Run->Paddings) {
    const MemoryObject &Array = Launch.code()->Objects[Each.Object];
    std::array<uint64_t, 2> Sum = Added;
    Sum[!Array.Bytes] +=
        Array.Bytes.value_or(Dynamic) / Each.RowBytes * Each.ExtraBytes;
    if (std::ranges::count(Chosen, Each.Object, &Padding::Object) != 0 ||
        Blocks(Sum[0], Sum[1]) < Blocks(0, 0))
      continue;
    Chosen.push_back(Each);
    Added = Sum;
  }
  return Chosen;
}

/// Those of \p Run that are worth making.
std::vector<Padding> payingPaddings(LaunchOnArch &Launch, const CostRun &Run) {
  std::vector<Padding> Chosen = choosePaddings(Launch, Run);
  // One array's conflicts may be nothing beside another's.
  double Most = Chosen.empty() ? 0 : Chosen.front().Saved;
  std::erase_if(Chosen,
                [&](const Padding &Each) { return 4 * Each.Saved < Most; });
  Load After = Run->Needs;
  for (const Padding &Each : Chosen)
    After.L1 -= Each.Saved;
  return pays(Launch, Run, After) ? Chosen : std::vector<Padding>();
}

std::optional<Remedy> proposePadding(LaunchOnArch &Launch, const CostRun &Run,
                                     const MemoryObject &Array, Note Said,
                                     uint64_t Elements) {
  const std::vector<SharedTile> &Tiles = Launch.body()->Text.Tiles;
  if (!mayEditKernel(Launch) ||
      std::ranges::count(Tiles, Array.Name, &SharedTile::Name) != 1 ||
      std::ranges::count(Launch.code()->Objects, Array.Name,
                         &MemoryObject::Name) != 1)
    return std::nullopt;
  const SharedTile &Tile =
      *std::ranges::find(Tiles, Array.Name, &SharedTile::Name);
  const auto &[File, Offset, Length] = Tile.RowLength.Whole;
  Remedy Proposal;
  Proposal.Change = Remedy::Kind::Padding;
  Proposal.Description = {Tile.Where, std::move(Said.Message)};
  if (!Tile.RowLength.IsOperand)
    Proposal.Edits.push_back({File, Offset, 0, "("});
  Proposal.Edits.push_back(
      {File, Offset + Length, 0,
       (Tile.RowLength.IsOperand ? " + " : ") + ") + std::to_string(Elements)});
  Proposal.ChangesKernelCode = true;
  Proposal.Aim = Goal{Goal::Kind::KeepsBlocks, *Run.In.threads(), 0,
                      Run.In.SharedBytes.value_or(0)};
  Proposal.Keeps = Invariant{{}, Array.Name};
  for (KernelRef View : Launch.Program.kernelsAt(Launch.Kernel->Source->Where))
    for (LaunchRef Each : Launch.Program.launchesOf(View)) {
      if (Each.In == &Launch.Values.In)
        Proposal.Keeps->Sites[Each.What->Site];
      if (Each.Within->Values.constantAt(Each.What->SharedBytes) != 0U)
        Proposal.Risk = "it leaves less room for dynamic shared memory";
    }
  if (is_contained(
          map_range(Launch.code()->Objects, std::mem_fn(&MemoryObject::In)),
          Space::DynamicShared) ||
      !Launch.Program.attributeCallsOf(Launch.Kernel->Source).empty())
    Proposal.Risk = "it leaves less room for dynamic shared memory";
  if (!Tile.IsOnlyIndexed)
    Proposal.Risk = "the kernel uses '" + Array.Name +
                    "' by its address or its size, and may rely on its layout";
  return Proposal;
}

void report(LaunchOnArch &Launch, Findings &Out, const CostRun &Run,
            const Padding &Cure) {
  const MemoryObject &Array = Launch.code()->Objects[Cure.Object];
  std::vector<const SiteCost *> Sites;
  for (const SiteCost &Each : Run->Sites)
    if (Each.Object == Cure.Object && Each.excess() > 0)
      Sites.push_back(&Each);
  std::ranges::sort(Sites, {}, [](const SiteCost *Each) {
    return std::pair(-Each->excess(), Each);
  });
  const SiteCost &Site = *Sites.front();
  DraftDetails &Found =
      reportAccess(Launch, Out, Run, Site,
                   state(Site.Writes ? "write" : "read",
                         Site.Writes ? "{0} writes '{1}' with bank conflicts"
                                     : "{0} reads '{1}' with bank conflicts",
                         Launch.Kernel, Array.Name),
                   "wavefronts");
  auto Place = [&](int64_t Offset) {
    return placeText(
        Launch, {.Object = Cure.Object, .Offset = Offset, .Bytes = Site.Bytes});
  };
  noteAt(Found, Launch, Site.At,
         formatv("{0} use {1} and {2}, which are in the same bank",
                 threadsText(Run, Site), Place(Site.Worst.Offsets[0]),
                 Place(Site.Worst.Offsets[1])));
  constexpr size_t MostOthers = 2;
  for (const SiteCost *Other :
       ArrayRef(Sites).drop_front().take_front(MostOthers))
    noteAt(Found, Launch, Other->At,
           formatv("a warp takes up to {0} here, where {1} would do",
                   Other->Worst.Cost, Other->Worst.Ideal));

  bool HasRows = Array.Bytes && Array.Strides.size() > 1;
  uint64_t Elements = HasRows ? Cure.ExtraBytes / Array.Strides.back() : 0;
  Note Said{
      Found.Where,
      formatv("{0} {1} the conflicts",
              HasRows ? formatv("{0} more element{1} in each row of '{2}'",
                                Elements, Elements == 1 ? "" : "s", Array.Name)
                            .str()
                      : formatv("a gap of {0} bytes after each {1}",
                                Cure.ExtraBytes, Cure.RowBytes)
                            .str(),
              Cure.WorstExcess ? "would remove most of" : "would remove")};
  if (HasRows)
    Found.Proposal = proposePadding(Launch, Run, Array, Said, Elements);
  if (!Found.Proposal)
    Found.Notes.push_back(std::move(Said));
}

} // namespace

/// Reported only where padding cures them, and the kernel would then be faster.
static void checkBankConflict(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.code() || !Launch.code()->usesSharedMemory())
    return;
  std::optional<CostRun> Run = runForAdvice(Launch);
  if (!Run || (*Run)->Paddings.empty())
    return;
  for (const Padding &Each : payingPaddings(Launch, *Run)) {
    // A stride that is an input conflicts only for some of its values.
    std::optional<CostRun> Odd = runForAdvice(Launch, Sample::Kind::Ragged);
    if (!Odd || std::ranges::count((*Odd)->Paddings, Each.Object,
                                   &Padding::Object) != 0)
      report(Launch, Out, *Run, Each);
  }
}

extern const Check BankConflictCheck = {
    .Info = {.Name = "rure-bank-conflict",
             .Summary = "Bank conflicts in shared memory that padding cures"},
    .ReadsBodies = true,
    .NeedsLimits = true,
    .OnViableLaunch = checkBankConflict};

} // namespace rure
