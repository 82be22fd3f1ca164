// What the kernels of one file do, as compiled for one architecture.

#ifndef RURE_PROGRAM_DEVICEFACTS_H
#define RURE_PROGRAM_DEVICEFACTS_H

#include "rure/Program/Kernel.h"
#include "rure/Program/KernelCode.h"

#include "llvm/ADT/StringRef.h"

namespace rure {

/// A local array or struct that the optimiser could not keep in registers.
struct StackVariable {
  std::string Name;
  Location Where;
  uint64_t Bytes = 0;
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

/// A statement of a block in the kernel's own body.
struct KernelStatement {
  /// As SourceSite::KernelLine and KernelColumn.
  std::pair<unsigned, unsigned> Begin, End;
  Span Before;
  /// The line break and indentation that start its line.
  std::string LineStart;
};

/// "int I = blockIdx.x * blockDim.x + threadIdx.x;"
struct IndexVariable {
  std::string Name;
  Location Where;
  /// The empty span after its declaration.
  Span After;
  std::string LineStart;
};

/// A __shared__ array with rows, as the kernel's own body declares it.
struct SharedTile {
  std::string Name;
  Location Where;
  /// Its last extent.
  SizeText RowLength;
  /// The body only ever names it to use one element in place.
  bool IsOnlyIndexed = true;
};

/// Where a fix may edit a kernel.
struct KernelText {
  /// Each before those inside it. Only for a kernel with shared memory.
  std::vector<KernelStatement> Statements;
  std::optional<IndexVariable> GlobalIndex;
  std::vector<SharedTile> Tiles;
  /// Of its extern __shared__ array, where every instantiation has the same.
  std::string SharedElement;
  /// The body holds an #if on the architecture.
  bool IsConditional = false;
};

struct KernelBody {
  /// As Kernel::Symbol.
  std::string Symbol;
  /// Attributes can differ from the host's view, so fixes read these.
  std::vector<KernelDeclaration> Declarations;
  std::vector<StackVariable> StackVariables;
  std::vector<WidenedProduct> WidenedProducts;
  KernelText Text;
  /// Nothing if it is too large to read.
  std::optional<KernelCode> Code;
  /// Equal for equal code.
  uint64_t CodeDigest = 0;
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
