#include "Manifest.h"

#include "rure/Model/LaunchBuilder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace rure {
namespace {

/// Checked beside the plan's own bytes: one on each side of the opt-in, and
/// neither a multiple of an allocation unit.
constexpr uint64_t ProbeBytes[] = {10000, 60000};
/// For the builder's variable-size form. At 1,024 threads the last is more
/// than any device has.
constexpr uint64_t ProbeBytesPerThread[] = {4, 100, 300};

void writeLimits(const Architecture &Arch, raw_ostream &OS) {
  OS << "arch " << Arch.Version << "\nlimit maxThreadsPerSM "
     << Arch.MaxThreadsPerSM << "\nlimit maxBlocksPerSM " << Arch.MaxBlocksPerSM
     << "\nlimit regsPerSM " << RegistersPerSM << "\nlimit sharedPerSM "
     << Arch.SharedPerSM << "\nlimit sharedPerBlockOptIn "
     << Arch.sharedPerBlockOptIn() << "\nlimit sharedReservedPerBlock "
     << Arch.SharedReservedPerBlock << '\n';
}

void writeAttributes(const PlanInputKernel &Kernel, const KernelUsage &Usage,
                     raw_ostream &OS) {
  if (Usage.CarveoutPercent)
    OS << "carveout " << *Usage.CarveoutPercent << '\n';
  OS << "attribute registers " << Usage.Registers
     << "\nattribute staticSharedBytes " << Usage.StaticSharedBytes
     << "\nattribute constantBytes " << Kernel.ImageConstantBytes
     << "\nattribute localBytes " << Kernel.Compiled.Uses.StackBytes << '\n';
}

void writePoint(const PlanPoint &Point, raw_ostream &OS) {
  OS << formatv("blocks {0} {1} {2}\n", Point.DynamicSharedBytes,
                Point.BlockSize, Point.Result.ActiveBlocks);
}

/// Zeros where no block can launch, as the driver has it.
void writeBest(const Architecture &Arch, const KernelUsage &Usage,
               uint64_t Bytes, uint64_t PerThread, raw_ostream &OS) {
  LaunchResult Result = LaunchBuilder(Arch, Usage)
                            .multiprocessors(1)
                            .dynamicShared([=](unsigned Block) {
                              return Bytes + PerThread * Block;
                            })
                            .bestBlock()
                            .saturatingGrid()
                            .build();
  const auto *Best = std::get_if<LaunchConfig>(&Result);
  OS << formatv("best {0} {1} {2} {3}\n", Bytes, PerThread,
                Best ? Best->Block.X : 0, Best ? Best->Grid.X : 0);
}

void writeKernel(const Plan &Planned, const Architecture &Arch,
                 const KernelPlan &Each, raw_ostream &OS) {
  const PlanInputKernel &Kernel = Each.Kernel;
  if (Each.SavedImage.empty() || !Each.Table) {
    OS << "unchecked ";
    printEscapedString(Kernel.Compiled.Symbol, OS);
    OS << ": "
       << (Each.SavedImage.empty() ? Kernel.Code->WhyNoCubin
                                   : "its register count is unknown")
       << '\n';
    return;
  }
  const OccupancyTable &Table = *Each.Table;
  OS << "kernel " << sys::path::filename(Each.SavedImage) << ' '
     << Kernel.Compiled.Symbol << '\n';
  writeAttributes(Kernel, Table.Usage, OS);

  std::set<uint64_t> Sizes(std::begin(ProbeBytes), std::end(ProbeBytes));
  Sizes.insert(Planned.DynamicSharedBytes);
  // No query of the driver knows of __block_size__, though a launch does.
  if (Table.RequiredBlock) {
    for (uint64_t Bytes : Sizes)
      writePoint(Table.at(Arch, *Table.RequiredBlock, Bytes), OS);
    return;
  }
  OS << "attribute maxThreadsPerBlock " << largestBlock(Table.Usage) << '\n';
  for (uint64_t Bytes : Sizes)
    for (unsigned Block : Planned.BlockSizes)
      writePoint(Table.at(Arch, Block, Bytes), OS);
  for (const PlannedLaunch &Launch : Each.Launches)
    writePoint(Table.at(Arch, Launch.Point->BlockSize,
                        Launch.Point->DynamicSharedBytes),
               OS);

  // Under a carveout the driver's best block contradicts its own occupancy.
  if (Kernel.CarveoutPercent)
    return;
  for (uint64_t Bytes : Sizes)
    writeBest(Arch, Table.Usage, Bytes, 0, OS);
  for (uint64_t PerThread : ProbeBytesPerThread)
    writeBest(Arch, Table.Usage, Planned.DynamicSharedBytes, PerThread, OS);
}

} // namespace

void writeManifest(const Plan &Planned, raw_ostream &OS) {
  OS << "rure-manifest-1\n";
  for (const ArchPlan &Arch : Planned.Archs) {
    if (!Arch.Limits)
      continue;
    writeLimits(*Arch.Limits, OS);
    for (const KernelPlan &Each : Arch.Kernels)
      writeKernel(Planned, *Arch.Limits, Each, OS);
  }
  OS << "end\n";
}

} // namespace rure
