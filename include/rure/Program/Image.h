// What a compiler made of the kernels, for one architecture.

#ifndef RURE_PROGRAM_IMAGE_H
#define RURE_PROGRAM_IMAGE_H

#include "rure/Model/Occupancy.h"
#include "rure/Model/Target.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rure {

using Extents = std::array<unsigned, 3>;

struct Resources {
  /// Unknown until the code is final: in PTX, or before the device link. While
  /// it is unknown, the other numbers are only lower bounds.
  std::optional<unsigned> Registers;
  /// As ptxas and the driver count it: without the driver's reserve.
  uint64_t StaticSharedBytes = 0;
  uint64_t SharedSectionBytes = 0;
  /// Local memory a thread, callees and spills included.
  uint64_t StackBytes = 0;
  /// The compiler found recursion, so StackBytes is only a lower bound.
  bool StackIsUnbounded = false;
  /// In the kernel's own body. Only ptxas's report has these; a cubin does not.
  std::optional<uint64_t> SpillStoreBytes;
  std::optional<uint64_t> SpillLoadBytes;
  /// The same for the functions that it calls, where ptxas saw them all.
  std::optional<uint64_t> CalleeSpillStoreBytes;
  std::optional<uint64_t> CalleeSpillLoadBytes;
  unsigned Barriers = 0;
  /// The kernel's own constant banks, its parameters included.
  uint64_t ConstantBytes = 0;
  uint64_t ParameterBytes = 0;
  /// 0 where a compile error kept the compiler from writing any code.
  uint64_t CodeBytes = 0;

  /// With those of its callees.
  uint64_t spillStores() const {
    return SpillStoreBytes.value_or(0) + CalleeSpillStoreBytes.value_or(0);
  }
};

/// The kernel's launch attributes, as the device compile saw them.
struct Bounds {
  std::optional<unsigned> MaxThreads;
  /// Only PTX has this; a cubin does not.
  std::optional<unsigned> MinBlocks;
  /// From __maxnreg__.
  std::optional<unsigned> MaxRegisters;
  std::optional<unsigned> MaxClusterBlocks;
  /// From __block_size__.
  std::optional<Extents> BlockDims;
  std::optional<Extents> ClusterDims;
  /// From __cluster_dims__, with or without a size. Only PTX has this.
  bool NeedsCluster = false;
  /// From __block_size__: a launch's grid counts clusters, not blocks.
  bool BlocksAreClusters = false;
  /// The cap that ptxas worked under, whether from the bounds or from a flag.
  std::optional<unsigned> RegisterCap;
  /// A PTX directive that is newer than we are, such as ".foo", or empty. Like
  /// .blocksareclusters, it may change what a launch's numbers mean.
  std::string UnknownDirective = "";
};

/// The spill instructions that one source line gave rise to.
struct SpillLine {
  std::string File;
  unsigned Line = 0;
  uint64_t StoreBytes = 0;
  uint64_t LoadBytes = 0;
};

struct CompiledKernel {
  std::string Symbol;
  Resources Uses;
  Bounds Attributes;
  /// Why the registers are unknown, as a clause: "it calls 'f', which ...".
  std::string WhyUnknown;
  /// Most bytes first; empty without line information.
  std::vector<SpillLine> SpillLines;
  /// That of its image.
  Target Arch = {};

  /// Nothing while the registers are unknown.
  std::optional<KernelUsage> usage() const;
};

/// A limit that made the compiler reject the code.
struct CompileError {
  enum class Limit { StaticShared, Parameters, Constants, CalleeRegisters };

  Limit Exceeded = Limit::StaticShared;
  /// The kernel; empty where the limit is the whole file's.
  std::string Symbol;
  uint64_t Used = 0;
  uint64_t Allowed = 0;
  /// For CalleeRegisters: the function that needs Used registers.
  std::string Callee;
};

struct Image {
  Target Arch;
  /// The compiler that measured it: "clang 22", "nvcc 13.0"; empty if a binary
  /// is silent.
  std::string Compiler;
  /// Sorted by symbol.
  std::vector<CompiledKernel> Kernels;
  /// The __constant__ variables of the whole image.
  uint64_t ConstantBytes = 0;
  /// A kernel that is named here has its bounds and no registers.
  std::vector<CompileError> CompileErrors;
  /// Compiled separately: a kernel whose usage the device link can change has
  /// no registers until then.
  bool Relocatable = false;
  /// The symbols that a device link has yet to supply; sorted.
  std::vector<std::string> Unresolved;
  /// The cubin's bytes, where it was compiled here or a device link needs them.
  std::string Cubin;

  const CompiledKernel *find(std::string_view Symbol) const;
};

} // namespace rure

#endif // RURE_PROGRAM_IMAGE_H
