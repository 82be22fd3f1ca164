// Gets one source's facts and figures from the cache or the compilers.
// Thread-safe.

#ifndef RURE_LIB_ENGINE_COMPILE_H
#define RURE_LIB_ENGINE_COMPILE_H

#include "Input.h"

namespace rure {

struct Compilation {
  const Source &From;
  const RunOptions &Options;
  /// Over the source's unsaved buffers.
  llvm::ArrayRef<Overlay> Overlays = {};

  /// \p Read gets what the scan depends on.
  llvm::Expected<HostFacts> scanHost(Reads *Read = nullptr) const;

  /// A build for each recipe that compiles the source as \p Virtual. With clang
  /// they come with the kernels' bodies.
  llvm::Expected<std::vector<Build>> measure(Target Virtual,
                                             CompilerKind Compiler) const;

  /// For figures that are not clang's.
  llvm::Expected<DeviceFacts> readBodies(Target Virtual) const;
};

/// The distinct ones, in order.
std::vector<Target> virtualTargets(const Source &From);

/// Fills the map from the scan's symbols to those of the image.
void matchSymbols(const HostFacts &Host, Measurement &Figures);

} // namespace rure

#endif // RURE_LIB_ENGINE_COMPILE_H
