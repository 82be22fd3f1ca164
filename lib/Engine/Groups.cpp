#include "Groups.h"

#include "Checking.h"
#include "Link.h"
#include "Merge.h"
#include "Needs.h"
#include "Suppress.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace rure {

/// Inputs belong together if they share a kernel, a launch site, a source or a
/// device link.
static std::vector<std::vector<Input *>> groupsOf(Inputs &Run,
                                                  const WholeProgram &Program) {
  EquivalenceClasses<const Unit *> Joined;
  for (const Unit *Each : Program.units())
    Joined.unionSets(Program.groupOf(*Each).front(), Each);
  std::map<Location, const Unit *> FirstAt;
  for (const Input &File : Run.All) {
    auto Share = [&](const Location &Where) {
      Joined.unionSets(FirstAt.try_emplace(Where, &File.Facts).first->second,
                       &File.Facts);
    };
    Share({File.Facts.File});
    for (const LaunchSite &Site : File.Facts.Host.Sites)
      Share(Site.Where);
    if (File.From && File.From->Job.Relocatable)
      Share({});
  }
  MapVector<const Unit *, std::vector<Input *>> ByLeader;
  for (Input &File : Run.All)
    ByLeader[Joined.getLeaderValue(&File.Facts)].push_back(&File);
  std::map<std::string, std::vector<Input *>> ByPath;
  for (const std::vector<Input *> &Group : make_second_range(ByLeader))
    ByPath[std::ranges::min(Group, {}, [](const Input *Each) {
             return Each->Facts.File;
           })->Facts.File] = Group;
  auto Sorted = make_second_range(ByPath);
  return {Sorted.begin(), Sorted.end()};
}

GroupRunner::GroupRunner(Inputs &Run, const WholeProgram &Program,
                         FactCollector &Facts, FixVerifier &Fixes,
                         const RunOptions &Options, Workers &Threads)
    : Run(Run), Program(Program), Facts(Facts), Fixes(Fixes), Options(Options),
      Threads(Threads), Groups(groupsOf(Run, Program)) {}

void GroupRunner::finishAll() {
  size_t Total = 0;
  for (const Input &File : Run.All)
    Total += File.Weight;
  // A file that would keep one core busy after the rest are done goes first.
  auto IsHeavy = [&](size_t Index) {
    return any_of(Groups[Index], [&](const Input *File) {
      return File->Weight * 4 * Threads.size() > Total;
    });
  };
  // These threads only wait for their groups' steps. The spare one keeps the
  // workers busy between two stages.
  DefaultThreadPool Leaders(hardware_concurrency(Threads.size() + 1));
  for (bool Heavy : {true, false})
    for (size_t Index : seq(Groups.size()))
      if (IsHeavy(Index) == Heavy)
        Leaders.async([this, Index] { finish(Index); });
  Leaders.wait();
}

void GroupRunner::check(ArrayRef<Input *> Files, Scheduler &Pool) {
  CachedChecks Checker(Program, *Run.Cache);
  Pool.begin("checking");
  for (Input *File : Files)
    Pool.async([this, File, &Checker] {
      CheckOptions Checks = File->Config.Checks;
      if (!Options.WantsFindings && !Options.JudgesLaunches)
        Checks.Enabled.clear();
      Checks.LogsQueries = Options.DumpsQueries;
      Checks.WantsContracts = Options.WantsPlan;
      Checks.WantsCosts = Options.JudgesLaunches;
      StepClock::Scope Timed(Options.Clock.get(), File->Facts.File, "checks");
      File->Checked = Checker.check(File->Facts, Checks);
      if (!File->Checked.Error.empty())
        File->fail(internalError(File->Checked.Error));
    });
  Pool.wait();
}

void GroupRunner::finish(size_t Index) {
  InputGroup Group = Groups[Index];
  Scheduler Pool(Threads);
  std::vector<std::string> Problems;
  std::vector<Note> Complaints;
  RaisedNeeds Next{largestFirst(Group), largestFirst(Group)};
  for (; !Next.Recheck.empty(); Next = raiseNeeds(Group, Program, Options)) {
    Facts.makeBuilds(Next.Rebuild, Pool);
    append_range(Problems, linkAll(Group, Options));
    check(Next.Recheck, Pool);
    append_range(Complaints, suppressDrafts(Run, Group));
  }
  std::vector<Finding> Final;
  if (Options.WantsFindings)
    Final = finalFindings(Group, Fixes.verify(Group, Pool));
  if (!Options.DumpsFacts)
    Facts.release(Group);

  std::lock_guard Guard(Lock);
  Run.Problems.insert(Problems.begin(), Problems.end());
  append_range(Remarks, Complaints);
  Waiting[Index] = std::move(Final);
  while (auto Ready = Waiting.extract(NextToReport)) {
    report(Ready.mapped());
    ++NextToReport;
  }
}

/// Those that lie in the group's own sources, with their edits. Another group
/// may have more to say of a header, and a baseline is held against all.
std::vector<Finding>
GroupRunner::finalFindings(InputGroup Group,
                           const VerifiedFixes &Verified) const {
  if (!Options.OnFindings || Options.Accepted || Groups.size() == 1)
    return {};
  auto IsOwn = [&](const auto &At) {
    return any_of(
        Group, [&](const Input *File) { return File->Facts.File == At.File; });
  };
  std::vector<Finding> Findings = mergeDrafts(Group, Verified);
  erase_if(Findings, [&](const Finding &Found) {
    return !IsOwn(Found.Where) || any_of(Found.Fixes, [&](const Fix &Offered) {
      return !all_of(Offered.Edits, IsOwn);
    });
  });
  return Findings;
}

void GroupRunner::report(ArrayRef<Finding> Findings) {
  for (const Finding &Found : Findings)
    Reported.emplace(Found.Where, Found.Check, Found.Message);
  if (!Findings.empty())
    Threads.interrupt([&] { Options.OnFindings(Findings); });
}

void GroupRunner::reportRest(ArrayRef<Finding> All) {
  std::vector<Finding> Rest;
  copy_if(All, std::back_inserter(Rest), [&](const Finding &Found) {
    return Options.OnFindings &&
           !Reported.contains({Found.Where, Found.Check, Found.Message});
  });
  report(Rest);
}

} // namespace rure
