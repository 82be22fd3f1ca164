// The one reader of .clang-tidy and .clangd files. The command line, the
// clang-tidy plugin and the editor all get a file's configuration from here.

#ifndef RURE_CONFIG_CONFIG_H
#define RURE_CONFIG_CONFIG_H

#include "rure/Checks/Checks.h"
#include "rure/Commands/FlagEdits.h"
#include "rure/Gate/Budget.h"
#include "rure/Program/Models.h"

namespace rure {

/// Command-line options, which override the files.
struct ConfigOverrides {
  std::optional<std::string> Checks;
  std::optional<std::string> WarningsAsErrors;
  std::optional<std::string> HeaderFilter;
  /// YAML that replaces the files, unless it sets InheritParentConfig.
  std::optional<std::string> Config;
  /// What errors call that YAML.
  std::string ConfigName = "--config";
  std::vector<std::string> RemovedArgs;
  /// As in CheckOptions.
  std::map<std::string, unsigned> Values;
};

struct FileConfig {
  CheckOptions Checks;
  std::set<std::string, std::less<>> AsErrors;
  /// Empty where their check is off.
  std::vector<Budget> Budgets;
  /// Regular expressions for the headers to report on; empty for all. A filter
  /// from a file was written for other checks, so it never hides an error.
  std::string HeaderFilter, ExcludedHeaders;
  bool FilterHidesErrors = false;
  std::vector<FlagEdit> FlagEdits;
  ProjectModel Model;
};

/// \p File is absolute, and need not exist. Globs in a .clang-tidy count only
/// where they name rure- checks. It is an error if no check is left.
llvm::Expected<FileConfig> configFor(llvm::StringRef File,
                                     const ConfigOverrides &Overrides);

/// The enabled checks and their options, for --list-checks --format=json.
void writeChecksJson(const CheckOptions &Options, llvm::raw_ostream &OS);

/// What the .clangd files above a source say about its command.
struct ClangdConfig {
  std::vector<FlagEdit> FlagEdits;
  /// The directory of the compile database. Nothing to search above the source,
  /// and empty to use no database.
  std::optional<std::string> DatabaseDir;
};

llvm::Expected<ClangdConfig> clangdConfigFor(llvm::StringRef File);

} // namespace rure

#endif // RURE_CONFIG_CONFIG_H
