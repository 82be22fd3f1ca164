// The launch plan as one self-contained page.

#ifndef RURE_REPORT_HTMLREPORT_H
#define RURE_REPORT_HTMLREPORT_H

#include "rure/Checks/Outcome.h"
#include "rure/Plan/Plan.h"

#include "llvm/Support/raw_ostream.h"

namespace rure {

/// Reads the findings' source lines from their files; where it cannot, a
/// finding appears without them.
void writePlanHtml(const Plan &Planned, const Outcome &Run,
                   llvm::raw_ostream &OS);

} // namespace rure

#endif // RURE_REPORT_HTMLREPORT_H
