#include "Flattener.h"

#include "DeviceMarkers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace rure {
namespace {

constexpr size_t MostInstructions = 40000;

/// Of the maths library, only the integer functions can bear on an address.
bool isWorthInlining(const Function &Code) {
  auto IsInteger = std::mem_fn(&Type::isIntOrPtrTy);
  return !Code.getName().starts_with("__nv_") ||
         (IsInteger(Code.getReturnType()) &&
          all_of(Code.getFunctionType()->params(), IsInteger));
}

bool isOnlyRead(const Value &Address) {
  return all_of(Address.uses(), [](const Use &Each) {
    const User *By = Each.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(By))
      return isOnlyRead(*By);
    return isa<LoadInst>(By) ||
           (isa<MemTransferInst>(By) && Each.getOperandNo() == 1);
  });
}

/// Each thread has its own copy of a struct that the kernel takes by value.
void copyWrittenParameters(Function &Kernel) {
  IRBuilder<> Builder(&Kernel.getEntryBlock().front());
  for (Argument &Parameter : Kernel.args()) {
    if (!Parameter.hasByValAttr() || isOnlyRead(Parameter))
      continue;
    Type *Held = Parameter.getParamByValType();
    AllocaInst *Own = Builder.CreateAlloca(Held, nullptr, Parameter.getName());
    Own->setAlignment(
        std::max(Own->getAlign(), Parameter.getParamAlign().valueOrOne()));
    Parameter.replaceAllUsesWith(Own);
    Builder.CreateMemCpy(Own, Align(), &Parameter, Align(),
                         Kernel.getDataLayout().getTypeAllocSize(Held));
  }
}

/// SROA deletes an access at a constant index past a local array, unless the
/// index is hidden from it.
void keepConstantOverruns(Function &Code) {
  const DataLayout &Layout = Code.getDataLayout();
  for (Instruction &Inst : instructions(Code)) {
    auto *Element =
        dyn_cast_or_null<GetElementPtrInst>(getLoadStorePointerOperand(&Inst));
    APInt Offset(64, 0);
    auto *Array = dyn_cast_or_null<AllocaInst>(
        Element && Element->getPointerAddressSpace() == 0
            ? Element->stripAndAccumulateConstantOffsets(Layout, Offset, true)
            : nullptr);
    if (!Array || !Array->isStaticAlloca() ||
        Offset.ult(Array->getAllocationSize(Layout)->getFixedValue()) ||
        !Element->getSourceElementType()->isArrayTy())
      continue;
    Use &Index = *std::prev(Element->op_end());
    Index = IRBuilder<>(Element).CreateIntrinsic(
        Intrinsic::ssa_copy, {Index->getType()}, {Index.get()});
  }
}

/// A struct that a function returns is taken apart again by its caller.
void forwardMembers(Function &Code) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &Inst : instructions(Code))
    if (auto *Part = dyn_cast<ExtractValueInst>(&Inst))
      if (Value *Member = FindInsertedValue(Part->getAggregateOperand(),
                                            Part->getIndices())) {
        Part->replaceAllUsesWith(Member);
        Dead.push_back(Part);
      }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

} // namespace

Flattener::Flattener(const Module &Original,
                     ArrayRef<const Function *> Kernels) {
  SetVector<const Function *> Reached(from_range, Kernels);
  for (size_t I = 0; I != Reached.size(); ++I)
    for (const Instruction &Inst : instructions(*Reached[I]))
      for (const Value *Operand : Inst.operand_values())
        if (const auto *Callee = dyn_cast<Function>(Operand);
            Callee && isWorthInlining(*Callee))
          Reached.insert(Callee);
  ValueToValueMapTy Mapped;
  Copy = CloneModule(Original, Mapped, [&](const GlobalValue *Each) {
    const auto *Code = dyn_cast<Function>(Each);
    return !Code || Reached.contains(Code);
  });

  Builder.registerModuleAnalyses(ModuleAnalyses);
  Builder.registerCGSCCAnalyses(CallGraphAnalyses);
  Builder.registerFunctionAnalyses(Analyses);
  Builder.registerLoopAnalyses(LoopAnalyses);
  Builder.crossRegisterProxies(LoopAnalyses, Analyses, CallGraphAnalyses,
                               ModuleAnalyses);
  std::string Simplify = "simplifycfg<no-speculate-blocks>";
  cantFail(Builder.parsePassPipeline(Scalars, "sroa<preserve-cfg>"));
  cantFail(Builder.parsePassPipeline(Cleanup, "instsimplify," + Simplify));
  cantFail(Builder.parsePassPipeline(Branches, "sroa<preserve-cfg>,early-cse," +
                                                   Simplify + ",lower-switch"));
  cantFail(Builder.parsePassPipeline(LoopForms,
                                     "instsimplify,adce,loop-simplify,lcssa"));
}

void Flattener::run(FunctionPassManager &Passes, Function &Code) {
  Passes.run(Code, Analyses);
  // The steps between the runs change the code behind the manager's back.
  Analyses.clear(Code, "");
}

/// Callees are simplified first, so each is simplified once.
bool Flattener::inlineCalls(Function &Code) {
  Visited[&Code] = Progress::Started;
  size_t Size = Code.getInstructionCount();
  std::vector<CallBase *> Calls;
  for (Instruction &Inst : instructions(Code))
    if (auto *Call = dyn_cast<CallBase>(&Inst))
      Calls.push_back(Call);
  for (size_t I = 0; I != Calls.size(); ++I) {
    Function *Callee = Calls[I]->getCalledFunction();
    if (!Callee || Callee->isDeclaration())
      continue;
    if (!Visited.contains(Callee))
      inlineCalls(*Callee);
    // A recursive call stays a call.
    if (Visited[Callee] == Progress::Started)
      continue;
    Size += Callee->getInstructionCount();
    if (Visited[Callee] == Progress::TooLarge || Size > MostInstructions) {
      Visited[&Code] = Progress::TooLarge;
      return false;
    }
    InlineFunctionInfo Unused;
    InlineFunction(*Calls[I], Unused, /*MergeAttributes=*/false, nullptr,
                   /*InsertLifetime=*/false);
  }
  // They keep values from the variables of callers, and add branches.
  for (Instruction &Inst : make_early_inc_range(instructions(Code)))
    if (Inst.isLifetimeStartOrEnd() || isa<NoAliasScopeDeclInst>(Inst) ||
        isa<AssumeInst>(Inst))
      Inst.eraseFromParent();
  keepConstantOverruns(Code);
  run(Scalars, Code);
  forwardMembers(Code);
  if (Code.size() > 1)
    run(Cleanup, Code);
  Visited[&Code] = Progress::Flat;
  return true;
}

Function *Flattener::flatten(StringRef Kernel) {
  Function &Code = *Copy->getFunction(Kernel);
  if (Visited.contains(&Code) ? Visited[&Code] == Progress::TooLarge
                              : !inlineCalls(Code))
    return nullptr;
  copyWrittenParameters(Code);
  markExits(Code);
  run(Branches, Code);
  markTraps(Code);
  run(LoopForms, Code);
  return &Code;
}

} // namespace rure
