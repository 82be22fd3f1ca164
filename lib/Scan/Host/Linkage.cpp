#include "Linkage.h"

#include "Addresses.h"
#include "HostModule.h"
#include "Markers.h"

using namespace llvm;

namespace rure {

void readLinkage(HostModule &Host, Catalog &Known) {
  HostFacts &Facts = Known.Facts;
  for (Function &Code : Host.code()) {
    if (Host.isDispatchLibrary(Code) && !Host.kernelOf(Code)) {
      Code.deleteBody();
    } else if (const clang::FunctionDecl *Declaration = Host.kernelOf(Code)) {
      unsigned Index = Known.kernel(*Declaration);
      Facts.Kernels[Index].HostArguments = Host.argumentsOf(*Declaration);
      Code.deleteBody();
    } else if (Host.isExternal(Code)) {
      Facts.Needs.push_back(Code.getName().str());
    } else if (!Code.isDeclaration() && !Code.isDiscardableIfUnused() &&
               !isModel(Code)) {
      Facts.Defines.push_back(Code.getName().str());
    }
  }
  sort(Facts.Needs);
  sort(Facts.Defines);
}

void readKernelUses(HostModule &Host, Catalog &Known) {
  DenseSet<unsigned> Launched;
  for (const Entry &Within : Known.Facts.Entries)
    for (const Launch &Each : Within.Launches)
      if (Each.Kernel)
        Launched.insert(*Each.Kernel);
  for (Function &Code : Host.code())
    if (const clang::FunctionDecl *Declaration = Host.kernelOf(Code)) {
      unsigned Index = Known.kernel(*Declaration);
      Kernel &Used = Known.Facts.Kernels[Index];
      Used.AddressEscapes = addressEscapes(Code);
      Used.InLibrary |= Host.Models.isInLibrary(*Declaration);
      if (Host.isDispatchLibrary(Code))
        Used.IsSystem = true;
      else if (Declaration->isTemplateInstantiation() ||
               Launched.contains(Index))
        Used.IsSystem = false;
    }
}

} // namespace rure
