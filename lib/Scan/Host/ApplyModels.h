// Rewrites host IR as the table of function models says.

#ifndef RURE_LIB_SCAN_HOST_APPLYMODELS_H
#define RURE_LIB_SCAN_HOST_APPLYMODELS_H

#include "llvm/Support/Error.h"

namespace rure {

class HostModule;

/// Comes after insertMarkers. It is an error if a row of the user's names
/// functions of this file and suits none of them.
llvm::Error applyModels(HostModule &Host);

/// Takes out the tests by which a library refuses a launch before the driver
/// can, so that the launch is reached and judged.
void skipPrechecks(HostModule &Host);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_APPLYMODELS_H
