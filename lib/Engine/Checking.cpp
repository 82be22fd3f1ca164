#include "Checking.h"

#include "rure/Analysis/RunArchive.h"
#include "rure/Program/Serialize.h"

#include "llvm/Support/CrashRecoveryContext.h"

#include <malloc.h>

using namespace llvm;

namespace rure {

RURE_MEMBERS(Invariant, Sites, Array)
RURE_MEMBERS(CheckOptions, Enabled, Values, LogsQueries, WantsContracts,
             WantsCosts, Observes)
RURE_MEMBERS(AccessCost, Where, Object, IsShared, Writes, Bytes, Requests, Cost,
             Ideal)
RURE_MEMBERS(LaunchCosts, Accesses, With, Blocks, Instructions, IsComplete)
RURE_MEMBERS(InputBound, Name, Least, Most, Limit, With)
RURE_MEMBERS(Contract, Bounds, IsComplete, NeverHolds)
RURE_MEMBERS(Note, Where, Message)
RURE_MEMBERS(ProvedError, Check, Message, Starts)
RURE_MEMBERS(Goal, Wanted, Threads, Blocks, Bytes)
RURE_MEMBERS(Remedy, Change, Description, Edits, Risk, NewBlockLimit,
             RegistersLimitBlock, Required, Aim, Keeps, ChangesKernelCode)
RURE_MEMBERS(Observation, Values, Obstacle)
RURE_MEMBERS(Proofs, InBounds, FreeOfRaces)
RURE_MEMBERS(UnitResult, Drafts, Launches, Sites, Proved, Observed, Unchecked,
             Error, Queries)
RURE_MEMBERS(ClaimArgument, What, Number, Text)
RURE_MEMBERS(Claim, Id, Arguments)

// Without their pointers, which Stored keeps as numbers.
static auto members(Draft &Found) {
  auto &[Where, Kernel, Route, Notes, Proposal, Resize, WantsSecondOpinion,
         WantsSpillLines, WantsCompile, WantsBody] =
      static_cast<DraftDetails &>(Found);
  return std::tie(Where, Route, Notes, Proposal, Resize, WantsSecondOpinion,
                  WantsSpillLines, WantsCompile, WantsBody, Found.Level,
                  Found.Cause, Found.Launched, Found.Says, Found.Headline,
                  Found.Detail, Found.Device, Found.Stops);
}
static auto members(ListedLaunch &Listed) {
  auto &[Definition, Device, Where, BlockSize, SharedBytes, ValidFor, Costs,
         Failure] = Listed;
  return std::tie(Device, Where, BlockSize, SharedBytes, ValidFor, Costs,
                  Failure);
}

namespace {

/// A member of the group, and one of its kernels.
using KernelNumber = std::pair<size_t, unsigned>;

struct Stored {
  UnitResult Result;
  /// For each draft, and then for each launch.
  std::vector<std::pair<std::string, std::optional<KernelNumber>>> OfDrafts;
  std::vector<KernelNumber> OfLaunches;
};
RURE_MEMBERS(Stored, Result, OfDrafts, OfLaunches)

Stored withNumbers(UnitResult Result, ArrayRef<const Unit *> Members) {
  auto NumberOf = [&](KernelRef Kernel) {
    return KernelNumber(find(Members, Kernel.In) - Members.begin(),
                        Kernel.Index);
  };
  Stored Kept{std::move(Result), {}, {}};
  for (const Draft &Found : Kept.Result.Drafts)
    Kept.OfDrafts.emplace_back(Found.Check,
                               transformOptional(Found.Kernel, NumberOf));
  for (const ListedLaunch &Listed : Kept.Result.Launches)
    Kept.OfLaunches.push_back(NumberOf(Listed.Definition));
  return Kept;
}

UnitResult withPointers(Stored Kept, ArrayRef<const Unit *> Members) {
  auto KernelOf = [&](KernelNumber Number) {
    return KernelRef{Members[Number.first], Number.second};
  };
  std::vector<CheckInfo> Checks = allChecks();
  for (auto [Found, Named] : zip_equal(Kept.Result.Drafts, Kept.OfDrafts)) {
    Found.Check =
        std::ranges::find(Checks, StringRef(Named.first), &CheckInfo::Name)
            ->Name;
    Found.Kernel = transformOptional(Named.second, KernelOf);
  }
  for (auto [Listed, Number] : zip_equal(Kept.Result.Launches, Kept.OfLaunches))
    Listed.Definition = KernelOf(Number);
  return std::move(Kept.Result);
}

/// A crash in a check or in Z3 becomes the result's Error.
UnitResult checkSafely(const WholeProgram &Program, const Unit &Checked,
                       const CheckOptions &Options, RunArchive &Runs) {
  // Z3 recurses on the depth of a term, and an overflow cannot be caught.
  constexpr unsigned StackBytes = 64 << 20;
  CrashRecoveryContext::Enable();
  UnitResult Result;
  if (!CrashRecoveryContext().RunSafelyOnThread(
          [&] { Result = checkUnit(Program, Checked, Options, Runs); },
          StackBytes))
    Result.Error = "the checks crashed";
  // Or what Z3 freed stays with this thread's heap, while the next one grows.
  else
    malloc_trim(0);
  return Result;
}

/// The runs of a file's earlier versions go once they far outnumber its own.
void addRuns(const RunArchive::Runs &Used, RunArchive::Runs &All) {
  constexpr size_t MostOthers = 4096;
  if (All.size() > Used.size() + MostOthers)
    All.clear();
  All.insert(Used.begin(), Used.end());
}

} // namespace

UnitResult CachedChecks::check(const Unit &Checked,
                               const CheckOptions &Options) {
  RunArchive Runs;
  ArrayRef<const Unit *> Members = Program.groupOf(Checked);
  // Only launches take the solver's time.
  if (!Cache.isOn() || all_of(Members, [](const Unit *Each) {
        return Each->Host.Entries.empty();
      }))
    return checkSafely(Program, Checked, Options, Runs);
  std::unique_lock Guard(Lock);
  Group &Related = Groups[Members.front()];
  Guard.unlock();
  const std::string &Base = Members.front()->File;
  std::call_once(Related.Digested,
                 [&] { Related.Facts = Anchor(Base).digest(Members); });
  auto Key = std::tuple("checks", Related.Facts,
                        find(Members, &Checked) - Members.begin(), Options,
                        Program.isComplete(), Program.mayCallExternalCode());
  auto Compute = [&](Dependencies &Deps) {
    std::pair RunsKey("runs", Checked.File);
    Runs.Earlier = Cache.hint<RunArchive::Runs>(RunsKey);
    UnitResult Result = checkSafely(Program, Checked, Options, Runs);
    if (Result.Error.empty() && !Runs.Used.empty())
      Cache.changeHint<RunArchive::Runs>(
          RunsKey, [&](RunArchive::Runs &All) { addRuns(Runs.Used, All); });
    Deps.IsReusable = Result.Error.empty();
    return withNumbers(std::move(Result), Members);
  };
  return withPointers(cantFail(Cache.remember<Stored>(Base, Key, Compute)),
                      Members);
}

} // namespace rure
