// The data that the page's scripts show.

#ifndef RURE_LIB_REPORT_HTML_PAGEDATA_H
#define RURE_LIB_REPORT_HTML_PAGEDATA_H

#include "rure/Checks/Outcome.h"
#include "rure/Plan/Plan.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace rure {

/// Every number is computed here, so the scripts hold no copy of the model.
std::string pageData(const Plan &Planned, const Outcome &Run);

/// An array, in the order given, with the source lines.
void writePageFindings(llvm::json::OStream &J,
                       llvm::ArrayRef<Finding> Findings);

} // namespace rure

#endif // RURE_LIB_REPORT_HTML_PAGEDATA_H
