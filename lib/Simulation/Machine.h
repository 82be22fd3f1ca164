// One block while it runs. Its threads take turns, and each runs until it has
// to wait for others. Each group of members has a source file of its own.

#ifndef RURE_LIB_SIMULATION_MACHINE_H
#define RURE_LIB_SIMULATION_MACHINE_H

#include "Contents.h"
#include "History.h"
#include "rure/Simulation/AccessLog.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace rure {

enum class Status {
  Running,
  AtBarrier,
  AtWarpOperation,
  /// It has swept over barriers, which it may or may not have met.
  AfterSweep,
  /// At the header of a long loop with barriers, to skip iterations together.
  AtLongLoop,
  Ended,
};

struct LoopProgress {
  unsigned Iteration = 0;
  /// The count of steps when it was entered.
  uint64_t Start = 0;
  /// For the log, what the thread had done by then.
  size_t LoggedBefore = 0;
  double OperationsBefore = 0;
};

struct Thread {
  unsigned Rank = 0;
  Status State = Status::Running;
  BlockId Block = 0;
  Reg Next = 0;
  /// The instruction that it waits at, or for a sweep or a loop the block.
  unsigned WaitsAt = 0;
  llvm::SmallVector<Datum, 4> Operands;
  /// The values that outlive a turn.
  Datum *Saved = nullptr;
  std::vector<LoopProgress> Loops;
  /// By Object::Local.
  std::vector<Contents> Locals;
  uint64_t Steps = 0;
  double Operations = 0;
  unsigned Rounds = 0;
  /// Since the last barrier: its latest write and branch, and the block from
  /// which it left a loop with barriers.
  std::optional<Event> LastWrite;
  std::optional<BlockId> LastBranch, LeftLoopAt;

  void forgetPath() {
    LastWrite.reset();
    LastBranch = LeftLoopAt = std::nullopt;
  }

  unsigned warp() const { return Rank / WarpLanes; }
  unsigned lane() const { return Rank % WarpLanes; }
};

struct Object {
  Space In = Space::Global;
  std::optional<uint64_t> Bytes;
  /// As Buffer::Alignment.
  unsigned Alignment = 0;
  bool IsOnHost = false;
  /// Values says what it holds; for a local one, the thread does.
  bool HoldsValues = false;
  Contents Values = Contents();
  unsigned Local = 0;
  /// For shared memory, by cell.
  std::vector<History> Cells = {};
  /// The first and the latest interval with a write to an unknown place in it.
  uint32_t FirstBlurredIn = UINT32_MAX, LastBlurredIn = UINT32_MAX;
  bool MayBeReadAnywhere = false;
};

/// A read of a value that nothing set, which is a fault once it is used.
struct UndefinedRead {
  Fault Found;
  uint32_t Interval = 0;
};

class Machine {
public:
  /// With \p TrustsShared unset, no value is followed through shared memory.
  Machine(const KernelCode &Code, const Scenario &Launch,
          const Coordinates &Block, bool TrustsShared);
  Trace run();

  // Logging.cpp
  void startLog(AccessLog &Into);
  void endLog();

private:
  bool isHoisted(Reg Id, unsigned Loop) const;
  void logAccess(Reg Id, const Datum &Address, uint64_t Bytes,
                 unsigned Alignment, Use How);
  /// The iterations that were run stand for \p Count more.
  void logSkipped(unsigned Loop, uint64_t Count);

  // SetUp.cpp
  void assignSlots();
  void makeObjects();
  void chooseCellSizes();
  void fillParameter(unsigned Position, uint64_t Bytes, Contents &Into);
  Datum parameter(const KernelInstruction &Inst);
  void makeThreads();

  // Instructions.cpp
  Datum &at(Reg Id) {
    unsigned Slot = Slots[Id];
    return Slot == NoSlot ? Scratch[Id] : Self->Saved[Slot];
  }
  /// Gives the thread its turn.
  void resume(Thread &Next);
  void execute(Reg Id);
  Datum arithmetic(const KernelInstruction &Inst);
  Datum offset(const KernelInstruction &Inst);
  Datum special(const KernelInstruction &Inst) const;
  Datum opaque(const KernelInstruction &Inst);
  void checkCollective(Reg Id);
  void trap(Reg Id);
  void leaveBlock();
  void jump(BlockId To);

  // Accesses.cpp
  /// Reports what is wrong with the address. Null unless that is known, and
  /// inside an object whose values are followed.
  Object *resolve(Reg Id, const Datum &Address, std::optional<uint64_t> Bytes,
                  unsigned Alignment, Use How);
  void checkPlace(const Object &Target, Fault Found, unsigned Alignment);
  Contents &valuesOf(Object &Target) {
    return Target.In == Space::Local ? Self->Locals[Target.Local]
                                     : Target.Values;
  }
  Datum load(Reg Id, Object *Source, const Datum &Address, uint64_t Bytes);
  void store(Reg Id, Object *Target, const Datum &Address, uint64_t Bytes,
             Datum Value, Use How);
  void copy(Reg Id);
  void clobber(const KernelInstruction &Inst);
  void clobber(const KernelInstruction &Inst, Use How);
  /// An access at an unknown place in it.
  void blur(ObjectId Id, Use How);
  void blurShared(Use How);

