#include "ValueReader.h"

#include "Intrinsics.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace rure {

using Guess = Approximation::Kind;

static unsigned bitsOf(const Value *V) {
  return V->getType()->isPointerTy() ? 64 : V->getType()->getIntegerBitWidth();
}

ValueReader::ValueReader(Function &Code, ValueGraph &Graph)
    : Graph(Graph), Dominators(Code), PostDominators(Code), Loops(Dominators) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Code)) {
    Order[Block] = Blocks.size();
    Blocks.push_back(Block);
  }
}

bool ValueReader::canRead(const Value *V) {
  return V->getType()->isIntOrPtrTy() && bitsOf(V) <= 64;
}

ValueId ValueReader::read(Value *V) {
  if (auto Known = Values.find(V); Known != Values.end())
    return Known->second;
  // Generated code can chain any number of operations.
  constexpr unsigned Deepest = 2000;
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > Deepest && !isa<Constant>(V))
    return Values[V] = unknown(*V, bitsOf(V), Guess::TooLarge);
  std::optional<ValueId> Id = readSpecial(V);
  if (!Id)
    Id = translate(V);
  return Values[V] = Id ? *Id : unknown(*V, bitsOf(V), std::nullopt);
}

ValueId ValueReader::readAs(Value *V, unsigned Bits) {
  if (bitsOf(V) == Bits)
    return read(V);
  return Graph.add(
      {bitsOf(V) < Bits ? Op::SExt : Op::Trunc, Bits, 0, {read(V)}});
}

std::optional<ValueId> ValueReader::translate(Value *V) {
  if (auto *Number = dyn_cast<ConstantInt>(V))
    return Graph.constant(bitsOf(V), Number->getZExtValue());
  if (isa<ConstantPointerNull>(V))
    return Graph.constant(64, 0);
  // Any address will do that differs from those of other functions and kernels.
  if (isa<Function>(V))
    return Graph.constant(64, (uint64_t(1) << 48) + Graph.Nodes.size());
  if (auto *Parameter = dyn_cast<Argument>(V);
      Parameter && V->getType()->isIntegerTy())
    return Graph.add({Op::Parameter, bitsOf(V), Parameter->getArgNo(), {}});

  if (auto *Phi = dyn_cast<PHINode>(V))
    return readPhi(*Phi);
  if (auto *Compare = dyn_cast<ICmpInst>(V))
    return readCompare(*Compare);
  if (auto *Load = dyn_cast<LoadInst>(V))
    return readTableEntry(*Load);
  if (auto *Freeze = dyn_cast<FreezeInst>(V))
    return read(Freeze->getOperand(0));
  if (auto *Choice = dyn_cast<SelectInst>(V)) {
    ValueId Condition = read(Choice->getCondition());
    ValueId Then = read(Choice->getTrueValue());
    return Graph.select(Condition, Then, read(Choice->getFalseValue()));
  }
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(V)) {
    ValueId A = read(Extreme->getLHS()), B = read(Extreme->getRHS());
    return Graph.select(compare(Extreme->getPredicate(), A, B), A, B);
  }

  if (auto *Call = dyn_cast<IntrinsicInst>(V))
    return expandIntrinsic(*Call, Graph,
                           [&](Value *Operand) { return read(Operand); });

  auto *Inst = dyn_cast<Instruction>(V);
  std::optional<Op> Kind =
      Inst ? plainOperation(Inst->getOpcode()) : std::nullopt;
  if (!Kind || !all_of(Inst->operand_values(), canRead))
    return std::nullopt;
  ValueNode Node{*Kind, bitsOf(V), 0, {}};
  for (Value *Operand : Inst->operand_values())
    Node.Operands.push_back(read(Operand));
  return Graph.add(std::move(Node));
}

std::optional<ValueId> ValueReader::readCompare(ICmpInst &Compare) {
  if (!canRead(Compare.getOperand(0)))
    return std::nullopt;
  ValueId A = read(Compare.getOperand(0));
  return compare(Compare.getPredicate(), A, read(Compare.getOperand(1)));
}

