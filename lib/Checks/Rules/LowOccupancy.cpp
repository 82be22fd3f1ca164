#include "../BoundsRemedy.h"
#include "../Check.h"
#include "../ResizeRemedy.h"

#include "rure/Analysis/Indexing.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using llvm::formatv;

namespace rure {

static constexpr OptionInfo Threshold = {
    .Name = "rure-low-occupancy.Threshold",
    .Help = "The occupancy, in percent, below which a launch is reported",
    .Default = 50,
    .Most = 100};

namespace {

struct Point {
  const Architecture &Arch;
  KernelUsage Usage;
  unsigned Threads;
  uint64_t SharedBytes;

  Point with(unsigned Block) const { return {Arch, Usage, Block, SharedBytes}; }
  Occupancy occupancy() const {
    return computeOccupancy(Arch, Usage, Threads, SharedBytes);
  }
};

long percent(const Occupancy &Result) {
  return std::lround(100 * Result.Fraction);
}

bool limits(const Occupancy &Result, Limiter Limit) {
  return llvm::is_contained(Result.LimitedBy, Limit);
}

/// What holds the launch back, and how much less of it buys another block.
std::string nearestCliff(const KernelOnArch &Kernel, const Point &Now) {
  Occupancy Result = Now.occupancy();
  unsigned More = Result.ActiveBlocks + 1;
  std::vector<std::string> Uses, Savings;
  if (limits(Result, Limiter::Registers)) {
    Uses.push_back(Kernel.registersText());
    if (std::optional<unsigned> Most =
            mostRegistersFor(Now.Arch, Now.Threads, More))
      Savings.push_back(
          formatv("{0} fewer registers", Now.Usage.Registers - *Most));
  }
  if (limits(Result, Limiter::SharedMemory)) {
    uint64_t Bytes = Now.Usage.StaticSharedBytes + Now.SharedBytes;
    Uses.push_back(formatv("{0} bytes of shared memory", Bytes));
    if (std::optional<uint64_t> Most = mostSharedBytesFor(Now.Arch, More))
      Savings.push_back(formatv("{0} fewer bytes", Bytes - *Most));
  }
  if (limits(Result, Limiter::Barriers))
    return formatv("its {0} barriers allow {1} blocks", Now.Usage.Barriers,
                   Result.ActiveBlocks);
  if (limits(Result, Limiter::Blocks) || Uses.empty())
    return formatv("a multiprocessor holds only {0} blocks",
                   Result.ActiveBlocks);
  std::string Text = formatv("it uses {0}", llvm::join(Uses, " and "));
  if (Savings.size() == Uses.size())
    Text += formatv("; {0} would make room for another block",
                    llvm::join(Savings, " and "));
  return Text;
}

bool hasTemplateArgument(llvm::StringRef Name, uint64_t Value) {
  llvm::SmallVector<llvm::StringRef> Arguments;
  llvm::SplitString(Name.split('<').second, Arguments, "<>, ");
  return llvm::any_of(Arguments, [&](llvm::StringRef Text) {
    return Text.rtrim("UL") == std::to_string(Value);
  });
}

/// Whether the kernel may be written for this block alone. Shared memory may
/// be a tile with a place for each thread.
bool isTiedToBlock(LaunchOnArch &Launch, const Point &Now) {
  if (!Launch.code() || !indexesByBlockSize(*Launch.code()) ||
      Now.Usage.StaticSharedBytes || Now.SharedBytes ||
      Now.Usage.MaxThreads == Now.Threads ||
      Launch.compiled()->Attributes.BlockDims)
    return true;
  llvm::StringRef Name = Launch.Kernel->Source->Name;
  return hasTemplateArgument(Name, Now.Threads) ||
         llvm::any_of(Launch.Block, [&](const Quantity &Axis) {
           std::optional<uint64_t> Extent = Launch.Here.fixedValue(Axis.Value);
           return Extent > 1U && hasTemplateArgument(Name, *Extent);
         });
}

/// The blocks that reach \p Goal, the best first.
std::vector<unsigned> betterBlocks(const Point &Now, double Goal) {
  std::vector<unsigned> Better(PreferredBlocks.begin(), PreferredBlocks.end());
  Better.push_back(MaxThreadsPerBlock);
  std::erase_if(Better, [&](unsigned Threads) {
    double Reached = Now.with(Threads).occupancy().Fraction;
    return Reached < Goal || Reached <= Now.occupancy().Fraction;
  });
  return Better;
}

/// The bounds that fit one more block, if they cost no spills.
std::optional<Remedy> proposeCap(const KernelOnArch &Kernel, const Point &Now,
                                 unsigned Threshold) {
  Occupancy Before = Now.occupancy();
  // Above two thirds of the threshold, one more block gains no speed.
  if (300 * Before.ActiveWarps > 2 * Threshold * Now.Arch.maxWarpsPerSM())
    return std::nullopt;
  unsigned Blocks = Before.ActiveBlocks + 1;
  if (Before.LimitedBy != std::vector{Limiter::Registers} ||
      !mostRegistersFor(Now.Arch, Now.Threads, Blocks) ||
      Kernel.Census.of(Kernel).LargestLaunched != Now.Threads)
    return std::nullopt;
  std::optional<Remedy> Proposal = proposeBounds(
      Kernel, Now.Threads, Blocks, "makes room for one more block");
  if (!Proposal)
    return std::nullopt;
  Proposal->Aim =
      Goal{Goal::Kind::MoreBlocks, Now.Threads, Blocks, Now.SharedBytes};
  return Proposal;
}

} // namespace

/// Low occupancy is reported only with a way to raise it that is likely to pay.
/// docs/advice.md has the timings behind each condition.
static void checkLowOccupancy(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.Kernel || !Launch.Kernel->isTunable() ||
      Launch.compiled()->Attributes.MinBlocks ||
      Launch.compiled()->Attributes.MaxRegisters ||
      Launch.asksKernelForBlock() || Launch.Facts.Form == LaunchForm::Device)
    return;
  const KernelOnArch &Kernel = *Launch.Kernel;
  std::optional<uint64_t> Threads =
      Launch.Here.fixedValue(Launch.Threads.Value);
  std::optional<uint64_t> Bytes =
      Launch.Here.fixedValue(Launch.SharedBytes.Value);
  if (!Threads || !Bytes || *Threads > Launch.Arch.MaxThreadsPerBlock)
    return;
  Point Now{Launch.Arch, *Kernel.usage(), static_cast<unsigned>(*Threads),
            *Bytes};
  Occupancy Result = Now.occupancy();
  double Goal = *Out.Options[Threshold] / 100.0;
  // Blocks of one warp are the slowest of all, and some devices give them half.
  bool IsTiny = Result.LimitedBy == std::vector{Limiter::Blocks};
  if (Result.ActiveBlocks == 0 || Result.Fraction > Goal ||
      (Result.Fraction == Goal && !IsTiny))
    return;
  // A grid that is resident all at once never meets the limit.
  unsigned Multiprocessors =
      Launch.Multiprocessors.value_or(Launch.Arch.MostMultiprocessors);
  if (!Launch.Here.canHappen(
          ugt(Launch.Blocks.Value,
              Launch.number(uint64_t{Multiprocessors} * Result.ActiveBlocks))))
    return;

