// Compares builds of the same code with other macros and register caps.

#ifndef RURE_PLAN_SWEEP_H
#define RURE_PLAN_SWEEP_H

#include "rure/Checks/Outcome.h"
#include "rure/Commands/BuildSetting.h"
#include "rure/Plan/Plan.h"

namespace rure {

/// Every combination. \p Defines are such as "TILE=16,32", and \p Caps such as
/// "32,64,none". An error is one line that names the option.
llvm::Expected<std::vector<BuildSetting>>
parseSweep(llvm::ArrayRef<std::string> Defines,
           const std::optional<std::string> &Caps);

/// "TILE=16 maxrregcount=64"
std::string settingText(const BuildSetting &Setting);

struct SweptBuild {
  BuildSetting Setting;
  Plan Planned;
  Outcome Checked;
};

/// What all launches of a kernel do, over their whole grids.
struct SweptWork {
  uint64_t Instructions = 0, Wavefronts = 0, Sectors = 0;

  bool operator==(const SweptWork &) const = default;
};

/// One kernel under one setting, on one architecture.
struct SweptKernel {
  enum class Verdict { Launches, Spills, Fails, Absent, Unknown };

  Verdict What = Verdict::Absent;
  /// For Fails and Unknown.
  std::string Why;
  std::string Compiler;
  std::optional<unsigned> Registers;
  uint64_t SpillBytes = 0, SharedBytes = 0, CodeBytes = 0;
  /// Of the launch with the lowest occupancy. Without a known block, the
  /// occupancy is that of the best planned size.
  std::optional<unsigned> BlockSize;
  Occupancy Reached;
  /// Nothing unless every launch was followed in full.
  std::optional<SweptWork> Work;
  /// Indexes of settings. The first gives the very same figures; the second is
  /// better in one of them, and worse in none.
  std::optional<size_t> SameAs, BeatenBy;

  bool runs() const { return What <= Verdict::Spills; }
};

struct SweepTable {
  Target Arch;
  std::string Kernel;
  std::optional<Location> Where;
  /// By setting.
  std::vector<SweptKernel> Results;
};

struct Sweep {
  std::vector<BuildSetting> Settings;
  /// By architecture, and then as in the source.
  std::vector<SweepTable> Tables;
  /// Sentences.
  std::vector<std::string> Notes;
};

Sweep compareBuilds(llvm::ArrayRef<SweptBuild> Builds);

} // namespace rure

#endif // RURE_PLAN_SWEEP_H
