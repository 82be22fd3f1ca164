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

using PtxAssembler = llvm::function_ref<llvm::Expected<Image>(llvm::StringRef)>;
/// Calls its second argument for each number below the first, in any order.
using ForEachNumber =
    llvm::function_ref<void(size_t, llvm::function_ref<void(size_t)>)>;

/// Gives \p Assemble a few kernels of a large \p Ptx at a time, so that cores
/// can share them and a cache can keep those that an edit leaves alone. The
/// image has no cubin. Nothing where a kernel's usage could depend on the
/// others, or a part is refused.
std::optional<Image> assembleInParts(llvm::StringRef Ptx, PtxAssembler Assemble,
                                     ForEachNumber ForEach);

/// The image that a build made of \p Ptx. Its \p Cubin lacks the spills, so
/// \p Assemble gets the kernels that have a stack. Nothing as above.
std::optional<Image> imageOfBuild(llvm::StringRef Ptx, llvm::StringRef Cubin,
                                  PtxAssembler Assemble);

/// The kernels of \p Ptx with their launch attributes, and no resource usage.
Image unassembledImage(llvm::StringRef Ptx, Target Arch);

} // namespace rure

#endif // RURE_MEASURE_PTXAS_H
