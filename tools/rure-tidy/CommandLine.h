// rure-tidy's options.

#ifndef RURE_TOOLS_RURE_TIDY_COMMANDLINE_H
#define RURE_TOOLS_RURE_TIDY_COMMANDLINE_H

#include "rure/Engine/Engine.h"
#include "rure/Plan/Suggestion.h"

namespace rure {

enum class OutputFormat { Text, Json, Sarif, Github };
enum class PlanFormat { Text, Json, Html };

struct CommandLine {
  RunOptions Run;
  OutputFormat Format = OutputFormat::Text;
  bool UseColor = false;
  bool ListChecks = false;
  bool Doctor = false;
  /// Empty for none.
  std::string WriteBaseline;

  bool Fix = false;
  bool AllowUnsafe = false;
  std::string ExportFixes;

  std::optional<PlanFormat> Plan;
  PlanOptions Planning;
  /// Empty without a sweep.
  std::vector<BuildSetting> Sweep;
  std::optional<SuggestOptions> Suggest;
  std::optional<std::string> EmitHarness;
  bool IncludeHarness = false;
  std::optional<std::string> SaveImages;

  bool hasInput() const { return !Run.Files.empty() || !Run.Database.empty(); }
  /// In place of the findings.
  bool printsPlan() const { return Plan || Suggest; }
};

/// Prints --help and --version itself, and exits. An error's message is empty
/// where LLVM has printed it already.
llvm::Expected<CommandLine> parseCommandLine(int Argc, const char **Argv);

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_COMMANDLINE_H
