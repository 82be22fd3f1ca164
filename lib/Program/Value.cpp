#include "rure/Program/Value.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace rure {

ValueId ValueGraph::add(ValueNode Node) {
  if (Node.Kind != Op::Unknown && Node.Kind != Op::Counter) {
    auto [Known, IsNew] = Index.try_emplace(Node, Nodes.size());
    if (!IsNew)
      return Known->second;
  }
  Nodes.push_back(std::move(Node));
  return Nodes.size() - 1;
}

ValueId ValueGraph::constant(unsigned Bits, uint64_t Number) {
  return add({Op::Constant, Bits, Number, {}});
}

ValueId ValueGraph::unknown(unsigned Bits, Origin From) {
  return add({Op::Unknown, Bits, static_cast<uint64_t>(From), {}});
}

ValueId ValueGraph::both(ValueId A, ValueId B) {
  if (std::optional<uint64_t> Known = constantAt(A))
    return *Known ? B : A;
  if (std::optional<uint64_t> Known = constantAt(B))
    return *Known ? A : B;
  return A == B ? A : add({Op::And, 1, 0, {A, B}});
}

ValueId ValueGraph::either(ValueId A, ValueId B) {
  if (std::optional<uint64_t> Known = constantAt(A))
    return *Known ? A : B;
  if (std::optional<uint64_t> Known = constantAt(B))
    return *Known ? B : A;
  return A == B ? A : add({Op::Or, 1, 0, {A, B}});
}

ValueId ValueGraph::negation(ValueId A) {
  if (std::optional<uint64_t> Known = constantAt(A))
    return truth(!*Known);
  return add({Op::Xor, 1, 0, {A, truth(true)}});
}

ValueId ValueGraph::equal(ValueId A, ValueId B) {
  return add({Op::Equal, 1, 0, {A, B}});
}

ValueId ValueGraph::select(ValueId Condition, ValueId Then, ValueId Else) {
  if (std::optional<uint64_t> Known = constantAt(Condition))
    return *Known ? Then : Else;
  if (Then == Else)
    return Then;
  if (Nodes[Then].Bits == 1 && constantAt(Else) == 0)
    return both(Condition, Then);
  return add({Op::Select, Nodes[Then].Bits, 0, {Condition, Then, Else}});
}

std::optional<uint64_t> ValueGraph::constantAt(ValueId Id) const {
  if (Nodes[Id].Kind != Op::Constant)
    return std::nullopt;
  return Nodes[Id].Number;
}

std::vector<ValueId> ValueGraph::conjuncts(ValueId Condition) const {
  std::vector<ValueId> Parts, Pending{Condition};
  llvm::DenseSet<ValueId> Seen;
  while (!Pending.empty()) {
    ValueId Id = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Id).second)
      continue;
    if (Nodes[Id].Kind == Op::And)
      llvm::append_range(Pending, Nodes[Id].Operands);
    else
      Parts.push_back(Id);
  }
  return Parts;
}

std::vector<ValueId> ValueGraph::slice(llvm::ArrayRef<ValueId> Roots) const {
  std::vector<ValueId> Found, Pending(Roots.begin(), Roots.end());
  llvm::DenseSet<ValueId> Seen;
  while (!Pending.empty()) {
    ValueId Id = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(Id).second)
      continue;
    Found.push_back(Id);
    llvm::append_range(Pending, Nodes[Id].Operands);
  }
  llvm::sort(Found);
  return Found;
}

ValueId ValueGraph::assuming(ValueId Guard, ValueId Id) {
  if (constantAt(Id))
    return Id;
  llvm::DenseMap<ValueId, ValueId> Replaced;
  for (ValueId Part : conjuncts(Guard))
    if (const ValueNode &Test = Nodes[Part];
        Test.Kind == Op::Equal && constantAt(Test.Operands[1]))
      Replaced[Test.Operands[0]] = Test.Operands[1];
  if (Replaced.empty())
    return Id;
  for (ValueId Old : slice(Id)) {
    ValueNode Node = Nodes[Old];
    for (ValueId &Operand : Node.Operands)
      Operand = Replaced.lookup_or(Operand, Operand);
    if (Node != Nodes[Old])
      Replaced.try_emplace(Old, add(std::move(Node)));
  }
  return Replaced.lookup_or(Id, Id);
}

std::vector<ValueId> ValueGraph::import(
    const ValueGraph &Other,
    llvm::function_ref<std::optional<ValueId>(const ValueNode &)> Replace,
    std::optional<llvm::ArrayRef<ValueId>> Roots) {
  std::vector<ValueId> NewIds(Other.Nodes.size()), Wanted(NewIds.size());
  if (Roots)
    Wanted = Other.slice(*Roots);
  else
    std::iota(Wanted.begin(), Wanted.end(), 0);
  for (ValueId Old : Wanted) {
    ValueNode Node = Other[Old];
    std::optional<ValueId> StandIn =
        Node.Operands.empty() ? Replace(Node) : std::nullopt;
    for (ValueId &Operand : Node.Operands)
      Operand = NewIds[Operand];
    NewIds[Old] = StandIn ? *StandIn : add(std::move(Node));
  }
  return NewIds;
}

} // namespace rure
