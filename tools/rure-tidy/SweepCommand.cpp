#include "SweepCommand.h"

#include "Option.h"
#include "rure/Report/FindingsReport.h"
#include "rure/Report/SweepReport.h"

using namespace llvm;
using namespace rure::options;

namespace rure {

static cl::list<std::string>
    Defines("sweep-define", cl::cat(Planning), cl::value_desc("NAME=A,B,..."),
            cl::desc("Compare the plans for these values of a macro"));
static Option<std::string> Caps("sweep-registers", Planning, "N,...,none",
                                "Compare the plans for these register caps");

Error readSweep(CommandLine &Parsed) {
  if (Defines.empty() && !Caps.given())
    return Error::success();
  if (Parsed.Plan.value_or(PlanFormat::Html) == PlanFormat::Html)
    return createStringError("a sweep needs --plan or --plan=json");
  if (Parsed.SaveImages || Parsed.IncludeHarness || Parsed.Run.UseObjects)
    return createStringError("a sweep compiles each setting and keeps no "
                             "images; plan one setting for the harness");
  // Only the checks know that a launch fails for more than its resources.
  Parsed.Run.WantsFindings = true;
  Parsed.Run.WantsFixes = false;
  return parseSweep(Defines, Caps.given()).moveInto(Parsed.Sweep);
}

Error runSweep(const CommandLine &Asked) {
  std::vector<SweptBuild> Builds;
  RunOptions Options = Asked.Run;
  std::string NoMatch;
  for (const BuildSetting &Setting : Asked.Sweep) {
    Options.Setting = Setting;
    Expected<RunResult> Run = analyse(Options);
    if (!Run)
      return Run.takeError();
    // --kernel may match under other settings.
    Expected<Plan> Planned = makePlan(std::move(Run->Plan), Asked.Planning);
    if (!Planned)
      NoMatch = toString(Planned.takeError());
    Builds.push_back({Setting, Planned ? std::move(*Planned) : Plan(), *Run});
  }
  Sweep Swept = compareBuilds(Builds);
  bool NoneIsWhole = all_of(Builds, [](const SweptBuild &Each) {
    return !Each.Checked.Problems.empty();
  });
  if (!Swept.Tables.empty())
    (Asked.Plan == PlanFormat::Json ? writeSweepJson : writeSweepText)(Swept,
                                                                       outs());
  outs().flush();
  if (NoneIsWhole) {
    writeProblemsText(Builds.front().Checked, errs());
    return createStringError("no setting of the sweep was analysed in full");
  }
  if (Swept.Tables.empty())
    return createStringError(NoMatch.empty() ? "there is no kernel to sweep"
                                             : NoMatch);
  return Error::success();
}

} // namespace rure
