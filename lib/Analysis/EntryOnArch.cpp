#include "rure/Analysis/EntryOnArch.h"

#include "rure/Program/DeviceAttribute.h"

namespace rure {

static std::optional<unsigned> deviceAttribute(DeviceAttribute Attribute,
                                               const Architecture &Arch) {
  using enum DeviceAttribute;
  auto AxisFrom = [&](DeviceAttribute X) {
    return static_cast<unsigned>(Attribute) - static_cast<unsigned>(X);
  };
  switch (Attribute) {
  case MaxThreadsPerBlock:
    return Arch.MaxThreadsPerBlock;
  case MaxBlockDimX:
  case MaxBlockDimY:
  case MaxBlockDimZ:
    return Arch.MaxBlockDims[AxisFrom(MaxBlockDimX)];
  case MaxGridDimX:
  case MaxGridDimY:
  case MaxGridDimZ:
    return Arch.MaxGridDims[AxisFrom(MaxGridDimX)];
  case SharedPerBlock:
    return Arch.DefaultSharedPerBlock;
  case ConstantBytes:
    return Arch.MaxConstantBytes;
  case WarpSize:
    return Arch.WarpSize;
  case RegistersPerBlock:
    return Arch.RegistersPerBlock;
  case RegistersPerSM:
    return Arch.RegistersPerSM;
  case MaxThreadsPerSM:
    return Arch.MaxThreadsPerSM;
  case Major:
    return Arch.Version / 10;
  case Minor:
    return Arch.Version % 10;
  case SharedPerSM:
    return Arch.SharedPerSM;
  case SharedPerBlockOptIn:
    return Arch.sharedPerBlockOptIn();
  case MaxBlocksPerSM:
    return Arch.MaxBlocksPerSM;
  case SharedReservedPerBlock:
    return Arch.SharedReservedPerBlock;
  case ClusterLaunch:
    return Arch.MaxClusterSize != 0;
  case Multiprocessors:
    break;
  }
  return std::nullopt;
}

EntryOnArch::EntryOnArch(const Setup &On, const Unit &In, const Entry &Within)
    : Translator(On.Terms, Within.Values), On(On), In(In), Within(Within) {}

std::optional<KernelOnArch>
EntryOnArch::kernel(std::optional<unsigned> Index) const {
  if (!Index)
    return std::nullopt;
  return KernelOnArch(On, {&In, *Index});
}

EntryOnArch &EntryOnArch::earlierRun(AttributeCallRef Call) {
  std::unique_ptr<EntryOnArch> &Known = EarlierRuns[Call.Within];
  if (!Known)
    Known = std::make_unique<EntryOnArch>(On, *Call.In, *Call.Within);
  return *Known;
}

Term EntryOnArch::upTo(unsigned Most, Approximation::Kind Why) {
  Term Any = resized(unknown(12, Why), 64);
  return ite(ult(Any, Most), Any + 1, Terms.number(Most));
}

Term EntryOnArch::multiprocessors() {
  // Only Tegra parts before sm_60 have a single one.
  unsigned Spare = On.Arch.Version >= 60;
  if (!Multiprocessors)
    Multiprocessors = On.Multiprocessors
                          ? Terms.number(*On.Multiprocessors)
                          : upTo(On.Arch.MostMultiprocessors - Spare,
                                 Approximation::Kind::DeviceState) +
                                Spare;
  return *Multiprocessors;
}

const Assignment &EntryOnArch::repeatedReads() {
  if (std::exchange(KnowsRepeatedReads, true))
    return Repeated;
  std::map<unsigned, ValueId> First;
  for (const EntryInput &Each : Within.Inputs)
    if (auto [Known, IsNew] = First.try_emplace(Each.Identity, Each.Value);
        !IsNew)
      Repeated.emplace_back(term(Each.Value), term(Known->second));
  return Repeated;
}

Term EntryOnArch::leaf(const ValueNode &Node) {
  if (Node.Kind == Op::KernelAttribute)
    return kernelAttribute(Node, Node.Operands[0]);
  if (Node.Kind != Op::DeviceAttribute)
    return unknown(Node.Bits, Approximation::Kind::Parameter);
  auto Attribute = static_cast<DeviceAttribute>(Node.Number);
  if (!On.hasLimits() && Attribute != DeviceAttribute::Major &&
      Attribute != DeviceAttribute::Minor &&
      Attribute != DeviceAttribute::WarpSize)
    return unknown(64, Approximation::Kind::LostValue);
  if (Attribute == DeviceAttribute::Multiprocessors)
    return multiprocessors();
  if (std::optional<unsigned> Known = deviceAttribute(Attribute, On.Arch))
    return Terms.number(*Known);
  return unknown(Node.Bits, Approximation::Kind::DeviceState);
}

Term EntryOnArch::kernelAttribute(const ValueNode &Query, ValueId Address) {
  const ValueNode &Node = Graph[Address];
  if (Node.Kind == Op::Select && !isTooDeep(Address)) {
    Term Then = kernelAttribute(Query, Node.Operands[1]);
    Term Else = kernelAttribute(Query, Node.Operands[2]);
    return ite(term(Node.Operands[0]), Then, Else);
  }
  std::optional<KernelOnArch> Asked =
      Node.Kind == Op::Kernel ? kernel(Node.Number) : std::nullopt;
  std::optional<KernelUsage> Usage = Asked ? Asked->usage() : std::nullopt;
  auto Kind = static_cast<KernelQuery>(Query.Number);
  if (!Usage) {
    if (Kind == KernelQuery::MaxThreads || Kind == KernelQuery::BestBlock)
      return upTo(On.Arch.MaxThreadsPerBlock);
    return unknown(64, Approximation::Kind::LostValue);
  }

  switch (Kind) {
  case KernelQuery::MaxThreads:
    return Terms.number(largestBlock(*Usage));
  case KernelQuery::Registers:
    return Terms.number(Usage->Registers);
  case KernelQuery::StaticShared:
    return Terms.number(Usage->StaticSharedBytes);
  case KernelQuery::LocalBytes:
    return Terms.number(Asked->Compiled->Uses.StackBytes);
  case KernelQuery::BinaryVersion:
    return Terms.number(Asked->Built->Measured.Code.Arch.Version);
  case KernelQuery::PtxVersion:
    return Terms.number(Asked->Built->Virtual.Version);
  case KernelQuery::BestBlock:
  case KernelQuery::ActiveBlocks:
    return occupancyAnswer(Query, *Usage);
  }
  llvm_unreachable("not a query of a kernel");
}

Term EntryOnArch::occupancyAnswer(const ValueNode &Query,
                                  const KernelUsage &Usage) {
  std::optional<uint64_t> First = constantOf(term(Query.Operands[1]));
  std::optional<uint64_t> Second = constantOf(term(Query.Operands[2]));
  bool WantsBlock =
      static_cast<KernelQuery>(Query.Number) == KernelQuery::BestBlock;
  std::optional<uint64_t> Bytes = WantsBlock ? First : Second;
  // Above the default, the answer depends on what has been opted in so far.
  if (!First || !Second ||
      *Bytes + Usage.StaticSharedBytes > On.Arch.DefaultSharedPerBlock)
    return WantsBlock ? upTo(largestBlock(Usage))
                      : upTo(On.Arch.MaxBlocksPerSM + 1) - 1;
  if (WantsBlock)
    return Terms.number(bestBlockSize(
                            On.Arch, Usage, [&](unsigned) { return *Bytes; },
                            *Second ? *Second : On.Arch.MaxThreadsPerBlock)
                            .value_or(0));
  // The driver's answer takes no notice of launch bounds.
  KernelUsage Unbounded = Usage;
  Unbounded.MaxThreads.reset();
  return Terms.number(
      computeOccupancy(On.Arch, Unbounded, *First, *Bytes).ActiveBlocks);
}

} // namespace rure
