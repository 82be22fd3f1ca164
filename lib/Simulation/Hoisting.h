// Finds the loads that a compiler moves out of their loops.

#ifndef RURE_LIB_SIMULATION_HOISTING_H
#define RURE_LIB_SIMULATION_HOISTING_H

#include "rure/Program/KernelCode.h"

namespace rure {

/// For each instruction, the outermost loop that it is moved out of.
std::vector<std::optional<unsigned>> findHoistedLoads(const KernelCode &Code);

} // namespace rure

#endif // RURE_LIB_SIMULATION_HOISTING_H
