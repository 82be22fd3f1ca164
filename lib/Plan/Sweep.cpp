#include "rure/Plan/Sweep.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

using namespace llvm;

namespace rure {
namespace {

using Verdict = SweptKernel::Verdict;

std::optional<SweptWork> workOf(const KernelPlan &Planned) {
  SweptWork Sum;
  for (const PlanInputLaunch &Launch : Planned.Kernel.Launches) {
    const std::optional<LaunchCosts> &Costs = Launch.Costs;
    if (!Costs || !Costs->IsComplete || Costs->Blocks == 0)
      return std::nullopt;
    Sum.Instructions += Costs->Blocks * Costs->Instructions;
    for (const AccessCost &Each : Costs->Accesses)
      (Each.IsShared ? Sum.Wavefronts : Sum.Sectors) +=
          Costs->Blocks * Each.Cost;
  }
  return Planned.Launches.empty() ? std::nullopt : std::optional(Sum);
}

/// The error that a compiler or a linker gives the kernel, or else empty.
std::string errorAt(const Outcome &Checked, const Location &Where,
                    Target Arch) {
  for (const Finding &Each : Checked.Findings)
    if (Each.Identity.IsProof && Each.Where == Where &&
        is_contained(Each.Archs, Arch))
      return Each.Message;
  return "";
}

void judgeLaunches(const KernelPlan &Planned, SweptKernel &Result) {
  Result.Reached = Planned.Table->Best.Result;
  for (const auto &[Launch, Point] : Planned.Launches) {
    if (Launch.BlockSize &&
        (!Result.BlockSize ||
         Point->Result.ActiveWarps < Result.Reached.ActiveWarps)) {
      Result.BlockSize = Launch.BlockSize;
      Result.Reached = Point->Result;
      Result.SharedBytes =
          Planned.Table->Usage.StaticSharedBytes + Point->DynamicSharedBytes;
    }
    if (Result.Why.empty() && Launch.Failure)
      Result.Why = Launch.Failure->Message;
  }
  if (Result.Why.empty() && Result.Reached.ActiveBlocks == 0)
    Result.Why = "no block fits, for its " + limitersText(Result.Reached);
  Result.What = !Result.Why.empty() ? Verdict::Fails
                : Result.SpillBytes ? Verdict::Spills
                                    : Verdict::Launches;
}

SweptKernel resultOf(const KernelPlan &Planned) {
  const CompiledKernel &Compiled = Planned.Kernel.Compiled;
  SweptKernel Result;
  Result.Compiler = Planned.Kernel.Compiler;
  Result.Registers = Compiled.Uses.Registers;
  Result.SpillBytes = Compiled.Uses.spillStores();
  Result.SharedBytes = Compiled.Uses.StaticSharedBytes;
  Result.CodeBytes = Compiled.Uses.CodeBytes;
  if (!Planned.Table) {
    Result.What = Verdict::Unknown;
    Result.Why = Compiled.WhyUnknown;
    return Result;
  }
  judgeLaunches(Planned, Result);
  if (Result.runs())
    Result.Work = workOf(Planned);
  return Result;
}

auto figuresOf(const SweptKernel &Each) {
  return std::tie(Each.Registers, Each.SpillBytes, Each.SharedBytes,
                  Each.CodeBytes, Each.BlockSize, Each.Reached.ActiveWarps,
                  Each.Work);
}

/// Other macros make other code, which compares only by the work that it does.
bool beats(const SweptKernel &A, const SweptKernel &B, bool HasSameMacros) {
  if (!HasSameMacros && (!A.Work || !B.Work))
    return false;
  // The work is extrapolated from one block.
  constexpr double Noise = 1.02;
  bool IsBetter = A.SpillBytes < B.SpillBytes ||
                  A.Reached.ActiveWarps > B.Reached.ActiveWarps;
  if (A.SpillBytes > B.SpillBytes ||
      A.Reached.ActiveWarps < B.Reached.ActiveWarps)
    return false;
  if (HasSameMacros)
    return IsBetter;
  for (auto Part : {&SweptWork::Instructions, &SweptWork::Wavefronts,
                    &SweptWork::Sectors}) {
    if (*A.Work.*Part > Noise * (*B.Work.*Part))
      return false;
    IsBetter |= Noise * (*A.Work.*Part) < *B.Work.*Part;
  }
  return IsBetter;
}

void rank(std::vector<SweptKernel> &All, ArrayRef<BuildSetting> Settings) {
  auto Beats = [&](size_t A, size_t B) {
    return All[A].runs() && All[B].runs() &&
           beats(All[A], All[B], Settings[A].Macros == Settings[B].Macros);
  };
  auto Indexes = seq(All.size());
  std::vector<size_t> Unbeaten;
  for (size_t Own : Indexes)
    if (none_of(Indexes, [&](size_t Other) { return Beats(Other, Own); }))
      Unbeaten.push_back(Own);
  for (size_t Own : Indexes) {
    for (size_t Other : reverse(Unbeaten))
      if (Beats(Other, Own))
        All[Own].BeatenBy = Other;
    // Equal figures under other macros may hide other constants in the code.
    for (size_t Other : reverse(seq(Own)))
      if (All[Own].runs() && !All[Own].BeatenBy &&
          Settings[Own].Macros == Settings[Other].Macros &&
          figuresOf(All[Own]) == figuresOf(All[Other]))
        All[Own].SameAs = Other;
  }
}

/// A template's arguments may come from the macros, so a kernel with one
/// instantiation goes by its place alone.
std::set<std::optional<Location>>
placesWithSeveral(ArrayRef<SweptBuild> Builds) {
  std::set<std::optional<Location>> Several{std::nullopt};
  for (const SweptBuild &Build : Builds)
    for (const ArchPlan &Arch : Build.Planned.Archs) {
      std::set<std::optional<Location>> Seen;
      for (const KernelPlan &Each : Arch.Kernels)
        if (!Seen.insert(Each.Kernel.Where).second)
          Several.insert(Each.Kernel.Where);
    }
  return Several;
}

/// For a kernel that has no figures under a setting.
void explain(SweptKernel &Result, const SweepTable &Table,
             const Outcome &Checked) {
  if (Result.runs() || Result.What == Verdict::Fails)
    return;
  std::string Error =
      Table.Where ? errorAt(Checked, *Table.Where, Table.Arch) : "";
  if (Error.empty() && Result.What == Verdict::Absent &&
      !Checked.Problems.empty()) {
    Result.What = Verdict::Unknown;
    Result.Why = Checked.Problems.front().Message;
  } else if (!Error.empty()) {
    Result.What = Verdict::Fails;
    Result.Why = std::move(Error);
  }
}

/// Whether two settings that differ only in that macro give other figures.
bool hasEffect(const Sweep &Swept, size_t Macro) {
  for (auto [A, First] : enumerate(Swept.Settings))
    for (auto [B, Second] : enumerate(Swept.Settings)) {
      BuildSetting Alike = Second;
      Alike.Macros[Macro] = First.Macros[Macro];
      if (settingText(Alike) == settingText(First) &&
          any_of(Swept.Tables, [&](const SweepTable &Each) {
            return Each.Results[A].What != Each.Results[B].What ||
                   figuresOf(Each.Results[A]) != figuresOf(Each.Results[B]);
          }))
        return true;
    }
  return false;
}

} // namespace

Sweep compareBuilds(ArrayRef<SweptBuild> Builds) {
  Sweep Swept;
  std::set<std::optional<Location>> Several = placesWithSeveral(Builds);
  std::map<std::tuple<Target, std::optional<Location>, std::string>,
           std::vector<SweptKernel>>
      Results;
  for (auto [Index, Build] : enumerate(Builds)) {
    Swept.Settings.push_back(Build.Setting);
    for (const ArchPlan &Arch : Build.Planned.Archs)
      for (const KernelPlan &Each : Arch.Kernels) {
        const PlanInputKernel &Kernel = Each.Kernel;
        Results
            .try_emplace({Arch.Arch, Kernel.Where,
                          Several.contains(Kernel.Where)
                              ? Kernel.DisplayName
                              : Kernel.Identifier.value_or(Kernel.DisplayName)},
                         Builds.size())
            .first->second[Index] = resultOf(Each);
      }
  }
  for (auto &[Key, Own] : Results) {
    auto [Arch, Where, Name] = Key;
    SweepTable &Table =
        Swept.Tables.emplace_back(Arch, Name, Where, std::move(Own));
    for (auto [Result, Build] : zip_equal(Table.Results, Builds))
      explain(Result, Table, Build.Checked);
    rank(Table.Results, Swept.Settings);
  }
  for (auto [Index, Macro] : enumerate(Swept.Settings.front().Macros))
    if (Macro != Swept.Settings.back().Macros[Index] &&
        !hasEffect(Swept, Index))
      Swept.Notes.push_back("'" + Macro.first +
                            "' changes no figure. The code may not use it, or "
                            "may define it without #ifndef.");
  return Swept;
}

} // namespace rure
