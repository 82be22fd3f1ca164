// Takes a modelled library's checks of its own state to pass.
//
// Kokkos aborts if it is not initialised, and a reference count throws if it is
// corrupt. Such tests stand before every launch, and read what the scan does
// not follow. They say nothing of the launch, yet each would weaken its proof.

#ifndef RURE_LIB_SCAN_HOST_LIBRARYCHECKS_H
#define RURE_LIB_SCAN_HOST_LIBRARYCHECKS_H

#include "../Locator.h"
#include "Reachability.h"

namespace rure {

/// \p Code has all its callees folded in. A test of values that were followed
/// stays. Returns whether any was taken out.
bool passLibraryChecks(llvm::Function &Code, Locator &Where,
                       const FunctionSet &Launchers);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_LIBRARYCHECKS_H
