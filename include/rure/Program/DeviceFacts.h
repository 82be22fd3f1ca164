// What the kernels of one file do, as compiled for one architecture.

#ifndef RURE_PROGRAM_DEVICEFACTS_H
#define RURE_PROGRAM_DEVICEFACTS_H

#include "rure/Program/Kernel.h"
#include "rure/Program/Value.h"

#include "llvm/ADT/StringRef.h"

namespace rure {

/// A local array or struct that the optimiser could not keep in registers.
struct StackVariable {
  std::string Name;
  Location Where;
  uint64_t Bytes = 0;
};

/// A load or store through an extern __shared__ array.
struct SharedAccess {
  std::string Array;
  Location Where;
  ValueId Guard = 0;
  ValueId Offset = 0;
  unsigned Bytes = 0;
};

/// The guard is for a launch that is not cooperative, where the barrier traps.
struct GridBarrier {
  Location Where;
  ValueId Guard = 0;
};

/// The kernel skips threads whose index in the grid reaches a parameter.
struct IndexLimit {
  Location Where;
  unsigned Axis = 0;
  unsigned Parameter = 0;
};

/// A 32-bit product of a block index whose result is then made 64 bits wide.
struct WidenedProduct {
  Location Where;
  unsigned Axis = 0;
  /// What it is widened to.
  std::string Type;
  /// The other factor where it is a number; else it is the block's extent.
  std::optional<uint64_t> Factor;
  /// Casts an operand; empty inside a macro.
  std::vector<Edit> Cast;
  /// All that is widened is blockIdx * blockDim, or that plus threadIdx, so the
  /// cast changes no value in a grid of up to 2^32 threads.
  bool IsGlobalIndex = false;
  /// It is all of "size_t I = ...", with a type that no template argument sets.
  bool InitialisesVariable = false;
};

/// A 32-bit offset into memory that multiplies a block's index by a parameter.
struct StridedOffset {
  /// Of the product.
  Location Where;
  ValueId Guard = 0;
  /// In elements, before it is widened.
  ValueId Offset = 0;
  bool IsSigned = false;
  unsigned ElementBytes = 0;
};

struct KernelBody {
  /// As Kernel::Symbol.
  std::string Symbol;
  /// Attributes can differ from the host's view, so fixes read these.
  std::vector<KernelDeclaration> Declarations;
  std::vector<std::string> ParameterNames;
  std::vector<StackVariable> StackVariables;
  std::vector<WidenedProduct> WidenedProducts;

  ValueGraph Values;
  std::vector<SharedAccess> SharedAccesses;
  std::vector<GridBarrier> GridBarriers;
  std::vector<StridedOffset> StridedOffsets;
  /// Only on axes where the kernel does not step by the size of the grid.
  std::vector<IndexLimit> IndexLimits;
  /// It multiplies blockIdx by blockDim, which is what lets any block do.
  bool IndexesByBlockSize = false;
};

struct DeviceFacts {
  /// Sorted by symbol.
  std::vector<KernelBody> Kernels;

  const KernelBody *find(llvm::StringRef Symbol) const;
};

/// Under -fgpu-rdc clang adds a hash of the file to a static kernel's symbol.
llvm::StringRef withoutUnitSuffix(llvm::StringRef Symbol);

} // namespace rure

#endif // RURE_PROGRAM_DEVICEFACTS_H
