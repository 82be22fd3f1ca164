#include "rure/CompilerProcess/ClangPtx.h"

#include "KernelAttributes.h"
#include "rure/Dialect/ClangCommand.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <mutex>

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

void initializeBackend() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // clang's driver asks for this with -mllvm, which only its own main() reads.
  StringRef Name = "enable-memcpyopt-without-libcalls";
  cl::getRegisteredOptions().lookup(Name)->addOccurrence(0, Name, "true");
}

struct CallbackPass : PassInfoMixin<CallbackPass> {
  explicit CallbackPass(std::function<void(llvm::Module &)> Callback)
      : Callback(std::move(Callback)) {}

  PreservedAnalyses run(llvm::Module &Code, ModuleAnalysisManager &) {
    Callback(Code);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(llvm::Module &)> Callback;
};

template <typename Generating> class ObservedAction : public Generating {
public:
  explicit ObservedAction(const PtxObservers &Observers)
      : Observers(Observers) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::unique_ptr<ASTConsumer> Generator =
        Generating::CreateASTConsumer(Compiler, File);
    if (!Generator || !Observers.Ast)
      return Generator;
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(Observers.Ast(Compiler));
    Consumers.push_back(std::move(Generator));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

private:
  const PtxObservers &Observers;
};

/// ClangRun lets variables have constructors. As under nvcc, none is run.
void dropGlobalConstructors(llvm::Module &Code) {
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *List = Code.getNamedGlobal(Name))
      List->eraseFromParent();
}

