// Finds the launch bounds that are the same on every architecture.
//
// A block above such bounds fails on any GPU, so no test of the device can be
// what keeps the launch valid. They are the same if no #if encloses anything
// that their expression is made of.

#ifndef RURE_LIB_SCAN_HOST_FIXEDBOUNDS_H
#define RURE_LIB_SCAN_HOST_FIXEDBOUNDS_H

#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"

namespace rure {

class FixedBounds {
public:
  explicit FixedBounds(clang::ASTContext &Context) : Context(Context) {}

  /// The most threads; nothing without bounds, or where they may vary.
  std::optional<unsigned> of(const clang::FunctionDecl &Kernel);
  /// Whether an #if encloses or parts \p Range, or the macros that give it.
  bool isConditional(clang::SourceRange Range);

private:
  /// The offsets of each #if that may go by the architecture, and its #endif.
  using Groups = std::vector<std::pair<unsigned, unsigned>>;
  const Groups &groupsIn(clang::FileID File);
  bool isConditionalText(clang::SourceLocation Begin, unsigned Length);
  bool isConditionalToken(clang::SourceLocation Loc);

  clang::ASTContext &Context;
  llvm::DenseMap<clang::FileID, Groups> Known;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_FIXEDBOUNDS_H
