// Runs LLVM's optimiser on one function, for reading it rather than running it.

#ifndef RURE_LIB_SCAN_HOST_SIMPLIFIER_H
#define RURE_LIB_SCAN_HOST_SIMPLIFIER_H

#include "Objects.h"
#include "Reachability.h"

#include "llvm/Passes/PassBuilder.h"

namespace rure {

class HostModule;

/// No pass here merges or moves a marker, so each keeps its location and
/// callers.
class Simplifier {
public:
  /// \p Launchers are the functions that lead to a marker.
  Simplifier(HostModule &Host, const FunctionSet &Launchers);

  bool catchesAndLaunches() const { return CatchesAndLaunches; }
  void simplify(llvm::Function &Code);
  /// From now on a store to a private variable reaches past the calls that
  /// cannot write it. Nothing may be inlined afterwards.
  void analyseVariables();

private:
  void run(llvm::FunctionPassManager &Passes, llvm::Function &Code);
  /// Cuts the paths on which a CUDA call fails, or something throws, and the
  /// function then neither launches nor returns.
  bool cutFatalPaths(llvm::Function &Code);
  /// Unrolls a loop that a launch's sizes depend on, or else replaces what the
  /// loop computes by its closed form.
  bool evaluateOneLoop(llvm::Function &Code);
  /// Of the objects that a launch's sizes are loaded from.
  bool forwardMembers(llvm::Function &Code);

  HostModule &Host;
  const FunctionSet &Launchers;
  /// Some handler goes on to launch, so a throw need not be the end.
  bool CatchesAndLaunches = false;
  ObjectForwarder Objects;
  llvm::PassBuilder Builder;
  llvm::LoopAnalysisManager LoopAnalyses;
  llvm::FunctionAnalysisManager Analyses;
  llvm::CGSCCAnalysisManager CallGraphAnalyses;
  llvm::ModuleAnalysisManager ModuleAnalyses;
  llvm::FunctionPassManager Scalars, LoopForms, Combining;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_SIMPLIFIER_H
