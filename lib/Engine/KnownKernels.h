// What earlier compiles of one file made of its kernels, by their keys.

#ifndef RURE_LIB_ENGINE_KNOWNKERNELS_H
#define RURE_LIB_ENGINE_KNOWNKERNELS_H

#include "rure/Cache/Memo.h"
#include "rure/CompilerProcess/KernelWork.h"
#include "rure/Program/Image.h"

namespace rure {

using Images = std::map<Target, Image>;

struct KnownKernel {
  std::vector<StackSlot> Slots;
  std::vector<SourceLine> Lines;
  /// One for each image that the compile makes.
  std::vector<CompiledKernel> Compiled;
  /// The number of the last compile that had it.
  uint64_t LastUse = 0;
};

class KnownKernels {
public:
  /// \p Compile stands for all that goes into the images but the source.
  KnownKernels(Memo &Cache, Digest Compile);

  KernelChoice choice() const;

  /// Puts the known usage in place of that of the kernels that were passed
  /// over, and keeps that of the rest. False if the file has to be compiled
  /// whole, as when ptxas did not take it as it is.
  bool exchange(const KernelOutcomes &Kernels, Images &Made) const;

private:
  using Table = std::map<Digest, KnownKernel>;

  Memo &Cache;
  Digest Compile;
  Table Known;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_KNOWNKERNELS_H
