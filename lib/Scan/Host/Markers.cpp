#include "Markers.h"

#include "Arguments.h"
#include "HostModule.h"
#include "Reachability.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace rure {
namespace {

constexpr struct {
  StringRef Name;
  StringRef Text;
} Model[] = {
#include "RuntimeModel.inc"
};

/// The function whose model also serves \p Name.
StringRef modelName(StringRef Name) {
  Name.consume_back("_ptsz");
  Name.consume_back("_v2");
  Name.consume_back("WithFlags");
  return StringSwitch<StringRef>(Name)
      .Case("cuFuncSetAttribute", "cudaFuncSetAttribute")
      .Case("cuFuncSetCacheConfig", "cudaFuncSetCacheConfig")
      .Case("cudaKernelSetAttributeForDevice", "cudaFuncSetAttribute")
      .Case("cuGraphKernelNodeSetAttribute", "cudaGraphKernelNodeSetAttribute")
      .Case("cuDeviceGetCount", "cudaGetDeviceCount")
      .Case("cuDeviceGetAttribute", "cudaDeviceGetAttribute")
      .Case("cuOccupancyMaxActiveBlocksPerMultiprocessor",
            "cudaOccupancyMaxActiveBlocksPerMultiprocessor")
      .Case("cuOccupancyMaxPotentialBlockSize",
            "cudaOccupancyMaxPotentialBlockSizeVariableSMem")
      .Case("cuLibraryGetKernel", "cuModuleGetFunction")
      .Case("cudaLibraryGetKernel", "cuModuleGetFunction")
      .Case("cudaGetFuncBySymbol", "cudaGetKernel")
      .Case("cuKernelGetFunction", "cudaGetKernel")
      .Cases({"cudaMallocManaged", "cudaMallocHost", "cudaMallocAsync",
              "cudaHostAlloc"},
             "cudaMalloc")
      .Case("cudaEventCreate", "cudaStreamCreate")
      .Default(Name);
}

bool takesLeadingArguments(Function &Stand, Function &Original) {
  return Stand.getReturnType() == Original.getReturnType() &&
         Stand.getFunctionType()->params() ==
             Original.getFunctionType()->params().take_front(Stand.arg_size());
}

class MarkerWriter {
public:
  explicit MarkerWriter(HostModule &Host) : Host(Host), Code(Host.code()) {}

  void markChevrons() {
    Function *Push = Code.getFunction("__cudaPushCallConfiguration");
    if (!Push)
      return;
    for (CallBase *Configuration : callsOf(*Push))
      if (CallBase *Stub = stubCallAfter(*Configuration))
        markChevrons(*asPlainCall(Configuration), *asPlainCall(Stub));
  }

  void markRuntimeCalls() {
    FunctionSet Launchers = functionsReaching(Code, [&](const Function &Seed) {
      StringRef Name = Host.libraryName(Seed);
      return Host.isCuda(Seed) &&
             (Name.contains("Launch") || Name.contains("Graph"));
    });
    for (Function &Launcher : Code)
      if (Launchers.contains(&Launcher)) {
        markPointerArguments(Launcher);
        markArgumentArrays(Launcher, Host);
      }
    for (Function &Callee : Code) {
      StringRef Name = Host.libraryName(Callee);
      // cuda_runtime.h overloads the C functions with templates that call them.
      if (Name.empty() || (!Callee.isDeclaration() &&
                           !Name.starts_with("cudaOccupancyMaxPotentialBlock")))
        continue;
      Function *Stand = modelFor(Callee, Name);
      if (!Stand)
        continue;
      for (CallBase *Found : callsOf(Callee)) {
        CallBase *Call = asPlainCall(Found);
        SmallVector<Value *> Arguments(Call->args());
        Arguments.resize(Stand->arg_size());
        Call->replaceAllUsesWith(callModel(*Stand, Arguments, *Call));
        Call->eraseFromParent();
      }
      if (!Callee.use_empty())
        Callee.replaceAllUsesWith(thunkFor(Callee, *Stand));
    }
  }

private:
  /// What a pointer to \p Original points to, so that calls through it count.
  Function *thunkFor(Function &Original, Function &Stand) {
    Function *Thunk = Function::Create(
        Original.getFunctionType(), GlobalValue::InternalLinkage,
        "__rure_thunk_" + Original.getName(), Code);
    SmallVector<Value *> Arguments(make_pointer_range(Thunk->args()));
    Arguments.resize(Stand.arg_size());
    IRBuilder<> Builder(BasicBlock::Create(Code.getContext(), "", Thunk));
    Builder.CreateRet(Builder.CreateCall(&Stand, Arguments));
    return Thunk;
  }

  /// Toolkits differ in which of a function's two signatures has the plain
  /// name.
  Function *modelFor(Function &Original, StringRef Name) {
    for (StringRef Version : {"", "_v2"})
      if (Function *Stand = Code.getFunction(
              ("__rure_model_" + modelName(Name) + Version).str());
          Stand && takesLeadingArguments(*Stand, Original))
        return Stand;
    return nullptr;
  }

