#include "PageData.h"

#include "../Plan/Fields.h"
#include "rure/Plan/Curves.h"

#include "llvm/ADT/StringMap.h"

#include <map>

using namespace llvm;
using namespace rure::fields;

namespace rure {
namespace {

bool mentions(const Finding &Found, const PlanInputKernel &Kernel) {
  auto IsKernels = [&](const Location &Where) {
    return Kernel.Where == Where ||
           any_of(Kernel.Launches, [&](const PlanInputLaunch &Launch) {
             return Launch.Where == Where;
           });
  };
  return IsKernels(Found.Where) || any_of(Found.Notes, [&](const Note &Said) {
           return IsKernels(Said.Where);
         });
}

/// For each kernel of \p Arch, the indices of its findings.
std::vector<std::vector<size_t>> assignFindings(const ArchPlan &Arch,
                                                ArrayRef<Finding> Findings) {
  StringMap<SmallVector<size_t, 1>> BySymbol;
  for (auto [Index, Planned] : enumerate(Arch.Kernels))
    BySymbol[Planned.Kernel.Compiled.Symbol].push_back(Index);

  std::vector<std::vector<size_t>> Assigned(Arch.Kernels.size());
  for (size_t Index = 0; Index < Findings.size(); ++Index) {
    const Finding &Found = Findings[Index];
    if (!Found.Archs.empty() && !is_contained(Found.Archs, Arch.Arch))
      continue;
    for (const std::string &Symbol : Found.Kernels) {
      // Kernels of different files can share a symbol.
      const auto &Namesakes = BySymbol[Symbol];
      for (size_t Kernel : Namesakes)
        if (Namesakes.size() == 1 ||
            mentions(Found, Arch.Kernels[Kernel].Kernel))
          Assigned[Kernel].push_back(Index);
    }
  }
  return Assigned;
}

class PageWriter {
public:
  explicit PageWriter(raw_ostream &OS) : J(OS) {}

  void write(const Plan &Planned, const Outcome &Run) {
    ArrayRef<Finding> Findings = Run.Findings;
    J.object([&] {
      J.attribute("files", Run.Counts.Files);
      J.attribute("filesSkipped", Run.Counts.FilesSkipped);
      J.attribute("compilers", text(join(Run.Compilers, " and ")));
      writeNotes("problems", Run.Problems);
      writeNotes("remarks", Run.Remarks);
      J.attribute("assumptions", Planned.Assumptions);
      J.attributeArray("archs", [&] {
        for (const ArchPlan &Arch : Planned.Archs)
          J.object([&] { writeArch(Arch, Findings); });
      });
      J.attributeObject("curves", [&] { writeCurves(); });
      J.attributeBegin("findings");
      writePageFindings(J, Findings);
      J.attributeEnd();
    });
  }

private:
  void writeNotes(StringRef Key, ArrayRef<Note> Notes) {
    J.attributeArray(Key, [&] {
      for (const Note &Each : Notes)
        J.value({text(Each.Where.File.empty() ? "" : locationText(Each.Where)),
                 text(Each.Message)});
    });
  }

  void writeArch(const ArchPlan &Arch, ArrayRef<Finding> Findings) {
    J.attribute("name", Arch.Arch.name());
    J.attribute("note", text(Arch.Note));
    J.attributeArray("otherFailing", [&] {
      for (const OtherError &Each : Arch.Errors)
        if (Each.IsOfLaunch)
          J.value(text(locationText(Each.Where)));
    });
    if (Arch.Limits) {
      J.attribute("maxWarps", Arch.Limits->maxWarpsPerSM());
      J.attribute("provenance", provenanceName(Arch.Limits->Source));
    }
    std::vector<std::vector<size_t>> Assigned = assignFindings(Arch, Findings);
    J.attributeArray("kernels", [&] {
      for (size_t Index = 0; Index < Arch.Kernels.size(); ++Index)
        J.object([&] {
          writeKernel(*Arch.Limits, Arch.Kernels[Index]);
          J.attribute("findings", Assigned[Index]);
        });
    });
  }

