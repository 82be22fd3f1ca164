// Gets past what cannot be run step by step: a branch on an unknown value, and
// the middle of a long loop.

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace rure {

/// A loop is long once it has taken so many steps: of one thread, or of the
/// block if it holds a barrier. Late in a run the first is cut to the third.
constexpr uint64_t LongForThread = 20'000, LongForBlock = 200'000,
                   LongWhenLate = 150, LateFrom = 150'000;
/// Enough for a race between two iterations, with two buffers too.
constexpr unsigned FewestIterations = 3;

bool Machine::sweepEdge(BlockId From, BlockId To, bool IsFirst) {
  const KernelBlock &Next = Code.Blocks[To];
  size_t Edge = find(Next.Predecessors, From) - Next.Predecessors.begin();
  SmallVector<Datum, 8> Incoming;
  for (Reg Phi : seq(Next.Begin, Next.Body))
    Incoming.push_back(at(Code[Phi].Operands[Edge]));
  bool Changed = false;
  for (auto [Index, Value] : enumerate(Incoming)) {
    Datum &Held = at(Next.Begin + Index);
    Datum Joined = IsFirst ? Value : join(Held, Value, Sweep->Undefined);
    Changed |= Joined.IsKnown != Held.IsKnown ||
               Joined.IsVague != Held.IsVague || Joined.Object != Held.Object;
    Held = Joined;
  }
  return Changed;
}

void Machine::sweep(std::optional<BlockId> Join, bool FromStart,
                    uint32_t Undefined) {
  const BlockId Start = Self->Block;
  Sweep = SweepState{Undefined};
  Result.HasUnknownBranch = true;
  ++Sweeps;
  std::set<BlockId> Pending;
  auto Leave = [&](BlockId From) {
    const KernelBlock &Block = Code.Blocks[From];
    ArrayRef<BlockId> Taken = Block.Successors;
    if (Taken.size() == 2 && at(Block.Condition).isNumber())
      Taken = Taken[!at(Block.Condition).Bits];
    for (BlockId To : Taken) {
      bool IsNew = std::exchange(SweptIn[To], Sweeps) != Sweeps;
      // The phis on the way to the start hold this iteration's values, which
      // the blocks that are still pending need.
      bool Changed = sweepEdge(
          From, To, IsNew && (To == Join || !Code.dominates(To, Start)));
      if (To != Join && (IsNew || Changed || To > From))
        Pending.insert(To);
      if (Log && !IsSkipping && To <= From)
        Log->HasUnknownLoop = true;
    }
  };
  if (FromStart)
    for (Reg Id : seq(Self->Next, Code.Blocks[Start].End))
      execute(Id);
  Leave(Start);
  while (!Pending.empty()) {
    Self->Block = Pending.extract(Pending.begin()).value();
    const KernelBlock &Block = Code.Blocks[Self->Block];
    Result.Steps += Block.End - Block.Begin + 1;
    if (Log && !IsSkipping)
      Self->Operations += BlockOperations[Self->Block];
    for (Reg Id : seq(Block.Body, Block.End))
      execute(Id);
    Leave(Self->Block);
  }
  SweepState Done = *std::exchange(Sweep, std::nullopt);

  if (Done.MetWarpOperation)
    LostWarps[Self->warp()] = true;
  if (!Join || SweptIn[*Join] != Sweeps) {
    Self->State = Status::Ended;
    Self->forgetPath();
    // It may meet the others at their barriers, or not.
    if (Done.MetBarrier)
      separateThreads();
    return;
  }
  Self->Block = *Join;
  Self->Next = Code.Blocks[*Join].Body;
  if (Done.MetBarrier && !IsAlone) {
    Self->State = Status::AfterSweep;
    Self->WaitsAt = Start;
  }
}

std::optional<uint64_t> Machine::iterationsToSkip(const KernelLoop &Loop) {
  if (!Loop.Bound)
    return std::nullopt;
  const Recurrence &Counter = Loop.Recurrences.front();
  const KernelInstruction &Change = Code[Counter.Next];
  const Datum &Now = at(Counter.Phi), &End = at(*Loop.Bound),
              &Step = at(Counter.Step);
  unsigned Bits = Change.Bits;
  if ((!Change.is(Op::Add) && !Change.is(Op::Sub)) || !Now.isNumber() ||
      !End.isNumber() || !Step.isNumber() ||
      std::max(Now.Bits, End.Bits) > uint64_t(maxIntN(Bits)))
    return std::nullopt;
  int64_t Stride =
      SignExtend64(Change.is(Op::Add) ? Step.Bits : 0 - Step.Bits, Bits);
  if (Stride == 0)
    return std::nullopt;
  // The test has just passed, so it passes on this side of the bound.
  int64_t Left = (int64_t(End.Bits) - int64_t(Now.Bits)) / Stride;
  return std::max<int64_t>(Left - 1, 0);
}

void Machine::skipIterations(unsigned Index, std::optional<uint64_t> Count) {
  const KernelLoop &Loop = Code.Loops[Index];
  SmallVector<std::pair<Reg, Datum>> Advanced;
  for (const Recurrence &Each : Loop.Recurrences) {
    const KernelInstruction &Change = Code[Each.Next];
    const Datum &Step = at(Each.Step);
    Datum Value = at(Each.Phi);
    bool IsOffset = Change.Kind == Opcode::Offset;
    if (!Count || !Value.IsKnown || !Step.isNumber() ||
        !(IsOffset || Change.is(Op::Add) || Change.is(Op::Sub)))
      continue;
    uint64_t Stride = SignExtend64(Step.Bits, Code[Each.Step].Bits);
    Stride *= IsOffset ? Change.Number : Change.is(Op::Sub) ? -1 : 1;
    Value.Bits = (Value.Bits + *Count * Stride) & maxUIntN(Change.Bits);
    Advanced.emplace_back(Each.Phi, Value);
  }
  bool HadUnknownBranch = Result.HasUnknownBranch;
  IsSkipping = Count.has_value();
  sweep(Count ? Code.Blocks[Loop.Header].Join : Loop.Join, /*FromStart=*/true,
        0);
  IsSkipping = false;
  if (!Count)
    return;
  if (Log)
    logSkipped(Index, *Count);
  Result.HasUnknownBranch = HadUnknownBranch;
  // The sweep has left unknown whatever else the loop carries.
  for (const auto &[Phi, Value] : Advanced)
    at(Phi) = Value;
  Self->State = Status::Running;
  Self->Block = Loop.Header;
  Self->Next = Code.Blocks[Loop.Header].Body;
  Self->Loops[Index].Iteration += *Count;
}

uint64_t Machine::longForThread() const {
  // The lanes of a warp must skip alike, or the log would part them.
  if (Log)
    return std::min(LongForThread / 4, LongForBlock / Threads.size());
  return Result.Steps > LateFrom ? LongWhenLate : LongForThread;
}

void Machine::enterIteration(unsigned Index) {
  const KernelLoop &Loop = Code.Loops[Index];
  LoopProgress &Own = Self->Loops[Index];
  Self->Rounds += Loop.HasBarrier;
  // Compilers unroll by four, and the log shows what that merges.
  if (++Own.Iteration < FewestIterations || (Log && Own.Iteration % 4 != 0))
    return;
  bool IsTogether = Loop.HasBarrier && !IsAlone;
  if (IsTogether ? StepsAtBarrier - Own.Start < LongForBlock
                 : Self->Steps - Own.Start < longForThread())
    return;
  // A counter that is halved or doubled soon ends.
  if (Loop.Bound && Own.Iteration < 64)
    if (const KernelInstruction &Change = Code[Loop.Recurrences.front().Next];
        !Change.is(Op::Add) && !Change.is(Op::Sub))
      return;
  if (IsTogether) {
    Self->State = Status::AtLongLoop;
    Self->WaitsAt = Loop.Header;
  } else if (std::optional<uint64_t> Count = iterationsToSkip(Loop);
             Count.value_or(FewestIterations) >= FewestIterations) {
    skipIterations(Index, Count);
  }
}

void Machine::skipTogether(ArrayRef<Thread *> Waiting) {
  unsigned Index = *Code.Blocks[Waiting.front()->WaitsAt].Loop;
  std::optional<uint64_t> Count = UINT64_MAX;
  for (Thread *Each : Waiting) {
    Self = Each;
    Self->State = Status::Running;
    Count = std::min(Count, iterationsToSkip(Code.Loops[Index]));
  }
  if (Count && *Count < FewestIterations)
    return;
  for (Thread *Each : Waiting) {
    Self = Each;
    skipIterations(Index, Count);
    if (Self->State == Status::AfterSweep)
      Self->State = Status::Running;
  }
  blurShared(Use::Read);
  endInterval();
}

} // namespace rure
