#include "KernelSelector.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace rure {

static void empty(Function &Code) {
  Code.dropAllReferences();
  IRBuilder<> Builder(BasicBlock::Create(Code.getContext(), "", &Code));
  if (Code.getReturnType()->isVoidTy())
    Builder.CreateRetVoid();
  else
    Builder.CreateUnreachable();
}

/// ptxas compiles a function that was not inlined for all its callers, and a
/// call through a pointer for every function whose address is taken.
static bool needsFunctions(Function &Kernel, const Globals &Reached) {
  return any_of(drop_begin(Reached),
                [](const GlobalValue *Each) {
                  return isa<Function>(Each) && !Each->isDeclaration();
                }) ||
         any_of(instructions(Kernel), [](const Instruction &Inst) {
           const auto *Call = dyn_cast<CallBase>(&Inst);
           return Call && Call->isIndirectCall();
         });
}

void KernelSelector::emitted(Module &Code) {
  if (wantsNone())
    for (Function &Each : Code)
      if (!Each.isDeclaration())
        empty(Each);
}

bool KernelSelector::isWanted(const Function &Kernel) const {
  return !Asked.Only ||
         is_contained(*Asked.Only, withoutUnitSuffix(Kernel.getName()));
}

void KernelSelector::beforeInlining(Module &Code, bool KeepsLocations) {
  if (wantsNone() || (!Asked.UsesKeys && !Asked.Only))
    return;
  std::vector<KernelGroup> Groups = groupKernels(Code);
  Globals All, Needed;
  for (const KernelGroup &Group : Groups)
    All.insert_range(Group.Reached);
  DynamicSharedAlignment = dynamicSharedAlignment(All);
  erase_if(Groups, [&](const KernelGroup &Group) {
    if (any_of(Group.Kernels, [&](Function *Each) { return isWanted(*Each); }))
      return false;
    for (const Function *Each : Group.Kernels)
      PassedOver.insert(Each->getName());
    return true;
  });

  std::vector<std::optional<Digest>> Digests(Groups.size());
  if (Asked.UsesKeys)
    Digests = digestGroups(Code, Groups);
  for (auto [Group, Shared] : zip_equal(Groups, Digests)) {
    if (!Shared) {
      Needed.insert_range(Group.Reached);
      continue;
    }
    bool IsKnown = true;
    GroupLines Lines = KeepsLocations ? linesOf(Group) : GroupLines();
    for (const Function *Each : Group.Kernels) {
      KernelOutcome &Own = Outcomes[Each->getName().str()];
      Own.Key = digestOf(serialize(std::tuple(
          *Shared, Each->getName(), DynamicSharedAlignment, Lines.Layout)));
      Own.Lines = Lines.Lines;
      IsKnown &= Asked.Known.contains(*Own.Key);
    }
    if (!IsKnown) {
      Needed.insert_range(Group.Reached);
      continue;
    }
    for (const Function *Each : Group.Kernels) {
      KernelOutcome &Own = Outcomes[Each->getName().str()];
      Own.Slots = Asked.Known.at(*Own.Key);
      Own.WasKnown = true;
      PassedOver.insert(Each->getName());
    }
  }

  for (GlobalValue *Each : All)
    if (auto *Unneeded = dyn_cast<Function>(Each);
        Unneeded && !Each->isDeclaration() && !Needed.contains(Each)) {
      for (auto Kind : {Attribute::AlwaysInline, Attribute::MinSize,
                        Attribute::OptimizeForSize})
        Unneeded->removeFnAttr(Kind);
      Unneeded->addFnAttr(Attribute::NoInline);
      Unneeded->addFnAttr(Attribute::OptimizeNone);
    }
}

KernelOutcomes KernelSelector::optimized(Module &Code) {
  Globals Used;
  for (Function &Kernel : Code) {
    if (!isDefinedKernel(Kernel))
      continue;
    Globals Reached = reachedFrom(Kernel);
    Used.insert_range(Reached);
    KernelOutcome &Own = Outcomes[Kernel.getName().str()];
    if (PassedOver.contains(Kernel.getName())) {
      empty(Kernel);
      continue;
    }
    Own.Slots = stackSlotsOf(Kernel);
    if (needsFunctions(Kernel, Reached))
      Own.Key.reset();
  }
  if (dynamicSharedAlignment(Used) != DynamicSharedAlignment)
    for (KernelOutcome &Each : make_second_range(Outcomes))
      if (!Each.WasKnown)
        Each.Key.reset();
  // The extern __shared__ arrays of an emptied kernel still pad the others.
  for (GlobalValue *Each : PassedOver.empty() ? Globals() : Used)
    if (Each->isDeclaration() && isa<GlobalVariable>(Each))
      appendToCompilerUsed(Code, Each);
  return std::move(Outcomes);
}

} // namespace rure
