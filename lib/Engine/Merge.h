// Makes one finding of all the drafts that have one cause.

#ifndef RURE_LIB_ENGINE_MERGE_H
#define RURE_LIB_ENGINE_MERGE_H

#include "Verify.h"

namespace rure {

/// Sorted by location. A draft whose required remedy is not among \p Fixes is
/// left out.
std::vector<Finding> mergeDrafts(InputGroup Group, const VerifiedFixes &Fixes);

/// For each cause, the draft whose message and notes its finding will have.
std::vector<const Draft *> leadingDrafts(InputGroup Group);

} // namespace rure

#endif // RURE_LIB_ENGINE_MERGE_H
