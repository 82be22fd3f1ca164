#include "Translator.h"

#include "llvm/Support/ErrorHandling.h"

namespace rure {

static Term asBits(const Term &T) {
  return T.is_bool() ? Term(ite(T, T.ctx().bv_val(1, 1), T.ctx().bv_val(0, 1)))
                     : T;
}

Term resized(const Term &T, unsigned Bits, bool IsSigned) {
  Term Vector = asBits(T);
  unsigned Width = Vector.get_sort().bv_size();
  if (Width == Bits)
    return Vector;
  if (Width > Bits)
    return Vector.extract(Bits - 1, 0);
  return IsSigned ? sext(Vector, Bits - Width) : zext(Vector, Bits - Width);
}

Term Translator::term(ValueId Id) {
  if (auto Known = Translated.find(Id); Known != Translated.end())
    return Known->second;
  Term Result = translate(Graph[Id]);
  if (Graph[Id].Bits == 1 && !Result.is_bool())
    Result = Result == 1;
  return Translated.emplace(Id, Result).first->second;
}

Term Translator::translate(const ValueNode &Node) {
  switch (Node.Kind) {
  case Op::Constant:
    return Node.Bits == 1 ? Terms.truth(Node.Number)
                          : Terms.number(Node.Number, Node.Bits);
  case Op::Unknown:
  case Op::Counter:
    return Terms.unknown(Node.Bits, static_cast<Origin>(Node.Number),
                         Node.Kind == Op::Counter);
  case Op::Kernel:
    // Any address will do that is not null and not another kernel's.
    return Terms.number(Node.Number + 1);
  case Op::Parameter:
  case Op::DeviceAttribute:
  case Op::KernelAttribute:
  case Op::ThreadIndex:
  case Op::BlockIndex:
  case Op::BlockDim:
  case Op::GridDim:
  case Op::Round:
    if (std::optional<Term> Known = leaf(Node))
      return resized(*Known, Node.Bits);
    return Terms.unknown(Node.Bits, Origin::Outside);
  default:
    return operation(Node);
  }
}

Term Translator::operation(const ValueNode &Node) {
  Term A = term(Node.Operands[0]);
  if (Node.Operands.size() == 1)
    return resized(A, Node.Bits, Node.Kind == Op::SExt);
  Term B = term(Node.Operands[1]);
  if (Node.Kind == Op::Select)
    return ite(A, B, term(Node.Operands[2]));
  if (Node.Kind == Op::Equal)
    return A == B;
  if (A.is_bool() && Node.Kind == Op::And)
    return A && B;
  if (A.is_bool() && Node.Kind == Op::Or)
    return A || B;
  if (A.is_bool() && Node.Kind == Op::Xor)
    return B.is_true() ? !A : A != B;

  A = asBits(A);
  B = asBits(B);
  switch (Node.Kind) {
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return A * B;
  case Op::UDiv:
    return udiv(A, B);
  case Op::SDiv:
    return A / B;
  case Op::URem:
    return urem(A, B);
  case Op::SRem:
    return srem(A, B);
  case Op::Shl:
    return shl(A, B);
  case Op::LShr:
    return lshr(A, B);
  case Op::AShr:
    return ashr(A, B);
  case Op::And:
    return A & B;
  case Op::Or:
    return A | B;
  case Op::Xor:
    return A ^ B;
  case Op::ULess:
    return ult(A, B);
  case Op::SLess:
    return A < B;
  default:
    llvm_unreachable("not a binary operation");
  }
}

Term Translator::written(ValueId Id) {
  if (auto Known = Written.find(Id); Known != Written.end())
    return Known->second;
  const ValueNode &Node = Graph[Id];
  // A truth value only chooses between alternatives.
  Term Result = Terms.truth(true);
  if (Node.Bits == 1)
    return Result;
  if (Node.Operands.empty() || Node.Kind == Op::KernelAttribute) {
    Result = Terms.truth(Terms.unknownsIn(term(Id)).empty());
  } else if (Node.Kind == Op::Select) {
    Term Condition = term(Node.Operands[0]), Then = written(Node.Operands[1]);
    Result = ite(Condition, Then, written(Node.Operands[2]));
  } else {
    for (ValueId Operand : Node.Operands)
      Result = Result && written(Operand);
  }
  return Written.emplace(Id, Result).first->second;
}

Quantity Translator::quantity(ValueId Id) {
  Term Value = Terms.simplified(resized(term(Id), 64));
  return {Value, Value.is_numeral() ? Terms.truth(true)
                                    : Terms.simplified(written(Id))};
}

std::vector<Term> Translator::conditions(ValueId Guard) {
  std::vector<Term> Parts;
  for (ValueId Part : Graph.conjuncts(Guard)) {
    Term Simple = Terms.simplified(term(Part));
    Translated.insert_or_assign(Part, Simple);
    if (!Simple.is_true())
      Parts.push_back(Simple);
  }
  return Parts;
}

} // namespace rure
