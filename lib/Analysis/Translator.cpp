#include "rure/Analysis/Translator.h"

namespace rure {

Term Translator::unknown(unsigned Bits, Approximation::Kind Why) {
  // The solver keeps a pointer, and map nodes do not move.
  static thread_local std::map<Approximation::Kind, Approximation> Unlocated;
  return Terms.unknown(
      Bits, &Unlocated.try_emplace(Why, Approximation{Why}).first->second);
}

/// This bounds all recursion on a value, ours and Z3's. The solver would search
/// no such term anyway.
bool Translator::isTooDeep(ValueId Id) {
  constexpr unsigned Deepest = 600;
  while (Depths.size() <= Id) {
    unsigned Below = 0;
    for (ValueId Operand : Graph[Depths.size()].Operands)
      Below = std::max(Below, Depths[Operand] > Deepest ? 0 : Depths[Operand]);
    Depths.push_back(Below + 1);
  }
  return Depths[Id] > Deepest;
}

Term Translator::term(ValueId Id) {
  if (auto Known = Translated.find(Id); Known != Translated.end())
    return Known->second;
  Term Result = isTooDeep(Id)
                    ? unknown(Graph[Id].Bits, Approximation::Kind::TooLarge)
                    : translate(Graph[Id]);
  return Translated.emplace(Id, Result).first->second;
}

Term Translator::translate(const ValueNode &Node) {
  if (Node.Kind == Op::Constant)
    return Terms.number(Node.Number, Node.Bits);
  if (Node.Kind == Op::Unknown)
    return Terms.unknown(Node.Bits, Graph.approximationOf(Node));
  // Any address will do that is not null and not another kernel's.
  if (Node.Kind == Op::Kernel)
    return Terms.number(Node.Number + 1);
  if (Node.Kind < Op::Incidental)
    return resized(leaf(Node), Node.Bits);

  Term A = term(Node.Operands[0]);
  if (Node.Operands.size() == 1)
    return resized(A, Node.Bits, Node.Kind == Op::SExt);
  Term B = term(Node.Operands[1]);
  return Node.Kind == Op::Select ? ite(A, B, term(Node.Operands[2]))
                                 : apply(Node.Kind, A, B);
}

Term Translator::fromConstants(ValueId Id) {
  if (auto Known = FromConstants.find(Id); Known != FromConstants.end())
    return Known->second;
  const ValueNode &Node = Graph[Id];
  // A truth value only chooses between alternatives.
  Term Result = Terms.truth(true);
  if (Node.Bits == 1)
    return Result;
  if (Node.Kind == Op::Incidental) {
    Result = Terms.truth(false);
  } else if (Node.Kind < Op::Incidental || isTooDeep(Id)) {
    Result = Terms.truth(Terms.unknownsIn(term(Id)).empty());
  } else if (Node.Kind == Op::Select) {
    Term Condition = term(Node.Operands[0]);
    Term Then = fromConstants(Node.Operands[1]);
    Result = ite(Condition, Then, fromConstants(Node.Operands[2]));
    // A size that a trial launch chose is one that worked.
    for (unsigned Index : Terms.unknownsIn(Condition))
      if (const Approximation *Why = Terms[Index].Why;
          Why && Why->What == Approximation::Kind::Probe)
        Result = Terms.truth(false);
  } else {
    for (ValueId Operand : Node.Operands)
      Result = Result && fromConstants(Operand);
  }
  return FromConstants.emplace(Id, Result).first->second;
}

Quantity Translator::quantity(ValueId Id) {
  Term Value = resized(term(Id), 64).simplified();
  return {Value, Value.isNumber() ? Terms.truth(true)
                                  : fromConstants(Id).simplified()};
}

Term Translator::withoutWrapping(ValueId Id) {
  if (auto Known = Unwrapped.find(Id); Known != Unwrapped.end())
    return Known->second;
  const ValueNode &Node = Graph[Id];
  auto Operand = [&](unsigned Index) {
    return withoutWrapping(Node.Operands[Index]);
  };
  Term Result = resized(term(Id), 64, /*IsSigned=*/Node.Bits == 32);
  if (Node.Bits >= 32 && !isTooDeep(Id)) {
    if (Node.Kind == Op::Select)
      Result = ite(term(Node.Operands[0]), Operand(1), Operand(2));
    else if (Node.Kind == Op::Trunc || Node.Kind == Op::ZExt ||
             Node.Kind == Op::SExt)
      Result = Operand(0);
    else if (Node.Kind >= Op::Add && Node.Kind <= Op::Or)
      Result = apply(Node.Kind, Operand(0), Operand(1));
  }
  return Unwrapped.emplace(Id, Result).first->second;
}

std::vector<Term> Translator::conditions(ValueId Guard) {
  std::vector<Term> Parts;
  for (ValueId Part : Graph.conjuncts(Guard)) {
    Term Simple = term(Part).simplified();
    Translated.insert_or_assign(Part, Simple);
    if (!Simple.isTrue())
      Parts.push_back(Simple);
  }
  return Parts;
}

} // namespace rure
