// Decides whether a new block size, which was proved for this build, suits the
// other builds too.

#ifndef RURE_LIB_FIX_RESIZESAFETY_H
#define RURE_LIB_FIX_RESIZESAFETY_H

#include "SourceIndex.h"

namespace rure {

/// As FixSafety::whyUnsafe. \p Edited are the numbers that change.
std::string whyResizeIsUnsafe(const WholeProgram &Program,
                              const SourceIndex &Source,
                              llvm::ArrayRef<Mention> Edited);

} // namespace rure

#endif // RURE_LIB_FIX_RESIZESAFETY_H
