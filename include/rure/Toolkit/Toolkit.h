// Finds the CUDA toolkit and clang's own headers.

#ifndef RURE_TOOLKIT_TOOLKIT_H
#define RURE_TOOLKIT_TOOLKIT_H

#include "rure/Model/Target.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"

#include <string>
#include <vector>

namespace rure {

struct Toolkit {
  /// The directory that holds bin and nvvm.
  std::string Root;
  /// The directory of cuda_runtime.h, then those of the parts that are apart.
  std::vector<std::string> IncludeDirs;
  std::string LibDevice;
  std::string Ptxas;
  /// Empty where the toolkit lacks them.
  std::string Nvcc;
  std::string Nvlink;
  std::string NvrtcLibrary;
  llvm::VersionTuple Version;
  /// All that ptxas says of its version, which tells patch releases apart.
  std::string Release;
  /// What ptxas compiles for, with the a and f forms; sorted.
  std::vector<Target> Targets;
  /// What it compiles for when a command names nothing.
  Target DefaultTarget;
  /// Ten times the newest PTX version that ptxas reads.
  unsigned PtxVersion = 0;
};

/// The newest toolkit that the tests run on.
inline constexpr llvm::VersionTuple NewestTestedCuda(13, 2);

/// The toolkit at \p Root or, if that is empty, the first in the usual
/// directories. A wrong \p Root, CUDA_PATH or CUDA_HOME is an error. Each
/// toolkit is examined once a run. Thread-safe.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Root = {});

/// A shell command that needs no root, and puts a toolkit where findToolkit
/// looks.
std::string commandToGetToolkit();

/// The root of the toolkit that \p Program, a path to nvcc or ptxas, belongs
/// to; empty if it is missing or stands alone, as a wrapper does.
std::string toolkitRootOf(llvm::StringRef Program);

/// The directory whose include/ holds clang's CUDA wrappers.
llvm::Expected<std::string> findClangResourceDir();

} // namespace rure

#endif // RURE_TOOLKIT_TOOLKIT_H
