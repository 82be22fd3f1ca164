// Runs a compiler that is a library in a child process, so that a crash or a
// hang costs one file.

#ifndef RURE_MEASURE_FRONTEND_H
#define RURE_MEASURE_FRONTEND_H

#include "rure/Program/DeviceFacts.h"
#include "rure/Program/HostFacts.h"
#include "rure/Toolchain/ClangRun.h"
#include "rure/Toolchain/Process.h"

namespace rure {

/// The first argument of a program that is to act as the child.
inline constexpr llvm::StringLiteral FrontendFlag = "--frontend";

/// The child's main. \p Arguments follow FrontendFlag.
int frontendMain(llvm::ArrayRef<std::string> Arguments);

struct FrontendRequest {
  enum class Job {
    /// As scanHost, whose compile error is in the facts.
    Host,
    /// The PTX and the bodies.
    Device,
    /// Quicker, since it makes no PTX.
    Bodies,
    /// Only preprocesses, to see what is read.
    Inputs,
    /// The PTX, or else the log, with a command for NVRTC.
    Nvrtc
  };

  Job Wanted = Job::Host;
  /// From clangCommand.
  std::vector<std::string> Command;
  PreambleOptions Preambles = {};
  std::vector<std::string> Followed = {};
};

struct FrontendAnswer {
  HostFacts Host;
  DeviceFacts Bodies;
  std::string Ptx, Log;
  Reads Read;
  bool OrderMattered = false;
};

/// The parent's side. Thread-safe.
struct Frontend {
  /// An executable that hands FrontendFlag to frontendMain.
  std::string Program;
  ProcessOptions Limits;

  /// What goes wrong with preambles is done again without, so an error is
  /// always that of a plain run.
  llvm::Expected<FrontendAnswer> ask(FrontendRequest Request) const;
};

} // namespace rure

#endif // RURE_MEASURE_FRONTEND_H
