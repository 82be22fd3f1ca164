#include "rure/Analysis/LaunchOnArch.h"

#include "llvm/ADT/STLExtras.h"

namespace rure {

Quantities quantitiesOf(Translator &Values, const Dims &Extents) {
  return {Values.quantity(Extents[0]), Values.quantity(Extents[1]),
          Values.quantity(Extents[2])};
}

/// __block_size__ fixes the block, whatever the launch says.
static Quantities blockOf(Translator &Values, const Launch &Facts,
                          const CompiledKernel *Compiled) {
  Quantities Block = quantitiesOf(Values, Facts.Block);
  if (Compiled && Compiled->Attributes.BlockDims)
    for (auto [Extent, Fixed] :
         llvm::zip(Block, *Compiled->Attributes.BlockDims))
      Extent = {Values.Terms.number(Fixed), Values.Terms.truth(true)};
  return Block;
}

/// In blocks. Under __block_size__ a launch gives its grid in clusters.
static Quantities gridOf(Translator &Values, const Launch &Facts,
                         const CompiledKernel *Compiled) {
  Quantities Grid = quantitiesOf(Values, Facts.Grid);
  if (Compiled && Compiled->Attributes.BlocksAreClusters &&
      Compiled->Attributes.ClusterDims)
    for (auto [Extent, Blocks] :
         llvm::zip(Grid, *Compiled->Attributes.ClusterDims))
      Extent.Value = (Extent.Value * Values.Terms.number(Blocks)).simplified();
  return Grid;
}

Quantity volumeOf(const Quantities &Extents) {
  // x keeps its 32 bits, and the others are past their limits at 2^16.
  auto Capped = [](const Term &Extent) {
    return ite(ult(Extent, 1 << 16), Extent, Extent.like(1 << 16));
  };
  const auto &[X, Y, Z] = Extents;
  return {(X.Value * Capped(Y.Value) * Capped(Z.Value)).simplified(),
          (X.FromConstants && Y.FromConstants && Z.FromConstants).simplified()};
}

LaunchOnArch::LaunchOnArch(EntryOnArch &Values, const Launch &Facts)
    : Setup(Values.On), Values(Values), Facts(Facts),
      Site(Values.In.Host.Sites[Facts.Site]),
      Kernel(Values.kernel(Facts.Kernel)), Here(Values, Facts.At),
      Grid(gridOf(Values, Facts, compiled())),
      Block(blockOf(Values, Facts, compiled())), Blocks(volumeOf(Grid)),
      Threads(volumeOf(Block)),
      SharedBytes(Values.quantity(Facts.SharedBytes)) {}

std::string LaunchOnArch::name() const {
  return Kernel ? "'" + Kernel->Source->shownName() + "'" : "the kernel";
}

std::optional<Term> LaunchOnArch::argument(ArgumentSlot Slot, unsigned Bits) {
  for (auto [Given, Id] : Facts.Arguments) {
    unsigned Shift = 8 * (Slot.Offset - Given.Offset);
    if (Given.Position != Slot.Position || Given.Offset > Slot.Offset ||
        Shift + Bits > Values.Graph[Id].Bits)
      continue;
    Term Whole = Values.term(Id);
    return resized(Shift ? apply(Op::LShr, Whole, Whole.like(Shift)) : Whole,
                   Bits);
  }
  return std::nullopt;
}

std::string LaunchOnArch::parameterName(unsigned Position) const {
  const std::vector<KernelParameter> &All = Kernel->Source->Parameters;
  return Position < All.size() && !All[Position].Name.empty()
             ? All[Position].Name
             : "#" + std::to_string(Position + 1);
}

Sampler &LaunchOnArch::sampler() {
  return Picker ? *Picker : Picker.emplace(*this);
}

const std::vector<Sample> &LaunchOnArch::samples() {
  // A dispatch may expand to hundreds of launches that differ only in types.
  constexpr unsigned MostSampled = 32;
  if (Samples)
    return *Samples;
  LacksSamples = Runs.Sampled[{Site.Where, Device}] == MostSampled;
  if (LacksSamples)
    return Samples.emplace();
  Samples = sampler().samples();
  Runs.Sampled[{Site.Where, Device}] += sampler().hasInputs();
  return *Samples;
}

const KernelRuns &LaunchOnArch::runs() {
  if (!Made)
    Made = runKernel(*this);
  return *Made;
}

bool LaunchOnArch::asksKernelForBlock() const {
  return Values.Graph.dependsOn(Facts.Block, Op::KernelAttribute);
}

bool LaunchOnArch::variesByDevice() const {
  return Values.Graph.dependsOn(Facts.configuration(),
                                {Op::DeviceAttribute, Op::KernelAttribute});
}

StepInputs &LaunchOnArch::inputs() {
  if (!Inputs) {
    std::vector<ValueId> Used = Facts.configuration();
    llvm::append_range(Used, Facts.passed());
    Inputs.emplace(Values, Facts.At, Here, Used);
  }
  return *Inputs;
}

std::vector<Approximation> LaunchOnArch::approximations() {
  Workload Work{{}, {}, {Threads.Value, SharedBytes.Value}};
  for (const Quantity &Extent : Grid)
    Work.Grid.push_back(Extent.Value);
  for (ValueId Argument : llvm::make_second_range(Facts.Arguments))
    Work.Arguments.push_back(Values.term(Argument));
  std::vector<Approximation> Used = Here.approximations(Work);
  if (compiled() && !compiled()->Attributes.UnknownDirective.empty())
    Used.push_back(
        {Approximation::Kind::NewerAttribute, Kernel->Source->Where});
  return Used;
}

} // namespace rure
