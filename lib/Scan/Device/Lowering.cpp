#include "Lowering.h"

#include "../Intrinsics.h"
#include "Calls.h"
#include "Recurrences.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace rure {
namespace {

bool isExact(const Value *V) {
  return V->getType()->isIntOrPtrTy() &&
         V->getType()->getScalarSizeInBits() <= 64;
}

/// The reads by which \p Blocks may learn that another thread has written.
/// Beside a fence, a \p Plain one may do.
void findPolls(ArrayRef<BasicBlock *> Blocks, bool Plain,
               DenseSet<const Value *> &Polls) {
  constexpr size_t MostOperands = 32;
  for (const BasicBlock *Block : Blocks) {
    SmallSetVector<const Instruction *, 8> Tested;
    Tested.insert(Block->getTerminator());
    for (size_t I = 0; I != std::min(Tested.size(), MostOperands); ++I) {
      const Instruction &Inst = *Tested[I];
      const auto *Call = dyn_cast<CallBase>(&Inst);
      if (Inst.isVolatile() || Inst.isAtomic() ||
          (isa<LoadInst>(Inst) && Plain) || (Call && readsAtomically(*Call)))
        Polls.insert(&Inst);
      else if (!isa<LoadInst>(Inst))
        for (const Value *Operand : Inst.operand_values())
          if (const auto *From = dyn_cast<Instruction>(Operand))
            Tested.insert(From);
    }
  }
}

bool hasFence(ArrayRef<BasicBlock *> Blocks) {
  return any_of(
      Blocks, [](const BasicBlock *Block) { return any_of(*Block, isFence); });
}

class Lowering {
public:
  Lowering(Function &Kernel, Locator &Where)
      : Out(Kernel, Where), Dominators(Kernel), PostDominators(Kernel),
        Loops(Dominators) {
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Kernel)) {
      BlockIds[Block] = Blocks.size();
      Blocks.push_back(Block);
    }
    for (const Loop *Outermost : Loops)
      findPolls(Outermost->getBlocks(), hasFence(Outermost->getBlocks()),
                Polls);
    if (hasFence(Blocks))
      findPolls(Blocks, /*Plain=*/false, Polls);
  }

  KernelCode run() {
    for (const Loop *Each : Loops.getLoopsInPreorder())
      addLoop(*Each);
    for (BasicBlock *Block : Blocks)
      addBlock(*Block);
    for (BasicBlock *Block : Blocks)
      for (PHINode &Phi : Block->phis()) {
        std::vector<Reg> Incoming;
        for (BasicBlock *From : predecessors(Block))
          Incoming.push_back(Out.valueOf(Phi.getIncomingValueForBlock(From)));
        Out.Code.Instructions[Out.valueOf(&Phi)].Operands = Incoming;
      }
    KernelCode Code = Out.finish();
    describeLoops(Code);
    return Code;
  }

