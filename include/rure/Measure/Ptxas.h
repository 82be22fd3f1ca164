// Assembles PTX with ptxas and gathers each kernel's resource usage.

#ifndef RURE_MEASURE_PTXAS_H
#define RURE_MEASURE_PTXAS_H

#include "rure/Program/Image.h"
#include "rure/Support/Process.h"
#include "rure/Toolkit/Toolkit.h"

namespace rure {

/// Joins the cubin, ptxas's report and the PTX's kernel directives. The caller
/// sets Image::Compiler. \p PtxasFlags name no architecture, input or output.
///
/// Code over a limit gives an image with CompileErrors. With --compile-only, or
/// where the PTX calls a function that it does not define, the image is
/// Relocatable; see linkImages. Any other failure is ptxas's first error.
llvm::Expected<Image> assemblePtx(const Toolkit &Cuda, llvm::StringRef Ptx,
                                  Target Arch,
                                  llvm::ArrayRef<std::string> PtxasFlags,
                                  const ProcessOptions &Options = {});

/// Gives \p Assemble a few kernels of a large \p Ptx at a time, so that a cache
/// can keep the parts that an edit leaves alone. The image has no cubin.
/// Nothing where a kernel's usage could depend on the others, or a part is
/// refused.
std::optional<Image> assembleInParts(
    llvm::StringRef Ptx,
    llvm::function_ref<llvm::Expected<Image>(llvm::StringRef)> Assemble);

} // namespace rure

#endif // RURE_MEASURE_PTXAS_H
