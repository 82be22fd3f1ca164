// What the checks of a kernel's access costs share. docs/advice.md has the
// timings behind each condition.

#ifndef RURE_LIB_CHECKS_ACCESSADVICE_H
#define RURE_LIB_CHECKS_ACCESSADVICE_H

#include "Findings.h"

#include "rure/Analysis/CostRuns.h"

namespace rure {

/// Nothing for a kernel that is not the user's to tune, or whose time may be
/// in a loop that was not counted, in assembly, or in a call such as printf.
std::optional<CostRun> runForAdvice(LaunchOnArch &Launch,
                                    Sample::Kind What = Sample::Kind::Round);

/// Whether a cure that leaves the block \p After would be seen in a timing.
bool pays(LaunchOnArch &Launch, const CostRun &Run, const Load &After);

/// At the access, with the launch and the inputs as notes.
DraftDetails &reportAccess(LaunchOnArch &Launch, Findings &Out,
                           const CostRun &Run, const SiteCost &Site,
                           Statement Headline, llvm::StringRef Unit);

/// "threads (0, 0) and (1, 0)", of the costliest request.
std::string threadsText(const CostRun &Run, const SiteCost &Site);

} // namespace rure

#endif // RURE_LIB_CHECKS_ACCESSADVICE_H
