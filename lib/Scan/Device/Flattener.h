// Turns a kernel's IR, as clang emits it, into one function in SSA form. No
// pass here moves an access, or concludes anything from one that is undefined.

#ifndef RURE_LIB_SCAN_DEVICE_FLATTENER_H
#define RURE_LIB_SCAN_DEVICE_FLATTENER_H

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

namespace rure {

class Flattener {
public:
  /// Works on a copy of \p Kernels, and of all that they reach.
  Flattener(const llvm::Module &Original,
            llvm::ArrayRef<const llvm::Function *> Kernels);

  llvm::Module &code() { return *Copy; }
  /// Null if it grows too large. Its blocks end in branches and returns alone.
  llvm::Function *flatten(llvm::StringRef Kernel);

private:
  bool inlineCalls(llvm::Function &Code);
  void run(llvm::FunctionPassManager &Passes, llvm::Function &Code);

  std::unique_ptr<llvm::Module> Copy;
  llvm::PassBuilder Builder;
  llvm::LoopAnalysisManager LoopAnalyses;
  llvm::FunctionAnalysisManager Analyses;
  llvm::CGSCCAnalysisManager CallGraphAnalyses;
  llvm::ModuleAnalysisManager ModuleAnalyses;
  llvm::FunctionPassManager Scalars, Cleanup, Branches, LoopForms;

  enum class Progress { Started, Flat, TooLarge };
  llvm::DenseMap<llvm::Function *, Progress> Visited;
};

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_FLATTENER_H
