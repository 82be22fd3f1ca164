// Bounds the column of an access to an array with rows, without running it.

#ifndef RURE_LIB_ANALYSIS_COLUMNS_H
#define RURE_LIB_ANALYSIS_COLUMNS_H

#include "rure/Simulation/Simulation.h"

namespace rure {

/// Whether \p Address is whole rows from the array's start, plus less than a
/// row that only constants and the thread's index give.
bool staysInRow(const KernelCode &Code, const Scenario &Launch, Reg Address,
                int64_t RowBytes);

} // namespace rure

#endif // RURE_LIB_ANALYSIS_COLUMNS_H
