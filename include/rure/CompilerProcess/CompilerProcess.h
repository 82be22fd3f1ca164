// Runs a compiler in a child process, so that a crash or a hang costs one file.
// clang and NVRTC are libraries, so the child is rure-tidy itself.

#ifndef RURE_COMPILERPROCESS_COMPILERPROCESS_H
#define RURE_COMPILERPROCESS_COMPILERPROCESS_H

#include "rure/CompilerProcess/FileTrace.h"
#include "rure/CompilerProcess/KernelWork.h"
#include "rure/Preamble/Preamble.h"
#include "rure/Program/DeviceFacts.h"
#include "rure/Program/HostFacts.h"
#include "rure/Program/Models.h"
#include "rure/Support/Process.h"

namespace rure {

/// The first argument of a program that is to act as the child.
inline constexpr llvm::StringLiteral CompilerProcessFlag = "--frontend";

/// The child's main. \p Arguments follow CompilerProcessFlag.
int compilerProcessMain(llvm::ArrayRef<std::string> Arguments);

struct CompilerRequest {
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
  ProjectModel Model = {};
  KernelChoice Kernels = {};
};

struct CompilerReply {
  HostFacts Host;
  DeviceFacts Bodies;
  std::string Ptx, Log;
  Reads Read;
  bool ReadsClock = false;
  /// Names the device functions that do not compile, with the first error. The
  /// PTX and the bodies lack the kernels that need them.
  std::string LeftOut;
  KernelOutcomes Kernels;
};

/// "ERROR; only 'f' and 'g' were left out"
std::string leftOutText(llvm::ArrayRef<std::string> Functions,
                        llvm::StringRef FirstError);

/// The parent's side. Thread-safe.
struct CompilerProcess {
  /// An executable that hands CompilerProcessFlag to compilerProcessMain.
  std::string Program;
  ProcessOptions Limits;

  /// A run that fails with preambles or tracing is repeated without, so an
  /// error is always that of a plain run.
  llvm::Expected<CompilerReply>
  ask(CompilerRequest Request,
      std::optional<FileAccesses> *Accesses = nullptr) const;

  /// As runProcess. Both fill \p Accesses in if the child could be traced.
  /// Tracing breaks a program that uses ptrace itself, as LeakSanitizer does,
  /// so a run that fails is repeated here too.
  llvm::Expected<ProcessResult>
  runTraced(llvm::ArrayRef<std::string> Command, const ProcessOptions &Options,
            std::optional<FileAccesses> &Accesses) const;
};

} // namespace rure

#endif // RURE_COMPILERPROCESS_COMPILERPROCESS_H
