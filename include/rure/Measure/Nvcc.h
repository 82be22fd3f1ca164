// Compiles the device side of a file to PTX with nvcc.

#ifndef RURE_MEASURE_NVCC_H
#define RURE_MEASURE_NVCC_H

#include "rure/Commands/CompileJob.h"
#include "rure/CompilerProcess/CompilerProcess.h"
#include "rure/Program/Image.h"
#include "rure/Program/Location.h"
#include "rure/Support/Process.h"
#include "rure/Toolkit/Toolkit.h"

namespace rure {

struct LocatedError {
  CompileError What;
  /// The kernel's line; the column is 1.
  Location Where;
};

/// What it takes to learn the dependencies of a run of nvcc.
struct Tracing {
  const CompilerProcess &Child;
  FileStates &Disk;
};

/// What nvcc or NVRTC made of a file.
struct CompiledPtx {
  /// "nvcc 13.0" or "NVRTC 13.0", for Image::Compiler.
  std::string Compiler;
  /// Empty where there are CompileErrors.
  std::string Ptx;
  /// For assemblePtx, in place of the job's own.
  std::vector<std::string> PtxasFlags;
  /// Kernels whose parameters are too large for the front end.
  std::vector<LocatedError> CompileErrors;
  /// What it depends on, but for the overlays; nothing where that is unknown.
  std::optional<Reads> Read = std::nullopt;
};

/// The PTX that the job's build makes for \p Virtual, with the whole of its
/// __CUDA_ARCH_LIST__. A failed compile is an error of one line, nvcc's first.
///
/// No file of the user's is touched. An overlay misses a header that is
/// included by its absolute path, and may change the symbols of kernels with
/// internal linkage. Only the limits in \p Limits count. With \p Trace, it
/// tells what it read. Thread-safe.
llvm::Expected<CompiledPtx>
compileToPtxWithNvcc(const CompileJob &Job, const Toolkit &Kit, Target Virtual,
                     llvm::ArrayRef<Overlay> Overlays = {},
                     const ProcessOptions &Limits = {},
                     std::optional<Tracing> Trace = std::nullopt);

/// The same for the \p Ptx that the build itself made. Nothing is compiled.
llvm::Expected<CompiledPtx> compiledByBuild(const CompileJob &Job,
                                            const Toolkit &Kit, Target Virtual,
                                            llvm::StringRef Ptx,
                                            const ProcessOptions &Limits);

/// The files that nvcc reads for the host side and for each of \p Virtuals, as
/// it names them. It only preprocesses. With \p Trace, \p Read gets what the
/// list depends on.
llvm::Expected<std::vector<std::string>>
listNvccInputs(const CompileJob &Job, const Toolkit &Kit,
               llvm::ArrayRef<Target> Virtuals, const ProcessOptions &Limits,
               std::optional<Tracing> Trace, std::optional<Reads> &Read);

} // namespace rure

#endif // RURE_MEASURE_NVCC_H
