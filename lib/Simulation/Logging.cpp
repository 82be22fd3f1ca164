// Fills the log of a run's accesses.

#include "Hoisting.h"
#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

constexpr uint64_t WidestAccess = 16;
/// A longer copy is logged as so many bytes, with more weight.
constexpr uint64_t LongestLoggedCopy = 256;

/// The code is not optimised yet, and most of its index arithmetic will go.
static double operationsOf(const KernelInstruction &Inst) {
  constexpr double SlowOperation = 12, IndexArithmetic = 0.3;
  if (Inst.Kind == Opcode::Opaque)
    return Inst.Index ? SlowOperation : !Inst.IsRaw;
  if (Inst.Kind == Opcode::Arithmetic)
    return IndexArithmetic;
  return Inst.Kind >= Opcode::Load;
}

void Machine::startLog(AccessLog &Into) {
  Log = &Into;
  Hoisted = findHoistedLoads(Code);
  Log->ByThread.resize(Threads.size());
  for (const KernelBlock &Block : Code.Blocks) {
    double &Sum = BlockOperations.emplace_back();
    for (Reg Id : seq(Block.Body, Block.End))
      Sum += operationsOf(Code[Id]);
  }
}

bool Machine::isHoisted(Reg Id, unsigned Loop) const {
  return Hoisted[Id] && Code.isInLoop(Code.Loops[Loop].Header, *Hoisted[Id]);
}

void Machine::logAccess(Reg Id, const Datum &Address, uint64_t Bytes,
                        unsigned Alignment, Use How) {
  LoggedAccess Made{.At = Id,
                    .Object = std::nullopt,
                    .Offset = std::nullopt,
                    .Interval = Interval,
                    .Alignment =
                        uint8_t(std::min<uint64_t>(Alignment, WidestAccess)),
                    .Writes = How != Use::Read,
                    .IsCertain = !Sweep};
  if (Address.Object != NoObject && Address.Object != AnyObject) {
    Space In = Objects[Address.Object].In;
    if (In == Space::Local || In == Space::Parameter)
      return;
    Made.Object = Address.Object - 1;
  }
  for (std::optional<unsigned> Loop = Code.Blocks[Self->Block].Loop; Loop;
       Loop = Code.Loops[*Loop].Parent) {
    unsigned Iteration = Self->Loops[*Loop].Iteration;
    if (Iteration != 0 && isHoisted(Id, *Loop))
      return;
    Made.Iterations = Made.Iterations * 0x9E3779B1 + Iteration;
  }
  // What is aligned less than its size takes several instructions.
  Made.Bytes = MinAlign(Bytes, Made.Alignment);
  uint64_t Logged = std::min(Bytes, LongestLoggedCopy);
  Made.Weight = float(Bytes) / Logged;
  for (uint64_t Done = 0; Done != Logged; Done += Made.Bytes) {
    if (Address.IsKnown && Made.Object)
      Made.Offset = Address.Bits + Done;
    Log->ByThread[Self->Rank].push_back(Made);
    Made.Iterations += 0x85EBCA6B;
  }
}

void Machine::logSkipped(unsigned Index, uint64_t Count) {
  const LoopProgress &Loop = Self->Loops[Index];
  double Factor = 1 + double(Count) / Loop.Iteration;
  for (LoggedAccess &Each :
       drop_begin(Log->ByThread[Self->Rank], Loop.LoggedBefore))
    Each.Weight *= isHoisted(Each.At, Index) ? 1 : Factor;
  Self->Operations = Loop.OperationsBefore +
                     (Self->Operations - Loop.OperationsBefore) * Factor;
}

void Machine::endLog() {
  // A warp takes as long as its busiest lane.
  for (ArrayRef Rest = Threads; !Rest.empty();) {
    ArrayRef<Thread> Warp = Rest.take_front(WarpLanes);
    Log->Operations +=
        WarpLanes *
        std::ranges::max_element(Warp, {}, &Thread::Operations)->Operations;
    Rest = Rest.drop_front(Warp.size());
  }
}

AccessLog logAccesses(const KernelCode &Code, const Scenario &Launch,
                      const Coordinates &Block) {
  AccessLog Log;
  Machine Run(Code, Launch, Block, /*TrustsShared=*/true);
  Run.startLog(Log);
  Trace Result = Run.run();
  Run.endLog();
  Log.IsComplete = Result.IsComplete;
  Log.HasUnknownBranch = Result.HasUnknownBranch;
  Log.RanOut = Result.RanOut;
  Log.Steps = Result.Steps;
  return Log;
}

} // namespace rure
