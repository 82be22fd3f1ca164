// Answers "how should I launch this kernel over N elements on this GPU?".

#ifndef RURE_PLAN_SUGGESTION_H
#define RURE_PLAN_SUGGESTION_H

#include "rure/Model/LaunchBuilder.h"
#include "rure/Model/Product.h"
#include "rure/Plan/Plan.h"

namespace rure {

/// The options as the user typed them; absent where they were not given.
struct SuggestArguments {
  /// The value of --suggest-launch.
  std::string Elements;
  std::optional<std::string> Gpu;
  std::optional<std::string> Multiprocessors;
  std::optional<std::string> DynamicSharedPerThread;
};

struct SuggestOptions {
  uint64_t Elements = 1;
  /// From --gpu; the caller plans for its architecture.
  std::optional<GpuProduct> Gpu;
  unsigned Multiprocessors = 1;
  /// On top of the plan's dynamic bytes.
  uint64_t DynamicSharedPerThread = 0;
};

/// In these two, an error is one line that names the option.
llvm::Expected<GpuProduct> parseGpu(llvm::StringRef Name);
llvm::Expected<SuggestOptions>
parseSuggestOptions(const SuggestArguments &Arguments);

/// The block with the most occupancy, and two grids for it.
struct SuggestedLaunch {
  /// For a kernel with a grid-stride loop: no more than is resident at once.
  LaunchConfig Striding;
  /// With a thread for each element; absent if no grid is that large.
  std::optional<LaunchDims> CoveringGrid;
  Occupancy Result;
  /// What the device holds at once.
  uint64_t ResidentBlocks = 0;
};

struct KernelSuggestion {
  Target Arch;
  PlanInputKernel Kernel;
  /// Where it is absent, the notes say why.
  std::optional<SuggestedLaunch> Launch;
  std::vector<std::string> Notes;
};

struct LaunchSuggestions {
  SuggestOptions Options;
  std::vector<KernelSuggestion> Kernels;
};

/// For each kernel of \p Planned; with a GPU, only on its architecture. Fails
/// on an unsupported architecture, and where there is no kernel.
llvm::Expected<LaunchSuggestions>
suggestLaunches(const Plan &Planned, const SuggestOptions &Options);

} // namespace rure

#endif // RURE_PLAN_SUGGESTION_H
