// Runs the checks on one unit. They read facts and the model, and nothing else.

#ifndef RURE_CHECKS_CHECKS_H
#define RURE_CHECKS_CHECKS_H

#include "rure/Checks/Draft.h"
#include "rure/Program/Contract.h"
#include "rure/Program/LaunchCosts.h"

#include <climits>
#include <set>

namespace rure {

struct RunArchive;

/// A key of CheckOptions in .clang-tidy.
struct OptionInfo {
  enum class Type { Number, Flag, Budgets };

  /// With its check's name: "rure-low-occupancy.Threshold".
  llvm::StringRef Name;
  llvm::StringRef Help;
  Type Kind = Type::Number;
  /// A flag is 0 or 1. Without a default, the check decides.
  std::optional<unsigned> Default = std::nullopt;
  unsigned Least = 0, Most = UINT_MAX;
};

/// Device queries read it too, and --multiprocessors sets it.
extern const OptionInfo MultiprocessorsOption;

struct CheckInfo {
  llvm::StringRef Name;
  llvm::StringRef Summary;
  bool OnByDefault = true;
  llvm::ArrayRef<OptionInfo> Options = {};
};

/// Sorted by name.
std::vector<CheckInfo> allChecks();

struct CheckOptions {
  std::set<std::string, std::less<>> Enabled;
  /// The numbers and flags that the user set, by name.
  std::map<std::string, unsigned> Values;
  /// Fill UnitResult::Queries.
  bool LogsQueries = false;
  /// Fill ListedLaunch::ValidFor, and ListedLaunch::Costs.
  bool WantsContracts = false, WantsCosts = false;
  /// Fill UnitResult::Observed, in this order.
  std::vector<Invariant> Observes;

  std::optional<unsigned> operator[](const OptionInfo &Option) const {
    auto Given = Values.find(Option.Name.str());
    return Given == Values.end() ? Option.Default : Given->second;
  }
};

/// Whether an enabled check reads the bodies of kernels.
bool needsKernelBodies(const CheckOptions &Options);
/// The enabled checks that an object file does not serve in full.
std::vector<llvm::StringRef>
checksThatNeedCompiles(const CheckOptions &Options);

/// A launch as the plan lists it; a value is absent where the code leaves it
/// open.
struct ListedLaunch {
  KernelRef Definition;
  Target Device;
  Location Where;
  std::optional<unsigned> BlockSize;
  std::optional<uint64_t> SharedBytes;
  Contract ValidFor = {};
  std::optional<LaunchCosts> Costs = std::nullopt;
  std::optional<ProvedError> Failure = std::nullopt;
};

/// What is known of the size of a block, least first.
enum class BlockKnowledge {
  Unknown,
  /// It is computed from named inputs alone.
  FromInputs,
  /// It is a constant, or one of several, or the code bounds it.
  Known
};

/// For each subject, whether it was proved under every launch.
struct Proofs {
  /// The places in the source that access memory.
  std::map<Location, bool> InBounds;
  /// The kernels that use shared memory.
  std::map<Location, bool> FreeOfRaces;

  static void add(std::map<Location, bool> &All, const Location &Subject,
                  bool IsProved) {
    All.try_emplace(Subject, true).first->second &= IsProved;
  }
};

struct UnitResult {
  std::vector<Draft> Drafts;
  std::vector<ListedLaunch> Launches;
  std::map<Location, BlockKnowledge> Sites;
  Proofs Proved;
  std::vector<Observation> Observed;
  /// What could not be judged, and why.
  std::vector<Note> Unchecked;
  /// A bug in rure-tidy that kept the unit from being checked, or empty.
  std::string Error;
  std::string Queries;
};

UnitResult checkUnit(const WholeProgram &Program, const Unit &Checked,
                     const CheckOptions &Options, RunArchive &Archive);

} // namespace rure

#endif // RURE_CHECKS_CHECKS_H
