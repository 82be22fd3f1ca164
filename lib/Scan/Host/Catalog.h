// Numbers the kernels and launch sites of a file as they are met.

#ifndef RURE_LIB_SCAN_HOST_CATALOG_H
#define RURE_LIB_SCAN_HOST_CATALOG_H

#include "../KernelDecls.h"
#include "FixedBounds.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Mangle.h"

namespace rure {

/// Fills the Kernels and Sites of the facts that it is given.
class Catalog {
public:
  Catalog(clang::ASTContext &Context, Locator &Where, HostFacts &Facts);

  unsigned kernel(const clang::FunctionDecl &Function);
  /// For the driver API, which names a kernel by its symbol.
  unsigned kernelNamed(llvm::StringRef Symbol);

  /// Remembers how the launch that a debug location puts at \p At is written.
  /// It becomes a site once a launch is found there.
  void describe(const Location &At, const LaunchSite &Site);
  unsigned site(const Location &At);

  HostFacts &Facts;

private:
  Locator &Where;
  std::unique_ptr<clang::MangleContext> Mangler;
  FixedBounds Bounds;
  MutatedParameters Mutated;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> ByDeclaration;
  llvm::StringMap<unsigned> BySymbol;
  std::map<Location, LaunchSite> Described;
  std::map<Location, unsigned> SiteNumbers;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_CATALOG_H
