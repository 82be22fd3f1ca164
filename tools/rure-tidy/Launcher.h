// rure-tidy as a compiler launcher: rure-tidy --record=DIR COMMAND...

#ifndef RURE_TOOLS_RURE_TIDY_LAUNCHER_H
#define RURE_TOOLS_RURE_TIDY_LAUNCHER_H

#include "llvm/ADT/StringRef.h"

namespace rure {

inline constexpr llvm::StringLiteral RecordOption = "--record=";

/// Runs \p Command, which a null ends, and ends as it does. If it succeeds,
/// what it compiled is recorded in \p Build.
int launcherMain(llvm::StringRef Build, char *const *Command);

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_LAUNCHER_H
