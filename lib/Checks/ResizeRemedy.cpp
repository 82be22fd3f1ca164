#include "ResizeRemedy.h"

#include "rure/Analysis/Coverage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace rure {
namespace {

/// A launch that takes its block from the constant, on one device.
struct Affected {
  const Architecture *Arch;
  KernelUsage Usage;
  uint64_t SharedBytes;
  /// The product of the extents that stay, and how many change.
  uint64_t Others;
  unsigned Axes;
  /// Of a multiprocessor's threads, what the whole grid gives each.
  double Share = 1;

  uint64_t threadsAt(uint64_t Value) const {
    uint64_t Threads = Others;
    for (unsigned Axis = 0; Axis != Axes; ++Axis)
      Threads = SaturatingMultiply(Threads, Value);
    return Threads;
  }
  double occupancyAt(uint64_t Value) const {
    return threadsAt(Value) > MaxThreadsPerBlock
               ? 0
               : computeOccupancy(*Arch, Usage, threadsAt(Value), SharedBytes)
                     .Fraction;
  }
  /// Room that the grid cannot fill is worth nothing.
  double usedAt(uint64_t Value) const {
    return std::min(Share, occupancyAt(Value));
  }
};

Resizing stays(const Location &Where, const Twine &Why) {
  Resizing Kept;
  Kept.Proposal.Change = Remedy::Kind::Resize;
  Kept.Proposal.Description = {Where,
                               ("the block has to stay, since " + Why).str()};
  return Kept;
}

class Resizer {
public:
  Resizer(LaunchOnArch &Launch, const BlockConstant &Constant)
      : Launch(Launch), In(Launch.Values.In), Constant(Constant),
        Axes(Constant.Launches.at(Launch.Site.Where)) {}

  Resizing propose(ArrayRef<unsigned> Sizes) {
    Coverage Own = coverageOf(Launch, Axes);
    if (!Own.Obstacle.empty())
      return stays(Own.Where.Line ? Own.Where : Launch.Site.Where,
                   Own.Obstacle);
    if (Constant.OtherUse)
      return stays(*Constant.OtherUse, "its size has another use here");
    if (std::optional<Resizing> Kept = findLaunches())
      return *Kept;
    if (std::optional<Resizing> Kept = checkKernels())
      return *Kept;
    std::optional<uint64_t> Value = choose(Sizes, Own);
    if (!Value)
      return stays(Constant.Where,
                   "no other size suits each of its launches on each "
                   "architecture");
    if (Value > Constant.Value)
      for (const Location &Where : make_first_range(Constant.Launches))
        if (!is_contained(Constant.Grids, Where))
          return stays(Where, "this grid does not follow it");
    Resizing Made = edit(*Value);
    if (Value > Constant.Value && Own.StrideMayOverflow)
      Made.Proposal.Risk = "a longer stride overflows at a smaller input";
    return Made;
  }

private:
  std::optional<Affected> describe(const Entry &Within,
                                   const rure::Launch &Facts, unsigned Changed,
                                   Target Device) const {
    const Architecture *Arch = findArchitecture(Device);
    std::optional<KernelUsage> Usage =
        Facts.Kernel ? KernelOnArch({Launch.Program, Launch.Multiprocessors,
                                     Launch.Terms, Launch.Census, Launch.Runs,
                                     Device, *Arch},
                                    {&In, *Facts.Kernel})
                           .usage()
                     : std::nullopt;
    if (!Usage)
      return std::nullopt;
    Affected Made{Arch, *Usage,
                  Within.Values.constantAt(Facts.SharedBytes).value_or(0), 1,
                  unsigned(popcount(Changed))};
    for (auto [Axis, Id] : enumerate(Facts.Block)) {
      std::optional<uint64_t> Extent = Within.Values.constantAt(Id);
      if (Extent.value_or(0) == 0 ||
          (Changed >> Axis & 1 && Extent != Constant.Value))
        return std::nullopt;
      Made.Others *= Changed >> Axis & 1 ? 1 : *Extent;
    }
    double Threads = Made.threadsAt(Constant.Value);
    for (ValueId Id : Facts.Grid)
      Threads *= Within.Values.constantAt(Id).value_or(UINT32_MAX);
    if (Launch.Multiprocessors)
      Made.Share = Threads / *Launch.Multiprocessors / Arch->MaxThreadsPerSM;
    return Made;
  }

