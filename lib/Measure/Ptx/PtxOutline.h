// Finds a PTX text's target and its kernels' signatures and directives.

#ifndef RURE_LIB_MEASURE_PTX_PTXOUTLINE_H
#define RURE_LIB_MEASURE_PTX_PTXOUTLINE_H

#include "rure/Program/Image.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace rure {

/// Views the text that it was found in.
struct PtxKernel {
  llvm::StringRef Name;
  /// From the end of the name to the end of the body.
  llvm::StringRef Definition;
  uint64_t ParameterBytes = 0;
  Bounds Attributes;
};

/// The kernels that \p Ptx defines, in order. Judging the text is left to
/// ptxas: what is malformed is passed over.
std::vector<PtxKernel> findPtxKernels(llvm::StringRef Ptx);

/// Empties some of \p Kernels, so that the rest can be assembled alone. They
/// stay defined because other code may name them. --entry would not do: ptxas
/// checks the parameters of every kernel regardless.
std::string
withEmptyKernels(llvm::StringRef Ptx, llvm::ArrayRef<PtxKernel> Kernels,
                 llvm::function_ref<bool(const PtxKernel &)> Empties);

/// What the source asked for stands, even where ptxas chose to ignore it.
void takeLaunchAttributes(llvm::ArrayRef<PtxKernel> Kernels, Image &Built);

/// Whether the first thing after any comments is a .version directive.
bool startsLikePtx(llvm::StringRef Text);

/// The architecture in the .target directive.
std::optional<Target> findPtxTarget(llvm::StringRef Ptx);

/// \p Text without a byte order mark, which ptxas would refuse.
llvm::StringRef withoutByteOrderMark(llvm::StringRef Text);

} // namespace rure

#endif // RURE_LIB_MEASURE_PTX_PTXOUTLINE_H
