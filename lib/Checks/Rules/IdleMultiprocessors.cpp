#include "../AccessAdvice.h"
#include "../Check.h"
#include "../ResizeRemedy.h"

#include "rure/Analysis/Indexing.h"

using namespace llvm;

namespace rure {
namespace {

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
  if (stridesOverGrid(*Launch.code()))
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
  if (!Code.reads(SpecialRegister::BlockIndex) &&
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
  if (stridesOverGrid(Code)) {
    Found.Notes.push_back(
        {Found.Where, formatv("a grid of {0} blocks would fill {1}", Resident,
                              Launch.Device.name())});
    return;
  }
  // A few warps wait for their own results, and are no faster apart.
  const Load &Needs = (*Run)->Needs;
  if (Threads < 512 && Needs.L1 < std::max(Needs.Issue, Needs.Memory))
    return;
  // Blocks that reach all multiprocessors, or else the smallest.
  std::vector<unsigned> Sizes;
  for (unsigned Size : {256, 128, 64, 32})
    if (2 * Size <= Threads &&
        (4 * Blocks * Threads / Size > 3 * Multiprocessors || Size == WarpSize))
      Sizes.push_back(Size);
  if (std::optional<Resizing> Made = proposeResize(Launch, Sizes);
      Made && Made->Threads != 0) {
    Found.Resize = std::move(Made->Proposal);
    Found.Resize->Description.Message = formatv(
        "a block of {0} threads computes the same, on more multiprocessors",
        Made->Threads);
  }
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
       formatv(stridesOverGrid(*Launch.code())
                   ? "a grid of {0} blocks would need no such wave"
                   : "the same work in {0} blocks would need no such wave",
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
