// Lists the kernels of a run, with their launches, for the plan.

#ifndef RURE_LIB_ENGINE_PLANNING_H
#define RURE_LIB_ENGINE_PLANNING_H

#include "Input.h"

namespace rure {

/// By the defining unit, the kernel and the device's version.
using LaunchLists = std::map<std::tuple<const Unit *, unsigned, unsigned>,
                             std::vector<PlanInputLaunch>>;

LaunchLists listLaunches(const Inputs &Run);

/// A kernel that several files compile alike is listed once.
PlanInput planInput(const Inputs &Run, const WholeProgram &Program);

} // namespace rure

#endif // RURE_LIB_ENGINE_PLANNING_H
