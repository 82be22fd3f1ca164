// One instantiation as one device would run it.

#ifndef RURE_ANALYSIS_KERNELONARCH_H
#define RURE_ANALYSIS_KERNELONARCH_H

#include "rure/Program/WholeProgram.h"

namespace rure {

class CensusCache;
struct RunCache;
class Solver;

/// What every check may consult.
struct Setup {
  const WholeProgram &Program;
  /// Without it, a device has up to as many as the largest part has.
  std::optional<unsigned> Multiprocessors;
  Solver &Terms;
  CensusCache &Census;
  RunCache &Runs;
  Target Device;
  /// Without limits, only its version is set.
  const Architecture &Arch;

  bool hasLimits() const { return findArchitecture(Device); }
};

struct KernelOnArch : Setup {
  /// Of the definition, where there is one.
  KernelOnArch(const Setup &On, KernelRef Named);

  KernelRef Source;
  /// Each is null where it is unknown.
  const Build *Built = nullptr;
  const CompiledKernel *Compiled = nullptr;
  const CompiledKernel *SecondOpinion = nullptr;
  const KernelBody *Body = nullptr;

  /// Opted in to all the shared memory there is. Nothing without registers or
  /// limits.
  std::optional<KernelUsage> usage() const { return usageOf(Compiled); }
  std::optional<KernelUsage> usageOf(const CompiledKernel *Measured) const;
  /// 0 where it is unknown, which is a lower bound.
  uint64_t staticShared() const {
    return Compiled ? Compiled->Uses.StaticSharedBytes : 0;
  }
  /// "102 registers per thread (clang 22)". Needs the registers.
  std::string registersText() const;
  /// " (clang 22)", or empty where the compiler is unknown.
  std::string compilerText() const;
  /// Null unless the compiler refused the kernel over \p Limit.
  const CompileError *compileError(CompileError::Limit Limit) const;
  /// Whether its speed is worth a finding: the user's own, and not built with
  /// -G.
  bool isTunable() const;
};

} // namespace rure

#endif // RURE_ANALYSIS_KERNELONARCH_H
