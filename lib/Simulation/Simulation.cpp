#include "Machine.h"

#include "rure/Model/Architecture.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

std::optional<unsigned> Scenario::threads() const {
  if (is_contained(Block, std::nullopt))
    return std::nullopt;
  return *Block[0] * *Block[1] * *Block[2];
}

bool Scenario::canStart() const {
  uint64_t Threads = 1;
  for (std::optional<uint32_t> Extent : Block)
    Threads = SaturatingMultiply<uint64_t>(Threads, Extent.value_or(1));
  return Threads != 0 && Threads <= MaxThreadsPerBlock &&
         !is_contained(Grid, 0U);
}

Event Machine::eventOf(const Thread &By, Reg At) const {
  std::optional<unsigned> Loop = Code.Blocks[By.Block].Loop;
  return {At, By.Rank, Loop ? By.Loops[*Loop].Iteration : 0, By.Rounds};
}

void Machine::report(Fault Found) {
  Found.Block = BlockIndex;
  auto Known = std::ranges::find(Result.Faults, Found.cause(), &Fault::cause);
  if (Known == Result.Faults.end())
    Result.Faults.push_back(Found);
  else if (Known->Doubt && !Found.Doubt)
    *Known = Found;
}

void Machine::runWarp(unsigned Warp) {
  do
    for (Thread &Each : MutableArrayRef(Threads)
                            .drop_front(Warp * WarpLanes)
                            .take_front(WarpLanes))
      resume(Each);
  while (!HasStopped && releaseWarp(Warp));
}

Trace Machine::run() {
  while (!HasStopped) {
    for (unsigned Warp = 0; Warp != LostWarps.size(); ++Warp)
      runWarp(Warp);
    if (HasStopped || !releaseBlock())
      break;
  }
  Result.IsComplete = !HasStopped && Launch.threads();
  if (Result.IsComplete && !IsAlone) {
    ++Interval;
    reportUnread();
  }
  reportUndefined();
  Result.IsFreeOfRaces = Result.IsComplete && !IsAlone && !MayRace;
  return std::move(Result);
}

Trace simulate(const KernelCode &Code, const Scenario &Launch,
               const Coordinates &Block) {
  Trace Found = Machine(Code, Launch, Block, /*TrustsShared=*/true).run();
  auto IsRace = [](const Fault &Each) {
    return Each.What == Fault::Kind::Race ||
           Each.What == Fault::Kind::RaceInWarp;
  };
  if (none_of(Found.Faults, IsRace) || all_of(Found.Faults, IsRace))
    return Found;
  // In a race, a thread may have read a value that it never reads on a GPU.
  Trace Again = Machine(Code, Launch, Block, /*TrustsShared=*/false).run();
  erase_if(Found.Faults, std::not_fn(IsRace));
  copy_if(Again.Faults, std::back_inserter(Found.Faults), std::not_fn(IsRace));
  Found.Unproved |= Again.Unproved;
  Found.Steps += Again.Steps;
  return Found;
}

} // namespace rure