ValueId ValueReader::compare(CmpInst::Predicate Predicate, ValueId A,
                             ValueId B) {
  if (Predicate == CmpInst::ICMP_EQ)
    return Graph.equal(A, B);
  if (ICmpInst::isGT(Predicate))
    return compare(CmpInst::getSwappedPredicate(Predicate), B, A);
  if (ICmpInst::isLT(Predicate))
    return Graph.add(
        {CmpInst::isSigned(Predicate) ? Op::SLess : Op::ULess, 1, 0, {A, B}});
  return Graph.negation(compare(CmpInst::getInversePredicate(Predicate), A, B));
}

std::optional<ValueId> ValueReader::readPhi(PHINode &Phi) {
  BasicBlock *Block = Phi.getParent();
  if (any_of(Phi.blocks(),
             [&](BasicBlock *From) { return !isForward(From, Block); })) {
    ValueId Counter =
        unknown(*Block->getTerminator(), bitsOf(&Phi), Guess::LoopIteration);
    Counters[Counter] = &Phi;
    return Counter;
  }

  std::optional<ValueId> Result;
  for (auto [From, Incoming] : zip(Phi.blocks(), Phi.incoming_values())) {
    ValueId Then = read(Incoming);
    Result = Result ? Graph.select(entered(From, Block), Then, *Result) : Then;
  }
  return Result;
}

std::optional<ValueId> ValueReader::readTableEntry(LoadInst &Load) {
  constexpr uint64_t MostEntries = 64;
  const DataLayout &Layout = Load.getDataLayout();
  SmallMapVector<Value *, APInt, 4> Indexes;
  APInt Offset(Layout.getIndexTypeSizeInBits(Load.getPointerOperandType()), 0);
  Value *Base = Load.getPointerOperand();
  for (; auto *Address = dyn_cast<GEPOperator>(Base);
       Base = Address->getPointerOperand())
    if (!Address->collectOffset(Layout, Offset.getBitWidth(), Indexes, Offset))
      return std::nullopt;
  auto *Table = dyn_cast<GlobalVariable>(Base);
  if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer() ||
      Indexes.size() != 1 || !Indexes.front().second.isStrictlyPositive())
    return std::nullopt;
  auto [Index, Stride] = Indexes.front();
  uint64_t Bytes = Layout.getTypeAllocSize(Table->getValueType());
  if (Bytes / Stride.getZExtValue() > MostEntries)
    return std::nullopt;

  // An index outside the table is undefined, so any entry may stand for it. The
  // optimiser moves the 2 of "Table[I + 2]" into the offset, so I may be
  // negative; but so does the row of "Table[1][I]", where it may not.
  int64_t Step = Stride.getSExtValue(), Start = Offset.getSExtValue();
  std::optional<ValueId> Result;
  for (int64_t Row = -divideFloorSigned(Start, Step);
       Start + Row * Step < int64_t(Bytes); ++Row) {
    Constant *Cell =
        ConstantFoldLoadFromConst(Table->getInitializer(), Load.getType(),
                                  APInt(64, Start + Row * Step), Layout);
    if (!Cell)
      return std::nullopt;
    ValueId Entry = read(Cell);
    if (Row < 0 && Cell->getType()->isIntegerTy())
      Entry = Graph.incidental(Entry);
    ValueId Position = readAs(Index, 64);
    ValueId IsRow = Graph.equal(Position, Graph.constant(64, Row));
    Result = Result ? Graph.select(IsRow, Entry, *Result) : Entry;
  }
  return Result;
}

bool ValueReader::isForward(BasicBlock *From, BasicBlock *To) const {
  return Order.contains(From) && Order.lookup(From) < Order.lookup(To);
}

