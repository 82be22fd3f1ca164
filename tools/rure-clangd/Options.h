// rure-clangd's own options, and those that are clangd's.

#ifndef RURE_TOOLS_RURE_CLANGD_OPTIONS_H
#define RURE_TOOLS_RURE_CLANGD_OPTIONS_H

#include "rure/Engine/Engine.h"

namespace rure::editor {

extern const char *const Usage;

struct Options {
  /// A name or a path; empty for the usual names.
  std::string Clangd;
  std::vector<std::string> ClangdArguments;
  /// clangd's --compile-commands-dir; empty without it.
  std::string DatabaseDir;
  /// What holds for the analysis of every file.
  RunOptions Run;
};

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> Arguments);

} // namespace rure::editor

#endif // RURE_TOOLS_RURE_CLANGD_OPTIONS_H
