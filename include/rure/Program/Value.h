// Integer values as the code computes them, with what is unknown left symbolic.

#ifndef RURE_PROGRAM_VALUE_H
#define RURE_PROGRAM_VALUE_H

#include "rure/Program/Approximation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace rure {

using ValueId = unsigned;

enum class Op {
  /// Number is the value.
  Constant,
  /// Each node is a value of its own. See ValueGraph::approximationOf.
  Unknown,
  /// Number is the function's argument.
  Parameter,
  /// The address of a kernel. Number indexes HostFacts::Kernels.
  Kernel,
  /// Number is a cudaDeviceAttr.
  DeviceAttribute,
  /// Number is a KernelQuery. The operands are the kernel and the query's own.
  KernelAttribute,
  /// Equal to its operand, a constant that the author did not choose for this
  /// use, such as the zero that a variable holds until it is set. A failure
  /// that needs this value is not worth a warning.
  Incidental,

  // These mean what they mean in LLVM IR. One bit is a truth value.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  ZExt,
  SExt,
  Trunc,
  Equal,
  ULess,
  SLess,
  Select,
};

inline bool isComparison(Op Kind) {
  return Kind == Op::Equal || Kind == Op::ULess || Kind == Op::SLess;
}

/// As dumps spell it.
llvm::StringRef nameOf(Op Kind);

/// What host code can ask the runtime about a kernel.
enum class KernelQuery {
  MaxThreads,
  Registers,
  StaticShared,
  LocalBytes,
  /// The architecture of the machine code, then of the PTX: 86 for sm_86.
  BinaryVersion,
  PtxVersion,
  /// Takes dynamic shared bytes and a limit on the block, 0 for none.
  BestBlock,
  /// Takes a block size and dynamic shared bytes.
  ActiveBlocks,
};

struct ValueNode {
  Op Kind = Op::Constant;
  unsigned Bits = 0;
  uint64_t Number = 0;
  std::vector<ValueId> Operands;

  auto operator<=>(const ValueNode &) const = default;
};

/// Operands come before their users, equal expressions share one node, and
/// operations on constants are folded.
class ValueGraph {
public:
  const ValueNode &operator[](ValueId Id) const { return Nodes[Id]; }

  ValueId add(ValueNode Node);
  ValueId constant(unsigned Bits, uint64_t Number);
  /// A value that whoever runs the program is free to choose, on any GPU.
  ValueId input(unsigned Bits);
  /// A value that was not followed, or else an input.
  ValueId unknown(unsigned Bits, const std::optional<Approximation> &Why);
  /// Records a guess on the unknown \p Id, unless it has one that weakens as
  /// much.
  void approximate(ValueId Id, const Approximation &Why);
  ValueId incidental(ValueId Id) {
    return add({Op::Incidental, Nodes[Id].Bits, 0, {Id}});
  }
  ValueId truth(bool Holds) { return constant(1, Holds); }
  ValueId both(ValueId A, ValueId B);
  ValueId either(ValueId A, ValueId B);
  ValueId negation(ValueId A);
  ValueId equal(ValueId A, ValueId B);
  ValueId select(ValueId Condition, ValueId Then, ValueId Else);

  std::optional<uint64_t> constantAt(ValueId Id) const;
  /// Null for an input, and for a node that is not Op::Unknown.
  const Approximation *approximationOf(const ValueNode &Node) const;

  /// The conditions that \p Condition is the conjunction of.
  std::vector<ValueId> conjuncts(ValueId Condition) const;

  /// Every node that the roots are computed from, themselves included; sorted.
  std::vector<ValueId> slice(llvm::ArrayRef<ValueId> Roots) const;

  /// True if any node that \p Roots are computed from is of one of \p Kinds.
  bool dependsOn(llvm::ArrayRef<ValueId> Roots, llvm::ArrayRef<Op> Kinds) const;

  using Substitution = llvm::DenseMap<ValueId, ValueId>;
  /// \p Id with nodes replaced. \p Replaced gains the users that changed, so
  /// the next call with it is cheaper.
  ValueId substitute(ValueId Id, Substitution &Replaced);

  /// \p Id with constants for the values that \p Guard requires to equal one,
  /// as the case of a switch does.
  ValueId assuming(ValueId Guard, ValueId Id);

  /// Copies in the slice of \p Other at \p Roots, or else all of it, and
  /// returns the new id of each such node. \p Replace may give a node of this
  /// graph to stand for one of its leaves.
  std::vector<ValueId>
  import(const ValueGraph &Other,
         llvm::function_ref<std::optional<ValueId>(const ValueNode &)> Replace,
         std::optional<llvm::ArrayRef<ValueId>> Roots = std::nullopt);

  ValueId import(const ValueGraph &Other, ValueId Root) {
    return import(
        Other, [](const ValueNode &) { return std::optional<ValueId>(); },
        llvm::ArrayRef(Root))[Root];
  }

  /// Saves memory. Nodes added later share none with the earlier ones.
  void dropIndex() { Index.clear(); }

  std::vector<ValueNode> Nodes;
  std::vector<Approximation> Approximations;

private:
  std::optional<ValueId> fold(const ValueNode &Node);

  std::map<ValueNode, ValueId> Index;
};

} // namespace rure

#endif // RURE_PROGRAM_VALUE_H
