#include "rure/Plan/Plan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace rure {
namespace {

void addSentence(std::string &Note, const Twine &Sentence) {
  if (!Note.empty())
    Note += ' ';
  Note += Sentence.str();
}

PlanPoint pointOf(const Architecture &Arch, const KernelUsage &Usage,
                  std::optional<unsigned> RequiredBlock, unsigned BlockSize,
                  uint64_t DynamicBytes) {
  if (RequiredBlock && BlockSize != *RequiredBlock)
    return {BlockSize, DynamicBytes, {0, 0, 0, {Limiter::LaunchBounds}}};
  return {BlockSize, DynamicBytes,
          computeOccupancy(Arch, Usage, BlockSize, DynamicBytes)};
}

class KernelPlanner {
public:
  KernelPlanner(const Architecture &Arch, const PlanInputKernel &Kernel,
                const KernelUsage &Measured, const PlanOptions &Options)
      : Arch(Arch), Kernel(Kernel), Options(Options), Usage(Measured) {
    Usage.MaxDynamicSharedBytes = Arch.sharedPerBlockOptIn();
    Usage.CarveoutPercent = Kernel.CarveoutPercent;
    Usage.MaxClusterBlocks = Kernel.Compiled.Attributes.MaxClusterBlocks;
    if (const std::optional<Extents> &Dims =
            Kernel.Compiled.Attributes.BlockDims)
      Usage.MaxThreads = RequiredBlock = (*Dims)[0] * (*Dims)[1] * (*Dims)[2];
  }

  PlanPoint at(const PlanInputLaunch &Launch) const {
    PlanPoint Point =
        at(Launch.BlockSize.value_or(largestBlock(Usage)),
           Launch.DynamicSharedBytes.value_or(Options.DynamicSharedBytes));
    if (Launch.isRefused() && Point.Result.ActiveBlocks)
      Point.Result = {};
    return Point;
  }

  OccupancyTable table() const {
    OccupancyTable Table;
    Table.Usage = Usage;
    Table.RequiredBlock = RequiredBlock;
    BestBlockSizes &Best = Table.Best;
    for (unsigned Size : Options.BlockSizes) {
      const Occupancy &Result =
          Table.BlockSizes.emplace_back(at(Size, Options.DynamicSharedBytes))
              .Result;
      if (Best.BlockSizes.empty() ||
          Result.ActiveWarps > Best.Result.ActiveWarps)
        Best = {{Size}, Result};
      else if (Result.ActiveWarps == Best.Result.ActiveWarps)
        Best.BlockSizes.push_back(Size);
    }
    auto Known = find_if(Kernel.Launches, [](const PlanInputLaunch &Launch) {
      return Launch.BlockSize.has_value();
    });
    Table.Attributes =
        at(Known == Kernel.Launches.end() ? PlanInputLaunch() : *Known);
    return Table;
  }

  std::string note(const KernelPlan &Planned) const {
    uint64_t Dynamic = Options.DynamicSharedBytes;
    for (const PlanInputLaunch &Launch : Kernel.Launches)
      Dynamic = std::max(Dynamic, Launch.DynamicSharedBytes.value_or(0));
    std::string Note;
    if (Dynamic > mostDynamicSharedBytes(Arch, Usage))
      addSentence(Note, Twine(Usage.StaticSharedBytes) + " static and " +
                            Twine(Dynamic) +
                            " dynamic bytes of shared memory exceed the " +
                            Twine(Arch.sharedPerBlockOptIn()) +
                            " that a block can have.");
    else if (Usage.StaticSharedBytes + Dynamic > DefaultSharedPerBlock)
      addSentence(Note, "Above 48 KiB, shared memory needs an opt-in with "
                        "cudaFuncAttributeMaxDynamicSharedMemorySize.");
    if (Kernel.Compiled.Uses.StackIsUnbounded)
      addSentence(Note, "It recurses, so its local bytes are a lower bound.");
    if (RequiredBlock)
      addSentence(Note, "The kernel takes only blocks of " +
                            Twine(*RequiredBlock) + " threads.");
    if (Planned.Table->Best.Result.ActiveBlocks == 0)
      addSentence(Note, "None of the planned block sizes can launch.");
    return Note;
  }

private:
  PlanPoint at(unsigned BlockSize, uint64_t DynamicBytes) const {
    return pointOf(Arch, Usage, RequiredBlock, BlockSize, DynamicBytes);
  }