  std::vector<unsigned> Sizes = betterBlocks(Now, Goal);
  std::optional<Resizing> Resized = proposeResize(Launch, Sizes);
  bool IsProved = Resized && Resized->Threads != 0;
  std::optional<Point> Better;
  if (IsProved || (!Sizes.empty() && !isTiedToBlock(Launch, Now)))
    Better.emplace(Now.with(IsProved ? Resized->Threads : Sizes.front()));
  std::optional<Remedy> Cap = proposeCap(Kernel, Now, *Out.Options[Threshold]);
  if (!Better && !Cap)
    return;
  DraftDetails &Found =
      Out.warn(Launch, "occupancy",
               state("low", "{0} reaches {1}% occupancy with {2} threads",
                     Kernel, percent(Result), *Threads),
               nearestCliff(Kernel, Now));
  // Bounds may also set minimum blocks, which only PTX shows.
  Found.WantsCompile = Launch.compiled()->Attributes.MaxThreads.has_value();
  if (Better)
    Found.Notes.push_back(
        {Launch.Site.BlockArgument.value_or(Found.Where),
         formatv("a block of {0} threads would reach {1}% on {2}",
                 Better->Threads, percent(Better->occupancy()),
                 Launch.Device.name())});
  if (Better && Resized)
    Found.Resize = std::move(Resized->Proposal);
  if ((Found.Proposal = std::move(Cap)))
    Found.Proposal->Required = !Better;
}

extern const Check LowOccupancyCheck = {
    .Info =
        {.Name = "rure-low-occupancy",
         .Summary =
             "Low occupancy that another block size or a register cap raises",
         .Options = Threshold},
    .ReadsBodies = true,
    .NeedsLimits = true,
    .OnLaunch = checkLowOccupancy};

} // namespace rure
