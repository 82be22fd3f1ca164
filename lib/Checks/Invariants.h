// Observes what a fix must keep, in a file before or after the edit.

#ifndef RURE_LIB_CHECKS_INVARIANTS_H
#define RURE_LIB_CHECKS_INVARIANTS_H

#include "rure/Analysis/KernelOnArch.h"
#include "rure/Checks/Draft.h"

namespace rure {

/// Adds what the launches show on one device to \p Seen.
void observe(const Setup &On, const Unit &In, const Invariant &Kept,
             Observation &Seen);

} // namespace rure

#endif // RURE_LIB_CHECKS_INVARIANTS_H
