#include "Columns.h"

#include "llvm/IR/ConstantRange.h"

using namespace llvm;

namespace rure {

static ConstantRange rangeOf(const KernelCode &Code, const Scenario &Launch,
                             Reg Id, unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  const KernelInstruction &Inst = Code[Id];
  ConstantRange Any = ConstantRange::getFull(Inst.Bits);
  if (Inst.Kind == Opcode::Constant)
    return APInt(Inst.Bits, Inst.Number);
  if (Inst.is(SpecialRegister::ThreadIndex, Inst.Number))
    return {APInt(32, 0), APInt(32, *Launch.Block[Inst.Number])};
  if (Inst.is(SpecialRegister::BlockDim, Inst.Number))
    return APInt(32, *Launch.Block[Inst.Number]);
  if (Inst.Kind != Opcode::Arithmetic || Depth == Deepest)
    return Any;
  auto Operand = [&](unsigned Index) {
    return rangeOf(Code, Launch, Inst.Operands[Index], Depth + 1);
  };
  using Binary = ConstantRange (ConstantRange::*)(const ConstantRange &) const;
  static const std::map<Op, Binary> Operations = {
      {Op::Add, &ConstantRange::add},
      {Op::Sub, &ConstantRange::sub},
      {Op::Mul, &ConstantRange::multiply},
      {Op::UDiv, &ConstantRange::udiv},
      {Op::SDiv, &ConstantRange::sdiv},
      {Op::URem, &ConstantRange::urem},
      {Op::SRem, &ConstantRange::srem},
      {Op::Shl, &ConstantRange::shl},
      {Op::LShr, &ConstantRange::lshr},
      {Op::And, &ConstantRange::binaryAnd}};
  if (auto Known = Operations.find(Op(Inst.Index)); Known != Operations.end())
    return (Operand(0).*Known->second)(Operand(1));
  if (Inst.is(Op::SExt))
    return Operand(0).signExtend(Inst.Bits);
  return Inst.is(Op::ZExt) ? Operand(0).zeroExtend(Inst.Bits) : Any;
}

bool staysInRow(const KernelCode &Code, const Scenario &Launch, Reg Address,
                int64_t RowBytes) {
  ConstantRange Column(APInt(64, 0));
  for (; Code[Address].Kind == Opcode::Offset;
       Address = Code[Address].Operands[0]) {
    const KernelInstruction &Step = Code[Address];
    if (int64_t(Step.Number) % RowBytes == 0)
      continue;
    ConstantRange Bytes = rangeOf(Code, Launch, Step.Operands[1])
                              .sextOrTrunc(64)
                              .multiply(APInt(64, Step.Number));
    // A constant row is folded into the offset.
    const APInt *Fixed = Bytes.getSingleElement();
    Column = Column.add(Fixed ? APInt(64, Fixed->urem(RowBytes)) : Bytes);
  }
  return Code[Address].Kind == Opcode::Address &&
         Column.getUnsignedMax().ult(RowBytes);
}

} // namespace rure