  void writeKernel(const Architecture &Arch, const KernelPlan &Planned) {
    const PlanInputKernel &Kernel = Planned.Kernel;
    const Resources &Uses = Kernel.Compiled.Uses;
    J.attribute("name", text(Kernel.DisplayName));
    J.attribute("location",
                text(Kernel.Where ? locationText(*Kernel.Where) : ""));
    // These tell apart kernels of one name and location.
    if (Kernel.Code)
      J.attribute("input", text(displayPath(Kernel.Code->Input)));
    if (!Kernel.Where)
      J.attribute("symbol", text(Kernel.Compiled.Symbol));
    J.attribute("compiler", text(Kernel.Compiler));
    if (Kernel.ImageArch)
      J.attribute("builtFor", Kernel.ImageArch->name());
    J.attribute("registers", Uses.Registers);
    J.attribute("shared", Uses.StaticSharedBytes);
    J.attribute("local", Uses.StackBytes);
    J.attribute("spills", Uses.SpillStoreBytes);
    J.attribute("constantLeft", Planned.constantBytesLeft());
    J.attribute("flags", Planned.Flags);
    J.attribute("note", text(Planned.Note));
    J.attributeArray("launches", [&] {
      for (const PlannedLaunch &Launch : Planned.Launches)
        J.object([&] { writeLaunch(Arch, Planned, Launch); });
    });
    if (!Planned.Table)
      return;
    const OccupancyTable &Table = *Planned.Table;
    J.attribute("largestBlock", largestBlock(Table.Usage));
    J.attribute("bestWarps", Table.Best.Result.ActiveWarps);
    J.attribute("bestSizes", Table.Best.BlockSizes);
    if (none_of(Kernel.Launches, [](const PlanInputLaunch &Launch) {
          return Launch.BlockSize.has_value();
        }))
      writePlotted(Arch, Table, Table.Attributes);
  }

  void writeLaunch(const Architecture &Arch, const KernelPlan &Planned,
                   const PlannedLaunch &Launch) {
    J.attribute("location", text(locationText(Launch.Launch.Where)));
    J.attribute("block", Launch.Launch.BlockSize);
    J.attribute("dynamic", Launch.Launch.DynamicSharedBytes);
    writeLaunchError(J, Launch.Launch);
    const Contract &Valid = Launch.Launch.ValidFor;
    J.attribute("validFor", text(Valid.text()));
    J.attribute("followed", Valid.IsComplete);
    if (Launch.Launch.Costs)
      writeCosts(*Launch.Launch.Costs);
    if (Launch.Point && Launch.Launch.BlockSize)
      // What would fit, since the curves know nothing of other errors.
      writePlotted(Arch, *Planned.Table,
                   Planned.Table->at(Arch, Launch.Point->BlockSize,
                                     Launch.Point->DynamicSharedBytes));
  }

  void writeCosts(const LaunchCosts &Costs) {
    J.attribute("costsWith", text(inputsText(Costs)));
    J.attributeArray("costs", [&] {
      for (const AccessCost &Each : Costs.Accesses)
        J.value({text(locationText(Each.Where)), text(Each.Object), Each.Writes,
                 Each.IsShared, Each.Requests, Each.Cost, Each.Ideal});
    });
  }

  void writePlotted(const Architecture &Arch, const OccupancyTable &Table,
                    const PlanPoint &Point) {
    OccupancyCurves Through = occupancyCurves(Arch, Table, Point);
    J.attributeObject("point", [&] {
      J.attribute("block", Point.BlockSize);
      J.attribute("dynamic", Point.DynamicSharedBytes);
      J.attribute("blocks", Point.Result.ActiveBlocks);
      J.attribute("warps", Point.Result.ActiveWarps);
      J.attribute("limitedBy", limitersText(Point.Result));
      J.attribute("curves",
                  {idOf(Through.OverBlockSize), idOf(Through.OverRegisters),
                   idOf(Through.OverSharedBytes)});
    });
  }

  /// Thousands of kernels share a few hundred curves.
  size_t idOf(const Curve &Steps) {
    return CurveIds.try_emplace(Steps, CurveIds.size()).first->second;
  }

  void writeCurves() {
    for (const auto &Entry : CurveIds)
      J.attributeArray(std::to_string(Entry.second), [&] {
        for (CurveStep Step : Entry.first)
          J.value({Step.UpTo, Step.ActiveWarps});
      });
  }

  json::OStream J;
  std::map<Curve, size_t> CurveIds;
};

} // namespace

std::string pageData(const Plan &Planned, const Outcome &Run) {
  std::string Data;
  raw_string_ostream OS(Data);
  PageWriter(OS).write(Planned, Run);
  return Data;
}

} // namespace rure