  std::optional<Resizing> findLaunches() {
    std::set<Location> Seen;
    for (const Entry &Within : In.Host.Entries)
      for (const rure::Launch &Facts : Within.Launches) {
        const Location &Where = In.Host.Sites[Facts.Site].Where;
        auto Changed = Constant.Launches.find(Where);
        if (Changed == Constant.Launches.end() || Changed->second == 0)
          continue;
        Seen.insert(Where);
        Kept.Sites[Facts.Site] = Changed->second;
        for (Target Device : make_filter_range(In.Devices, findArchitecture)) {
          std::optional<Affected> Made =
              describe(Within, Facts, Changed->second, Device);
          if (!Made)
            return stays(Where, "this launch has the same size, and is not "
                                "known in full");
          All.push_back(*Made);
          if (&Facts == &Launch.Facts)
            Owns.push_back(*Made);
        }
      }
    for (const Location &Where : make_first_range(Constant.Launches))
      if (!Seen.contains(Where))
        return stays(Where, "this launch depends on its size in another way");
    return std::nullopt;
  }

  /// A kernel that spells the size must get it from each of its launches.
  std::optional<Resizing> checkKernels() const {
    for (const auto &[Where, Spelled] : Constant.Kernels)
      for (KernelRef View : Launch.Program.kernelsAt(Where))
        if (View.In != &In || Launch.Program.mayLaunchExternally(View) ||
            any_of(Launch.Program.launchesOf(View), [&](LaunchRef Each) {
              auto Changed = Kept.Sites.find(Each.What->Site);
              return Each.In != &In || Changed == Kept.Sites.end() ||
                     (Spelled & ~Changed->second);
            }))
          return stays(Where, "this kernel spells its size, and may be "
                              "launched in another way");
    return std::nullopt;
  }

  /// The value that gives the launch so many threads, if all launches start
  /// with it.
  std::optional<uint64_t> valueFor(unsigned Threads,
                                   const Coverage &Own) const {
    uint64_t Value = 1;
    while (Owns.front().threadsAt(Value) < Threads)
      ++Value;
    bool Divides = all_of(
        Own.Threads, [&](uint64_t Covered) { return Covered % Value == 0; });
    // A row of under 8 threads cannot fill a sector.
    if (Owns.front().threadsAt(Value) != Threads || Value == Constant.Value ||
        !Divides ||
        (Axes & 1 && Value < std::min<uint64_t>(8, Constant.Value)) ||
        any_of(All, [&](const Affected &Each) {
          return Each.occupancyAt(Value) == 0 ||
                 Each.threadsAt(Value) % WarpSize != 0;
        }))
      return std::nullopt;
    return Value;
  }

  std::optional<uint64_t> choose(ArrayRef<unsigned> Sizes,
                                 const Coverage &Own) const {
    // A little more occupancy is worth less than a middling block.
    constexpr double Near = 0.75;
    std::vector<uint64_t> Values;
    for (unsigned Threads : Sizes)
      if (std::optional<uint64_t> Value = valueFor(Threads, Own))
        Values.push_back(*Value);
    for (uint64_t Value : Values)
      if (all_of(All, [&](const Affected &Each) {
            double Reached = Each.usedAt(Value);
            return Reached >= Each.usedAt(Constant.Value) &&
                   all_of(Values, [&](uint64_t Other) {
                     return Reached >= Near * Each.usedAt(Other);
                   });
          }))
        return Value;
    return std::nullopt;
  }

