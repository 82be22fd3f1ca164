#include "rure/Analysis/ThreadOfLaunch.h"

#include "rure/Analysis/Indexing.h"

#include "llvm/Support/SaveAndRestore.h"

namespace rure {

/// The solver would search no deeper term.
constexpr unsigned Deepest = 200;

ThreadOfLaunch::ThreadOfLaunch(LaunchOnArch &Launch, Index Thread, Index Block)
    : Launch(Launch), Code(*Launch.code()), Thread(std::move(Thread)),
      Block(std::move(Block)) {}

std::optional<Term> ThreadOfLaunch::leaf(const KernelInstruction &Inst) {
  if (Inst.Kind == Opcode::Constant)
    return Launch.number(Inst.Number);
  if (Inst.Kind == Opcode::Parameter)
    return Launch.argument({Inst.Index, unsigned(Inst.Number)}, Inst.Bits);
  if (Inst.Kind != Opcode::Special)
    return std::nullopt;
  switch (SpecialRegister(Inst.Index)) {
  case SpecialRegister::ThreadIndex:
    return Thread[Inst.Number];
  case SpecialRegister::BlockIndex:
    return Block[Inst.Number];
  case SpecialRegister::BlockDim:
    return Launch.Block[Inst.Number].Value;
  case SpecialRegister::GridDim:
    return Launch.Grid[Inst.Number].Value;
  default:
    return std::nullopt;
  }
}

std::optional<Term> ThreadOfLaunch::choose(Reg Phi,
                                           Term (ThreadOfLaunch::*Read)(Reg)) {
  BlockId Own = Code.blockOf(Phi);
  const std::vector<BlockId> &From = Code.Blocks[Own].Predecessors;
  const std::vector<Reg> &Incoming = Code[Phi].Operands;
  if (From.size() != 2)
    return std::nullopt;
  if (From[0] >= Own || From[1] >= Own)
    return (this->*Read)(Incoming[From[0] >= Own]);
  BlockId Top = Code.Blocks[Own].Dominator;
  const KernelBlock &Fork = Code.Blocks[Top];
  auto Leads = [&](unsigned Side, unsigned Way) {
    BlockId Next = Fork.Successors[Side];
    return Next == Own ? From[Way] == Top
                       : Code.Blocks[Next].Predecessors.size() == 1 &&
                             Code.dominates(Next, From[Way]);
  };
  for (unsigned Way : {0, 1})
    if (Fork.Successors.size() == 2 && Leads(0, Way) && Leads(1, 1 - Way)) {
      Term Test = term(Fork.Condition), Then = (this->*Read)(Incoming[Way]);
      return ite(Test, Then, (this->*Read)(Incoming[1 - Way]));
    }
  return std::nullopt;
}

Term ThreadOfLaunch::translate(Reg Id) {
  const KernelInstruction &Inst = Code[Id];
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > Deepest || Inst.Kind != Opcode::Arithmetic) {
    std::optional<Term> Known = Depth <= Deepest && Inst.Kind == Opcode::Phi
                                    ? choose(Id, &ThreadOfLaunch::term)
                                    : leaf(Inst);
    return Known ? resized(*Known, Inst.Bits)
                 : Launch.Terms.unknown(Inst.Bits, nullptr);
  }
  Term A = term(Inst.Operands[0]);
  if (Inst.Operands.size() == 1)
    return resized(A, Inst.Bits, Inst.is(Op::SExt));
  Term B = term(Inst.Operands[1]);
  if (Inst.is(Op::Select))
    return ite(A, B, term(Inst.Operands[2]));
  Term Value = apply(Op(Inst.Index), A, B);
  return Inst.Number ? !Value : Value;
}

Term ThreadOfLaunch::term(Reg Id) {
  if (auto Known = Translated.find(Id); Known != Translated.end())
    return Known->second;
  Term Result = translate(Id);
  return Translated.emplace(Id, Result).first->second;
}

Term ThreadOfLaunch::withoutWrapping(Reg Id) {
  if (auto Known = Unwrapped.find(Id); Known != Unwrapped.end())
    return Known->second;
  const KernelInstruction &Inst = Code[Id];
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  auto Operand = [&](unsigned Index) {
    return withoutWrapping(Inst.Operands[Index]);
  };
  std::optional<Term> Wide;
  if (Inst.Bits < 32 || Depth > Deepest)
    Wide = std::nullopt;
  else if (Inst.Kind == Opcode::Special)
    Wide = leaf(Inst);
  else if (Inst.Kind == Opcode::Phi)
    Wide = choose(Id, &ThreadOfLaunch::withoutWrapping);
  else if (Inst.is(Op::Select))
    Wide = ite(term(Inst.Operands[0]), Operand(1), Operand(2));
  else if (Inst.is(Op::Trunc) || Inst.is(Op::ZExt) || Inst.is(Op::SExt))
    Wide = Operand(0);
  else if (Inst.Kind == Opcode::Arithmetic && Op(Inst.Index) <= Op::Or)
    Wide = apply(Op(Inst.Index), Operand(0), Operand(1));
  Term Result = Wide ? *Wide : resized(term(Id), 64, Inst.Bits == 32);
  return Unwrapped.emplace(Id, Result).first->second;
}

Term ThreadOfLaunch::decidedGuard(BlockId Block) {
  Term All = Launch.Terms.truth(true);
  for (auto [Condition, Holds] : testsBefore(Code, Block))
    if (Term Test = term(Condition); Launch.inputs().determine(Test))
      All = All && (Holds ? Test : !Test);
  return All;
}

} // namespace rure
