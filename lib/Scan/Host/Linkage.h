// What a file shares with the rest of the program.

#ifndef RURE_LIB_SCAN_HOST_LINKAGE_H
#define RURE_LIB_SCAN_HOST_LINKAGE_H

#include "Catalog.h"

namespace rure {

class HostModule;

/// Records the kernels that the host code uses and the functions that it
/// defines and needs, then drops the bodies that the scan must not look into:
/// the kernels' stubs, CUB and Thrust.
void readLinkage(HostModule &Host, Catalog &Known);

/// After the entries are read: marks the kernels whose address reaches more
/// than markers, and those of libraries that the program uses.
void readKernelUses(HostModule &Host, Catalog &Known);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_LINKAGE_H
