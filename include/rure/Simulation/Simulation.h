// Runs one block of a kernel, thread by thread, on what is known of a launch.
//
// Device memory is unknown, and so may be any size or argument. Where a branch
// depends on an unknown value, all that it may lead to is swept over: what is
// written there becomes unknown, and nothing there is a fault. So a fault
// happens whatever the unknown values are.

#ifndef RURE_SIMULATION_SIMULATION_H
#define RURE_SIMULATION_SIMULATION_H

#include "rure/Program/Kernel.h"
#include "rure/Program/KernelCode.h"

#include "llvm/ADT/BitVector.h"

#include <array>

namespace rure {

/// A number for each axis, where it is known.
using Coordinates = std::array<std::optional<uint32_t>, 3>;

/// Memory that an argument points into.
struct Buffer {
  std::optional<uint64_t> Bytes;
  /// 0 where it is unknown, and the pointer may be null.
  unsigned Alignment = 0;
  bool IsOnHost = false;

  auto operator<=>(const Buffer &) const = default;
};

struct KnownArgument {
  ArgumentSlot Slot;
  unsigned Bytes = 0;
  /// For a pointer, its offset.
  std::optional<uint64_t> Value;
  /// Indexes Scenario::Buffers.
  std::optional<unsigned> Into;

  auto operator<=>(const KnownArgument &) const = default;
};

struct Scenario {
  Coordinates Grid, Block;
  std::optional<uint64_t> SharedBytes;
  bool MayBeCooperative = false;
  std::vector<Buffer> Buffers;
  std::vector<KnownArgument> Arguments;

  /// Nothing unless the whole block is known.
  std::optional<unsigned> threads() const;
  /// False if the known extents rule it out.
  bool canStart() const;

  auto operator<=>(const Scenario &) const = default;
};

/// One thread at one instruction.
struct Event {
  Reg At = 0;
  /// Its rank in the block.
  unsigned Thread = 0;
  /// Of the innermost loop around the instruction, from 0.
  unsigned Iteration = 0;
  /// How often it has gone round the loops that hold a barrier.
  unsigned Rounds = 0;
};

struct Fault {
  enum class Kind {
    OutOfBounds,
    /// Offset is the whole address.
    WildAddress,
    /// Number is the alignment that it needs.
    Misaligned,
    HostMemory,
    /// In these two, First writes.
    Race,
    RaceInWarp,
    /// First waits at a barrier, which Second has gone past to another.
    SkipsBarrier,
    /// The same, but Second works on to the end of the kernel.
    PassesBarrier,
    /// The same, but Second has ended the loop that the barrier is in.
    EndsLoopEarly,
    /// Two threads of a warp wait at barriers on two sides of a branch.
    SplitsWarp,
    /// First reads what nothing wrote, and Second uses that.
    Uninitialized,
    /// First reads the lane Number, which takes no part; Second uses that.
    AbsentLane,
    /// Number is the mask in these two. It lacks the thread itself, or names
    /// Second, which waits elsewhere.
    NotInMask,
    MaskNamesOther,
    /// The collective is for Number threads.
    OtherBlockSize,
    Trap,
    /// First writes a value that it has from other threads, and none reads it.
    Unread,
  };

  Kind What = Kind::Trap;
  Coordinates Block = {};
  Event First = {};
  std::optional<Event> Second = std::nullopt;
  /// One of the code's objects, or past those one of the scenario's buffers.
  std::optional<unsigned> Object = std::nullopt;
  int64_t Offset = 0;
  uint64_t Bytes = 0;
  bool Writes = false, SecondWrites = false;
  uint64_t Number = 0;
  /// Why it may do no harm.
  std::optional<Approximation::Kind> Doubt = std::nullopt;

  /// Equal for two faults that one mistake would cause.
  std::pair<Kind, unsigned> cause() const {
    return {What, Object.value_or(First.At)};
  }
};

struct Trace {
  /// One for each cause.
  std::vector<Fault> Faults;
  /// The accesses that were not shown to stay inside their objects.
  llvm::BitVector Unproved;
  /// The end of the last byte of dynamic shared memory that is surely used.
  uint64_t DynamicSharedUsed = 0;
  /// Every thread was followed to its end.
  bool IsComplete = false;
  /// No value of device memory makes two of its threads race on shared memory.
  bool IsFreeOfRaces = false;
  /// It stopped at the limit of its steps, or of its memory.
  bool RanOut = false;
  /// Some thread made a choice on an unknown value.
  bool HasUnknownBranch = false;
  bool WritesGlobalMemory = false;
  uint64_t Steps = 0;
};

/// Of a block whose size is unknown, only the first thread is run.
Trace simulate(const KernelCode &Code, const Scenario &Launch,
               const Coordinates &Block);

} // namespace rure

#endif // RURE_SIMULATION_SIMULATION_H
