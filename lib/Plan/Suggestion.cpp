#include "rure/Plan/Suggestion.h"

#include "Arguments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <limits>

using namespace llvm;

namespace rure {
namespace {

constexpr uint64_t MaxMultiprocessorsOption = 65535;

LaunchDims dimsOf(const Extents &Dims) { return {Dims[0], Dims[1], Dims[2]}; }

/// Everything but the grid.
LaunchBuilder builderFor(const Architecture &Arch, const KernelPlan &Planned,
                         uint64_t FixedBytes, const SuggestOptions &Options) {
  const Bounds &Attributes = Planned.Kernel.Compiled.Attributes;
  KernelUsage Usage = Planned.Table->Usage;
  Usage.NonPortableCluster = true;
  LaunchBuilder Builder(Arch, Usage);
  Builder.multiprocessors(Options.Multiprocessors)
      .dynamicShared([FixedBytes,
                      Each = Options.DynamicSharedPerThread](unsigned Threads) {
        return FixedBytes + Each * Threads;
      });
  // The elements lie on one axis, so a required shape counts by its threads.
  if (Attributes.BlockDims)
    Builder.block({dimsOf(*Attributes.BlockDims).volume()});
  else
    Builder.bestBlock();
  if (Attributes.ClusterDims)
    Builder.cluster({dimsOf(*Attributes.ClusterDims).volume()});
  return Builder;
}

/// Gives a linear launch the block and cluster shapes that the kernel requires.
void applyRequiredShapes(const Bounds &Attributes, SuggestedLaunch &Launch) {
  if (Attributes.BlockDims)
    Launch.Striding.Block = dimsOf(*Attributes.BlockDims);
  if (!Attributes.ClusterDims)
    return;
  LaunchDims Cluster = dimsOf(*Attributes.ClusterDims);
  auto Shaped = [&](LaunchDims Grid) {
    uint64_t Clusters = Grid.X / Cluster.volume();
    return Attributes.BlocksAreClusters
               ? LaunchDims{Clusters}
               : LaunchDims{Clusters * Cluster.X, Cluster.Y, Cluster.Z};
  };
  Launch.Striding.Cluster = Cluster;
  Launch.Striding.Grid = Shaped(Launch.Striding.Grid);
  if (Launch.CoveringGrid)
    Launch.CoveringGrid = Shaped(*Launch.CoveringGrid);
}

void addAdvice(KernelSuggestion &Suggestion, const SuggestOptions &Options) {
  const LaunchConfig &Config = Suggestion.Launch->Striding;
  const CompiledKernel &Kernel = Suggestion.Kernel.Compiled;
  std::vector<std::string> &Notes = Suggestion.Notes;
  if (Kernel.Uses.StaticSharedBytes + Config.DynamicSharedBytes >
      DefaultSharedPerBlock)
    Notes.push_back(
        formatv("first set cudaFuncAttributeMaxDynamicSharedMemorySize to {0}",
                Config.DynamicSharedBytes));
  if (Config.Cluster && Config.Cluster->volume() > PortableClusterSize)
    Notes.emplace_back(
        "first set cudaFuncAttributeNonPortableClusterSizeAllowed");
  if (Kernel.Attributes.BlocksAreClusters)
    Notes.emplace_back("under __block_size__ the grid counts clusters");
  if (Config.Grid.volume() < Options.Multiprocessors &&
      Options.Elements > WarpSize && Config.Block.volume() > WarpSize &&
      !Kernel.Attributes.BlockDims)
    Notes.push_back(formatv("only {0} of {1} multiprocessors get a block; a "
                            "smaller block would spread the work",
                            Config.Grid.volume(), Options.Multiprocessors));
}

KernelSuggestion suggest(const ArchPlan &Arch, const KernelPlan &Planned,
                         uint64_t FixedBytes, const SuggestOptions &Options) {
  KernelSuggestion Suggestion{Arch.Arch, Planned.Kernel, std::nullopt, {}};
  if (!Planned.Table) {
    Suggestion.Notes.emplace_back("the register count is unknown");
    return Suggestion;
  }
  LaunchBuilder Builder =
      builderFor(*Arch.Limits, Planned, FixedBytes, Options);
  LaunchResult Saturating = LaunchBuilder(Builder).saturatingGrid().build();
  if (const auto *Error = std::get_if<LaunchError>(&Saturating)) {
    Suggestion.Notes.push_back(Error->Message);
    return Suggestion;
  }

  SuggestedLaunch Launch;
  LaunchConfig &Config = Launch.Striding = std::get<LaunchConfig>(Saturating);
  Launch.ResidentBlocks = Config.Grid.X;
  Launch.Result = computeOccupancy(*Arch.Limits, Planned.Table->Usage,
                                   Config.Block.X, Config.DynamicSharedBytes);
  LaunchResult Covering = Builder.overall({Options.Elements}).build();
  if (const auto *Error = std::get_if<LaunchError>(&Covering)) {
    Suggestion.Notes.push_back("a thread for each element is too many: " +
                               Error->Message);
  } else {
    Launch.CoveringGrid = std::get<LaunchConfig>(Covering).Grid;
    Config.Grid.X = std::min(Config.Grid.X, Launch.CoveringGrid->X);
  }
  applyRequiredShapes(Planned.Kernel.Compiled.Attributes, Launch);
  Suggestion.Launch = Launch;
  addAdvice(Suggestion, Options);
  return Suggestion;
}

} // namespace

Expected<GpuProduct> parseGpu(StringRef Name) {
  if (const GpuProduct *Product = findGpuProduct(Name))
    return *Product;
  std::vector<StringRef> Known, Alike;
  for (const GpuProduct &Product : gpuProducts()) {
    Known.emplace_back(Product.Name);
    if (Known.back().contains_insensitive(Name))
      Alike.push_back(Known.back());
  }
  return createStringError(
      "--gpu: '" + Name + "' is not one of " +
      join(Alike.empty() ? Known : Alike, ", ") +
      "; for another GPU give --arch and --multiprocessors");
}

Expected<SuggestOptions>
parseSuggestOptions(const SuggestArguments &Arguments) {
  SuggestOptions Options;
  if (Error E = parseNumber("--suggest-launch", Arguments.Elements, 1,
                            std::numeric_limits<int64_t>::max())
                    .moveInto(Options.Elements))
    return E;
  if (!Arguments.Gpu && !Arguments.Multiprocessors)
    return createStringError(
        "--suggest-launch needs --gpu or --multiprocessors");
  if (Arguments.Gpu) {
    if (Error E = parseGpu(*Arguments.Gpu).moveInto(Options.Gpu))
      return E;
    Options.Multiprocessors = Options.Gpu->Multiprocessors;
  }
  if (Arguments.Multiprocessors)
    if (Error E =
            parseNumber("--multiprocessors", *Arguments.Multiprocessors, 1,
                        Options.Gpu ? Options.Gpu->Multiprocessors
                                    : MaxMultiprocessorsOption)
                .moveInto(Options.Multiprocessors))
      return E;
  if (Arguments.DynamicSharedPerThread)
    if (Error E = parseNumber("--dynamic-shared-per-thread",
                              *Arguments.DynamicSharedPerThread, 0,
                              MaxDynamicSharedOption)
                      .moveInto(Options.DynamicSharedPerThread))
      return E;
  return Options;
}

Expected<LaunchSuggestions> suggestLaunches(const Plan &Planned,
                                            const SuggestOptions &Options) {
  LaunchSuggestions Result{Options, {}};
  for (const ArchPlan &Arch : Planned.Archs) {
    if (Options.Gpu && Options.Gpu->Arch.Version != Arch.Arch.Version)
      continue;
    if (!Arch.Limits)
      return createStringError("--suggest-launch: the limits of " +
                               Arch.Arch.name() + " are unknown");
    for (const KernelPlan &Kernel : Arch.Kernels)
      Result.Kernels.push_back(
          suggest(Arch, Kernel, Planned.DynamicSharedBytes, Options));
  }
  if (Result.Kernels.empty())
    return createStringError(
        "--suggest-launch: there is no kernel" +
        (Options.Gpu ? " for " + Options.Gpu->Arch.name() : ""));
  return Result;
}

} // namespace rure
