// Reads the launches, attribute calls and followed calls out of folded host IR.

#ifndef RURE_LIB_SCAN_HOST_ENTRIES_H
#define RURE_LIB_SCAN_HOST_ENTRIES_H

#include "Catalog.h"
#include "Reachability.h"

namespace rure {

class HostModule;
class SourceNames;

/// Adds an entry to the catalog's facts for each function that holds any.
/// \p Folded is what foldLaunches returned.
void readEntries(HostModule &Host, const FunctionSet &Folded,
                 llvm::ArrayRef<std::string> Followed, SourceNames &Names,
                 Catalog &Known);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_ENTRIES_H
