// The options that compare a run with a baseline, or write one.

#ifndef RURE_TOOLS_RURE_TIDY_GATECOMMAND_H
#define RURE_TOOLS_RURE_TIDY_GATECOMMAND_H

#include "CommandLine.h"

namespace rure {

/// After the other options, which these may conflict with. It reads the
/// baseline, so that a bad one is refused before anything is compiled.
llvm::Error readGateOptions(CommandLine &Parsed);

llvm::Error saveBaseline(const CommandLine &Asked, const RunResult &Run);

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_GATECOMMAND_H