  /// Fewer threads in y or z take more blocks there, and 65,535 is the most.
  bool mayOverflowGrid(uint64_t Value) const {
    if (Value > Constant.Value)
      return false;
    for (const Entry &Within : In.Host.Entries)
      for (const rure::Launch &Facts : Within.Launches)
        if (auto Changed = Kept.Sites.find(Facts.Site);
            Changed != Kept.Sites.end())
          for (unsigned Axis : {1, 2})
            if (Changed->second >> Axis & 1 &&
                !Within.Values.constantAt(Facts.Grid[Axis]))
              return true;
    return false;
  }

  Resizing edit(uint64_t Value) const {
    Resizing Made{{}, unsigned(Owns.front().threadsAt(Value))};
    Remedy &Proposal = Made.Proposal;
    Proposal.Change = Remedy::Kind::Resize;
    std::vector<std::string> Reached;
    for (const Affected &Each : Owns)
      Reached.push_back(formatv("{0}% on sm_{1}",
                                std::lround(100 * Each.occupancyAt(Value)),
                                Each.Arch->Version));
    Proposal.Description = {
        Constant.Where,
        formatv("a block of {0} threads computes the same, with an occupancy "
                "of {1}",
                Made.Threads, join(Reached, ", "))};
    Proposal.Edits = {Constant.Text.replacedBy(std::to_string(Value))};
    for (const auto &[Text, IsOneLess] : Constant.Repeats)
      Proposal.Edits.push_back(
          Text.replacedBy(std::to_string(Value - IsOneLess)));
    sort(Proposal.Edits);
    Proposal.Keeps = Kept;
    Proposal.ChangesKernelCode = !Constant.Kernels.empty();
    if (mayOverflowGrid(Value) && any_of(All, [&](const Affected &Each) {
          return Each.occupancyAt(Constant.Value) > 0;
        }))
      Proposal.Risk = "a large input may then need more than 65535 blocks in y "
                      "or z";
    return Made;
  }

  LaunchOnArch &Launch;
  const Unit &In;
  const BlockConstant &Constant;
  unsigned Axes;
  Invariant Kept;
  /// Owns are those of the launch itself.
  std::vector<Affected> All, Owns;
};

/// A warp lies along x, so that is the last axis to shrink and the first to
/// grow.
std::vector<const BlockConstant *> constantsOf(LaunchOnArch &Launch,
                                               bool Shrinks) {
  std::multimap<unsigned, const BlockConstant *> ByAxes;
  for (const BlockConstant &Each : Launch.Values.In.Host.BlockConstants)
    if (auto Axes = Each.Launches.find(Launch.Site.Where);
        Axes != Each.Launches.end() && Axes->second != 0)
      ByAxes.emplace(Shrinks ? ~Axes->second : Axes->second, &Each);
  auto Found = make_second_range(ByAxes);
  return {Found.begin(), Found.end()};
}

} // namespace

std::optional<Resizing> proposeResize(LaunchOnArch &Launch,
                                      ArrayRef<unsigned> Sizes) {
  std::optional<uint64_t> Threads = constantOf(Launch.Threads.Value);
  if (!Threads || Sizes.empty() || !Launch.hasLimits() || !Launch.body() ||
      !Launch.Kernel->usage())
    return std::nullopt;
  std::optional<Resizing> First;
  for (const BlockConstant *Each :
       constantsOf(Launch, Threads > Sizes.front())) {
    Resizing Made = Resizer(Launch, *Each).propose(Sizes);
    if (Made.Threads != 0)
      return Made;
    if (!First)
      First = std::move(Made);
  }
  if (First)
    return First;
  Coverage Own = coverageOf(Launch, /*Axes=*/1);
  return stays(Own.Where.Line ? Own.Where : Launch.Site.Where,
               Own.Obstacle.empty() ? "its size is not written as one number "
                                      "that the launch reads"
                                    : Own.Obstacle);
}

void offerResize(LaunchOnArch &Launch, DraftDetails &Found) {
  Found.WantsBody = Launch.Kernel && !Launch.body() &&
                    !constantsOf(Launch, /*Shrinks=*/true).empty();
  if (std::optional<Resizing> Made = proposeResize(Launch);
      Made && (Made->Threads != 0 || Found.Proposal))
    Found.Resize = std::move(Made->Proposal);
}

} // namespace rure
