// Finds the kernels and launches on the host side of a file.

#ifndef RURE_SCAN_HOSTSCAN_H
#define RURE_SCAN_HOSTSCAN_H

#include "rure/Dialect/ClangRun.h"
#include "rure/Program/HostFacts.h"
#include "rure/Program/Models.h"

namespace rure {

/// \p Run has a host command. Calls of the functions in
/// \p Followed, which other files define, are recorded like launches, and the
/// variables in it are ones that other files write. A file with errors gives
/// what can still be found. Needs a deep stack.
HostFacts scanHost(ClangRun &Run, llvm::ArrayRef<std::string> Followed = {},
                   const ProjectModel &Model = {});

} // namespace rure

#endif // RURE_SCAN_HOSTSCAN_H
