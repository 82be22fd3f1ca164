#include "Catalog.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace rure {

Catalog::Catalog(ASTContext &Context, Locator &Where, HostFacts &Facts)
    : Facts(Facts), Where(Where),
      Mangler(Context.createMangleContext(Context.getAuxTargetInfo())),
      Bounds(Context) {}

unsigned Catalog::kernel(const FunctionDecl &Function) {
  auto [Known, IsNew] = ByDeclaration.try_emplace(Function.getCanonicalDecl());
  if (IsNew) {
    Kernel Found = describeKernel(Function, *Mangler, Where, Mutated);
    Found.FixedBound = Bounds.of(Function);
    Known->second = kernelNamed(Found.Symbol);
    Facts.Kernels[Known->second] = std::move(Found);
  }
  return Known->second;
}

unsigned Catalog::kernelNamed(StringRef Symbol) {
  auto [Known, IsNew] = BySymbol.try_emplace(Symbol, Facts.Kernels.size());
  if (IsNew) {
    Kernel &Named = Facts.Kernels.emplace_back();
    Named.Symbol = Named.Name = Named.Identifier = Symbol;
    // Any code can look the same name up.
    Named.AddressEscapes = true;
  }
  return Known->second;
}

void Catalog::describe(const Location &At, const LaunchSite &Site) {
  auto [Known, IsNew] = Described.try_emplace(At, Site);
  // Of several launches in one macro, nothing tells which is meant.
  if (!IsNew && Known->second.Macro && Site.Macro &&
      Known->second.Macro->Where != Site.Macro->Where) {
    Known->second = LaunchSite();
    Known->second.Where = Site.Where;
  }
}

unsigned Catalog::site(const Location &At) {
  auto Written = Described.find(At);
  LaunchSite Site;
  Site.Where = At;
  if (Written != Described.end())
    Site = Written->second;
  auto [Known, IsNew] = SiteNumbers.try_emplace(Site.Where, Facts.Sites.size());
  if (IsNew)
    Facts.Sites.push_back(std::move(Site));
  return Known->second;
}

} // namespace rure
