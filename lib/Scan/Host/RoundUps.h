// Finds where a grid is rounded up in 32 bits.

#ifndef RURE_LIB_SCAN_HOST_ROUNDUPS_H
#define RURE_LIB_SCAN_HOST_ROUNDUPS_H

#include "HostValueReader.h"

namespace rure {

/// \p Launch is a launch marker.
std::vector<RoundUp> roundUpsOfGrid(llvm::CallBase &Launch,
                                    HostValueReader &Reader);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_ROUNDUPS_H