ValueId ValueReader::edge(BasicBlock *From, BasicBlock *To) {
  Instruction *Last = From->getTerminator();
  if (From->getUniqueSuccessor())
    return Graph.truth(true);
  if (auto *Branch = dyn_cast<BranchInst>(Last)) {
    ValueId Condition = read(Branch->getCondition());
    return Branch->getSuccessor(0) == To ? Condition
                                         : Graph.negation(Condition);
  }
  if (auto *Switch = dyn_cast<SwitchInst>(Last);
      Switch && canRead(Switch->getCondition())) {
    // The default is taken when no case that leads elsewhere is.
    bool IsDefault = Switch->getDefaultDest() == To;
    ValueId Subject = read(Switch->getCondition());
    ValueId Any = Graph.truth(false);
    for (const auto &Case : Switch->cases())
      if ((Case.getCaseSuccessor() == To) != IsDefault)
        Any =
            Graph.either(Any, Graph.equal(Subject, read(Case.getCaseValue())));
    return IsDefault ? Graph.negation(Any) : Any;
  }
  auto *Invoke = dyn_cast<InvokeInst>(Last);
  if (!Invoke)
    return unknown(*Last, 1, Guess::LostValue);
  // The block stands for the event that its last call throws.
  if (!Values.contains(From))
    Values[From] = unknown(*Last, 1, Guess::MayNotReturn);
  return Invoke->getUnwindDest() == To ? Values[From]
                                       : Graph.negation(Values[From]);
}

ValueId ValueReader::entered(BasicBlock *From, BasicBlock *To) {
  DomTreeNode *Top = Dominators[To]->getIDom();
  ValueId Condition = edge(From, To);
  for (DomTreeNode *Node = Dominators[From]; Node != Top;
       Node = Node->getIDom())
    Condition = Graph.both(afterDominator(Node->getBlock()), Condition);
  return Condition;
}

ValueId ValueReader::afterDominator(BasicBlock *Block) {
  if (auto Known = Steps.find(Block); Known != Steps.end())
    return Known->second;
  if (PostDominators.dominates(Block, Dominators[Block]->getIDom()->getBlock()))
    return Graph.truth(true);
  ValueId Any = Graph.truth(false);
  for (BasicBlock *From : predecessors(Block))
    if (isForward(From, Block))
      Any = Graph.either(Any, entered(From, Block));
    else if (!Dominators.dominates(Block, From))
      // A jump into the middle of a loop.
      Any = Graph.either(
          Any, unknown(*From->getTerminator(), 1, Guess::LoopIteration));
  return Steps[Block] = Any;
}

ValueId ValueReader::guard(BasicBlock *Block) {
  SmallVector<BasicBlock *> Below;
  DomTreeNode *Node = Dominators[Block];
  for (; Node->getIDom() && !Guards.contains(Node->getBlock());
       Node = Node->getIDom())
    Below.push_back(Node->getBlock());
  ValueId Result = Guards.lookup_or(Node->getBlock(), Graph.truth(true));
  for (BasicBlock *Next : reverse(Below)) {
    Result = Graph.both(Result, afterDominator(Next));
    Guards[Next] = Result;
  }
  return Result;
}

void ValueReader::assumeLoopEnds(Loop &Ended, ValueId Counter,
                                 ValueGraph::Substitution &Given) {
  for (BasicBlock *Last :
       {Ended.getHeader(), Ended.getLoopLatch(), Ended.getExitingBlock()}) {
    auto *Branch = Last ? dyn_cast<BranchInst>(Last->getTerminator()) : nullptr;
    if (!Branch || !Ended.isLoopExiting(Last) ||
        !isa<ICmpInst>(Branch->getCondition()))
      continue;
    ValueId Test = read(Branch->getCondition());
    if (is_contained(Graph.slice(Test), Counter))
      Given[Test] = Graph.truth(!Ended.contains(Branch->getSuccessor(0)));
  }
}

ValueId ValueReader::staysUntilEnd(Loop &Ended, BasicBlock *Block) {
  SmallVector<Loop::Edge> Exits;
  Ended.getExitEdges(Exits);
  ValueId Stays = Graph.truth(true);
  if (Exits.size() < 2)
    return Stays;
  SmallPtrSet<BasicBlock *, 32> Before(from_range, inverse_depth_first(Block));
  for (auto [From, To] : Exits)
    if (!Before.contains(To) && !isa<InvokeInst>(From->getTerminator()))
      Stays = Graph.both(Stays, Graph.negation(edge(From, To)));
  return Stays;
}

