// What one thread of a kernel does, with every call inlined: a control-flow
// graph in SSA form. It is read before the optimiser, which would delete what
// is undefined. Integers and addresses are exact; all other arithmetic is
// opaque.

#ifndef RURE_PROGRAM_KERNELCODE_H
#define RURE_PROGRAM_KERNELCODE_H

#include "rure/Program/Value.h"

#include "llvm/ADT/Sequence.h"

namespace rure {

/// The index of an instruction, which also names its result.
using Reg = unsigned;
using BlockId = unsigned;

enum class Space { Global, Shared, DynamicShared, Local, Parameter };

inline bool isShared(Space In) {
  return In == Space::Shared || In == Space::DynamicShared;
}

/// A variable in memory. All extern __shared__ arrays are one.
struct MemoryObject {
  Space In = Space::Global;
  std::string Name;
  /// Nothing for an array without a bound.
  std::optional<uint64_t> Bytes;
  unsigned Alignment = 1;
  /// The bytes between the elements of an array, for each dimension.
  std::vector<uint64_t> Strides = {};
  /// For Space::Parameter.
  unsigned Parameter = 0;
  /// Of a small table that cannot change.
  std::vector<uint8_t> Contents = {};
};

enum class Opcode : uint8_t {
  // These have no effect.

  /// Number is the value.
  Constant,
  /// Of the object Index, plus Number bytes.
  Address,
  /// The bytes at the offset Number of the kernel's parameter Index.
  Parameter,
  /// Index is a SpecialRegister, and Number its axis.
  Special,
  /// Index is an Op. A comparison is negated if Number is 1.
  Arithmetic,
  /// Index is an IntegerFunction.
  Function,
  /// An address, plus a signed index times Number bytes.
  Offset,
  /// Some function of the operands, which Number tells from others. Index is 1
  /// if it takes many instructions, as a division or a sine does.
  Opaque,
  /// An operand for each predecessor of its block.
  Phi,
  /// Any value, and another each time.
  Unknown,

  // The first operand is an address, Number counts bytes, and Index is the
  // alignment that the access needs.

  Load,
  /// Of the second operand.
  Store,
  Atomic,
  /// From the second operand, whose alignment is Number. The third counts
  /// bytes.
  Copy,
  /// With the byte in the second operand. The third counts bytes.
  Fill,

  /// Assembly or a call, which uses what its operands point into as the
  /// ClobberFlags in Index say.
  Clobber,
  /// Threads may order themselves through memory here, by a flag or an
  /// mbarrier.
  Handshake,
  /// Index is a BarrierKind. Takes the barrier's number, and may take a count
  /// of threads.
  Barrier,
  /// Index is a WarpOperation. Takes the mask, unless that is unknown, and then
  /// the operands of the PTX instruction.
  Warp,
  /// Index is one of KernelCode::Collectives.
  Collective,
  /// If the operand holds. Index is a TrapKind.
  Trap,
  /// Waits for the grid before this one.
  WaitForGrid,
  /// Code that was not read, and that may hold a barrier.
  Unfollowed,
  /// Assembly that may end the thread.
  MayExit,
};

enum class SpecialRegister {
  ThreadIndex,
  Lane,
  /// The rest are the same for all threads of a block.
  BlockIndex,
  BlockDim,
  GridDim,
  DynamicSharedBytes,
  /// Zero unless the launch is cooperative.
  Cooperative,
};

enum class IntegerFunction { Ones, LeadingZeros, TrailingZeros, Reverse, High };

enum ClobberFlags : uint8_t {
  MayRead = 1,
  MayWrite = 2,
  NamesShared = 4,
  /// What it writes is a function of its operands, as with sincosf.
  IsMaths = 8,
};

enum class BarrierKind {
  /// __syncthreads(): all threads must meet at this very instruction.
  Aligned,
  Unaligned,
  /// The thread counts as arrived, and goes on.
  Arrive,
};

enum class WarpOperation {
  Sync,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  Any,
  All,
  Other,
};

enum class TrapKind {
  Trap,
  Assertion,
  /// Of a grid barrier, in a launch that is not cooperative.
  GridBarrier,
};

struct KernelInstruction {
  Opcode Kind = Opcode::Unknown;
  unsigned Bits = 0;
  unsigned Index = 0;
  uint64_t Number = 0;
  std::vector<Reg> Operands = {};
  /// Indexes KernelCode::Sites, whose first is no place at all.
  unsigned Site = 0;
  bool IsPointer = false;
  bool IsVolatile = false;
  /// What it reads need not have been set, as a struct's padding or the old
  /// value of an exchange.
  bool IsRaw = false;
  /// A sum or a product of a signed type.
  bool IsSigned = false;

