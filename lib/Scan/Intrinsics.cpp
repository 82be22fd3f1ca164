#include "Intrinsics.h"

using namespace llvm;

namespace rure {

std::optional<Op> plainOperation(unsigned Opcode) {
  static const std::map<unsigned, Op> Operations = {
      {Instruction::Add, Op::Add},   {Instruction::Sub, Op::Sub},
      {Instruction::Mul, Op::Mul},   {Instruction::UDiv, Op::UDiv},
      {Instruction::SDiv, Op::SDiv}, {Instruction::URem, Op::URem},
      {Instruction::SRem, Op::SRem}, {Instruction::Shl, Op::Shl},
      {Instruction::LShr, Op::LShr}, {Instruction::AShr, Op::AShr},
      {Instruction::And, Op::And},   {Instruction::Or, Op::Or},
      {Instruction::Xor, Op::Xor},   {Instruction::ZExt, Op::ZExt},
      {Instruction::SExt, Op::SExt}, {Instruction::Trunc, Op::Trunc}};
  auto Found = Operations.find(Opcode);
  if (Found == Operations.end())
    return std::nullopt;
  return Found->second;
}

std::optional<ValueId> expandIntrinsic(IntrinsicInst &Call, ValueGraph &Graph,
                                       function_ref<ValueId(Value *)> Read) {
  if (!Call.getType()->isIntegerTy())
    return std::nullopt;
  unsigned Bits = Call.getType()->getIntegerBitWidth();
  auto Operand = [&](unsigned Index) {
    return Read(Call.getArgOperand(Index));
  };
  auto Number = [&](uint64_t Value) { return Graph.constant(Bits, Value); };
  auto Apply = [&](Op Kind, ValueId A, ValueId B) {
    return Graph.add({Kind, isComparison(Kind) ? 1 : Bits, 0, {A, B}});
  };
  auto Bit = [&](unsigned Position) {
    ValueId Shifted = Apply(Op::LShr, Operand(0), Number(Position));
    return Graph.add({Op::Trunc, 1, 0, {Shifted}});
  };

  switch (Intrinsic::ID Id = Call.getIntrinsicID()) {
  case Intrinsic::cttz:
  case Intrinsic::ctlz: {
    ValueId Count = Number(Bits);
    for (unsigned Zeros = Bits; Zeros-- != 0;) {
      ValueId IsSet = Bit(Id == Intrinsic::cttz ? Zeros : Bits - 1 - Zeros);
      Count = Graph.select(IsSet, Number(Zeros), Count);
    }
    // Not a choice among written constants: it takes after its operand.
    return Apply(Op::Or, Count, Apply(Op::And, Operand(0), Number(0)));
  }
  case Intrinsic::ctpop: {
    ValueId Sum = Apply(Op::And, Operand(0), Number(1));
    for (unsigned Position = 1; Position != Bits; ++Position)
      Sum =
          Apply(Op::Add, Sum, Graph.add({Op::ZExt, Bits, 0, {Bit(Position)}}));
    return Sum;
  }
  case Intrinsic::fshl: {
    ValueId Left = Apply(Op::URem, Operand(2), Number(Bits));
    ValueId High = Apply(Op::Shl, Operand(0), Left);
    ValueId Right = Apply(Op::Sub, Number(Bits), Left);
    return Apply(Op::Or, High, Apply(Op::LShr, Operand(1), Right));
  }
  case Intrinsic::abs: {
    ValueId Value = Operand(0), Zero = Number(0);
    ValueId IsNegative = Apply(Op::SLess, Value, Zero);
    return Graph.select(IsNegative, Apply(Op::Sub, Zero, Value), Value);
  }
  case Intrinsic::usub_sat: {
    ValueId A = Operand(0), B = Operand(1);
    ValueId Smaller = Graph.select(Apply(Op::ULess, A, B), A, B);
    return Apply(Op::Sub, A, Smaller);
  }
  default:
    return std::nullopt;
  }
}

} // namespace rure
