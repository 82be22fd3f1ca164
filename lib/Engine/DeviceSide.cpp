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
      File.Needs.Bodies || Options.WantsCosts ||
      (Options.WantsFindings && needsKernelBodies(File.Config.Checks));
  return From.Compiler != CompilerKind::Clang && AreRead && hasUsedKernel(Host);
}

auto DeviceSide::images(const ImagesQuery &Query)
    -> const Answer<DeviceCode> & {
  std::unique_lock Guard(Lock);
  Answer<DeviceCode> &Known = Images[serialize(Query)];
  Guard.unlock();
  return Known.get([&] { return Queries.run(Query); });
}

auto DeviceSide::images(Target Virtual) -> const Answer<DeviceCode> & {
  return images(imagesOf(From, Virtual, Options));
}

auto DeviceSide::bodies(Target Virtual) -> const Answer<BodiesQuery::Result> & {
  std::unique_lock Guard(Lock);
  Answer<BodiesQuery::Result> &Known = Bodies[Virtual];
  Guard.unlock();
  return Known.get([&] { return Queries.run(BodiesQuery{Virtual}); });
}

auto DeviceSide::object() -> const Answer<std::vector<Build>> & {
  return Object.get([&] { return buildsFromObject(From, Options); });
}

void DeviceSide::prefetch(const HostFacts *Host, Scheduler &Pool) {
  std::vector<Target> Virtuals = virtualTargets(From);
  bool StartsEarly = From.MentionsKernel && !Options.UseObjects;
  if (Virtuals.empty() ||
      (Host && (!hasDeviceCode(*Host) ||
                (Options.UseObjects && object().Failure.empty()))))
    return;
  if (StartsEarly == !Host)
    for (Target Virtual : Virtuals)
      Pool.async([this, Virtual] { images(Virtual); });
  if (Host && needsBodies(*Host))
    Pool.async([this, Last = Virtuals.back()] { bodies(Last); });
}

DeviceSide::Part DeviceSide::build(Target Virtual) {
  const HostFacts &Host = File.Facts.Host;
  Part Made;
  if (!hasDeviceCode(Host))
    return Made;
  if (File.Needs.Compile)
    Made.Remarks.emplace_back("it was compiled, since a finding needs "
                              "resource usage that its object lacks");
  else if (Options.UseObjects && !object().Failure.empty())
    Made.Remarks.push_back("it was compiled, since " + object().Failure);
  else
    Made.IsFromObject = Options.UseObjects;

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
    if (File.Needs.SpillLines.contains(Built.Device))
      addSpillLines(Built);
  }
  if (File.Needs.SecondOpinion && !Made.Builds.empty())
    addSecondOpinion(Virtual, Made);
  return Made;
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
    Read = bodies(Last).Value.Bodies;
    if (!Read && File.Problem.empty())
      Made.Remarks.push_back(
          "the checks that read a kernel's body did not run for " +
          Virtual.name() + ": " + bodies(Last).Failure);
    else if (const std::string &Lost = bodies(Last).Value.LeftOut;
             !Lost.empty())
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
  // The lines only add notes, so a failed compile costs nothing else.
  for (const Build &WithLines : images(Query).Value.Builds)
    for (CompiledKernel &Each : Built.Measured.Code.Kernels)
      if (const CompiledKernel *Same =
              WithLines.Measured.Code.find(Each.Symbol);
          Same && Same->Uses.SpillStoreBytes == Each.Uses.SpillStoreBytes)
        Each.SpillLines = Same->SpillLines;
}

} // namespace rure
