// Integer values as the code computes them, with what is unknown left symbolic.

#ifndef RURE_PROGRAM_VALUE_H
#define RURE_PROGRAM_VALUE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace rure {

using ValueId = unsigned;

/// Where an unknown value comes from, by how likely it is to tell of the GPU.
enum class Origin {
  /// The command line, a file, a library call: the same on every GPU.
  Input,
  /// Memory, or a caller that is out of sight.
  Outside,
  /// The result of code that is out of sight, or that asks about the GPU.
  Unseen,
};

enum class Op {
  /// Number is the value.
  Constant,
  /// Number is an Origin. Each node is a value of its own.
  Unknown,
  /// As Unknown, for a variable that a loop steps: it may skip values.
  Counter,
  /// Number is the function's argument.
  Parameter,
  /// The address of a kernel. Number indexes HostFacts::Kernels.
  Kernel,
  /// Number is a cudaDeviceAttr.
  DeviceAttribute,
  /// Number is a KernelQuery. The operands are the kernel and the query's own.
  KernelAttribute,
  /// In device code. Number is the axis.
  ThreadIndex,
  BlockIndex,
  BlockDim,
  GridDim,
  /// Any small number, which picks one round of the loop that Number counts.
  Round,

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

/// Operands come before their users, and equal expressions share one node.
class ValueGraph {
public:
  const ValueNode &operator[](ValueId Id) const { return Nodes[Id]; }

  ValueId add(ValueNode Node);
  ValueId constant(unsigned Bits, uint64_t Number);
  ValueId unknown(unsigned Bits, Origin From);
  ValueId truth(bool Holds) { return constant(1, Holds); }
  ValueId both(ValueId A, ValueId B);
  ValueId either(ValueId A, ValueId B);
  ValueId negation(ValueId A);
  ValueId equal(ValueId A, ValueId B);
  ValueId select(ValueId Condition, ValueId Then, ValueId Else);

  std::optional<uint64_t> constantAt(ValueId Id) const;

  /// The conditions that \p Condition is the conjunction of.
  std::vector<ValueId> conjuncts(ValueId Condition) const;

  /// Every node that the roots are computed from, themselves included; sorted.
  std::vector<ValueId> slice(llvm::ArrayRef<ValueId> Roots) const;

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

  /// Saves memory. Nodes added later share none with the earlier ones.
  void dropIndex() { Index.clear(); }

  std::vector<ValueNode> Nodes;

private:
  std::map<ValueNode, ValueId> Index;
};

} // namespace rure

#endif // RURE_PROGRAM_VALUE_H
