#include "../AccessAdvice.h"
#include "../Check.h"
#include "../ResizeRemedy.h"

using namespace llvm;

namespace rure {
namespace {

bool reads(const KernelCode &Code, SpecialRegister Register) {
  return any_of(Code.Instructions, [&](const KernelInstruction &Inst) {
    return Inst.is(Register, Inst.Number);
  });
}

/// A run in which a multiprocessor works for some ten microseconds on its
/// \p Blocks. A loop that strides over the grid is tried on a large input too.
std::optional<CostRun> heavyRun(LaunchOnArch &Launch, uint64_t Blocks) {
  constexpr double LeastCycles = 15000;
  auto IsHeavy = [&](const std::optional<CostRun> &Run) {
    return Run && Blocks * (*Run)->Needs.cycles() >= LeastCycles;
  };
  std::optional<CostRun> Run = runForAdvice(Launch);
  if (!Run || IsHeavy(Run))
    return Run;
  if (reads(*Launch.code(), SpecialRegister::GridDim))
    for (auto [Index, Input] : enumerate(Run->Values.Inputs))
      if (std::optional<Sample> Large =
              Input.first->isProblemSize()
                  ? Launch.sampler().varied(Run->Values, Index, 1 << 22)
                  : std::nullopt)
        if (std::optional<CostRun> Other = runForCosts(Launch, *Large);
            IsHeavy(Other))
          return Other;
  return std::nullopt;
}

void addNotes(DraftDetails &Found, LaunchOnArch &Launch, const CostRun &Run) {
  if (!Run.Values.Inputs.empty())
    Found.Notes.push_back(
        {Run.Values.Inputs.front().first->Name->Where,
         "it runs long enough to matter " + Run.inputsText()});
  noteSource(Found, "the grid", Launch.Site.GridSource);
}

void checkSmallGrid(LaunchOnArch &Launch, Findings &Out, uint64_t Blocks,
                    unsigned Threads, uint64_t Resident) {
  const KernelCode &Code = *Launch.code();
  // One block that works together is a design, as the end of a reduction is.
  if (!reads(Code, SpecialRegister::BlockIndex) &&
      (Code.has(Opcode::Barrier) || Code.has(Opcode::Warp)))
    return;
  std::optional<CostRun> Run = heavyRun(Launch, 1);
  if (!Run)
    return;
  unsigned Multiprocessors = *Launch.Multiprocessors;
  DraftDetails &Found = Out.warn(
      Launch, "small-grid",
      state("idle", "{0} leaves {1} of {2} multiprocessors idle", Launch.Kernel,
            Multiprocessors - Blocks, Multiprocessors),
      formatv("its grid has {0} block{1}", Blocks, Blocks == 1 ? "" : "s"));
  addNotes(Found, Launch, *Run);
  if (reads(Code, SpecialRegister::GridDim)) {
    Found.Notes.push_back(
        {Found.Where, formatv("a grid of {0} blocks would fill {1}", Resident,
                              Launch.Device.name())});
    return;
  }
  // The largest block that reaches most multiprocessors, or else the smallest.
  std::vector<unsigned> Sizes;
  for (unsigned Size : {256, 128, 64})
    if (2 * Size <= Threads &&
        (2 * Blocks * Threads / Size > Multiprocessors || Size == 64))
      Sizes.push_back(Size);
  if (std::optional<Resizing> Made = proposeResize(Launch, Sizes);
      Made && Made->Threads != 0)
    Found.Resize = std::move(Made->Proposal);
}

void checkLastWave(LaunchOnArch &Launch, Findings &Out, uint64_t Blocks,
                   uint64_t Resident) {
  unsigned Multiprocessors = *Launch.Multiprocessors;
  uint64_t Tail = Blocks % Resident,
           OnFullest = divideCeil(Blocks, Multiprocessors);
  // The blocks of a thin wave have their multiprocessors to themselves and run
  // faster, so what is sure to be lost is the fullest one's share over the
  // mean.
  if (Blocks < Resident || Tail == 0 || 4 * Tail > Resident ||
      10 * OnFullest * Multiprocessors < 11 * Blocks)
    return;
  std::optional<CostRun> Run = heavyRun(Launch, OnFullest);
  if (!Run)
    return;
  DraftDetails &Found = Out.warn(
      Launch, "last-wave",
      state("last-wave", "the last wave of {0} has {1} of {2} blocks",
            Launch.Kernel, Tail, Resident),
      formatv("its grid has {0}, and {1} multiprocessors hold {2} each", Blocks,
              Multiprocessors, Resident / Multiprocessors));
  addNotes(Found, Launch, *Run);
  Found.Notes.push_back(
      {Found.Where,
       formatv("the same work in {0} blocks would need no such wave",
               Blocks - Tail)});
}

} // namespace

/// Only for a GPU that is named: the parts of one architecture differ tenfold.
static void checkIdleMultiprocessors(LaunchOnArch &Launch, Findings &Out) {
  std::optional<uint64_t> Blocks = constantOf(Launch.Blocks.Value),
                          Threads = constantOf(Launch.Threads.Value),
                          Bytes = constantOf(Launch.SharedBytes.Value);
  // Kernels on other streams may fill the rest.
  if (!Launch.Multiprocessors || !Launch.code() ||
      !Launch.Kernel->isTunable() || !Launch.Facts.OnDefaultStream ||
      Launch.variesByDevice() || Blocks.value_or(0) == 0 || !Threads ||
      Threads > MaxThreadsPerBlock || !Bytes || !Launch.Here.mayBeReached())
    return;
  uint64_t Resident =
      uint64_t{*Launch.Multiprocessors} *
      computeOccupancy(Launch.Arch, *Launch.Kernel->usage(), *Threads, *Bytes)
          .ActiveBlocks;
  if (Resident == 0)
    return;
  if (2 * *Blocks < *Launch.Multiprocessors)
    checkSmallGrid(Launch, Out, *Blocks, *Threads, Resident);
  else
    checkLastWave(Launch, Out, *Blocks, Resident);
}

extern const Check IdleMultiprocessorsCheck = {
    .Info = {.Name = "rure-idle-multiprocessors",
             .Summary =
                 "A constant grid that leaves most of the named GPU idle"},
    .ReadsBodies = true,
    .NeedsLimits = true,
    .OnViableLaunch = checkIdleMultiprocessors};

} // namespace rure