  bool is(Op Operation) const {
    return Kind == Opcode::Arithmetic && Op(Index) == Operation;
  }
  bool is(SpecialRegister Read, unsigned Axis) const {
    return Kind == Opcode::Special && SpecialRegister(Index) == Read &&
           Number == Axis;
  }
  bool accessesMemory() const {
    return Kind >= Opcode::Load && Kind <= Opcode::Fill;
  }
  /// Of an access. A copy has two, and writes to the first.
  llvm::ArrayRef<Reg> addresses() const {
    return llvm::ArrayRef(Operands).take_front(Kind == Opcode::Copy ? 2 : 1);
  }
  bool writesMemory() const { return accessesMemory() && Kind != Opcode::Load; }
};

struct SourceSite {
  /// The innermost place in the user's code. File indexes KernelCode::Files.
  unsigned File = 0, Line = 0, Column = 0;
  /// The place in the kernel's own body that leads there.
  unsigned KernelLine = 0, KernelColumn = 0;

  auto operator<=>(const SourceSite &) const = default;
};

struct KernelBlock {
  /// Its instructions, of which those before Body are phis.
  Reg Begin = 0, Body = 0, End = 0;
  std::vector<BlockId> Predecessors;
  /// With none the thread ends. With two, the first is taken if Condition
  /// holds.
  std::vector<BlockId> Successors;
  Reg Condition = 0;
  BlockId Dominator = 0;
  /// The post-dominator, where all paths from here meet again. Paths that only
  /// lead to a trap are not in the graph.
  std::optional<BlockId> Join;
  /// The innermost.
  std::optional<unsigned> Loop;
};

/// A phi in a loop's header that changes in the same way in each iteration.
struct Recurrence {
  Reg Phi = 0;
  /// The instruction that gives its next value, and the other operand of that,
  /// which the loop does not change.
  Reg Next = 0, Step = 0;
};

struct KernelLoop {
  BlockId Header = 0;
  std::optional<unsigned> Parent;
  /// Where all paths out of it meet.
  std::optional<BlockId> Join;
  bool HasBarrier = false, HasWarpOperation = false;
  std::vector<Recurrence> Recurrences;
  /// Where its one way out compares the first recurrence with this value.
  std::optional<Reg> Bound;
};

/// A call of a library's class, such as cub::BlockReduce, that was instantiated
/// for one block.
struct Collective {
  std::string Name;
  unsigned Threads = 0;
  /// The call is told how many threads take part.
  bool TakesCount = false;
  /// Its threads hand one another values through shared memory.
  bool UsesShared = false;
};

struct KernelCode {
  /// Those from firstUniform() on are in no block. They have no effect, and the
  /// same value in all threads of a block.
  std::vector<KernelInstruction> Instructions;
  /// In reverse post-order, so the first is the entry.
  std::vector<KernelBlock> Blocks;
  std::vector<KernelLoop> Loops;
  std::vector<MemoryObject> Objects;
  std::vector<Collective> Collectives;
  std::vector<SourceSite> Sites;
  std::vector<std::string> Files;

  const KernelInstruction &operator[](Reg Id) const { return Instructions[Id]; }
  auto all() const { return llvm::seq<Reg>(Instructions.size()); }
  Reg firstUniform() const { return Blocks.back().End; }
  /// Not for a uniform instruction.
  BlockId blockOf(Reg Id) const;
  bool isInLoop(BlockId Block, unsigned Loop) const;
  bool dominates(BlockId Earlier, BlockId Later) const;
  bool postDominates(BlockId Later, BlockId Earlier) const;
  /// Line 0 where it has none.
  Location locationOf(Reg Id) const;
  /// The one value that \p Address is an offset from, in every run.
  std::optional<Reg> baseOf(Reg Address) const;
  bool has(Opcode Kind) const;
  /// Along any axis, unless one is given.
  bool reads(SpecialRegister Register,
             std::optional<unsigned> Axis = std::nullopt) const;
  bool usesSharedMemory() const;
};

/// "Tile[3][17]", for the element that holds the byte at \p Offset.
std::string elementName(const MemoryObject &Array, int64_t Offset);

} // namespace rure

#endif // RURE_PROGRAM_KERNELCODE_H
