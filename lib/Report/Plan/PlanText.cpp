#include "Fields.h"
#include "rure/Report/PlanReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rure::fields;

namespace rure {
namespace {

void writeNote(raw_ostream &OS, StringRef Note) {
  if (!Note.empty())
    OS << "  note: " << printable(Note) << '\n';
}

void writeError(raw_ostream &OS, const ProvedError &Proved) {
  OS << "error: " << printable(Proved.Message) << " [" << Proved.Check << "]\n";
}

void writeResources(raw_ostream &OS, const KernelPlan &Planned) {
  const PlanInputKernel &Kernel = Planned.Kernel;
  const Resources &Uses = Kernel.Compiled.Uses;
  OS << "  "
     << (Kernel.Compiler.empty() ? "unknown compiler"
                                 : printable(Kernel.Compiler));
  if (Kernel.ImageArch)
    OS << ", built for " << Kernel.ImageArch->name();
  OS << formatv(": {0} registers, {1} barrier{2}",
                Uses.Registers ? utostr(*Uses.Registers) : "unknown",
                Uses.Barriers, Uses.Barriers == 1 ? "" : "s");
  if (Planned.Table)
    OS << ", at most " << largestBlock(Planned.Table->Usage)
       << " threads per block";
  if (Kernel.CarveoutPercent)
    OS << ", " << *Kernel.CarveoutPercent << "% carveout";

  OS << formatv("\n  bytes: {0} static shared, {1} local",
                Uses.StaticSharedBytes, Uses.StackBytes);
  if (Uses.SpillStoreBytes.value_or(0) || Uses.SpillLoadBytes.value_or(0))
    OS << formatv(" ({0} of spill stores, {1} of loads)",
                  Uses.SpillStoreBytes.value_or(0),
                  Uses.SpillLoadBytes.value_or(0));
  OS << formatv(", {0} of parameters, {1} of code\n", Uses.ParameterBytes,
                Uses.CodeBytes);
  if (Kernel.ImageConstantBytes)
    OS << formatv(
        "  constant memory: its image uses {0} bytes, which leaves {1}\n",
        Kernel.ImageConstantBytes, Planned.constantBytesLeft());

  const Bounds &Attributes = Kernel.Compiled.Attributes;
  if (Attributes.MaxThreads) {
    OS << "  launch bounds: " << *Attributes.MaxThreads << " threads";
    if (Attributes.MinBlocks)
      OS << ", minimum blocks " << *Attributes.MinBlocks;
    OS << '\n';
  }
}

void writeBlockSizes(raw_ostream &OS, const OccupancyTable &Table) {
  constexpr const char *Row = "  {0,7}{1,2}{2,11}{3,10}{4,11}  {5}\n";
  OS << formatv(Row, "threads", "", "blocks/SM", "warps/SM", "occupancy",
                "limited by");
  for (const PlanPoint &Point : Table.BlockSizes) {
    const Occupancy &Result = Point.Result;
    bool Best = Result.ActiveBlocks &&
                is_contained(Table.Best.BlockSizes, Point.BlockSize);
    OS << formatv(Row, Point.BlockSize, Best ? "*" : "", Result.ActiveBlocks,
                  Result.ActiveWarps,
                  Result.ActiveBlocks ? percent(Result) : "no launch",
                  limitersText(Result));
  }
}

void writePointText(raw_ostream &OS, const PlanPoint &Point) {
  if (Point.Result.ActiveBlocks)
    OS << formatv("{0} occupancy, {1} blocks/SM, {2} warps/scheduler",
                  percent(Point.Result), Point.Result.ActiveBlocks,
                  Point.warpsPerScheduler());
  else
    OS << "cannot launch";
  if (!Point.Result.LimitedBy.empty())
    OS << " (" << limitersText(Point.Result) << ')';
}

void writeCosts(raw_ostream &OS, const LaunchCosts &Costs) {
  constexpr size_t MostShown = 8;
  auto Counted = [](uint64_t Count, StringRef Noun) {
    return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s").str();
  };
  std::vector<AccessCost> Sorted = Costs.Accesses;
  sort(Sorted, [](const AccessCost &A, const AccessCost &B) {
    return std::tie(B.Cost, A) < std::tie(A.Cost, B);
  });
  if (Sorted.empty())
    return;
  OS << "    accesses of one block" << printable(inputsText(Costs))
     << (Costs.IsComplete ? ":\n" : ", as far as they are known:\n");
  for (const AccessCost &Each : ArrayRef(Sorted).take_front(MostShown))
    OS << formatv("      {0}: {1} '{2}' {3}, in {4} (at best {5})\n",
                  locationText(Each.Where), Each.Writes ? "writes" : "reads",
                  printable(Each.Object), Counted(Each.Requests, "time"),
                  Counted(Each.Cost, Each.IsShared ? "wavefront" : "sector"),
                  Each.Ideal);
  if (Sorted.size() > MostShown)
    OS << "      and " << Sorted.size() - MostShown << " cheaper ones\n";
}

void writeLaunch(raw_ostream &OS, const PlannedLaunch &Planned) {
  const PlanInputLaunch &Launch = Planned.Launch;
  OS << "  launch at " << locationText(Launch.Where) << ", ";
  if (Launch.BlockSize)
    OS << *Launch.BlockSize << " threads";
  else
    OS << "unknown block size";
  if (!Launch.DynamicSharedBytes)
    OS << ", unknown dynamic shared bytes";
  else if (*Launch.DynamicSharedBytes)
    OS << ", " << *Launch.DynamicSharedBytes << " dynamic shared bytes";
  if (Planned.Point && Launch.BlockSize) {
    OS << ": ";
    if (!Launch.DynamicSharedBytes && !Launch.isRefused())
      OS << "with " << Planned.Point->DynamicSharedBytes << ", ";
    writePointText(OS, *Planned.Point);
  } else if (Launch.isRefused()) {
    OS << ": cannot launch";
  }
  OS << '\n';
  if (Launch.Failure)
    writeError(OS << "    ", *Launch.Failure);
  if (std::string Valid = Launch.ValidFor.text(); !Valid.empty())
    OS << "    valid for " << printable(Valid) << '\n';
  if (Launch.Costs)
    writeCosts(OS, *Launch.Costs);
}

void writeKernel(raw_ostream &OS, const KernelPlan &Planned) {
  OS << '\n' << kernelTitle(Planned.Kernel) << '\n';
  writeResources(OS, Planned);
  if (Planned.Table)
    writeBlockSizes(OS, *Planned.Table);
  for (const PlannedLaunch &Launch : Planned.Launches)
    writeLaunch(OS, Launch);
  if (Planned.Table && none_of(Planned.Launches, [](const PlannedLaunch &L) {
        return L.Launch.BlockSize.has_value();
      })) {
    OS << "  at its largest block, " << Planned.Table->Attributes.BlockSize
       << " threads: ";
    writePointText(OS, Planned.Table->Attributes);
    OS << '\n';
  }
  if (!Planned.SavedImage.empty())
    OS << "  image: " << printable(Planned.SavedImage) << ", symbol "
       << printable(Planned.Kernel.Compiled.Symbol) << '\n';
  if (!Planned.Flags.empty())
    OS << "  flags: " << join(Planned.Flags, ", ") << '\n';
  writeNote(OS, Planned.Note);
}

void writeArch(raw_ostream &OS, const ArchPlan &Arch) {
  OS << "== " << Arch.Arch.name() << ": ";
  if (const Architecture *Limits = Arch.Limits)
    OS << formatv(
        "{0} threads, {1} blocks, {2} registers, {3} KiB shared per SM ({4})\n",
        Limits->MaxThreadsPerSM, Limits->MaxBlocksPerSM, RegistersPerSM,
        Limits->SharedPerSM / 1024, provenanceName(Limits->Source));
  else
    OS << "unsupported\n";
  writeNote(OS, Arch.Note);
  for (const OtherError &Each : Arch.Errors)
    writeError(OS << "  " << locationText(Each.Where) << ": ", Each.What);
  if (Arch.Limits && Arch.Kernels.empty())
    OS << "  no kernels\n";
  for (const KernelPlan &Kernel : Arch.Kernels)
    writeKernel(OS, Kernel);
  OS << '\n';
}

} // namespace

void writePlanText(const Plan &Planned, raw_ostream &OS) {
  for (const ArchPlan &Arch : Planned.Archs)
    writeArch(OS, Arch);
  OS << "* marks the block sizes with the best occupancy.\n";
  for (const std::string &Sentence : Planned.Assumptions)
    OS << Sentence << '\n';
}

} // namespace rure
