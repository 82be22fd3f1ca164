// The command-line tool.

#include "CommandLine.h"
#include "Doctor.h"
#include "GateCommand.h"
#include "Launcher.h"
#include "PlanCommand.h"
#include "SpeedOptions.h"
#include "SweepCommand.h"
#include "rure/Config/Config.h"
#include "rure/Fix/Fixes.h"
#include "rure/Plan/Harness.h"
#include "rure/Report/CiReport.h"
#include "rure/Report/FindingsReport.h"
#include "rure/Support/Paths.h"
#include "rure/Support/Text.h"

#include <csignal>

using namespace llvm;
using namespace rure;

namespace {

enum ExitStatus { Clean = 0, FoundError = 1, Incomplete = 2 };

ExitStatus statusOf(const Outcome &Run) {
  if (!Run.Problems.empty())
    return Incomplete;
  return Run.count(Severity::Error) ? FoundError : Clean;
}

Expected<ExitStatus> listChecks(const RunOptions &Options,
                                OutputFormat Format) {
  std::string File =
      realPath(Options.Files.empty() ? "any.cu" : Options.Files.front());
  Expected<FileConfig> Config = configFor(File, Options.Config);
  if (!Config)
    return Config.takeError();
  if (Format == OutputFormat::Json) {
    writeChecksJson(Config->Checks, outs());
    return Clean;
  }
  outs() << "Enabled checks:\n";
  for (const std::string &Name : Config->Checks.Enabled)
    outs() << "    " << Name << '\n';
  return Clean;
}

/// The status is that of the code as fixed.
Expected<ExitStatus> fixAll(const CommandLine &Asked, RunResult Run) {
  size_t Applied = 0;
  auto Reanalyse = [&] { return analyse(Asked.Run).moveInto(Run); };
  auto Name = [](StringRef File) {
    errs() << "rure-tidy: changed " << printable(displayPath(File)) << '\n';
  };
  if (Error Failure =
          applyAllFixes(Run, Run.Originals, Asked.AllowUnsafe, Reanalyse, Name)
              .moveInto(Applied))
    return Failure;
  errs() << "rure-tidy: applied " << Applied
         << (Applied == 1 ? " fix" : " fixes");
  if (Applied)
    errs() << ", which leaves " << countsText(Run);
  if (size_t Unsafe = chooseFixes(Run, /*AllowUnsafe=*/true).size();
      Unsafe && !Asked.AllowUnsafe)
    errs() << "; --fix-unsafe would apply " << Unsafe << " more";
  errs() << '\n';
  if (Applied)
    writeProblemsText(Run, errs());
  return statusOf(Run);
}

void printFindings(const Outcome &Run, OutputFormat Format) {
  switch (Format) {
  case OutputFormat::Text:
    return writeFindingsText(Run.Findings, outs());
  case OutputFormat::Json:
    return writeFindingsJson(Run, outs());
  case OutputFormat::Sarif:
    return writeFindingsSarif(Run, RURE_VERSION, outs());
  case OutputFormat::Github:
    return writeFindingsGithub(Run, outs());
  }
}

Expected<ExitStatus> runTool(const CommandLine &Asked) {
  if (Asked.Doctor) {
    if (Error Failure = checkTemporaryDirectory())
      return Failure;
    return runDoctor(Asked.Run, outs()) ? Clean : Incomplete;
  }
  if (Asked.ListChecks)
    return listChecks(Asked.Run, Asked.Format);
  // A wrong name is refused before the run, and before anything is written.
  if (!Asked.ExportFixes.empty())
    if (Error Failure =
            checkOutput(fixesYamlFile(Asked.ExportFixes), Asked.Run.Files))
      return Failure;
  if (Asked.EmitHarness)
    if (Error Failure =
            writeFiles(harnessFile(*Asked.EmitHarness), Asked.Run.Files))
      return Failure;
  if (!Asked.hasInput())
    return Clean;
  if (Error Failure = checkTemporaryDirectory())
    return Failure;
  if (!Asked.Sweep.empty()) {
    if (Error Failure = runSweep(Asked))
      return Failure;
    return Clean;
  }
  outs().enable_colors(Asked.UseColor);
  RunOptions Options = Asked.Run;
  if (Asked.Format == OutputFormat::Text && !Asked.printsPlan() &&
      !Options.DumpsFacts && !Options.DumpsQueries)
    Options.OnFindings = [](ArrayRef<Finding> Final) {
      writeFindingsText(Final, outs());
      outs().flush();
    };
  Expected<RunResult> Run = analyse(Options);
  if (!Run)
    return Run.takeError();

  // A program reads every other format.
  raw_ostream &Dumps =
      Asked.Format == OutputFormat::Text &&
              Asked.Plan.value_or(PlanFormat::Text) == PlanFormat::Text
          ? outs()
          : errs();
  for (StringRef Rest = Run->Dump; !Rest.empty();
       Rest = Rest.split('\n').second)
    Dumps << printable(Rest.split('\n').first) << '\n';
  Error PlanFailure = Run->Plan.empty() && Asked.Plan != PlanFormat::Html
                          ? Error::success()
                          : deliverPlan(Asked, *Run);
  if (!Asked.printsPlan() && !Options.OnFindings)
    printFindings(*Run, Asked.Format);
  outs().flush();
  writeSummaryText(*Run, !Asked.printsPlan(), errs());
  printCacheCounts(*Run);
  if (PlanFailure)
    return PlanFailure;
  if (Asked.printsPlan())
    return Run->Problems.empty() ? Clean : Incomplete;

  if (!Asked.ExportFixes.empty())
    if (Error Failure =
            writeFiles(fixesYamlFile(Asked.ExportFixes, *Run,
                                     chooseFixes(*Run, Asked.AllowUnsafe)),
                       Asked.Run.Files))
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

Expected<ExitStatus> parseAndRun(int Argc, const char **Argv) {
  Expected<CommandLine> Asked = parseCommandLine(Argc, Argv);
  if (!Asked)
    return Asked.takeError();
  cleanUpOnInterrupt();
  Expected<ExitStatus> Status = runTool(*Asked);
  outs().flush();
  printTimeReport(Asked->Run);
  return Status;
}

Error flushStandardOutput() {
  outs().flush();
  std::error_code Cause = outs().error();
  outs().clear_error();
  // A reader such as head has seen all that it wants.
  if (!Cause || Cause == std::errc::broken_pipe)
    return Error::success();
  return createStringError("cannot write the output: " + Cause.message());
}

/// Prints each error of \p Failure on a line. Returns whether there was one.
bool report(Error Failure) {
  bool Failed = static_cast<bool>(Failure);
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Each) {
    if (!Each.message().empty())
      errs() << "rure-tidy: " << printable(Each.message()) << '\n';
  });
  errs().clear_error();
  return Failed;
}

} // namespace

int main(int Argc, const char **Argv) {
  if (Argc > 1 && Argv[1] == CompilerProcessFlag)
    return compilerProcessMain(std::vector<std::string>(Argv + 2, Argv + Argc));
  if (StringRef Build = Argc > 1 ? Argv[1] : "";
      Build.consume_front(RecordOption))
    return launcherMain(Build, const_cast<char *const *>(Argv + 2));

  // A write that fails must not end the run. Children do not inherit a handler,
  // as they would SIG_IGN.
  for (int Signal : {SIGPIPE, SIGXFSZ})
    std::signal(Signal, [](int) {});
  // LLVM calls exit after --help. The streams are made first, to outlive this.
  outs();
  errs();
  std::atexit([] {
    if (report(flushStandardOutput()))
      std::_Exit(Incomplete);
  });
  Expected<ExitStatus> Status = parseAndRun(Argc, Argv);
  return report(Status.takeError()) ? Incomplete : *Status;
}
