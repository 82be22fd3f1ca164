// The options of a sweep, and its run.

#ifndef RURE_TOOLS_RURE_TIDY_SWEEPCOMMAND_H
#define RURE_TOOLS_RURE_TIDY_SWEEPCOMMAND_H

#include "CommandLine.h"

namespace rure {

/// After the options of the plan.
llvm::Error readSweep(CommandLine &Parsed);

/// Builds each setting, and prints the comparison.
llvm::Error runSweep(const CommandLine &Asked);

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_SWEEPCOMMAND_H