  /// The models drop a launch's array of arguments, but the kernel may write
  /// through a pointer that the array holds the address of.
  void markPointerArguments(Function &Launcher) {
    for (Instruction &Inst : instructions(Launcher)) {
      auto *Store = dyn_cast<StoreInst>(&Inst);
      auto *Array = dyn_cast_or_null<AllocaInst>(
          Store ? getUnderlyingObject(Store->getPointerOperand()) : nullptr);
      if (!Array || !Array->getAllocatedType()->isArrayTy() ||
          !Store->getValueOperand()->getType()->isPointerTy())
        continue;
      Value *Address = Store->getValueOperand();
      auto *Variable = dyn_cast<AllocaInst>(Address);
      if (!Variable || !Variable->getAllocatedType()->isPointerTy())
        continue;
      IRBuilder<> Builder(Store);
      Builder.CreateCall(Code.getOrInsertFunction(marker::Escape,
                                                  Builder.getVoidTy(),
                                                  Builder.getPtrTy()),
                         Builder.CreateLoad(Builder.getPtrTy(), Address));
    }
  }

  /// clang tests the configuration's result, and on success evaluates the
  /// arguments, calls the stub, and rejoins.
  CallBase *stubCallAfter(CallBase &Configuration) {
    if (!Configuration.hasOneUser() || !Configuration.user_back()->hasOneUser())
      return nullptr;
    auto *Test = dyn_cast<BranchInst>(Configuration.user_back()->user_back());
    if (!Test)
      return nullptr;
    // Where the launch ends its function, earlier returns rejoin there too.
    BasicBlock *End = Test->getSuccessor(0);
    SetVector<BasicBlock *> Inside;
    Inside.insert(Test->getSuccessor(1));
    for (size_t I = 0; I != Inside.size(); ++I)
      for (BasicBlock *Next : successors(Inside[I]))
        if (Next != End && !Next->isEHPad())
          Inside.insert(Next);
    for (BasicBlock *Block : predecessors(End))
      for (; Inside.contains(Block); Block = Block->getSinglePredecessor())
        for (Instruction &Inst : reverse(*Block))
          if (auto *Call = dyn_cast<CallBase>(&Inst))
            if (!Call->getCalledFunction() ||
                Host.kernelOf(*Call->getCalledFunction()))
              return Call;
    return nullptr;
  }

  void markChevrons(CallBase &Configuration, CallBase &Stub) {
    markStubArguments(Stub);
    SmallVector<Value *> Arguments(Configuration.args());
    Arguments.push_back(Stub.getCalledOperand());
    callModel(*Code.getFunction("__rure_chevrons"), Arguments, Stub);
    Stub.eraseFromParent();
    Configuration.replaceAllUsesWith(
        ConstantInt::get(Configuration.getType(), 0));
    Configuration.eraseFromParent();
  }

  /// Launches from one macro share a line and column. A discriminator keeps
  /// them apart from the copies of one launch that unrolling makes.
  CallInst *callModel(Function &Stand, ArrayRef<Value *> Arguments,
                      CallBase &Replaced) {
    CallInst *Call = IRBuilder<>(&Replaced).CreateCall(&Stand, Arguments);
    if (const DILocation *Loc = Replaced.getDebugLoc())
      Call->setDebugLoc(Loc->cloneWithDiscriminator(++Discriminator));
    return Call;
  }

  HostModule &Host;
  Module &Code;
  unsigned Discriminator = 0;
};

} // namespace

StringRef runtimeModel() { return Model[0].Text; }

bool isModel(const Function &Code) {
  return Code.getName().starts_with("__rure_");
}

CallBase *asCallOf(Value *V, StringRef Name) {
  auto *Call = dyn_cast_or_null<CallBase>(V);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == Name ? Call : nullptr;
}

std::vector<CallBase *> callsOf(Function &Callee) {
  std::vector<CallBase *> Calls;
  for (Use &U : Callee.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U))
      Calls.push_back(Call);
  return Calls;
}

CallBase *asPlainCall(CallBase *Call) {
  auto *Invoke = dyn_cast<InvokeInst>(Call);
  return Invoke ? changeToCall(Invoke) : Call;
}

void insertMarkers(HostModule &Host) {
  MarkerWriter Writer(Host);
  Writer.markChevrons();
  Writer.markRuntimeCalls();

  for (Function &Code : Host.code()) {
    if (isModel(Code) || (Code.isDeclaration() && Host.isCuda(Code)))
      Code.setDoesNotThrow();
    if (!isModel(Code))
      continue;
    if (!Code.isDeclaration())
      Code.setLinkage(GlobalValue::InternalLinkage);
    // What a kernel writes shows only after a call that waits for it.
    else if (!Code.doesNotAccessMemory())
      Code.setOnlyAccessesInaccessibleMemory();
  }
}

} // namespace rure
