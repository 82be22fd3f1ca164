// The command-line tool.

#include "CommandLine.h"
#include "Doctor.h"
#include "GateCommand.h"
#include "PlanCommand.h"
#include "SpeedOptions.h"
#include "rure/Engine/Config.h"
#include "rure/Engine/Fixes.h"
#include "rure/Report/CiReport.h"
#include "rure/Report/FindingsReport.h"

using namespace llvm;
using namespace rure;

namespace {

enum ExitStatus { Clean = 0, FoundError = 1, Incomplete = 2 };

ExitStatus statusOf(const Outcome &Run) {
  if (!Run.Problems.empty())
    return Incomplete;
  return Run.count(Severity::Error) ? FoundError : Clean;
}

Expected<ExitStatus> listChecks(const RunOptions &Options) {
  SmallString<256> File(Options.Files.empty() ? "any.cu"
                                              : Options.Files.front());
  sys::fs::make_absolute(File);
  Expected<FileConfig> Config = configFor(File, Options.Config);
  if (!Config)
    return Config.takeError();
  outs() << "Enabled checks:\n";
  for (const std::string &Name : Config->Checks.Enabled)
    outs() << "    " << Name << '\n';
  return Clean;
}

/// A fix can make room for another, so it goes on until there is none left.
/// The status is that of the code as it is then.
Expected<ExitStatus> fixAll(const CommandLine &Asked, RunResult Run) {
  constexpr unsigned MostRounds = 8;
  size_t Applied = 0;
  for (unsigned Round = 0; Round != MostRounds; ++Round) {
    std::vector<const Fix *> Chosen = chooseFixes(Run, Asked.AllowUnsafe);
    if (Chosen.empty())
      break;
    if (Error Failure = applyFixes(Chosen, Run))
      return Failure;
    Applied += Chosen.size();
    if (Error Failure = analyse(Asked.Run).moveInto(Run))
      return Failure;
  }
  errs() << "rure-tidy: applied " << Applied
         << (Applied == 1 ? " fix" : " fixes");
  if (Applied)
    errs() << ", which leaves " << countsText(Run);
  errs() << '\n';
  return statusOf(Run);
}

void printFindings(const Outcome &Run, OutputFormat Format) {
  switch (Format) {
  case OutputFormat::Text:
    return writeFindingsText(Run, outs());
  case OutputFormat::Json:
    return writeFindingsJson(Run, outs());
  case OutputFormat::Sarif:
    return writeFindingsSarif(Run, RURE_VERSION, outs());
  case OutputFormat::Github:
    return writeFindingsGithub(Run, outs());
  }
}

Expected<ExitStatus> runTool(const CommandLine &Asked) {
  if (Asked.Doctor)
    return runDoctor(Asked.Run, outs()) ? Clean : Incomplete;
  if (Asked.ListChecks)
    return listChecks(Asked.Run);
  if (Asked.EmitHarness)
    if (Error Failure = emitHarness(*Asked.EmitHarness))
      return Failure;
  if (!Asked.hasInput())
    return Clean;
  Expected<RunResult> Run = analyse(Asked.Run);
  if (!Run)
    return Run.takeError();

  outs().enable_colors(Asked.UseColor);
  Error PlanFailure =
      Run->Plan.empty() ? Error::success() : deliverPlan(Asked, *Run);
  if (!Asked.printsPlan())
    printFindings(*Run, Asked.Format);
  outs().flush();
  writeSummaryText(*Run, !Asked.printsPlan(), errs());
  printCacheCounts(*Run);
  if (PlanFailure)
    return PlanFailure;
  if (Asked.printsPlan())
    return Run->Problems.empty() ? Clean : Incomplete;

  if (!Asked.ExportFixes.empty())
    if (Error Failure = writeToOutput(Asked.ExportFixes, [&](raw_ostream &OS) {
          writeFixesYaml(*Run, chooseFixes(*Run, Asked.AllowUnsafe), OS);
          return Error::success();
        }))
      return Failure;
  if (Asked.Run.UpdatesBaseline) {
    if (Error Failure = saveBaseline(Asked, *Run))
      return Failure;
    return Clean;
  }
  if (Asked.Fix && !Run->Findings.empty())
    return fixAll(Asked, std::move(*Run));
  return statusOf(*Run);
}

} // namespace

int main(int Argc, const char **Argv) {
  if (Argc > 1 && Argv[1] == FrontendFlag)
    return frontendMain(std::vector<std::string>(Argv + 2, Argv + Argc));

  std::optional<CommandLine> Asked = parseCommandLine(Argc, Argv);
  if (!Asked)
    return Incomplete;
  cleanUpOnInterrupt();
  Expected<ExitStatus> Status = runTool(*Asked);
  if (!Status) {
    logAllUnhandledErrors(Status.takeError(), errs(), "rure-tidy: ");
    return Incomplete;
  }
  if (outs().flush(); outs().has_error()) {
    errs() << "rure-tidy: cannot write the output: " << outs().error().message()
           << '\n';
    outs().clear_error();
    return Incomplete;
  }
  return *Status;
}
