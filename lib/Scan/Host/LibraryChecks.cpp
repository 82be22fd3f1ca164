#include "LibraryChecks.h"

#include "Markers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace rure {

static bool isInLibrary(const Instruction &Inst, Locator &Where) {
  const DILocation *Own = Where.userFrame(Inst.getDebugLoc());
  for (const DILocation *Loc = Inst.getDebugLoc(); Loc != Own;
       Loc = Loc->getInlinedAt())
    if (Where.Libraries.contains(Loc->getScope()->getSubprogram()))
      return true;
  return false;
}

/// Whether the library itself reads it, from memory or from a call.
static bool readsLibraryState(Value *Condition, Locator &Where) {
  SetVector<Value *> Reached;
  Reached.insert(Condition);
  for (size_t I = 0; I != Reached.size(); ++I) {
    auto *Inst = dyn_cast<Instruction>(Reached[I]);
    auto *Call = dyn_cast_or_null<CallBase>(Inst);
    auto *Load = dyn_cast_or_null<LoadInst>(Inst);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Inst || (Callee && isModel(*Callee)) ||
        (Load && isa<Argument>(getUnderlyingObject(Load->getPointerOperand()))))
      continue;
    if (!Load && (!Call || isa<IntrinsicInst>(Call)))
      Reached.insert_range(Inst->operand_values());
    else if (isInLibrary(*Inst, Where))
      return true;
  }
  return false;
}

bool passLibraryChecks(Function &Code, Locator &Where,
                       const FunctionSet &Launchers) {
  if (Where.Libraries.empty())
    return false;
  BlockSet Useful = blocksReaching(Code, [&](const Instruction &Inst) {
    return isa<ReturnInst>(Inst) || callsOneOf(Inst, Launchers);
  });
  bool Changed = false;
  for (BasicBlock &Block : Code) {
    auto *Test = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Test || !Test->isConditional())
      continue;
    bool Then = Useful.contains(Test->getSuccessor(0));
    if (Then != Useful.contains(Test->getSuccessor(1)) &&
        isInLibrary(*Test, Where) &&
        readsLibraryState(Test->getCondition(), Where)) {
      Test->setCondition(ConstantInt::getBool(Code.getContext(), Then));
      Changed = true;
    }
  }
  return Changed;
}

} // namespace rure
