#include "rure/Analysis/Coverage.h"

#include "rure/Analysis/BlockIndependence.h"
#include "rure/Analysis/CostRuns.h"
#include "rure/Analysis/ThreadOfLaunch.h"

using namespace llvm;

namespace rure {

/// Past these, the index or the count of blocks overflows with any block.
static uint64_t largestBound(unsigned Bits) {
  return Bits == 64 ? 1ULL << 35 : (1ULL << 31) - (1 << 16);
}

static ThreadOfLaunch firstThreadPast(LaunchOnArch &Launch, unsigned Axis) {
  Term Zero = Launch.number(0);
  ThreadOfLaunch::Index Past{Zero, Zero, Zero};
  Past[Axis] = Launch.Grid[Axis].Value;
  return {Launch, {Zero, Zero, Zero}, Past};
}

/// Whether the first thread past the grid, and so every later one, is idle
/// wherever \p Given holds.
static bool endIsIdle(LaunchOnArch &Launch, const BlockIndependence &Kernel,
                      unsigned Axis, const Term &Given) {
  ThreadOfLaunch Next = firstThreadPast(Launch, Axis);
  return Given.simplified().isFalse() ||
         all_of(Kernel.Guards, [&](ArrayRef<IndexTest> Tests) {
           Term Ordinary = Launch.Terms.truth(true), Works = Given;
           for (const IndexTest &Each : Tests) {
             Term Bound = Next.term(Each.Bound), Passes = Next.term(Each.Test);
             Works = Works && (Each.Holds ? Passes : !Passes);
             Ordinary = Ordinary && Launch.Here.ordinaryInputs(Bound) &&
                        ult(resized(Bound, 64), largestBound(Bound.bits()));
           }
           Launch.Here.renewBudget();
           return Launch.Here.possible(Ordinary && Works) == Answer::No &&
                  Launch.Here.possible(Ordinary) == Answer::Yes;
         });
}

static bool hasSmallBounds(LaunchOnArch &Launch,
                           const BlockIndependence &Kernel, unsigned Axis) {
  ThreadOfLaunch Next = firstThreadPast(Launch, Axis);
  return all_of(Kernel.Guards, [&](ArrayRef<IndexTest> Tests) {
    return constantOf(Next.term(Tests.front().Bound)).value_or(-1) <= 1 << 30;
  });
}

static std::string obstacleInLaunch(LaunchOnArch &Launch) {
  if (!Launch.code())
    return "the body of " + Launch.name() + " was not read";
  const CompiledKernel *Compiled = Launch.compiled();
  const LaunchAttributes &Given = Launch.Facts.Attributes;
  if (Launch.Facts.Form != LaunchForm::Host ||
      constantOf(Launch.Values.term(Given.Cooperative)) != 0U ||
      constantOf(Launch.Values.term(Given.Cluster[0])) != 0U ||
      (Compiled &&
       (Compiled->Attributes.BlockDims || Compiled->Attributes.ClusterDims)))
    return "the launch of " + Launch.name() + " is tied to its shape";
  return "";
}

Coverage coverageOf(LaunchOnArch &Launch, unsigned Axes) {
  Coverage Found{obstacleInLaunch(Launch)};
  for (unsigned Axis = 0; Axis != 3 && Found.Obstacle.empty(); ++Axis) {
    if (!(Axes >> Axis & 1))
      continue;
    std::optional<uint64_t> Extent = constantOf(Launch.Block[Axis].Value);
    if (Extent.value_or(0) == 0)
      return {"the block of " + Launch.name() + " is not one constant"};
    BlockIndependence Kernel = proveIndependence(*Launch.code(), Axis, *Extent);
    if (!Kernel.Obstacle.empty())
      return {Launch.name() + " " + Kernel.Obstacle, Kernel.Where};
    if (endIsIdle(Launch, Kernel, Axis, Launch.Terms.truth(true)))
      continue;
    if (Kernel.Strides &&
        endIsIdle(Launch, Kernel, Axis, eq(Launch.Grid[Axis].Value, 0))) {
      Found.StrideMayOverflow |= !hasSmallBounds(Launch, Kernel, Axis);
      continue;
    }
    std::optional<uint64_t> Blocks = constantOf(Launch.Grid[Axis].Value);
    if (Blocks.value_or(0) == 0)
      return {"with another block, the grid of " + Launch.name() +
              " may cover other elements"};
    Found.Threads[Axis] = *Blocks * *Extent;
  }
  // That is a race, but one that a small block may always win.
  if (std::optional<CostRun> Run =
          Found.Obstacle.empty() ? runForCosts(Launch) : std::nullopt;
      Run && (*Run)->SharesGlobalMemory)
    return {"a thread of " + Launch.name() + " writes what another uses"};
  return Found;
}

} // namespace rure
