#include "../BoundsRemedy.h"
#include "../Check.h"
#include "../ResizeRemedy.h"

#include "rure/Model/LaunchRules.h"

using llvm::formatv;

namespace rure {

/// The launch would work with its first two arguments exchanged.
static bool looksSwapped(LaunchOnArch &Launch) {
  std::optional<uint64_t> X = constantOf(Launch.Grid[0].Value);
  std::optional<uint64_t> Y = constantOf(Launch.Grid[1].Value);
  std::optional<uint64_t> Z = constantOf(Launch.Grid[2].Value);
  if (!X || !Y || !Z || Launch.Facts.At.InLibrary)
    return false;
  LaunchDims Grid{*X, *Y, *Z};
  return !blockError(Grid) && Grid.volume() % Launch.Arch.WarpSize == 0;
}

/// The first failure that is certain, or else the first that is possible.
static std::optional<Failure> breaksEveryDevice(LaunchOnArch &Launch) {
  std::vector<Failure> Found;
  if (auto Over =
          Launch.Here.above(Launch.Threads, Launch.Arch.MaxThreadsPerBlock))
    Found.push_back(failureOf(
        *Over, FailsOn::EveryDevice,
        state("threads", "with {0} threads", *Over),
        formatv("a block holds at most {0}{1}", Launch.Arch.MaxThreadsPerBlock,
                Over->How == Certainty::Always && looksSwapped(Launch)
                    ? "; the grid and the block look swapped"
                    : "")));
  for (auto [Axis, Extent] : llvm::enumerate(Launch.Block)) {
    if (auto Over = Launch.Here.above(Extent, Launch.Arch.MaxBlockDims[Axis]))
      Found.push_back(failureOf(
          *Over, FailsOn::EveryDevice,
          state("extent", "with {0} threads in {1}", *Over, axisName(Axis)),
          formatv("a block's {0} extent stops at {1}", axisName(Axis),
                  Launch.Arch.MaxBlockDims[Axis])));
    if (auto How = Launch.Here.zero(Extent))
      Found.push_back({*How,
                       FailsOn::EveryDevice,
                       state("empty", "with an empty block"),
                       formatv("its {0} extent {1} 0", axisName(Axis),
                               How == Certainty::Always ? "is" : "can be"),
                       {},
                       eq(Extent.Value, 0)});
  }
  if (Found.empty())
    return std::nullopt;
  return *std::ranges::max_element(Found, {}, &Failure::How);
}

/// Under __block_size__ a launch repeats that block, or leaves it at 1.
static std::optional<Failure> breaksFixedBlock(LaunchOnArch &Launch,
                                               const Extents &Fixed) {
  Term IsOne = Launch.Terms.truth(true), IsSame = IsOne, FromConstants = IsOne;
  for (auto [Id, Extent] : llvm::zip(Launch.Facts.Block, Fixed)) {
    Quantity Given = Launch.Values.quantity(Id);
    IsOne = IsOne && eq(Given.Value, 1);
    IsSame = IsSame && eq(Given.Value, Extent);
    FromConstants = FromConstants && Given.FromConstants;
  }
  std::optional<Certainty> How =
      Launch.Here.judge(!IsOne && !IsSame, FromConstants);
  if (!How)
    return std::nullopt;
  return Failure{*How,
                 FailsOn::SomeDevices,
                 state("fixed", "with this block"),
                 formatv("its __block_size__ takes {0} threads, or else 1",
                         LaunchDims{Fixed[0], Fixed[1], Fixed[2]}.text()),
                 {},
                 !IsOne && !IsSame};
}

static std::optional<Failure> breaksBounds(LaunchOnArch &Launch) {
  const CompiledKernel *Compiled = Launch.compiled();
  if (Compiled && Compiled->Attributes.BlockDims)
    return breaksFixedBlock(Launch, *Compiled->Attributes.BlockDims);
  if (!Compiled || !Compiled->Attributes.MaxThreads)
    return std::nullopt;
  unsigned Bound = *Compiled->Attributes.MaxThreads;
  std::optional<Excess> Over = Launch.Here.above(Launch.Threads, Bound);
  // The author of the bounds knew what that number is.
  if (!Over || (Over->How == Certainty::Sometimes &&
                Launch.Here.restsOnExternalNumber(Launch.Threads)))
    return std::nullopt;
  bool IsFixed = Launch.Kernel->Source->FixedBound == Bound;
  return failureOf(*Over,
                   IsFixed ? FailsOn::EveryDevice : scopeOfDeviceCode(Launch),
                   state("threads", "with {0} threads", *Over),
                   formatv("its launch bounds allow {0}", Bound));
}

/// A block must suit the hardware, and the kernel's own launch bounds.
static void checkBlockSize(LaunchOnArch &Launch, Findings &Out) {
  std::optional<Failure> Hardware = breaksEveryDevice(Launch);
  std::optional<Failure> Bounded;
  if (!Hardware || Hardware->How == Certainty::Sometimes)
    Bounded = breaksBounds(Launch);

  DraftDetails *Found = nullptr;
  if (Bounded && (!Hardware || Bounded->How == Certainty::Always)) {
    Found = &Out.refuse(Launch, "bounds", *Bounded);
    Found->Notes.push_back(
        {Launch.Kernel->Source->Where, Launch.name() + " is declared here"});
    if (!Hardware)
      Found->Proposal = proposeFittingBounds(*Launch.Kernel);
  } else if (Hardware) {
    Found = &Out.refuse(Launch, "hardware", *Hardware);
  }
  if (!Found)
    return;
  if (!looksSwapped(Launch) || !Hardware)
    offerResize(Launch, *Found);
  noteSource(*Found, "the block size", Launch.Site.BlockSource);
}

extern const Check BlockSizeCheck = {
    .Info =
        {.Name = "rure-block-size",
         .Summary =
             "A block that is empty, too large, or above the kernel's bounds"},
    .OnLaunch = checkBlockSize};

} // namespace rure
