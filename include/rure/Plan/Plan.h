// The launch plan: each kernel's occupancy at each block size and launch.

#ifndef RURE_PLAN_PLAN_H
#define RURE_PLAN_PLAN_H

#include "rure/Checks/Finding.h"
#include "rure/Program/Contract.h"
#include "rure/Program/Image.h"
#include "rure/Program/LaunchCosts.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace rure {

/// A launch in the source; a value is absent where the code does not fix it.
struct PlanInputLaunch {
  Location Where;
  std::optional<unsigned> BlockSize;
  std::optional<uint64_t> DynamicSharedBytes;
  Contract ValidFor = {};
  std::optional<LaunchCosts> Costs = std::nullopt;
  /// Only if checks were run.
  std::optional<ProvedError> Failure = std::nullopt;

  bool isRefused() const { return Failure && !Failure->Starts; }
};

/// The image that a kernel's resource usage was read from.
struct PlanImage {
  /// The source or binary that it comes from.
  std::string Input;
  /// Empty unless it was kept, and a driver could load it as it is.
  std::string Cubin;
  /// Why a run that keeps cubins has none, as a clause.
  std::string WhyNoCubin;
};

struct PlanInputKernel {
  CompiledKernel Compiled;
  /// Such as "clang 22"; empty if a binary does not name it.
  std::string Compiler;
  /// For people: "reduce<float>".
  std::string DisplayName;
  /// The plain name: "reduce".
  std::optional<std::string> Identifier;
  std::optional<Location> Where;
  std::optional<unsigned> CarveoutPercent;
  std::vector<PlanInputLaunch> Launches;

  // These belong to the kernel's image, and each file has its own.
  /// The __constant__ variables of the whole image.
  uint64_t ImageConstantBytes = 0;
  /// What the image was built for, where that is not the device.
  std::optional<Target> ImageArch;
  std::shared_ptr<const PlanImage> Code;
};

/// An error that no launch in the plan has: that of a whole file, of an opt-in,
/// or of a launch whose kernel is defined elsewhere.
struct OtherError {
  Location Where;
  ProvedError What;
  bool IsOfLaunch = false;

  auto operator<=>(const OtherError &) const = default;
};

struct PlanInputArch {
  /// The device.
  Target Arch;
  std::vector<PlanInputKernel> Kernels;
  /// A sentence, or empty.
  std::string Note;
  std::set<OtherError> Errors = {};
};

/// Architectures and kernels are planned in the order given.
using PlanInput = std::vector<PlanInputArch>;

struct PlanOptions {
  /// Ascending, without repeats.
  std::vector<unsigned> BlockSizes = {32,  64,  96,  128, 192,
                                      256, 384, 512, 768, 1024};
  uint64_t DynamicSharedBytes = 0;
  /// A kernel's symbol or name, or a glob of them; empty for every kernel.
  std::string Kernel;
  /// For each architecture.
  std::optional<unsigned> MaxKernels;
};

/// The options as the user typed them; absent where they were not given.
struct PlanArguments {
  std::optional<std::string> BlockSizes;
  std::optional<std::string> DynamicShared;
  std::optional<std::string> Kernel;
  std::optional<std::string> MaxKernels;
};

/// An error is one line that names the option.
llvm::Expected<PlanOptions> parsePlanOptions(const PlanArguments &Arguments);

/// A kernel at one block size and one dynamic shared size.
struct PlanPoint {
  unsigned BlockSize = 0;
  uint64_t DynamicSharedBytes = 0;
  Occupancy Result;

  /// On the fullest scheduler.
  unsigned warpsPerScheduler() const {
    return (Result.ActiveWarps + SchedulersPerSM - 1) / SchedulersPerSM;
  }
};

struct PlannedLaunch {
  PlanInputLaunch Launch;
  /// At the kernel's largest block where the launch's is unknown, and with the
  /// options' dynamic bytes where the launch's are. Absent without registers.
  /// A launch that is refused has no blocks, whatever would fit.
  std::optional<PlanPoint> Point;
};

struct BestBlockSizes {
  /// All that tie.
  std::vector<unsigned> BlockSizes;
  /// Of the smallest of them.
  Occupancy Result;
};

/// The part of a kernel's plan that needs its register count.
struct OccupancyTable {
  /// Opted in to all the shared memory that the architecture has.
  KernelUsage Usage;
  /// The only block size that the kernel takes, from __block_size__.
  std::optional<unsigned> RequiredBlock;
  std::vector<PlanPoint> BlockSizes;
  BestBlockSizes Best;
  /// At the first launch whose block size is known, or the largest block.
  PlanPoint Attributes;

  PlanPoint at(const Architecture &Arch, unsigned BlockSize,
               uint64_t DynamicBytes) const;
};

struct KernelPlan {
  PlanInputKernel Kernel;
  std::optional<OccupancyTable> Table;
  std::vector<PlannedLaunch> Launches;
  /// "local-memory", "register-limited", "shared-memory-limited".
  std::vector<llvm::StringRef> Flags;
  /// Sentences, or empty.
  std::string Note;
  /// Where saveImages put its cubin, or empty.
  std::string SavedImage;

  /// What the kernel's image leaves of the 64 KiB.
  uint64_t constantBytesLeft() const;
};

struct ArchPlan {
  Target Arch;
  /// Null for an unsupported architecture, which has no kernels.
  const Architecture *Limits = nullptr;
  std::vector<KernelPlan> Kernels;
  std::string Note;
  std::set<OtherError> Errors;
};

struct Plan {
  std::vector<ArchPlan> Archs;
  std::vector<unsigned> BlockSizes;
  uint64_t DynamicSharedBytes = 0;
  std::vector<std::string> Assumptions;
  /// The caller sets it, on request.
  std::optional<std::string> Harness;
  /// The caller sets these too: why the run was not done in full.
  std::vector<Note> Problems;
  /// MaxKernels left some out.
  bool Truncated = false;
};

/// Fails only when Options.Kernel is a bad glob or matches no kernel.
llvm::Expected<Plan> makePlan(PlanInput Input, const PlanOptions &Options);

/// "warps, shared memory".
std::string limitersText(const Occupancy &Result);

} // namespace rure

#endif // RURE_PLAN_PLAN_H
