// The options that say how much of the machine a run may use.

#ifndef RURE_TOOLS_RURE_TIDY_SPEEDOPTIONS_H
#define RURE_TOOLS_RURE_TIDY_SPEEDOPTIONS_H

#include "CommandLine.h"

namespace rure {

llvm::Error readSpeedOptions(CommandLine &Parsed);

/// If --cache-stats asks for it.
void printCacheCounts(const RunResult &Run);
void printTimeReport(const RunOptions &Run);

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_SPEEDOPTIONS_H
