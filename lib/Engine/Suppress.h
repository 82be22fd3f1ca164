// Drops the drafts that NOLINT or a header filter hides.

#ifndef RURE_LIB_ENGINE_SUPPRESS_H
#define RURE_LIB_ENGINE_SUPPRESS_H

#include "Input.h"

namespace rure {

bool isFilteredHeader(llvm::StringRef File, const FileConfig &Config);

/// A NOLINT counts at the finding, and at a call or macro on the way to it.
/// Returns what is wrong with the NOLINT comments themselves.
std::vector<Note> suppressDrafts(const Inputs &Run, InputGroup Group);

} // namespace rure

#endif // RURE_LIB_ENGINE_SUPPRESS_H
