// Keeps the optimiser and the backend away from the kernels that are not
// wanted.

#ifndef RURE_LIB_COMPILERPROCESS_KERNELSELECTOR_H
#define RURE_LIB_COMPILERPROCESS_KERNELSELECTOR_H

#include "KernelGroups.h"
#include "rure/CompilerProcess/KernelWork.h"

#include "llvm/ADT/StringSet.h"

namespace rure {

/// Its methods are called in this order, as one module is compiled. The kernels
/// that are passed over stay in the module until the end, so that the rest are
/// optimised as in a compile of all.
class KernelSelector {
public:
  explicit KernelSelector(const KernelChoice &Asked) : Asked(Asked) {}

  void emitted(llvm::Module &Code);
  /// Changes only attributes, since the passes keep their analyses.
  void beforeInlining(llvm::Module &Code, bool KeepsLocations);
  KernelOutcomes optimized(llvm::Module &Code);

private:
  bool wantsNone() const { return Asked.Only && Asked.Only->empty(); }
  bool isWanted(const llvm::Function &Kernel) const;

  const KernelChoice &Asked;
  KernelOutcomes Outcomes;
  llvm::StringSet<> PassedOver;
  uint64_t DynamicSharedAlignment = 0;
};

} // namespace rure

#endif // RURE_LIB_COMPILERPROCESS_KERNELSELECTOR_H
