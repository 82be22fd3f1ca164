// Finds the numbers that a fix would edit to resize a block.

#ifndef RURE_LIB_SCAN_HOST_BLOCKCONSTANTS_H
#define RURE_LIB_SCAN_HOST_BLOCKCONSTANTS_H

#include "SourceFacts.h"

namespace rure {

std::vector<BlockConstant>
findBlockConstants(clang::ASTContext &Context, Locator &Where,
                   llvm::ArrayRef<WrittenLaunch> Launches);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_BLOCKCONSTANTS_H
