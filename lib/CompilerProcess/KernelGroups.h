// Parts a module into the kernels that the optimiser treats independently.

#ifndef RURE_LIB_COMPILERPROCESS_KERNELGROUPS_H
#define RURE_LIB_COMPILERPROCESS_KERNELGROUPS_H

#include "rure/CompilerProcess/KernelWork.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace rure {

using Globals = llvm::SetVector<llvm::GlobalValue *>;

bool isDefinedKernel(const llvm::Function &Code);

/// \p Root, and the functions and variables that it names, however indirectly.
Globals reachedFrom(llvm::GlobalValue &Root);

/// The greatest alignment among the extern __shared__ arrays of \p All, or 0.
/// ptxas pads the static shared memory of every kernel in a file to it.
uint64_t dynamicSharedAlignment(const Globals &All);

/// Kernels whose code may depend on one another.
struct KernelGroup {
  std::vector<llvm::Function *> Kernels;
  Globals Reached;
};

/// Holds for the IR just before the inliner. The passes that carry constants
/// from one function to another have run by then.
std::vector<KernelGroup> groupKernels(llvm::Module &Code);

/// For each of \p Groups, a digest of all that it reaches, without its lines.
/// Nothing for one that adds to the file's constant memory only while it uses
/// it.
std::vector<std::optional<Digest>>
digestGroups(const llvm::Module &Code, llvm::ArrayRef<KernelGroup> Groups);

struct GroupLines {
  /// The distinct ones, in the order of the code.
  std::vector<SourceLine> Lines;
  /// Of which instruction has which of them, and at which column.
  Digest Layout = {};
};
GroupLines linesOf(const KernelGroup &Group);

} // namespace rure

#endif // RURE_LIB_COMPILERPROCESS_KERNELGROUPS_H
