#include "rure/Engine/Engine.h"

#include "Groups.h"
#include "Merge.h"
#include "Objects.h"
#include "Planning.h"
#include "Suppress.h"
#include "rure/Gate/Gate.h"
#include "rure/Program/Print.h"

using namespace llvm;

namespace rure {
namespace {

std::string dump(const Inputs &Run, const RunOptions &Options) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const Input &File : Run.All) {
    if (Options.DumpsFacts)
      printFacts(OS, File.Facts);
    OS << File.Checked.Queries;
  }
  return Text;
}

void sortAndDeduplicate(std::vector<Note> &Notes) {
  std::ranges::sort(Notes, {}, [](const Note &Each) {
    return std::tie(Each.Where, Each.Message);
  });
  Notes.erase(unique(Notes), Notes.end());
}

void summarise(const Inputs &Run, Outcome &Result) {
  std::set<std::string> Skipped, Compilers;
  std::set<std::pair<Location, std::string>> Kernels;
  std::set<Target> Archs;
  std::map<Location, BlockKnowledge> Sites;
  Proofs Proved;
  for (const std::string &Problem : Run.Problems)
    Result.Problems.push_back({{}, Problem});
  for (const std::string &Remark : Run.Remarks)
    Result.Remarks.push_back({{}, Remark});
  for (const Input &File : Run.All) {
    const Unit &Facts = File.Facts;
    Location Whole{Facts.File};
    if (!File.Problem.empty() && Skipped.insert(Facts.File).second)
      Result.Problems.push_back({Whole, File.Problem});
    for (const std::string &Remark : File.Remarks)
      Result.Remarks.push_back({Whole, Remark});
    if (unsigned Count = Facts.Host.UninstantiatedLaunches)
      Result.Remarks.push_back(
          {Whole, formatv("nothing instantiates the templates that hold {0} of "
                          "its launches, so those were not judged",
                          Count)});
    if (File.Problem.empty())
      append_range(Result.Remarks, File.Checked.Unchecked);

    Archs.insert(Facts.Devices.begin(), Facts.Devices.end());
    for (const Build &Built : Facts.Builds)
      if (!Built.Measured.Code.Compiler.empty())
        Compilers.insert(Built.Measured.Code.Compiler);
    for (const Kernel &Each : Facts.Host.Kernels)
      if (Each.IsDefined && !Each.IsSystem)
        Kernels.emplace(Each.Where, Each.Symbol);
    for (const auto &[Where, Own] : File.Checked.Sites) {
      BlockKnowledge &Least = Sites.try_emplace(Where, Own).first->second;
      Least = std::min(Least, Own);
    }
    for (auto Kind : {&Proofs::InBounds, &Proofs::FreeOfRaces})
      for (const auto &[Subject, IsProved] : File.Checked.Proved.*Kind)
        Proofs::add(Proved.*Kind, Subject, IsProved);
  }
  sortAndDeduplicate(Result.Remarks);
  Result.Archs.assign(Archs.begin(), Archs.end());
  Result.Compilers.assign(Compilers.begin(), Compilers.end());
  Result.Counts.Files = Run.MainFiles.size();
  Result.Counts.FilesSkipped = Skipped.size();
  Result.Counts.Kernels = Kernels.size();
  Result.Counts.Launches = Sites.size();
  Result.Counts.LaunchesWithKnownBlock =
      count(make_second_range(Sites), BlockKnowledge::Known);
  Result.Counts.LaunchesWithBlockFromInputs =
      count(make_second_range(Sites), BlockKnowledge::FromInputs);
  Result.Counts.Accesses = Proved.InBounds.size();
  Result.Counts.AccessesInBounds =
      count(make_second_range(Proved.InBounds), true);
  Result.Counts.KernelsWithSharedMemory = Proved.FreeOfRaces.size();
  Result.Counts.KernelsFreeOfRaces =
      count(make_second_range(Proved.FreeOfRaces), true);
}

/// Comes last, as it replaces the drafts.
void runGate(Inputs &Run, const RunOptions &Options, RunResult &Result) {
  AnalysedRun Analysed{{}, Run.IsComplete, Run.OtherShards};
  for (const Input &File : Run.All)
    Analysed.Files.push_back(
        {&File.Facts, File.Checked.Launches, File.Config.Budgets,
         File.Config.Checks.Enabled.contains(RegressionCheck),
         File.From && File.From->Compiler == CompilerKind::Clang
             ? File.From->Kit.Version.getAsString()
             : ""});
  Result.UpdatedBaseline = applyGate(
      Analysed,
      {Options.SourceRoot, Options.Accepted.get(), Options.UpdatesBaseline},
      [&](DraftsByFile Drafts) {
        for (auto [File, Own] : zip(Run.All, Drafts))
          File.Checked.Drafts = std::move(Own);
        suppressDrafts(Run, allOf(Run));
        return mergeDrafts(allOf(Run), {});
      },
      Result);
}

} // namespace

Expected<RunResult> analyse(const RunOptions &Options) {
  Expected<Inputs> Run = gatherInputs(Options);
  if (!Run)
    return Run.takeError();
  Workers Threads(Options);
  for (Input &File : Run->All) {
    Run->MainFiles.insert(File.Facts.File);
    if (File.From)
      File.From->Threads = &Threads;
  }
  FactCollector Facts(*Run, Options);
  Facts.makeHostFacts(Threads);

  auto AllAreRead = [&] {
    return all_of(Run->All,
                  [](const Input &File) { return File.Problem.empty(); });
  };
  std::vector<const Unit *> Units;
  for (const Input &File : Run->All)
    Units.push_back(&File.Facts);
  // Launches and opt-ins are host facts, so a failed device compile hides none.
  WholeProgram Program(std::move(Units), Run->IsComplete && AllAreRead());
  FixVerifier Fixes(*Run, Program, Options);
  GroupRunner Groups(*Run, Program, Facts, Fixes, Options, Threads);
  Groups.finishAll();
  Run->IsComplete &= AllAreRead();
  append_range(Run->Remarks, whatObjectsLack(*Run));

  RunResult Result;
  Result.Remarks = std::move(Groups.Remarks);
  Result.Findings = mergeDrafts(allOf(*Run), Fixes.Verified);
  Result.Originals = std::move(Fixes.Originals);
  if (Options.WantsPlan)
    Result.Plan = planInput(*Run, Program);
  summarise(*Run, Result);
  Result.Dump = dump(*Run, Options);
  if (Options.WantsFindings)
    runGate(*Run, Options, Result);
  Groups.reportRest(Result.Findings);
  Result.Cached = Run->Cache->counts();
  Result.FilesRead = Run->Cache->filesRead();
  return Result;
}

} // namespace rure
