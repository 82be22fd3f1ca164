#include "../Check.h"
#include "../KernelFaults.h"

using llvm::formatv;

namespace rure {

const OptionInfo MultiprocessorsOption = {
    .Name = "rure-cooperative-launch.Multiprocessors",
    .Help = "The multiprocessors of the GPU; by default, the largest chip's",
    .Least = 1};

/// A grid that is a multiple of the multiprocessors may be too large whatever
/// their number.
static void checkScaledResidency(LaunchOnArch &Launch, Findings &Out,
                                 unsigned Each, uint64_t Threads) {
  const KernelOnArch &Kernel = *Launch.Kernel;
  auto IsTooLarge = [&](uint64_t PerMultiprocessor) {
    return Launch.Here.judge(
        ugt(Launch.Blocks.Value,
            Launch.Values.multiprocessors() * PerMultiprocessor),
        Launch.Terms.truth(false));
  };
  if (!IsTooLarge(Each))
    return;
  Failure Why{Certainty::Always, FailsOn::SomeDevices,
              state("scaled", "cooperatively with this grid"),
              formatv("only {0} of its blocks can be resident on each "
                      "multiprocessor, with {1}",
                      Each, Kernel.registersText()),
              Launch.newerAttributes()};
  if (Kernel.Built->CompiledByDriver)
    Why.Assumed.push_back({Approximation::Kind::DriverCompiles});
  if (std::optional<KernelUsage> Other = Kernel.usageOf(Kernel.SecondOpinion);
      Other &&
      !IsTooLarge(computeOccupancy(Launch.Arch, *Other, Threads).ActiveBlocks))
    Why.Assumed.push_back({Approximation::Kind::CompilersDisagree});
  DraftDetails &Found = Out.refuse(Launch, "resident", std::move(Why));
  Found.WantsSecondOpinion = true;
  noteSource(Found, "the grid", Launch.Site.GridSource);
}

static void checkResidency(LaunchOnArch &Launch, Findings &Out) {
  const KernelOnArch &Kernel = *Launch.Kernel;
  // Larger blocks, and more shared memory, can only lower the count.
  uint64_t Threads = Launch.Here.fixedValue(Launch.Threads.Value).value_or(1);
  if (!Kernel.usage() || Threads > Launch.Arch.MaxThreadsPerBlock)
    return;
  uint64_t Bytes = Launch.Here.fixedValue(Launch.SharedBytes.Value).value_or(0);
  auto BlocksFor = [&](const KernelUsage &Usage) {
    return computeOccupancy(Launch.Arch, Usage, Threads, Bytes).ActiveBlocks;
  };
  unsigned Each = BlocksFor(*Kernel.usage());
  std::optional<unsigned> Given = Launch.Multiprocessors;
  uint64_t Count = Given.value_or(Launch.Arch.MostMultiprocessors);
  // A block that does not fit at all belongs to other checks.
  if (!Each)
    return;
  std::optional<Excess> Over = Launch.Here.above(Launch.Blocks, Each * Count);
  if (!Over) {
    if (!Given && Launch.variesByDevice())
      checkScaledResidency(Launch, Out, Each, Threads);
    return;
  }

  Failure Why =
      failureOf(*Over, FailsOn::SomeDevices,
                state("blocks", "cooperatively with {0} blocks", *Over),
                formatv("only {0} can be resident, {1} on each of {2}{3} "
                        "multiprocessors",
                        Each * Count, Each, Given ? "" : "at most ", Count),
                Launch.newerAttributes());
  KernelUsage Light = *Kernel.usage();
  Light.Registers = 1;
  bool RestsOnRegisters = Over->Value <= BlocksFor(Light) * Count;
  std::optional<KernelUsage> Other = Kernel.usageOf(Kernel.SecondOpinion);
  if (RestsOnRegisters)
    Why.Because += " with " + Kernel.registersText();
  if (RestsOnRegisters && Kernel.Built->CompiledByDriver)
    Why.Assumed.push_back({Approximation::Kind::DriverCompiles});
  if (Other && Over->Value <= BlocksFor(*Other) * Count) {
    Why.Because +=
        formatv("; it fits with the {0} registers of {1}", Other->Registers,
                Kernel.Built->SecondOpinion->Code.Compiler);
    Why.Assumed.push_back({Approximation::Kind::CompilersDisagree});
  }
  DraftDetails &Found = Out.refuse(Launch, "resident", std::move(Why));
  Found.WantsSecondOpinion = RestsOnRegisters;
  noteSource(Found, "the grid", Launch.Site.GridSource);
}

static void checkBarriers(LaunchOnArch &Launch, Findings &Out) {
  auto IsGridBarrier = [](const KernelInstruction &Inst) {
    return Inst.Kind == Opcode::Trap &&
           TrapKind(Inst.Index) == TrapKind::GridBarrier;
  };
  const KernelCode &Code = *Launch.code();
  if (llvm::none_of(Code.Instructions, IsGridBarrier))
    return;
  for (const LaunchFault *Found : faultsOf(Launch, Fault::Kind::Trap))
    if (IsGridBarrier(Code[Found->First.At]))
      return noteAt(
          Out.fault(Launch, "barrier",
                    {Found->Doubt ? Certainty::Sometimes : Found->How,
                     FailsOn::SomeDevices, state("barrier", "this way"),
                     "it synchronises the grid, which needs "
                     "cudaLaunchCooperativeKernel",
                     Launch.newerAttributes()}),
          Launch, Found->First.At, "the grid barrier is here");
}

/// A cooperative grid must be resident at once, and only it may use a barrier
/// across the grid.
static void checkCooperativeLaunch(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.Kernel)
    return;
  Term IsCooperative = Launch.isCooperative();
  if (Launch.Here.alwaysHolds(IsCooperative))
    checkResidency(Launch, Out);
  else if (Launch.code() && Launch.Here.alwaysHolds(!IsCooperative))
    checkBarriers(Launch, Out);
}

extern const Check CooperativeLaunchCheck = {
    .Info = {.Name = "rure-cooperative-launch",
             .Summary = "A grid that cannot be resident, or a grid barrier in "
                        "a plain launch",
             .Options = MultiprocessorsOption},
    .ReadsBodies = true,
    .OnLaunch = checkCooperativeLaunch};

} // namespace rure
