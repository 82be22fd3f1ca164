#include "BlockRunner.h"

#include "rure/Analysis/LaunchOnArch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

/// For all instantiations of a kernel on one device, and for a whole grid.
constexpr uint64_t MostStepsOfKernel = 40'000'000, MostStepsOfGrid = 400'000;

constexpr Coordinates FirstBlock = {0, 0, 0};

BlockRunner::BlockRunner(LaunchOnArch &Launch)
    : Code(*Launch.code()), Body(*Launch.body()), Cache(Launch.Runs),
      Spent(Cache.Spent[{Launch.Kernel->Source->Where, Launch.Device}]) {}

const Trace *BlockRunner::run(const Scenario &In, const Coordinates &Block) {
  if (!In.canStart())
    return nullptr;
  if (Spent > MostStepsOfKernel) {
    RanOut = true;
    return nullptr;
  }
  auto [Known, IsNew] = Cache.Traces.try_emplace({Body.CodeDigest, In, Block});
  Trace &Result = Known->second;
  if (IsNew)
    Result = Cache.Archive.trace(Body, In, Block);
  // A device is charged whether or not another came first, so that its findings
  // do not depend on the others.
  if (Cache.Charged.emplace(&Spent, &Result).second)
    Spent += Result.Steps;
  RanOut |= Result.RanOut;
  MetUnknownBranch |= Result.HasUnknownBranch;
  return &Result;
}

/// A partial result that is dropped counts only where the size of the block is
/// the cause.
bool BlockRunner::isReadInOtherBlock(const Fault &Unread, Scenario In) {
  if (In.threads() != In.Block[0] || isPowerOf2_32(*In.threads()))
    return false;
  In.Block[0] = bit_floor(*In.threads());
  const Trace *Other = run(In, Unread.Block);
  return Other && Other->IsComplete &&
         none_of(Other->Faults, [](const Fault &Each) {
           return Each.What != Fault::Kind::RaceInWarp;
         });
}

const Trace *BlockRunner::run(const Scenario &In, const Coordinates &Block,
                              std::vector<LaunchFault> &Faults) {
  const Trace *Result = run(In, Block);
  if (!Result)
    return nullptr;
  for (const Fault &Each : Result->Faults) {
    auto Known = std::ranges::find(Faults, Each.cause(), &Fault::cause);
    LaunchFault Found{Each, Certainty::Always, In, Result->DynamicSharedUsed};
    if (Known != Faults.end()) {
      if (Known->Doubt && !Each.Doubt)
        *Known = std::move(Found);
    } else if (Each.What != Fault::Kind::Unread ||
               isReadInOtherBlock(Each, In)) {
      Faults.push_back(std::move(Found));
    }
  }
  return Result;
}

Coordinates BlockRunner::distinctBlocks(const Scenario &In) const {
  Coordinates Grid = In.Grid;
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    if (!Code.reads(SpecialRegister::BlockIndex, Axis))
      Grid[Axis] = 1;
  return Grid;
}

std::vector<LaunchFault> BlockRunner::runEnds(const Scenario &In) {
  Coordinates Last = distinctBlocks(In);
  for (std::optional<uint32_t> &Extent : Last)
    Extent = Extent.value_or(1) - 1;
  std::vector<LaunchFault> Faults;
  const Trace *First = run(In, FirstBlock, Faults);
  const Trace *Final = First ? run(In, Last, Faults) : nullptr;
  if (!Final || Final->WritesGlobalMemory || !First->WritesGlobalMemory ||
      none_of(In.Buffers, std::mem_fn(&Buffer::Bytes)))
    return Faults;
  // The grid is larger than the work, whose end is in some block between.
  for (uint32_t Works = 0, Idles = *Last[0]; Works + 1 < Idles;) {
    Last[0] = Works + (Idles - Works) / 2;
    const Trace *Between = run(In, Last, Faults);
    (Between && Between->WritesGlobalMemory ? Works : Idles) = *Last[0];
  }
  return Faults;
}

KernelRuns BlockRunner::runForEveryInput(const Scenario &In) {
  KernelRuns All{runEnds(In), BitVector(Code.Instructions.size()), true};
  auto Add = [&](const Trace *Result) {
    if (Result && Result->IsComplete)
      All.Unproved |= Result->Unproved;
    else
      All.Unproved.set();
    All.IsFreeOfRaces &= Result && Result->IsFreeOfRaces;
  };
  const Trace *First = run(In, FirstBlock);
  Coordinates Grid = distinctBlocks(In), AnyBlock;
  uint64_t Steps = First ? First->Steps + 1 : 0;
  for (auto [Index, Extent] : zip(AnyBlock, Grid)) {
    Steps = SaturatingMultiply<uint64_t>(Steps, Extent.value_or(UINT32_MAX));
    if (Extent == 1U)
      Index = 0;
  }
  if (First && Steps <= MostStepsOfGrid) {
    for (uint32_t Z : seq(*Grid[2]))
      for (uint32_t Y : seq(*Grid[1]))
        for (uint32_t X : seq(*Grid[0]))
          Add(run(In, {X, Y, Z}, All.Faults));
  } else {
    // With the index of the block unknown, only variables have known offsets.
    Add(Code.Objects.empty() && AnyBlock != FirstBlock ? nullptr
                                                       : run(In, AnyBlock));
  }
  return All;
}

} // namespace rure
