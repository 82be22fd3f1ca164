#include "../Check.h"

using llvm::formatv;

namespace rure {
namespace {

/// All zeros ask for no cluster.
Term isGiven(const Quantities &Cluster) {
  return ne(Cluster[0].Value | Cluster[1].Value | Cluster[2].Value, 0);
}

class ClusterChecker {
public:
  ClusterChecker(LaunchOnArch &Launch, Findings &Out)
      : Launch(Launch), Here(Launch.Here), Out(Out),
        Attributes(Launch.compiled() ? Launch.compiled()->Attributes
                                     : Bounds()),
        Cluster(quantitiesOf(Launch.Values, Launch.Facts.Attributes.Cluster)) {
    findRequiredCluster();
    if (!Required)
      return;
    Term IsGiven = isGiven(Cluster);
    for (auto [Extent, Fixed] : llvm::zip(Cluster, *Required))
      Extent.Value =
          ite(IsGiven, Extent.Value, Launch.number(Fixed)).simplified();
  }

  void check() {
    Quantity Size = volumeOf(Cluster);
    if (constantOf(Size.Value) == 0)
      return checkAbsence();
    std::optional<Failure> Why = breaksSize(Size);
    if (Why)
      report("size", *Why);
    if (Launch.Arch.MaxClusterSize == 0 ||
        (Why && Why->How == Certainty::Always))
      return;
    for (unsigned Axis = 0; Axis != 3; ++Axis)
      if ((Why = breaksAxis(Axis)) || (Why = breaksPreferred(Axis)))
        return noteSource(report("shape", *Why), "the grid",
                          Launch.Site.GridSource);
  }

private:
  DraftDetails &report(llvm::StringRef Cause, Failure Why) {
    llvm::append_range(Why.Assumed, Launch.newerAttributes());
    return Out.refuse(Launch, Cause, std::move(Why));
  }

  /// From __cluster_dims__, or else from cudaFuncSetAttribute.
  void findRequiredCluster() {
    Required = Attributes.ClusterDims;
    if (Required || !Launch.Kernel || Launch.Arch.MaxClusterSize == 0)
      return;
    Extents Set{};
    for (auto [Axis, Extent] : llvm::enumerate(Set)) {
      AttributeValue Value = Launch.attribute(
          FuncAttribute(static_cast<unsigned>(FuncAttribute::ClusterWidth) +
                        Axis),
          0);
      std::optional<uint64_t> Known = constantOf(Value.Best.Value);
      MayBeRequired |= !Value.IsCertain || !Known;
      Extent = Known.value_or(0);
    }
    if (!MayBeRequired && Set != Extents{})
      Required = Set;
  }

  void checkAbsence() {
    if (Here.judge(isGiven(Cluster), Launch.Terms.truth(false))) {
      report(
          "empty",
          {Certainty::Always, FailsOn::EveryDevice,
           state("empty", "in empty clusters"),
           "an extent of the cluster is 0; those that are unused must be 1"});
      return;
    }
    // A graph node can be given a cluster later.
    if (!Launch.Kernel || MayBeRequired ||
        Launch.Facts.Form != LaunchForm::Host ||
        Launch.Arch.MaxClusterSize == 0)
      return;
    Failure Why{Certainty::Always, FailsOn::SomeDevices,
                state("none", "without a cluster"),
                "its __cluster_dims__ leaves the size to the launch"};
    if (!Attributes.NeedsCluster) {
      AttributeValue Must =
          Launch.attribute(FuncAttribute::ClusterMustBeSet, 0);
      if (!Must.IsCertain || constantOf(Must.Best.Value).value_or(0) == 0)
        return;
      Why.Because = "cudaFuncAttributeClusterDimMustBeSet is set for it";
      // Driver 580 on an H100 gives cudaErrorInvalidValue for that call.
      Why.Assumed = {
          {Approximation::Kind::DriverRefusesCall, Must.From->At.Where}};
    }
    if (Here.judge(!isGiven(Cluster), Launch.Terms.truth(false)))
      report("none", std::move(Why));
  }

