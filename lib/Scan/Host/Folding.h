// Folds every launch into the functions that lead to it.

#ifndef RURE_LIB_SCAN_HOST_FOLDING_H
#define RURE_LIB_SCAN_HOST_FOLDING_H

#include "Reachability.h"

namespace rure {

class HostModule;
class SourceNames;

/// Inlines the functions that lead to a marker or to a call of one of
/// \p Followed, and the small helpers that they use, from the callees up, and
/// simplifies each. Those that nothing can call any more are removed.
/// Returns the functions whose calls in this file were all folded.
FunctionSet foldLaunches(HostModule &Host, SourceNames &Names,
                         llvm::ArrayRef<std::string> Followed);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_FOLDING_H
