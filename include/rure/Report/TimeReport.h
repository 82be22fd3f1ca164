// Prints where the time of a run went.

#ifndef RURE_REPORT_TIMEREPORT_H
#define RURE_REPORT_TIMEREPORT_H

#include "rure/Support/StepClock.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace rure {

/// By kind of step, and then by file; the slowest first.
void writeTimeReport(llvm::ArrayRef<StepTime> Steps, llvm::raw_ostream &OS);

} // namespace rure

#endif // RURE_REPORT_TIMEREPORT_H
