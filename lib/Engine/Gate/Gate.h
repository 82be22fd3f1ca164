// Holds a run against the budgets and the baseline.

#ifndef RURE_LIB_ENGINE_GATE_GATE_H
#define RURE_LIB_ENGINE_GATE_GATE_H

#include "../Input.h"

namespace rure {

/// Adds the findings of rure-resource-regression to \p Result, and takes out
/// those that the baseline knows. It comes last, as it replaces the drafts.
void applyGate(Inputs &Run, const RunOptions &Options, RunResult &Result);

} // namespace rure

#endif // RURE_LIB_ENGINE_GATE_GATE_H
