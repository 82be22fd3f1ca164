// Lets a block go on once all of its threads wait, and finds those that wait
// in the wrong place.

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace rure {

void Machine::wait(Reg Id, Status Until) {
  const KernelInstruction &Inst = Code[Id];
  at(Id) = {};
  if (Sweep) {
    (Until == Status::AtBarrier ? Sweep->MetBarrier : Sweep->MetWarpOperation) =
        true;
    return;
  }
  Self->Operands.clear();
  for (Reg Operand : Inst.Operands)
    Self->Operands.push_back(at(Operand));
  if (Until == Status::AtBarrier &&
      !all_of(Self->Operands, std::mem_fn(&Datum::isNumber)))
    separateThreads();
  if (IsAlone)
    return;
  if (Until == Status::AtBarrier &&
      BarrierKind(Inst.Index) == BarrierKind::Arrive) {
    Arrived[Self->Operands[0].Bits] |= 1U << Self->warp();
    return;
  }
  Self->State = Until;
  Self->WaitsAt = Id;
}

void Machine::separateThreads() {
  IsAlone = true;
  blurShared(Use::Write);
}

/// A barrier with a count of threads. It is taken to order the whole block,
/// which may hide a race and cannot make one up.
bool Machine::releaseNumbered(ArrayRef<Thread *> Waiting) {
  for (const Thread *First : Waiting) {
    if (First->State != Status::AtBarrier || First->Operands.size() != 2)
      continue;
    uint64_t Number = First->Operands[0].Bits;
    auto Group = to_vector(make_filter_range(Waiting, [&](const Thread *Each) {
      return Each->State == Status::AtBarrier &&
             Each->Operands[0].Bits == Number;
    }));
    uint32_t Warps = Arrived[Number];
    for (const Thread *Each : Group)
      Warps |= 1U << Each->warp();
    if (popcount(Warps) * WarpLanes != First->Operands[1].Bits)
      continue;
    Arrived.erase(Number);
    for (Thread *Each : Group)
      Each->State = Status::Running;
    Order.syncBlock();
    MayRace = true;
    return true;
  }
  return false;
}

void Machine::checkDivergence(ArrayRef<Thread *> Waiting) {
  for (auto [Before, After] : zip(Waiting, Waiting.drop_front())) {
    const Thread *Early = Before, *Late = After;
    if (Early->WaitsAt == Late->WaitsAt)
      continue;
    auto Precedes = [&](const Thread *A, const Thread *B) {
      return A->Block == B->Block ? A->WaitsAt < B->WaitsAt
                                  : Code.postDominates(B->Block, A->Block);
    };
    if (Precedes(Late, Early))
      std::swap(Early, Late);
    bool IsAligned =
        BarrierKind(Code[Early->WaitsAt].Index) == BarrierKind::Aligned;
    Fault Found{.What = Fault::Kind::SkipsBarrier,
                .First = eventOf(*Early, Early->WaitsAt),
                .Second = eventOf(*Late, Late->WaitsAt)};
    if (Precedes(Early, Late)) {
      if (!IsAligned)
        Found.Doubt = Approximation::Kind::BarriersPair;
      report(Found);
      return separateThreads();
    }
    if (IsAligned && Early->warp() == Late->warp()) {
      Found.What = Fault::Kind::SplitsWarp;
      Found.Doubt = Approximation::Kind::BarriersPair;
      report(Found);
    }
  }
}

/// A stride loop does, and a tree whose idle threads return does not.
static bool testsOwnCounter(const KernelCode &Code, const KernelBlock &Exit) {
  const KernelBlock &Header = Code.Blocks[Code.Loops[*Exit.Loop].Header];
  SmallSetVector<Reg, 16> Tested;
  Tested.insert(Exit.Condition);
  for (size_t I = 0; I != Tested.size(); ++I) {
    const KernelInstruction &Inst = Code[Tested[I]];
    if (Inst.Kind != Opcode::Phi)
      Tested.insert_range(Inst.Operands);
    else if (Tested[I] >= Header.Begin && Tested[I] < Header.Body &&
             any_of(
                 Inst.Operands,
                 [&](Reg Start) { return Start < Header.Begin; }))
      return true;
  }
  return false;
}

/// A thread that returns early counts as arrived, and is no fault.
void Machine::checkEndedThreads(Thread &Waiting) {
  for (const Thread &Each : Threads) {
    if (Each.State != Status::Ended)
      continue;
    Fault Found{.First = eventOf(Waiting, Waiting.WaitsAt),
                .Doubt = Approximation::Kind::EndedThreads};
    if (const KernelBlock *Exit =
            Each.LeftLoopAt ? &Code.Blocks[*Each.LeftLoopAt] : nullptr;
        Exit && Code.isInLoop(Waiting.Block, *Exit->Loop) &&
        testsOwnCounter(Code, *Exit)) {
      Found.What = Fault::Kind::EndsLoopEarly;
      Found.Second = {Exit->Condition, Each.Rank};
      return report(Found);
    }
    auto IsPast = [&](BlockId Block) {
      return !Code.dominates(Block, Waiting.Block) &&
             Code.postDominates(Block, Waiting.Block);
    };
    if (Each.LastWrite && IsPast(Code.blockOf(Each.LastWrite->At)))
      Found.Second = Each.LastWrite;
    else if (Each.LastBranch && IsPast(*Each.LastBranch))
      Found.Second = {Code.Blocks[*Each.LastBranch].Condition, Each.Rank};
    if (Found.Second) {
      Found.What = Fault::Kind::PassesBarrier;
      return report(Found);
    }
  }
}

bool Machine::releaseBlock() {
  SmallVector<Thread *> Waiting;
  for (Thread &Each : Threads)
    if (Each.State != Status::Ended)
      Waiting.push_back(&Each);
  if (Waiting.empty())
    return false;
  if (!IsAlone && releaseNumbered(Waiting))
    return true;

  Thread &First = *Waiting.front();
  bool IsTogether = !IsAlone && all_of(Waiting, [&](const Thread *Each) {
    return Each->State == First.State &&
           (First.State == Status::AtBarrier
                ? Each->Operands.size() == 1 &&
                      Each->Operands[0].Bits == First.Operands[0].Bits
                : Each->WaitsAt == First.WaitsAt);
  });
  if (!IsTogether) {
    separateThreads();
  } else if (First.State == Status::AtLongLoop) {
    skipTogether(Waiting);
    return true;
  } else if (First.State == Status::AfterSweep) {
    // The sweeps wrote ahead of the turns of later threads.
    for (Object &Each : Objects)
      if (isShared(Each.In))
        Each.Values.forget();
    MayRace = true;
  } else {
    checkDivergence(Waiting);
    if (!IsAlone && Waiting.size() != Threads.size())
      checkEndedThreads(First);
  }
  if (!IsAlone)
    endInterval();
  for (Thread *Each : Waiting)
    Each->State = Status::Running;
  return true;
}

} // namespace rure
