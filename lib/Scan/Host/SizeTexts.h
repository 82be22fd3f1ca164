// Reads how the source spells a count of bytes.

#ifndef RURE_LIB_SCAN_HOST_SIZETEXTS_H
#define RURE_LIB_SCAN_HOST_SIZETEXTS_H

#include "../Locator.h"

#include "clang/AST/Expr.h"

namespace rure {

/// For "cudaMalloc(&Data, Bytes)" and its kin, where Data points to a type.
std::optional<SizeText> allocationSizeOf(const clang::CallExpr &Call,
                                         Locator &Where);

/// As LaunchSite::StaleShared; empty for none.
std::string staleSourceOf(const clang::Expr &Bytes,
                          const clang::CallExpr &Launch);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_SIZETEXTS_H
