#include "DeviceSide.h"

#include "Objects.h"
#include "rure/Program/Serialize.h"
#include "rure/Program/Verify.h"

using namespace llvm;

namespace rure {

/// True if the file defines a kernel that is the user's, or that it launches.
static bool hasUsedKernel(const HostFacts &Host) {
  return any_of(Host.Kernels,
                [](const Kernel &Each) {
                  return Each.IsDefined && !Each.IsSystem;
                }) ||
         any_of(Host.Entries, [&](const Entry &Within) {
           return any_of(Within.Launches, [&](const Launch &Step) {
             return Step.Kernel && Host.Kernels[*Step.Kernel].IsDefined;
           });
         });
}

bool DeviceSide::hasDeviceCode(const HostFacts &Host) const {
  return From.MentionsKernel || From.Job.Relocatable ||
         !Host.Constants.empty() || hasUsedKernel(Host) ||
         (Options.WantsPlan &&
          any_of(Host.Kernels, std::mem_fn(&Kernel::IsDefined)));
}

/// Whether they take a compile of their own.
bool DeviceSide::needsBodies(const HostFacts &Host) const {
  bool AreRead =
      File.Needs.Bodies || Options.JudgesLaunches ||
      (Options.WantsFindings && needsKernelBodies(File.Config.Checks));
  return From.Compiler != CompilerKind::Clang && Options.WantsUsage &&
         AreRead && hasUsedKernel(Host);
}

auto DeviceSide::images(const ImagesQuery &Query)
    -> const Answer<DeviceCode> & {
  std::unique_lock Guard(Lock);
  Answer<DeviceCode> &Known = Images[serialize(Query)];
  Guard.unlock();
  return Known.get([&] {
    return record() ? Queries.run(Query, *record()) : Queries.run(Query);
  });
}

const BuildRecord *DeviceSide::record() {
  if (!From.Records)
    return nullptr;
  const std::optional<BuildRecord> &Found =
      Record.get([&] { return From.Records->find(From.Job, From.Kit); }).Value;
  return Found && all_of(From.Recipes,
                         [&](const Recipe &Each) {
                           return Found->Ptx.contains(Each.Virtual);
                         })
             ? &*Found
             : nullptr;
}

auto DeviceSide::images(Target Virtual) -> const Answer<DeviceCode> & {
  return images(imagesOf(From, Virtual, Options));
}

auto DeviceSide::bodies(const BodiesQuery &Query)
    -> const Answer<BodiesQuery::Result> & {
  std::unique_lock Guard(Lock);
  Answer<BodiesQuery::Result> &Known = Bodies[serialize(Query)];
  Guard.unlock();
  return Known.get([&] { return Queries.run(Query); });
}

auto DeviceSide::object() -> const Answer<std::vector<Build>> & {
  return Object.get([&] { return buildsFromObject(From, Options); });
}

void DeviceSide::prefetch(Scheduler &Pool) {
  if (From.MentionsKernel && !Options.UseObjects)
    for (Target Virtual : virtualTargets(From))
      Pool.async([this, Virtual] { images(Virtual); });
}

DeviceSide::Part DeviceSide::build(Target Virtual) {
  const HostFacts &Host = File.Facts.Host;
  Part Made;
  if (!hasDeviceCode(Host))
    return Made;
  if (!record()) {
    if (File.Needs.Compile)
      Made.Remarks.emplace_back("it was compiled, since a finding needs "
                                "resource usage that its object lacks");
    else if (Options.UseObjects && !object().Failure.empty())
      Made.Remarks.push_back("it was compiled, since " + object().Failure);
    else if (Options.UseObjects)
      Made.IsFromObject = true;
    else if (From.Records)
      Made.Remarks.emplace_back("it was compiled, since the build recorded no "
                                "compile of it as it is now");
  }

  if (Made.IsFromObject) {
    copy_if(object().Value, std::back_inserter(Made.Builds),
            [&](const Build &Each) { return Each.Virtual == Virtual; });
  } else if (const auto &Code = images(Virtual); Code.Failure.empty()) {
    Made.Builds = Code.Value.Builds;
    if (!Code.Value.LeftOut.empty())
      Made.Problem = "for " + Virtual.name() + ": " + Code.Value.LeftOut;
    addBodies(Virtual, Made);
  } else if (any_of(From.Recipes, [&](const Recipe &Each) {
               return Each.Virtual == Virtual && findArchitecture(Each.Device);
             })) {
    Made.Problem = "for " + Virtual.name() + ": " + Code.Failure;
  } else {
    Made.Remarks.push_back("its kernels were not compiled for " +
                           Virtual.name() + ": " + Code.Failure);
  }

  for (Build &Built : Made.Builds) {
    matchSymbols(Host, Built.Measured);
    // The lines are not worth the compile that a record is there to save.
    if (File.Needs.SpillLines.contains(Built.Device) && !record())
      addSpillLines(Built);
  }
  if (File.Needs.SecondOpinion && !Made.Builds.empty())
    addSecondOpinion(Virtual, Made);
  return Made;
}

/// In any image that has the instructions of \p Virtual.
std::vector<std::string> DeviceSide::kernelsWithStack(Target Virtual) {
  std::set<std::string> Symbols;
  for (Target Other : virtualTargets(From)) {
    const DeviceCode &Code = images(Other).Value;
    if (Code.Instructions != images(Virtual).Value.Instructions)
      continue;
    for (Build Built : Code.Builds) {
      matchSymbols(File.Facts.Host, Built.Measured);
      for (const Kernel &Each : File.Facts.Host.Kernels)
        if (const CompiledKernel *Compiled = Built.Measured.find(Each.Symbol);
            Compiled &&
            (Compiled->Uses.StackBytes || !Compiled->Uses.Registers))
          Symbols.insert(Each.Symbol);
    }
  }
  return {Symbols.begin(), Symbols.end()};
}

void DeviceSide::addBodies(Target Virtual, Part &Made) {
  const DeviceCode &Code = images(Virtual).Value;
  std::shared_ptr<const DeviceFacts> Read = Code.Bodies;
  if (needsBodies(File.Facts.Host)) {
    // Targets that were compiled to the same instructions share their bodies.
    Target Last = Virtual;
    for (Target Other : virtualTargets(From))
      if (Code.Instructions &&
          images(Other).Value.Instructions == Code.Instructions)
        Last = Other;
    const auto &Own = bodies({Last, kernelsWithStack(Last)});
    Read = Own.Value.Bodies;
    if (!Read && File.Problem.empty())
      Made.Remarks.push_back(
          "the checks that read a kernel's body did not run for " +
          Virtual.name() + ": " + Own.Failure);
    else if (const std::string &Lost = Own.Value.LeftOut; !Lost.empty())
      Made.Remarks.push_back(
          "the checks that read a kernel's body did not run in full for " +
          Virtual.name() + ": " + Lost);
  }
  if (Error Malformed = Read ? verifyFacts(*Read) : Error::success()) {
    Made.Problem = internalError(toString(std::move(Malformed)));
    return;
  }
  for (Build &Built : Made.Builds)
    Built.Bodies = Read;
}

void DeviceSide::addSecondOpinion(Target Virtual, Part &Made) {
  ImagesQuery Query = imagesOf(From, Virtual, Options);
  Query.Compiler = CompilerKind::Nvcc;
  const Answer<DeviceCode> &Others = images(Query);
  if (!Others.Failure.empty())
    Made.Remarks.push_back("nvcc could not confirm clang's registers: " +
                           Others.Failure);
  for (auto [Built, Other] : zip(Made.Builds, Others.Value.Builds))
    matchSymbols(File.Facts.Host, Built.SecondOpinion.emplace(Other.Measured));
}

void DeviceSide::addSpillLines(Build &Built) {
  ImagesQuery Query = imagesOf(From, Built.Virtual, Options);
  erase_if(Query.Recipes,
           [&](const Recipe &Each) { return Each.Device != Built.Device; });
  Query.WithLines = true;
  Query.Only.emplace();
  for (const CompiledKernel &Each : Built.Measured.Code.Kernels)
    if (Each.Uses.spillStores() != 0)
      Query.Only->push_back(Each.Symbol);
  // The lines only add notes, so a failed compile costs nothing else.
  for (const Build &WithLines : images(Query).Value.Builds)
    for (CompiledKernel &Each : Built.Measured.Code.Kernels)
      if (const CompiledKernel *Same =
              WithLines.Measured.Code.find(Each.Symbol);
          Same && Same->Uses.SpillStoreBytes == Each.Uses.SpillStoreBytes)
        Each.SpillLines = Same->SpillLines;
}

} // namespace rure
