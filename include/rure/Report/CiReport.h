// Findings in the formats that CI services read. docs/output.md has them.

#ifndef RURE_REPORT_CIREPORT_H
#define RURE_REPORT_CIREPORT_H

#include "rure/Checks/Outcome.h"

#include "llvm/Support/raw_ostream.h"

namespace rure {

/// SARIF 2.1.0. It reads the sources, so it must come before any fix.
void writeFindingsSarif(const Outcome &Run, llvm::StringRef ToolVersion,
                        llvm::raw_ostream &OS);

/// GitHub's workflow commands, a line each. It reads the sources too.
void writeFindingsGithub(const Outcome &Run, llvm::raw_ostream &OS);

} // namespace rure

#endif // RURE_REPORT_CIREPORT_H
