// Runs the rure-tidy that was built or installed with the plugin.

#ifndef RURE_TOOLS_RURE_TIDY_PLUGIN_TOOL_H
#define RURE_TOOLS_RURE_TIDY_PLUGIN_TOOL_H

#include "clang-tidy/ClangTidyOptions.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Support/Error.h"

namespace rure::plugin {

/// The name of every check.
llvm::Expected<std::vector<std::string>> listChecks();

struct Report {
  /// Those with safe fixes that can be made together carry them.
  std::vector<clang::tooling::Diagnostic> Findings;
  /// Why the file was not analysed in full.
  std::vector<std::string> Problems;
  /// Whole lines, for standard error.
  std::vector<std::string> Remarks;
};

/// \p Options are clang-tidy's for \p File, which is absolute.
llvm::Expected<Report> analyse(llvm::StringRef File,
                               llvm::ArrayRef<std::string> Checks,
                               const clang::tidy::ClangTidyOptions &Options);

} // namespace rure::plugin

#endif // RURE_TOOLS_RURE_TIDY_PLUGIN_TOOL_H