  const Architecture &Arch;
  const PlanInputKernel &Kernel;
  const PlanOptions &Options;
  KernelUsage Usage;
  std::optional<unsigned> RequiredBlock;
};

KernelPlan planKernel(const Architecture &Arch, PlanInputKernel Input,
                      const PlanOptions &Options) {
  KernelPlan Planned;
  Planned.Kernel = std::move(Input);
  const PlanInputKernel &Kernel = Planned.Kernel;
  for (const PlanInputLaunch &Launch : Kernel.Launches)
    Planned.Launches.push_back({Launch, std::nullopt});
  if (Kernel.Compiled.Uses.StackBytes)
    Planned.Flags.push_back("local-memory");

  std::optional<KernelUsage> Usage = Kernel.Compiled.usage();
  if (!Usage) {
    const std::string &Why = Kernel.Compiled.WhyUnknown;
    Planned.Note =
        "The register count is unknown" + (Why.empty() ? "" : ": " + Why) +
        ". There is no occupancy, and the other resources are lower bounds.";
    return Planned;
  }
  KernelPlanner Planner(Arch, Kernel, *Usage, Options);
  Planned.Table = Planner.table();
  for (PlannedLaunch &Launch : Planned.Launches)
    Launch.Point = Planner.at(Launch.Launch);
  Planned.Note = Planner.note(Planned);

  const Occupancy &Best = Planned.Table->Best.Result;
  if (Best.ActiveWarps > 0 && Best.ActiveWarps < Arch.maxWarpsPerSM()) {
    if (is_contained(Best.LimitedBy, Limiter::Registers))
      Planned.Flags.push_back("register-limited");
    if (is_contained(Best.LimitedBy, Limiter::SharedMemory))
      Planned.Flags.push_back("shared-memory-limited");
  }
  return Planned;
}

Error keepMatchingKernels(PlanInput &Input, StringRef Wanted) {
  Expected<GlobPattern> Glob = GlobPattern::create(Wanted);
  if (!Glob)
    return Glob.takeError();
  // A name with '[' in it is not a glob of itself.
  auto Matches = [&](StringRef Name) {
    return Name == Wanted || Glob->match(Name);
  };
  bool Found = false;
  for (PlanInputArch &Arch : Input) {
    erase_if(Arch.Kernels, [&](const PlanInputKernel &Kernel) {
      StringRef Shown = Kernel.DisplayName;
      return !Matches(Kernel.Compiled.Symbol) && !Matches(Shown) &&
             !Matches(Shown.substr(0, Shown.find_first_of("<("))) &&
             !(Kernel.Identifier && Matches(*Kernel.Identifier));
    });
    Found |= !Arch.Kernels.empty();
  }
  if (!Found)
    return createStringError("--kernel: no kernel matches '" + Wanted + "'");
  return Error::success();
}

std::vector<std::string> assumptions(const PlanOptions &Options) {
  return {
      "Occupancy is a ceiling on resident warps, not a speed.",
      "The resource usage holds only for the named compiler and these flags.",
      formatv("Each block size, and each launch whose bytes are unknown, is "
              "planned with {0} bytes of dynamic shared memory.",
              Options.DynamicSharedBytes),
      "Each block size is planned as if opted in to all shared memory.",
      "A kernel has the multiprocessor to itself.",
      "The carveout is the largest, unless the code sets one.",
      "Clusters may hold fewer blocks than the plan gives."};
}

} // namespace

PlanPoint OccupancyTable::at(const Architecture &Arch, unsigned BlockSize,
                             uint64_t DynamicBytes) const {
  return pointOf(Arch, Usage, RequiredBlock, BlockSize, DynamicBytes);
}

uint64_t KernelPlan::constantBytesLeft() const {
  return MaxConstantBytes -
         std::min<uint64_t>(MaxConstantBytes, Kernel.ImageConstantBytes);
}

Expected<Plan> makePlan(PlanInput Input, const PlanOptions &Options) {
  if (!Options.Kernel.empty())
    if (Error E = keepMatchingKernels(Input, Options.Kernel))
      return E;

  Plan Result;
  Result.BlockSizes = Options.BlockSizes;
  Result.DynamicSharedBytes = Options.DynamicSharedBytes;
  Result.Assumptions = assumptions(Options);
  for (PlanInputArch &Given : Input) {
    ArchPlan &Arch = Result.Archs.emplace_back();
    Arch.Arch = Given.Arch;
    Arch.Limits = findArchitecture(Given.Arch);
    Arch.Note = Given.Note;
    Arch.Errors = std::move(Given.Errors);
    if (!Arch.Limits) {
      addSentence(Arch.Note,
                  "The limits of " + Given.Arch.name() + " are unknown.");
      continue;
    }
    if (Options.MaxKernels && Given.Kernels.size() > *Options.MaxKernels) {
      addSentence(Arch.Note, "--max-kernels keeps the first " +
                                 Twine(*Options.MaxKernels) + " of " +
                                 Twine(Given.Kernels.size()) + " kernels.");
      Given.Kernels.resize(*Options.MaxKernels);
      Result.Truncated = true;
    }
    for (PlanInputKernel &Kernel : Given.Kernels)
      Arch.Kernels.push_back(
          planKernel(*Arch.Limits, std::move(Kernel), Options));
  }
  return Result;
}

std::string limitersText(const Occupancy &Result) {
  std::vector<std::string> Names;
  for (Limiter Limit : Result.LimitedBy) {
    Names.push_back(convertToSnakeFromCamelCase(limiterName(Limit)));
    replace(Names.back(), '_', ' ');
  }
  return join(Names, ", ");
}

} // namespace rure
