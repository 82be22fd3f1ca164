// Follows the numbers that the user's code spells, through variables and
// arithmetic, to all that they have an effect on.

#ifndef RURE_LIB_SCAN_HOST_NUMBERFLOW_H
#define RURE_LIB_SCAN_HOST_NUMBERFLOW_H

#include "../Locator.h"

#include "clang/AST/Decl.h"

namespace rure {

struct NumberUse {
  enum class Kind {
    /// At is where the variable is declared.
    Variable,
    /// At is the launch.
    Grid,
    Block,
    /// A factor of blockIdx or gridDim in the kernel that At names.
    Kernel,
    /// It is printed as it is.
    Message,
    /// The target of an assignment, or the capture of a lambda.
    Harmless,
    Other,
  };

  Kind What = Kind::Other;
  clang::SourceLocation At = {};
  unsigned Axis = 0;
};

/// A statement that sets a variable, or one member of a dim3.
struct NumberAssignment {
  std::optional<unsigned> Axis;
  const clang::Expr *Value;
};

/// A literal goes by where it is spelled, and a variable or an enumerator by
/// where it is declared, so that all expansions and instantiations are one.
struct NumberFlow {
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<NumberUse, 1>> Uses;
  llvm::DenseMap<const clang::VarDecl *, NumberAssignment> LastAssigned;
};

NumberFlow followNumbers(clang::ASTContext &Context, Locator &Where);

/// For "Block.y", with a dim3, 1.
std::optional<unsigned> axisOf(const clang::MemberExpr &Member);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_NUMBERFLOW_H
