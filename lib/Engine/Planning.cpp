#include "Planning.h"

#include "BinaryInputs.h"
#include "rure/Program/Serialize.h"

using namespace llvm;

namespace rure {

LaunchLists listLaunches(const Inputs &Run) {
  LaunchLists Lists;
  std::map<std::pair<const Unit *, Target>, ProvedError> Rejected;
  for (const Input &File : Run.All)
    for (const Draft &Found : File.Checked.Drafts)
      if (Found.Stops == Draft::Reach::File)
        Rejected.try_emplace({&File.Facts, Found.Device},
                             Found.asProvedError());
  for (const Input &File : Run.All)
    for (const ListedLaunch &Each : File.Checked.Launches) {
      auto Why = Rejected.find({Each.Definition.In, Each.Device});
      Lists[{Each.Definition.In, Each.Definition.Index, Each.Device.Version}]
          .push_back({Each.Where, Each.BlockSize, Each.SharedBytes,
                      Each.ValidFor, Each.Costs,
                      Why == Rejected.end() ? Each.Failure : Why->second});
    }
  return Lists;
}

namespace {

/// Where every setting of the carveout gives the same number.
std::optional<unsigned> carveoutOf(KernelRef Kernel,
                                   const WholeProgram &Program) {
  std::set<std::optional<uint64_t>> Values;
  for (AttributeCallRef Call : Program.attributeCallsOf(Kernel))
    if (Call.What->Attribute == FuncAttribute::Carveout)
      Values.insert(Call.Within->Values.constantAt(Call.What->Value));
  if (Values.size() != 1 || *Values.begin() > 100U)
    return std::nullopt;
  return *Values.begin();
}

PlanImage imageOf(const Unit &Facts, const Build &Built) {
  const Image &Code = Built.Measured.Code;
  if (Built.Unlinked || Code.Relocatable)
    return {Facts.File, "", "it is relocatable, so no driver loads it alone"};
  if (!Code.Cubin.empty())
    return {Facts.File, Code.Cubin, ""};
  return {Facts.File, "",
          Code.CompileErrors.empty()
              ? "its resource usage comes from a built binary"
              : "it does not compile"};
}

std::vector<PlanInputKernel> kernelsOf(const Unit &Facts, const Build &Built,
                                       const WholeProgram &Program,
                                       LaunchLists &Launches) {
  std::map<const CompiledKernel *, unsigned> Scanned;
  for (auto [Index, Source] : enumerate(Facts.Host.Kernels))
    if (Source.IsDefined)
      Scanned[Built.Measured.find(Source.Symbol)] = Index;

  const Image &Code = Built.Measured.Code;
  auto Shared = std::make_shared<const PlanImage>(imageOf(Facts, Built));
  std::vector<PlanInputKernel> Kernels;
  for (const CompiledKernel &Compiled : Code.Kernels) {
    PlanInputKernel &Listed = Kernels.emplace_back();
    auto Found = Scanned.find(&Compiled);
    Kernel Source = Found == Scanned.end()
                        ? kernelFromSymbol(Compiled.Symbol, Facts.File)
                        : Facts.Host.Kernels[Found->second];
    Listed.Compiled = Compiled;
    Listed.Compiler = Code.Compiler;
    Listed.DisplayName = Source.Name;
    Listed.Identifier = Source.Identifier;
    Listed.Code = Shared;
    Listed.ImageConstantBytes = Code.ConstantBytes;
    if (Code.Arch != Built.Device)
      Listed.ImageArch = Code.Arch;
    if (Source.Where.Line == 0)
      continue;
    Listed.Where = Source.Where;
    Listed.CarveoutPercent = carveoutOf({&Facts, Found->second}, Program);
    Listed.Launches = Launches[{&Facts, Found->second, Built.Device.Version}];
  }
  return Kernels;
}

void sortLaunches(std::vector<PlanInputLaunch> &Launches) {
  auto Key = [](const PlanInputLaunch &Each) {
    return std::tie(Each.Where, Each.BlockSize, Each.DynamicSharedBytes,
                    Each.ValidFor, Each.Costs, Each.Failure);
  };
  std::ranges::sort(Launches, {}, Key);
  Launches.erase(std::ranges::unique(Launches, {}, Key).begin(),
                 Launches.end());
}

void addOtherErrors(const Inputs &Run, PlanInputArch &Arch) {
  std::set<Location> Failing;
  for (const PlanInputKernel &Kernel : Arch.Kernels)
    for (const PlanInputLaunch &Launch : Kernel.Launches)
      if (Launch.Failure)
        Failing.insert(Launch.Where);
  for (const Input &File : Run.All)
    for (const Draft &Found : File.Checked.Drafts) {
      if (Found.Level != Severity::Error || Found.Device != Arch.Arch)
        continue;
      // Only a kernel that is in the plan can be found to go wrong.
      bool IsOfLaunch = Found.Stops == Draft::Reach::Launch;
      if (IsOfLaunch ? !Failing.contains(Found.Where)
                     : Found.Launched.File.empty())
        Arch.Errors.insert({Found.Where, Found.asProvedError(), IsOfLaunch});
    }
}

} // namespace

PlanInput planInput(const Inputs &Run, const WholeProgram &Program) {
  using Identity =
      std::tuple<std::optional<Location>, std::string, std::string,
                 std::optional<unsigned>, uint64_t, uint64_t, std::string>;
  std::map<Target, std::map<Identity, PlanInputKernel>> ByDevice;
  std::map<Target, std::string> Notes;
  LaunchLists Launches = listLaunches(Run);
  for (Target Arch : Run.Unsupported)
    ByDevice[Arch];
  for (const Input &File : Run.All) {
    for (Target Device : File.Facts.Devices)
      ByDevice[Device];
    for (Target Device : File.Facts.WithoutImage)
      Notes[Device] =
          "Some of the code has no image that this device can load.";
    for (const Build &Built : File.Facts.Builds) {
      if (Built.CompiledByDriver)
        Notes.try_emplace(
            Built.Device,
            "The driver compiles some of the code from PTX, and may "
            "choose other registers than ptxas did here.");
      for (PlanInputKernel &Each :
           kernelsOf(File.Facts, Built, Program, Launches)) {
        const Resources &Uses = Each.Compiled.Uses;
        auto [Known, IsNew] = ByDevice[Built.Device].try_emplace(
            {Each.Where, Each.DisplayName, Each.Compiled.Symbol, Uses.Registers,
             Uses.StaticSharedBytes, Uses.CodeBytes,
             serialize(std::tie(Each.Compiled.Attributes, Each.CarveoutPercent,
                                Uses.Barriers))},
            Each);
        if (!IsNew)
          append_range(Known->second.Launches, Each.Launches);
      }
    }
  }

  PlanInput Archs;
  for (auto &[Device, Kernels] : ByDevice) {
    Archs.push_back({Device, {}, Notes[Device]});
    for (PlanInputKernel &Each : make_second_range(Kernels)) {
      sortLaunches(Each.Launches);
      Archs.back().Kernels.push_back(std::move(Each));
    }
    addOtherErrors(Run, Archs.back());
  }
  return Archs;
}

} // namespace rure