  std::optional<Failure> breaksSize(const Quantity &Size) {
    auto Above = [&](uint64_t Limit, FailsOn Scope,
                     std::string Because) -> std::optional<Failure> {
      std::optional<Excess> Over = Here.above(Size, Limit);
      if (!Over)
        return std::nullopt;
      return failureOf(*Over, Scope,
                       state("blocks", "in clusters of {0} blocks", *Over),
                       std::move(Because));
    };
    unsigned Most = Launch.Arch.MaxClusterSize;
    if (Most == 0)
      return Above(1, FailsOn::SomeDevices, "clusters need sm_90 or later");
    if (auto Why = Above(Most, FailsOn::SomeDevices,
                         formatv("a cluster holds at most {0}", Most)))
      return Why;
    if (std::optional<unsigned> Bound = Attributes.MaxClusterBlocks)
      if (auto Why = Above(*Bound, FailsOn::SomeDevices,
                           formatv("its launch bounds allow {0}", *Bound)))
        return Why;

    ValueId Mode = Launch.Facts.Attributes.ClusterMode;
    if (Here.alwaysHolds(Launch.asks(Mode, Portability::Required)))
      return Above(
          Launch.Arch.PortableClusterSize, scope(),
          formatv("cudaLaunchPortableClusterModeRequirePortable allows {0}",
                  Launch.Arch.PortableClusterSize));
    if (!Launch.Kernel ||
        !Here.alwaysHolds(Launch.asks(Mode, Portability::AsOptedIn)))
      return std::nullopt;
    AttributeValue OptIn =
        Launch.attribute(FuncAttribute::NonPortableCluster, 0);
    if (constantOf(OptIn.Best.Value) != 0)
      return std::nullopt;
    auto Why = Above(Launch.Arch.PortableClusterSize, scope(),
                     formatv("more than {0} need "
                             "cudaFuncAttributeNonPortableClusterSizeAllowed",
                             Launch.Arch.PortableClusterSize));
    if (Why && OptIn.MayBeSetElsewhere)
      Why->Assumed.push_back({Approximation::Kind::ExternalOptIn});
    return Why;
  }

  /// Fails unless the grid's extent is a multiple of \p Size.
  std::optional<Failure> breaksGrid(unsigned Axis, uint64_t Size,
                                    Statement With) {
    if (Attributes.BlocksAreClusters)
      return std::nullopt;
    const Quantity &Grid = Launch.Grid[Axis];
    Term Remains = ne(urem(Grid.Value, Size), 0);
    std::optional<Certainty> How = Here.judge(Remains, Grid.FromConstants);
    if (!How)
      return std::nullopt;
    std::optional<uint64_t> Blocks = Here.fixedValue(Grid.Value);
    return Failure{
        *How,
        scope(),
        std::move(With),
        Blocks ? formatv("that does not divide a grid of {0}", *Blocks).str()
               : "that does not divide the grid",
        {},
        Remains};
  }

  std::optional<Failure> breaksAxis(unsigned Axis) {
    uint64_t Size = Here.fixedValue(Cluster[Axis].Value).value_or(0);
    if (Size == 0)
      return std::nullopt;
    Statement With = state("extent",
                           Size == 1 ? "in clusters of {0} block in {1}"
                                     : "in clusters of {0} blocks in {1}",
                           Size, axisName(Axis));
    if (Required && (*Required)[Axis] != Size)
      return Failure{Certainty::Always, FailsOn::SomeDevices, With,
                     formatv("it is {0} for clusters of {1}",
                             Attributes.ClusterDims ? "compiled" : "set up",
                             (*Required)[Axis])};
    return breaksGrid(Axis, Size, With);
  }

  std::optional<Failure> breaksPreferred(unsigned Axis) {
    Quantity Asked =
        Launch.Values.quantity(Launch.Facts.Attributes.PreferredCluster[Axis]);
    uint64_t Size = Here.fixedValue(Asked.Value).value_or(0);
    uint64_t Regular = Here.fixedValue(Cluster[Axis].Value).value_or(0);
    if (Size == 0 || Regular == 0)
      return std::nullopt;
    Statement With =
        state("preferred", "in preferred clusters of {0} blocks in {1}", Size,
              axisName(Axis));
    if (Size % Regular != 0)
      return Failure{
          Certainty::Always, scope(), With,
          formatv("that is no multiple of the cluster's {0}", Regular)};
    return breaksGrid(Axis, Size, With);
  }

  FailsOn scope() const {
    return Attributes.ClusterDims ? scopeOfDeviceCode(Launch)
                                  : FailsOn::EveryDevice;
  }

  LaunchOnArch &Launch;
  PathCondition &Here;
  Findings &Out;
  const Bounds Attributes;
  /// That of the launch, else the required one; zeros without either.
  Quantities Cluster;
  std::optional<Extents> Required;
  /// A call may have set a required cluster, and its size is not known.
  bool MayBeRequired = false;
};

} // namespace

/// A cluster must exist on the architecture, be small enough, and tile the
/// grid.
static void checkClusterSize(LaunchOnArch &Launch, Findings &Out) {
  ClusterChecker(Launch, Out).check();
}

extern const Check ClusterSizeCheck = {
    .Info = {.Name = "rure-cluster-size",
             .Summary =
                 "A cluster that is too large or does not divide the grid"},
    .NeedsLimits = true,
    .OnLaunch = checkClusterSize};

} // namespace rure
