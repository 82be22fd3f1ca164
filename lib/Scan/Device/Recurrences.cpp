#include "Recurrences.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

static bool isInvariant(const KernelCode &Code, Reg Id, unsigned Loop) {
  return Id >= Code.firstUniform() || !Code.isInLoop(Code.blockOf(Id), Loop);
}

static std::optional<Recurrence> recurrenceOf(const KernelCode &Code, Reg Phi,
                                              unsigned Loop) {
  const KernelBlock &Header = Code.Blocks[Code.Loops[Loop].Header];
  if (Header.Predecessors.size() != 2)
    return std::nullopt;
  Reg Next = Code[Phi].Operands[Code.isInLoop(Header.Predecessors[1], Loop)];
  const KernelInstruction &Change = Code[Next];
  if ((Change.Kind != Opcode::Arithmetic && Change.Kind != Opcode::Offset) ||
      Change.Operands.size() != 2)
    return std::nullopt;
  Reg First = Change.Operands[0], Step = Change.Operands[1];
  if (Step == Phi && (Change.is(Op::Add) || Change.is(Op::Mul)))
    std::swap(First, Step);
  if (First != Phi || !isInvariant(Code, Step, Loop))
    return std::nullopt;
  return Recurrence{Phi, Next, Step};
}

/// The header is the only way out.
static void findBound(KernelCode &Code, unsigned Loop) {
  KernelLoop &Counted = Code.Loops[Loop];
  const KernelInstruction &Test = Code[Code.Blocks[Counted.Header].Condition];
  if (Test.Kind != Opcode::Arithmetic || !isComparison(Op(Test.Index)))
    return;
  for (unsigned Side : {0, 1}) {
    Reg Tested = Test.Operands[Side], Bound = Test.Operands[1 - Side];
    if (Code[Tested].is(Op::SExt) || Code[Tested].is(Op::ZExt))
      Tested = Code[Tested].Operands[0];
    auto Counter =
        std::ranges::find(Counted.Recurrences, Tested, &Recurrence::Phi);
    if (Counter != Counted.Recurrences.end() &&
        isInvariant(Code, Bound, Loop)) {
      std::swap(*Counter, Counted.Recurrences.front());
      Counted.Bound = Bound;
    }
  }
}

void describeLoops(KernelCode &Code) {
  std::vector<std::vector<BlockId>> Exiting(Code.Loops.size());
  for (auto [Id, Block] : enumerate(Code.Blocks))
    for (std::optional<unsigned> Around = Block.Loop; Around;
         Around = Code.Loops[*Around].Parent) {
      for (Reg Each : seq(Block.Body, Block.End)) {
        Code.Loops[*Around].HasBarrier |= Code[Each].Kind == Opcode::Barrier;
        Code.Loops[*Around].HasWarpOperation |= Code[Each].Kind == Opcode::Warp;
      }
      if (any_of(Block.Successors,
                 [&](BlockId Next) { return !Code.isInLoop(Next, *Around); }))
        Exiting[*Around].push_back(Id);
    }
  for (auto [Index, Loop] : enumerate(Code.Loops)) {
    const KernelBlock &Header = Code.Blocks[Loop.Header];
    for (Reg Phi : seq(Header.Begin, Header.Body))
      if (std::optional<Recurrence> Found = recurrenceOf(Code, Phi, Index))
        Loop.Recurrences.push_back(*Found);
    if (Exiting[Index] == std::vector{Loop.Header})
      findBound(Code, Index);
  }
}

} // namespace rure
