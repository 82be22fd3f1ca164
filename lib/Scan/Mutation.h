// Whether a function changes one of its variables.

#ifndef RURE_LIB_SCAN_MUTATION_H
#define RURE_LIB_SCAN_MUTATION_H

#include "clang/AST/Decl.h"

namespace rure {

/// \p Body is that of the function that declares \p Variable, or holds it.
bool isMutated(const clang::VarDecl &Variable, const clang::Stmt &Body);

} // namespace rure

#endif // RURE_LIB_SCAN_MUTATION_H
