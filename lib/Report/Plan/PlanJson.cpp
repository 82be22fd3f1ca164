#include "Fields.h"
#include "rure/Report/PlanReport.h"

using namespace llvm;
using namespace rure::fields;

namespace rure {
namespace {

constexpr int FormatVersion = 1;

json::Value dimsOrNull(const std::optional<Extents> &Dims) {
  return Dims ? json::Value(json::Array(*Dims)) : nullptr;
}

void writeResources(json::OStream &J, const Resources &Uses) {
  J.attribute("registers", Uses.Registers);
  J.attribute("staticSharedBytes", Uses.StaticSharedBytes);
  J.attribute("sharedSectionBytes", Uses.SharedSectionBytes);
  J.attribute("localBytes", Uses.StackBytes);
  J.attribute("constantBytes", Uses.ConstantBytes);
  J.attribute("codeBytes", Uses.CodeBytes);
  J.attribute("parameterBytes", Uses.ParameterBytes);
  J.attribute("spillStoreBytes", Uses.SpillStoreBytes);
  J.attribute("spillLoadBytes", Uses.SpillLoadBytes);
  J.attribute("calleeSpillStoreBytes", Uses.CalleeSpillStoreBytes);
  J.attribute("calleeSpillLoadBytes", Uses.CalleeSpillLoadBytes);
  J.attribute("barriers", Uses.Barriers);
}

void writeBounds(json::OStream &J, const Bounds &Attributes) {
  J.attribute("maxThreads", Attributes.MaxThreads);
  J.attribute("minBlocks", Attributes.MinBlocks);
  J.attribute("maxRegisters", Attributes.MaxRegisters);
  J.attribute("maxClusterBlocks", Attributes.MaxClusterBlocks);
  J.attribute("blockDims", dimsOrNull(Attributes.BlockDims));
  J.attribute("clusterDims", dimsOrNull(Attributes.ClusterDims));
}

void writeAttributes(json::OStream &J, const KernelPlan &Planned,
                     const PlanPoint &Point) {
  const KernelUsage &Usage = Planned.Table->Usage;
  J.attributeObject("attributes", [&] {
    J.attribute("threadsPerBlock", Point.BlockSize);
    J.attribute("dynamicSharedBytes", Point.DynamicSharedBytes);
    J.attribute("registers", Usage.Registers);
    J.attribute("constantBytes", Planned.Kernel.ImageConstantBytes);
    J.attribute("localBytes", Planned.Kernel.Compiled.Uses.StackBytes);
    J.attribute("maxThreadsPerBlock", largestBlock(Usage));
    J.attribute("maxBlocksPerSM", Point.Result.ActiveBlocks);
    J.attribute("maxWarpsPerScheduler", Point.warpsPerScheduler());
    writeOccupancy(J, Point.Result);
  });
}

void writeInputBound(json::OStream &J, const InputBound &Bound) {
  J.attribute("name", text(Bound.Name));
  J.attribute("min", Bound.Least);
  J.attribute("max", Bound.Most);
  J.attribute("limit", textOrNull(Bound.Limit));
  J.attributeObject("with", [&] {
    for (const auto &[Name, Value] : Bound.With)
      J.attribute(Name, Value);
  });
}

void writeContract(json::OStream &J, const Contract &Valid) {
  J.attribute("satisfiable", !Valid.NeverHolds);
  J.attribute("complete", Valid.IsComplete);
  J.attributeArray("inputs", [&] {
    for (const InputBound &Bound : Valid.Bounds)
      J.object([&] { writeInputBound(J, Bound); });
  });
}

void writeAccess(json::OStream &J, const AccessCost &Access) {
  writeLocation(J, Access.Where);
  J.attribute("object", text(Access.Object));
  J.attribute("space", Access.IsShared ? "shared" : "global");
  J.attribute("writes", Access.Writes);
  J.attribute("bytes", Access.Bytes);
  J.attribute("requests", Access.Requests);
  J.attribute("cost", Access.Cost);
  J.attribute("idealCost", Access.Ideal);
}

void writeCosts(json::OStream &J, const LaunchCosts &Costs) {
  J.attribute("complete", Costs.IsComplete);
  J.attributeObject("with", [&] {
    for (const auto &[Name, Value] : Costs.With)
      J.attribute(Name, Value);
  });
  J.attributeArray("accesses", [&] {
    for (const AccessCost &Each : Costs.Accesses)
      J.object([&] { writeAccess(J, Each); });
  });
}

void writeLaunch(json::OStream &J, const KernelPlan &Planned,
                 const PlannedLaunch &Launch) {
  writeLocation(J, Launch.Launch.Where);
  J.attribute("blockSize", Launch.Launch.BlockSize);
  J.attribute("dynamicSharedBytes", Launch.Launch.DynamicSharedBytes);
  writeLaunchError(J, Launch.Launch);
  J.attributeObject("contract",
                    [&] { writeContract(J, Launch.Launch.ValidFor); });
  if (const std::optional<LaunchCosts> &Costs = Launch.Launch.Costs)
    J.attributeObject("accessCosts", [&] { writeCosts(J, *Costs); });
  if (Launch.Point)
    writeAttributes(J, Planned, *Launch.Point);
}

void writeTable(json::OStream &J, const KernelPlan &Planned) {
  const OccupancyTable &Table = *Planned.Table;
  J.attributeArray("blockSizes", [&] {
    for (const PlanPoint &Point : Table.BlockSizes)
      J.object([&] { writePoint(J, Point.BlockSize, Point.Result); });
  });
  if (Table.Best.Result.ActiveBlocks)
    J.attributeObject("best", [&] {
      J.attribute("blockSizes", Table.Best.BlockSizes);
      writeOccupancy(J, Table.Best.Result);
    });
  writeAttributes(J, Planned, Table.Attributes);
}

void writeKernel(json::OStream &J, Target Device, const KernelPlan &Planned) {
  const PlanInputKernel &Kernel = Planned.Kernel;
  writeKernelNames(J, Kernel);
  J.attributeObject("image", [&] {
    J.attribute("arch", Kernel.ImageArch.value_or(Device).name());
    J.attribute("file", textOrNull(Planned.SavedImage));
    J.attribute("constantBytes", Kernel.ImageConstantBytes);
    J.attribute("constantBytesLeft", Planned.constantBytesLeft());
  });
  J.attributeObject("resources",
                    [&] { writeResources(J, Kernel.Compiled.Uses); });
  J.attributeObject("bounds",
                    [&] { writeBounds(J, Kernel.Compiled.Attributes); });
  J.attribute("carveoutPercent", Kernel.CarveoutPercent);
  if (Planned.Table)
    writeTable(J, Planned);
  J.attributeArray("launches", [&] {
    for (const PlannedLaunch &Launch : Planned.Launches)
      J.object([&] { writeLaunch(J, Planned, Launch); });
  });
  J.attribute("flags", Planned.Flags);
  if (!Planned.Note.empty())
    J.attribute("note", text(Planned.Note));
}

void writeArch(json::OStream &J, const ArchPlan &Arch) {
  const Architecture *Limits = Arch.Limits;
  J.attribute("arch", Arch.Arch.name());
  J.attribute("supported", Limits != nullptr);
  J.attribute("provenance",
              textOrNull(Limits ? provenanceName(Limits->Source) : ""));
  if (Limits)
    J.attributeObject("limits", [&] {
      J.attribute("maxThreadsPerSM", Limits->MaxThreadsPerSM);
      J.attribute("maxBlocksPerSM", Limits->MaxBlocksPerSM);
      J.attribute("regsPerSM", RegistersPerSM);
      J.attribute("sharedPerSM", Limits->SharedPerSM);
      J.attribute("sharedReservedPerBlock", Limits->SharedReservedPerBlock);
    });
  J.attributeArray("kernels", [&] {
    for (const KernelPlan &Kernel : Arch.Kernels)
      J.object([&] { writeKernel(J, Arch.Arch, Kernel); });
  });
  J.attributeArray("errors", [&] {
    for (const OtherError &Each : Arch.Errors)
      J.object([&] {
        writeLocation(J, Each.Where);
        J.attribute("check", Each.What.Check);
        J.attribute("message", text(Each.What.Message));
      });
  });
  if (!Arch.Note.empty())
    J.attribute("note", text(Arch.Note));
}

} // namespace

void writePlanJson(const Plan &Planned, raw_ostream &OS) {
  json::OStream J(OS, 2);
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attributeArray("archs", [&] {
      for (const ArchPlan &Arch : Planned.Archs)
        J.object([&] { writeArch(J, Arch); });
    });
    J.attribute("blockSizes", Planned.BlockSizes);
    J.attribute("dynamicSharedBytes", Planned.DynamicSharedBytes);
    J.attribute("assumptions", Planned.Assumptions);
    if (Planned.Harness)
      J.attribute("harness", *Planned.Harness);
    J.attributeArray("problems", [&] {
      for (const Note &Each : Planned.Problems)
        J.object([&] {
          J.attribute("file", textOrNull(Each.Where.File));
          J.attribute("message", text(Each.Message));
        });
    });
    J.attribute("truncated", Planned.Truncated);
  });
  OS << '\n';
}

} // namespace rure