ValueId ValueReader::afterShortRun(Loop &Ended, ValueId Guard) {
  BasicBlock *Header = Ended.getHeader(), *Before = Ended.getLoopPredecessor(),
             *Latch = Ended.getLoopLatch(), *Exit = Ended.getExitBlock();
  if (!Before || !Latch || !Exit || Ended.getExitingBlock() != Header)
    return Guard;
  ValueId Leaves = edge(Header, Exit);
  auto [Choice, IsNew] = RunsOnce.try_emplace(&Ended);
  if (IsNew)
    Choice->second = Graph.input(1);
  ValueId Once = Choice->second;
  SmallVector<std::array<ValueId, 3>> Variables;
  for (PHINode &Phi : Header->phis())
    if (canRead(&Phi))
      Variables.push_back({read(&Phi),
                           read(Phi.getIncomingValueForBlock(Before)),
                           read(Phi.getIncomingValueForBlock(Latch))});
  ValueGraph::Substitution AtStart, AtEnd;
  for (auto [Counter, First, Next] : Variables)
    AtStart[Counter] = First;
  for (auto [Counter, First, Next] : Variables)
    AtEnd[Counter] = Graph.select(Once, Graph.substitute(Next, AtStart), First);
  ValueId Ends = Graph.both(
      Graph.either(Graph.negation(Once),
                   Graph.negation(Graph.substitute(Leaves, AtStart))),
      Graph.substitute(Leaves, AtEnd));
  return Graph.both(Graph.substitute(Guard, AtEnd),
                    Graph.either(Graph.negation(guard(Header)), Ends));
}

ValueId ValueReader::inFirstIteration(BasicBlock *Block, ValueId Guard) {
  SmallSetVector<Loop *, 4> Ended;
  // An inner loop may start from the counter of an outer one.
  for (unsigned Pass = 0;
       !Counters.empty() && Pass <= Loops.getLoopDepth(Block); ++Pass) {
    ValueGraph::Substitution Given;
    for (ValueId Id : Graph.slice(Guard)) {
      PHINode *Phi = Counters.lookup(Id);
      Loop *Own = Phi ? Loops.getLoopFor(Phi->getParent()) : nullptr;
      if (!Own || Own->getHeader() != Phi->getParent())
        continue;
      if (!Own->contains(Block)) {
        assumeLoopEnds(*Own, Id, Given);
        Ended.insert(Own);
      } else if (BasicBlock *Before = Own->getLoopPredecessor()) {
        ValueId First = read(Phi->getIncomingValueForBlock(Before));
        Given[Id] = First;
      }
    }
    Guard = Graph.substitute(Guard, Given);
  }
  for (Loop *Each : Ended)
    Guard = Graph.both(Guard, staysUntilEnd(*Each, Block));
  return Guard;
}

ValueId ValueReader::afterShortRuns(BasicBlock *Block, ValueId Guard) {
  // The last loop goes first, since it may start from an earlier one's result.
  SmallPtrSet<Loop *, 8> Tried;
  constexpr unsigned MostShortRuns = 16;
  while (!Counters.empty() && Tried.size() != MostShortRuns) {
    Loop *Last = nullptr;
    for (ValueId Id : Graph.slice(Guard))
      if (PHINode *Phi = Counters.lookup(Id))
        if (Loop *Own = Loops.getLoopFor(Phi->getParent());
            Own && Own->isOutermost() && !Own->contains(Block) &&
            !Tried.contains(Own) &&
            (!Last || isForward(Last->getHeader(), Own->getHeader())))
          Last = Own;
    if (!Last)
      break;
    Tried.insert(Last);
    Guard = afterShortRun(*Last, Guard);
  }
  return Guard;
}

} // namespace rure