private:
  std::optional<BlockId> joinOf(const BasicBlock *Block, const Loop *Outside) {
    do
      Block = PostDominators[Block]->getIDom()->getBlock();
    while (Block && Outside && Outside->contains(Block));
    return Block ? std::optional(BlockIds[Block]) : std::nullopt;
  }

  std::optional<unsigned> idOf(const Loop *Around) {
    return Around ? std::optional(LoopIds[Around]) : std::nullopt;
  }

  void addLoop(const Loop &Each) {
    LoopIds[&Each] = Out.Code.Loops.size();
    KernelLoop &Made = Out.Code.Loops.emplace_back();
    Made.Header = BlockIds[Each.getHeader()];
    Made.Parent = idOf(Each.getParentLoop());
    Made.Join = joinOf(Each.getHeader(), &Each);
  }

  void addBlock(BasicBlock &Block) {
    KernelBlock Made;
    Made.Begin = Made.Body = Out.Code.Instructions.size();
    for (Instruction &Inst : drop_end(Block)) {
      Out.setSource(Inst);
      if (Polls.contains(&Inst))
        Out.add({Opcode::Handshake});
      // A variable that nothing uses needs no object.
      if (auto *Variable = dyn_cast<AllocaInst>(&Inst);
          !Variable || !Variable->isStaticAlloca())
        Out.define(Inst, lower(Inst));
      Made.Body += isa<PHINode>(Inst);
    }
    Made.End = Out.Code.Instructions.size();
    for (BasicBlock *From : predecessors(&Block))
      Made.Predecessors.push_back(BlockIds[From]);
    for (BasicBlock *To : successors(&Block))
      Made.Successors.push_back(BlockIds[To]);
    if (Made.Successors.size() == 2)
      Made.Condition =
          Out.valueOf(cast<BranchInst>(Block.getTerminator())->getCondition());
    if (const DomTreeNode *Above = Dominators[&Block]->getIDom())
      Made.Dominator = BlockIds[Above->getBlock()];
    Made.Join = joinOf(&Block, nullptr);
    Made.Loop = idOf(Loops.getLoopFor(&Block));
    Out.Code.Blocks.push_back(std::move(Made));
  }

  std::vector<Reg> operandsOf(Instruction &Inst) {
    std::vector<Reg> All;
    for (Value *Operand : Inst.operand_values())
      All.push_back(Out.valueOf(Operand));
    return All;
  }

  Reg lower(Instruction &Inst) {
    unsigned Bits = Out.bitsOf(Inst);
    if (isa<PHINode>(Inst))
      return Out.add({Opcode::Phi, Bits});
    if (auto *Call = dyn_cast<CallBase>(&Inst))
      return lowerCall(*Call, Out);
    if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(Inst))
      return lowerAccess(Inst);
    if (isa<SelectInst>(Inst) && Inst.getOperand(0)->getType()->isIntegerTy())
      return Out.arithmetic(Op::Select, Bits, operandsOf(Inst));
    if (isa<FreezeInst, AddrSpaceCastInst>(Inst) ||
        (isa<BitCastInst>(Inst) && !Inst.getType()->isVectorTy() &&
         !Inst.getOperand(0)->getType()->isVectorTy()))
      return Out.valueOf(Inst.getOperand(0));
    if (isExact(&Inst) && all_of(Inst.operand_values(), isExact))
      if (std::optional<Reg> Exact = lowerInteger(Inst))
        return *Exact;
    // Of a vector or a struct, only a part may be used.
    bool MovesParts =
        isa<InsertElementInst, ExtractElementInst, InsertValueInst,
            ExtractValueInst, ShuffleVectorInst>(Inst);
    uint64_t Which = Inst.getOpcode();
    if (auto *Part = dyn_cast<ExtractValueInst>(&Inst))
      Which += Part->getIndices().back() << 8;
    return Out.add(
        {.Kind = isa<AllocaInst>(Inst) ? Opcode::Unknown : Opcode::Opaque,
         .Bits = Bits,
         .Index = Inst.getOpcode() == Instruction::FDiv,
         .Number = Which,
         .Operands = operandsOf(Inst),
         .IsRaw = MovesParts});
  }

  std::optional<Reg> lowerInteger(Instruction &Inst) {
    unsigned Bits = Out.bitsOf(Inst);
    if (auto *Element = dyn_cast<GetElementPtrInst>(&Inst))
      return lowerAddress(*Element);
    std::vector<Reg> Operands = operandsOf(Inst);
    if (auto *Compare = dyn_cast<ICmpInst>(&Inst))
      return Out.compare(Compare->getPredicate(), Operands[0], Operands[1]);
    if (isa<PtrToIntInst, IntToPtrInst>(Inst)) {
      unsigned From = Out.bitsOf(*Inst.getOperand(0));
      return From == Bits ? Operands[0]
                          : Out.arithmetic(From < Bits ? Op::ZExt : Op::Trunc,
                                           Bits, Operands);
    }
    std::optional<Op> Kind = plainOperation(Inst.getOpcode());
    if (!Kind)
      return std::nullopt;
    return Out.add({.Kind = Opcode::Arithmetic,
                    .Bits = Bits,
                    .Index = unsigned(*Kind),
                    .Operands = std::move(Operands),
                    .IsSigned = isa<OverflowingBinaryOperator>(Inst) &&
                                Inst.hasNoSignedWrap()});
  }

  Reg lowerAddress(GetElementPtrInst &Element) {
    Reg Address = Out.valueOf(Element.getPointerOperand());
    auto Add = [&](Reg Index, uint64_t Stride) {
      Address = Out.add({Opcode::Offset, 64, 0, Stride, {Address, Index}});
    };
    SmallMapVector<Value *, APInt, 4> Indexes;
    APInt Fixed(Out.Layout.getIndexTypeSizeInBits(Element.getType()), 0);
    Element.collectOffset(Out.Layout, Fixed.getBitWidth(), Indexes, Fixed);
    if (!Fixed.isZero())
      Add(Out.constant(64, Fixed.getSExtValue()), 1);
    for (auto &[Index, Stride] : Indexes)
      Add(Out.valueOf(Index), Stride.getSExtValue());
    return Address;
  }

  /// A member of a struct that the kernel takes by value.
  std::optional<Reg> readMember(LoadInst &Load) {
    APInt Offset(
        Out.Layout.getIndexTypeSizeInBits(Load.getPointerOperandType()), 0);
    auto *Whole = dyn_cast<Argument>(
        Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
            Out.Layout, Offset, /*AllowNonInbounds=*/true));
    if (!Whole || !Whole->hasByValAttr() || !isExact(&Load) ||
        Offset.uge(Whole->getPassPointeeByValueCopySize(Out.Layout)))
      return std::nullopt;
    return Out.add({.Kind = Opcode::Parameter,
                    .Bits = Out.bitsOf(Load),
                    .Index = Whole->getArgNo(),
                    .Number = Offset.getZExtValue(),
                    .IsPointer = Load.getType()->isPointerTy()});
  }

  Reg lowerAccess(Instruction &Inst) {
    auto *Load = dyn_cast<LoadInst>(&Inst);
    if (std::optional<Reg> Member = Load ? readMember(*Load) : std::nullopt)
      return *Member;
    KernelInstruction Made{.Kind = Load ? Opcode::Load : Opcode::Atomic,
                           .Bits = Out.bitsOf(Inst),
                           .Operands = operandsOf(Inst),
                           .IsVolatile = Inst.isVolatile() || Inst.isAtomic()};
    Type *Accessed = Load ? Load->getType() : Inst.getOperand(1)->getType();
    if (auto *Store = dyn_cast<StoreInst>(&Inst)) {
      Accessed = Store->getValueOperand()->getType();
      std::swap(Made.Operands[0], Made.Operands[1]);
      Made.Kind = Store->isAtomic() ? Opcode::Atomic : Opcode::Store;
    }
    Made.Number = Out.Layout.getTypeStoreSize(Accessed);
    Made.Index = isa<LoadInst, StoreInst>(Inst)
                     ? getLoadStoreAlignment(&Inst).value()
                     : Made.Number;
    // SROA makes such loads of a struct that is copied whole.
    Made.IsRaw =
        Inst.getName().contains("copyload") && !Accessed->isFloatingPointTy();
    if (auto *Update = dyn_cast<AtomicRMWInst>(&Inst);
        Made.Kind == Opcode::Atomic)
      Made.IsRaw = !Update || Update->getOperation() == AtomicRMWInst::Xchg;
    return Out.add(std::move(Made));
  }

  CodeBuilder Out;
  DominatorTree Dominators;
  PostDominatorTree PostDominators;
  LoopInfo Loops;
  std::vector<BasicBlock *> Blocks;
  DenseMap<const BasicBlock *, BlockId> BlockIds;
  DenseMap<const Loop *, unsigned> LoopIds;
  DenseSet<const Value *> Polls;
};

} // namespace

KernelCode lowerKernel(Function &Kernel, Locator &Where) {
  return Lowering(Kernel, Where).run();
}

} // namespace rure