  // SharedMemory.cpp
  Datum loadShared(Reg Id, Object &Source, const Datum &Address,
                   uint64_t Bytes);
  void storeShared(Reg Id, Object &Target, const Datum &Address, uint64_t Bytes,
                   const Datum &Value, Use How);
  /// Whether the threads take their turns in an order that the program allows.
  bool isInOrder() const {
    return !IsAlone && !HasHandshake && !LostWarps[Self->warp()];
  }
  void reportRace(const Conflict &With, Fault Found);
  uint32_t undefined(Fault Found);
  void use(const Datum &Value, Reg By);
  void endInterval();
  void reportUndefined();
  void reportUnread();

  // Sweeps.cpp
  /// Runs all that may follow the branch at the end of the current block, or
  /// with \p FromStart its start, until \p Join.
  void sweep(std::optional<BlockId> Join, bool FromStart, uint32_t Undefined);
  /// Returns whether a phi of \p To changed.
  bool sweepEdge(BlockId From, BlockId To, bool IsFirst);
  void enterIteration(unsigned Loop);
  /// The steps after which a thread's loop is long.
  uint64_t longForThread() const;
  /// How many iterations surely follow, short of the last.
  std::optional<uint64_t> iterationsToSkip(const KernelLoop &Loop);
  void skipIterations(unsigned Loop, std::optional<uint64_t> Count);
  void skipTogether(llvm::ArrayRef<Thread *> Waiting);

  // Barriers.cpp
  void wait(Reg Id, Status Until);
  /// Returns whether a thread can go on.
  bool releaseBlock();
  bool releaseNumbered(llvm::ArrayRef<Thread *> Waiting);
  void checkDivergence(llvm::ArrayRef<Thread *> Waiting);
  void checkEndedThreads(Thread &Waiting);
  /// From now on each thread runs by itself, and knows nothing of the others.
  void separateThreads();

  // Warps.cpp
  bool releaseWarp(unsigned Warp);
  void release(llvm::MutableArrayRef<Thread> Warp, uint32_t Group,
               bool IsExact);
  Datum resultFor(llvm::MutableArrayRef<Thread> Warp, uint32_t Group,
                  Thread &Own);

  // Simulation.cpp
  Event eventOf(const Thread &By, Reg At) const;
  void report(Fault Found);
  void runWarp(unsigned Warp);

  static constexpr unsigned NoSlot = ~0U;

  const KernelCode &Code;
  const Scenario &Launch;
  const Coordinates &BlockIndex;
  bool TrustsShared;
  Trace Result;

  std::vector<unsigned> Slots;
  unsigned SlotCount = 0;
  /// The values that are uniform, or are used in the turn that makes them.
  std::vector<Datum> Scratch, AllSaved;
  std::vector<Thread> Threads;
  Thread *Self = nullptr;
  /// By ObjectId.
  std::vector<Object> Objects;
  unsigned LocalCount = 0;
  /// An address of shared or local memory has been stored, and so may be
  /// loaded.
  bool HasStoredAddress = false;

  Ordering Order;
  /// How many barriers of the whole block have passed, and the steps until the
  /// latest.
  uint32_t Interval = 0;
  uint64_t StepsAtBarrier = 0;
  /// By a barrier's number: the warps that arrived and went on.
  std::map<uint64_t, uint32_t> Arrived;
  bool IsAlone = false, HasHandshake = false, HasStopped = false;
  /// Those whose lanes may have met at operations that were swept over.
  std::vector<bool> LostWarps;
  bool MayRace = false;
  std::vector<UndefinedRead> UndefinedReads;
  /// Indexes of those that were used.
  std::vector<uint32_t> UsedReads;

  struct SweepState {
    uint32_t Undefined = 0;
    bool MetBarrier = false, MetWarpOperation = false;
  };
  std::optional<SweepState> Sweep;
  /// By block: the latest sweep that reached it.
  std::vector<uint32_t> SweptIn;
  uint32_t Sweeps = 0;
  /// The sweep stands for iterations whose count is known.
  bool IsSkipping = false;

  /// Null unless the run is for its costs.
  AccessLog *Log = nullptr;
  std::vector<double> BlockOperations;
  /// As findHoistedLoads gives them.
  std::vector<std::optional<unsigned>> Hoisted;
};

} // namespace rure

#endif // RURE_LIB_SIMULATION_MACHINE_H
