#include "DeviceMarkers.h"

#include "rure/Program/KernelCode.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace rure {
namespace {

bool isAssembly(const Instruction &Inst, StringRef Only) {
  return assemblyOf(&Inst).trim(" \t\n;") == Only;
}

bool isInGridBarrier(const Instruction &Inst) {
  for (const DILocation *Loc = Inst.getDebugLoc(); Loc;
       Loc = Loc->getInlinedAt())
    if (StringRef Name = Loc->getScope()->getSubprogram()->getName();
        (Name == "sync" || Name == "barrier_arrive") &&
        Loc->getFilename().ends_with("/cooperative_groups.h"))
      return true;
  return false;
}

std::optional<TrapKind> trapKindOf(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  if (!Call)
    return std::nullopt;
  if (Call->getIntrinsicID() == Intrinsic::trap || isAssembly(Inst, "trap"))
    return isInGridBarrier(Inst) ? TrapKind::GridBarrier : TrapKind::Trap;
  if (Call->getCalledOperand()->getName() == "__assertfail")
    return TrapKind::Assertion;
  return std::nullopt;
}

void insertTrapIf(Instruction &Before, Value *Condition, Instruction &Trap) {
  IRBuilder<> Builder(&Before);
  Builder.SetCurrentDebugLocation(Trap.getDebugLoc());
  Builder.CreateCall(Before.getModule()->getOrInsertFunction(
                         marker::TrapIf, Builder.getVoidTy(),
                         Builder.getInt1Ty(), Builder.getInt32Ty()),
                     {Condition, Builder.getInt32(int(*trapKindOf(Trap)))});
}

void returnFrom(Instruction &Last) {
  BasicBlock *Block = Last.getParent();
  changeToUnreachable(&Last);
  Block->getTerminator()->eraseFromParent();
  IRBuilder<>(Block).CreateRetVoid();
}

} // namespace

StringRef assemblyOf(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  if (!Call || !Call->isInlineAsm())
    return {};
  return cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
}

void markExits(Function &Code) {
  for (BasicBlock &Block : Code)
    for (Instruction &Inst : Block)
      if (const auto *Call = dyn_cast<CallBase>(&Inst);
          Call && (isAssembly(Inst, "exit") ||
                   Call->getIntrinsicID() == Intrinsic::nvvm_exit)) {
        returnFrom(Inst);
        break;
      }
}

void markTraps(Function &Code) {
  // For each block whose every path ends in the same trap: that trap. Null
  // stands for code that the program says is unreachable.
  DenseMap<BasicBlock *, Instruction *> Doomed;
  for (BasicBlock *Block : to_vector(post_order(&Code))) {
    auto Trap = find_if(*Block, trapKindOf);
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (Trap != Block->end()) {
      Doomed[Block] = &*Trap;
    } else if (isa<UnreachableInst>(Block->getTerminator())) {
      Doomed[Block] = nullptr;
    } else if (Branch && all_of(successors(Block), [&](BasicBlock *Next) {
                 return Doomed.contains(Next);
               })) {
      auto Ends = map_range(successors(Block), [&](BasicBlock *Next) {
        return Doomed.lookup(Next);
      });
      Instruction *First = *Ends.begin();
      Doomed[Block] = is_contained(Ends, nullptr) ? nullptr : First;
    } else if (Branch && Branch->isConditional()) {
      for (unsigned Side : {0, 1}) {
        auto Found = Doomed.find(Branch->getSuccessor(Side));
        if (Found == Doomed.end())
          continue;
        Value *Taken = Branch->getCondition();
        if (Found->second)
          insertTrapIf(*Branch,
                       Side ? IRBuilder<>(Branch).CreateNot(Taken) : Taken,
                       *Found->second);
        Branch->setCondition(ConstantInt::getBool(Code.getContext(), Side));
        ConstantFoldTerminator(Block);
        break;
      }
    }
  }
  if (auto Whole = Doomed.find(&Code.getEntryBlock()); Whole != Doomed.end()) {
    Instruction &Start = *Code.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    if (Whole->second)
      insertTrapIf(Start, ConstantInt::getTrue(Code.getContext()),
                   *Whole->second);
    returnFrom(Start);
  }
  EliminateUnreachableBlocks(Code);
}

void alignCasts(Module &Code, const CastAlignments &Casts, Locator &Where) {
  for (Function &Each : Code)
    for (Instruction &Inst : instructions(Each)) {
      auto *Copy = dyn_cast<MemCpyInst>(&Inst);
      auto *Length = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
      Value *Address = getLoadStorePointerOperand(&Inst);
      if (!Inst.getDebugLoc() || (!Length && !Address) ||
          isa_and_present<AllocaInst>(Address))
        continue;
      uint64_t Bytes =
          Length
              ? Length->getZExtValue()
              : Code.getDataLayout().getTypeAllocSize(getLoadStoreType(&Inst));
      Align Known = Length ? std::min(Copy->getDestAlign().valueOrOne(),
                                      Copy->getSourceAlign().valueOrOne())
                           : getLoadStoreAlignment(&Inst);
      if (Known.value() >= Bytes)
        continue;
      Location Line = Where.of(*Inst.getDebugLoc());
      Line.Column = 0;
      auto Cast = Casts.find({Line, Bytes});
      if (Cast == Casts.end() || Cast->second <= Known.value())
        continue;
      if (Address) {
        setLoadStoreAlignment(&Inst, Align(Cast->second));
      } else {
        Copy->setDestAlignment(Align(Cast->second));
        Copy->setSourceAlignment(Align(Cast->second));
      }
    }
}

void markCollective(Function &Member, unsigned Number) {
  for (User *By : Member.users())
    if (auto *Call = dyn_cast<CallBase>(By)) {
      IRBuilder<> Builder(Call);
      Builder.CreateCall(
          Member.getParent()->getOrInsertFunction(
              marker::Collective, Builder.getVoidTy(), Builder.getInt32Ty()),
          Builder.getInt32(Number));
    }
}

} // namespace rure
