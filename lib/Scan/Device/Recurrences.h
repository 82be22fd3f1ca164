// Finds what each loop of a kernel counts, and whether it synchronises.

#ifndef RURE_LIB_SCAN_DEVICE_RECURRENCES_H
#define RURE_LIB_SCAN_DEVICE_RECURRENCES_H

#include "rure/Program/KernelCode.h"

namespace rure {

/// Fills in all of each loop but its header, its parent and its join.
void describeLoops(KernelCode &Code);

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_RECURRENCES_H