/// No device library defines these, so their slots in a vtable stay empty.
void dropVirtualPlaceholders(llvm::Module &Code) {
  for (StringRef Name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"})
    if (Function *Stub = Code.getFunction(Name); Stub && Stub->isDeclaration())
      Stub->replaceAllUsesWith(Constant::getNullValue(Stub->getType()));
}

/// Without -rdc nvcc drops the functions that nothing calls, so ptxas never
/// objects to what they call in turn.
void dropUncalledFunctions(llvm::Module &Code) {
  for (bool Dropped = true; std::exchange(Dropped, false);)
    for (Function &Candidate : make_early_inc_range(Code)) {
      Candidate.removeDeadConstantUsers();
      if (Candidate.use_empty() &&
          Candidate.getCallingConv() != llvm::CallingConv::PTX_Kernel) {
        Candidate.eraseFromParent();
        Dropped = true;
      }
    }
}

/// Drops the kernels and functions that call one whose body was skipped. The C
/// functions that no file defines are the device library's.
void dropCallersOfSkipped(llvm::Module &Code) {
  SetVector<Constant *> Lost;
  for (Function &Candidate : Code)
    if (Candidate.isDeclaration() && Candidate.getName().starts_with("_Z"))
      Lost.insert(&Candidate);
  for (size_t I = 0; I != Lost.size(); ++I)
    for (User *By : Lost[I]->users()) {
      auto *Inst = dyn_cast<Instruction>(By);
      Lost.insert(Inst ? Inst->getFunction() : cast<Constant>(By));
    }
  std::vector<Function *> Functions;
  for (Constant *Each : Lost)
    if (auto *Caller = dyn_cast<Function>(Each))
      Functions.push_back(Caller);
  removeFromUsedLists(Code,
                      [&](Constant *Each) { return Lost.contains(Each); });
  for (Function *Each : Functions) {
    Each->replaceAllUsesWith(Constant::getNullValue(Each->getType()));
    Each->eraseFromParent();
  }
}

void runBeforeOptimizer(CodeGenOptions &Options, const CallbackPass &Pass) {
  Options.PassBuilderCallbacks.push_back([Pass](PassBuilder &Passes) {
    Passes.registerPipelineStartEPCallback(
        [Pass](ModulePassManager &Manager, OptimizationLevel) {
          Manager.addPass(CallbackPass(Pass));
        });
  });
}

void runAfterOptimizer(CodeGenOptions &Options, const CallbackPass &Pass) {
  Options.PassBuilderCallbacks.push_back([Pass](PassBuilder &Passes) {
    Passes.registerOptimizerLastEPCallback(
        [Pass](ModulePassManager &Manager, OptimizationLevel,
               ThinOrFullLTOPhase) { Manager.addPass(CallbackPass(Pass)); });
  });
}

void observeOptimized(CodeGenOptions &Options, const PtxObservers &Observers) {
  Options.DiscardValueNames = false;
  bool AddsLocations = Options.getDebugInfo() == codegenoptions::NoDebugInfo;
  if (AddsLocations)
    Options.setDebugInfo(codegenoptions::LocTrackingOnly);
  CallbackPass Observe([&Observers, AddsLocations](llvm::Module &Code) {
    Observers.Optimized(Code);
    if (AddsLocations)
      StripDebugInfo(Code);
  });
  runAfterOptimizer(Options, Observe);
  if (!Observers.BeforeInlining)
    return;
  // The pipeline has no extension point there.
  auto Watch = [&Observers, AddsLocations](StringRef Pass, Any Unit) {
    if (Pass == AlwaysInlinerPass::name())
      Observers.BeforeInlining(
          const_cast<llvm::Module &>(*any_cast<const llvm::Module *>(Unit)),
          !AddsLocations);
  };
  Options.PassBuilderCallbacks.emplace_back([Watch](PassBuilder &Passes) {
    Passes.getPassInstrumentationCallbacks()
        ->registerBeforeNonSkippedPassCallback(Watch);
  });
}

std::once_flag BackendInitialized;

template <typename Generating>
Error compile(ClangRun &Run, const PtxObservers &Observers,
              std::unique_ptr<raw_pwrite_stream> Output) {
  std::call_once(BackendInitialized, initializeBackend);
  ObservedAction<Generating> Action(Observers);
  return Run.execute(Action, [&](CompilerInstance &Compiler) {
    Compiler.setOutputStream(std::move(Output));
    CodeGenOptions &Options = Compiler.getCodeGenOpts();
    runBeforeOptimizer(Options, CallbackPass(applyKernelAttributes));
    runBeforeOptimizer(Options, CallbackPass(dropGlobalConstructors));
    runBeforeOptimizer(Options, CallbackPass(dropVirtualPlaceholders));
    if (!Run.Skipped.empty())
      runBeforeOptimizer(Options, CallbackPass(dropCallersOfSkipped));
    if (Observers.Emitted)
      runBeforeOptimizer(Options, CallbackPass(Observers.Emitted));
    if (Observers.Optimized)
      observeOptimized(Options, Observers);
    if (!Compiler.getLangOpts().GPURelocatableDeviceCode)
      runAfterOptimizer(Options, CallbackPass(dropUncalledFunctions));
  });
}

std::optional<StringRef> macroValue(ArrayRef<std::string> Command,
                                    StringRef Name) {
  for (StringRef Arg : Command)
    if (Arg.consume_front("-D") && Arg.consume_front(Name) &&
        Arg.consume_front("="))
      return Arg;
  return std::nullopt;
}

std::string setDirective(StringRef Ptx, StringRef Name, StringRef Operand) {
  return Regex(("^\\." + Name + " [^ ,]+").str(), Regex::Newline)
      .sub(("." + Name + " " + Operand).str(), Ptx);
}

} // namespace

Expected<std::string> compileToPtx(ClangRun &Run,
                                   const PtxObservers &Observers) {
  std::optional<StringRef> Arch = macroValue(Run.Command, PtxTargetMacro);
  std::optional<StringRef> Version = macroValue(Run.Command, PtxVersionMacro);
  if (!Arch || !Version)
    return createStringError("the command is not for the device side");

  SmallString<0> Ptx;
  if (Error Failure = compile<EmitAssemblyAction>(
          Run, Observers, std::make_unique<raw_svector_ostream>(Ptx)))
    return Failure;
  return setDirective(setDirective(Ptx, "version", *Version), "target", *Arch);
}

Error compileToOptimizedIr(ClangRun &Run, const PtxObservers &Observers) {
  return compile<EmitLLVMOnlyAction>(Run, Observers,
                                     std::make_unique<raw_null_ostream>());
}

} // namespace rure
