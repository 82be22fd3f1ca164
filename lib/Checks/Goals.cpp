// Tells whether a recompiled kernel is as its remedy intended.

#include "BoundsRemedy.h"

#include <cmath>

using llvm::formatv;

namespace rure {

using GoalResult = std::optional<std::string>;

static std::string registersAndSpills(const CompiledKernel &Compiled) {
  uint64_t Spills = Compiled.Uses.spillStores();
  return formatv("{0} registers, {1}", *Compiled.Uses.Registers,
                 Spills ? std::to_string(Spills) + " bytes of spill stores"
                        : "no spills");
}

static GoalResult when(bool Holds, std::string Evidence) {
  return Holds ? GoalResult(std::move(Evidence)) : std::nullopt;
}

static GoalResult judgeOccupancy(const Goal &Aim, const Trial &Result) {
  auto At = [&](const CompiledKernel &Compiled) {
    KernelUsage Usage = *Compiled.usage();
    Usage.MaxDynamicSharedBytes = Aim.Bytes;
    return computeOccupancy(Result.Arch, Usage, Aim.Threads, Aim.Bytes);
  };
  Occupancy Old = At(Result.Before), New = At(Result.After);
  if (Aim.Wanted == Goal::Kind::KeepsBlocks)
    return when(
        New.ActiveBlocks >= Old.ActiveBlocks &&
            largestBlock(*Result.After.usage()) >=
                largestBlock(*Result.Before.usage()),
        formatv("{0} bytes of shared memory, and {1} occupancy",
                Result.After.Uses.StaticSharedBytes,
                New.ActiveBlocks > Old.ActiveBlocks ? "more" : "the same"));
  return when(Aim.Blocks * Aim.Threads <= Result.Arch.MaxThreadsPerSM &&
                  Aim.Blocks <= Result.Arch.MaxBlocksPerSM &&
                  New.ActiveBlocks >= Old.ActiveBlocks + Result.IsSubject,
              formatv("{0}% occupancy, {1}", std::lround(100 * New.Fraction),
                      registersAndSpills(Result.After)));
}

GoalResult judge(const Goal &Aim, const Trial &Result) {
  const CompiledKernel &Before = Result.Before, &After = Result.After;
  if (Aim.Wanted != Goal::Kind::Fits &&
      After.Uses.spillStores() > Before.Uses.spillStores())
    return std::nullopt;
  unsigned Largest = largestBlock(*After.usage());
  bool LaunchesAsBefore = Largest >= largestBlock(*Before.usage());
  const Bounds &Now = After.Attributes;
  switch (Aim.Wanted) {
  case Goal::Kind::Fits:
  case Goal::Kind::KeepsFitting:
    return when(Largest >= Aim.Threads, registersAndSpills(After));
  case Goal::Kind::MoreBlocks:
  case Goal::Kind::KeepsBlocks:
    return judgeOccupancy(Aim, Result);
  case Goal::Kind::HonouredBounds:
    return when(Now.MaxThreads &&
                    Now.MinBlocks <= mostBlocks(Result.Arch, *Now.MaxThreads),
                registersAndSpills(After));
  case Goal::Kind::SmallerStack:
    return when(LaunchesAsBefore &&
                    After.Uses.StackBytes +
                            (Result.IsSubject ? Aim.Bytes : 0) <=
                        Before.Uses.StackBytes,
                formatv("{0} bytes of stack", After.Uses.StackBytes));
  case Goal::Kind::NoWorse:
    return when(LaunchesAsBefore, "");
  }
  llvm_unreachable("a goal of no kind");
}

} // namespace rure
