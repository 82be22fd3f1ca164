#include "Collect.h"

#include "HostFiles.h"
#include "rure/Program/OutsideCalls.h"
#include "rure/Program/Verify.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace rure {

static HostFacts scan(Input &File, const SourceQueries &Queries) {
  HostFacts Host;
  if (Error Failure =
          Queries.run(HostFactsQuery{File.From->Followed, File.Config.Model})
              .moveInto(Host))
    Host.Error = toString(std::move(Failure));
  if (Error Malformed = verifyFacts(Host)) {
    File.fail(internalError(toString(std::move(Malformed))));
    return {};
  }
  return Host;
}

/// Where nvcc builds the file, its own compile says whether the code is broken.
/// A function that only clang rejects then costs that function alone.
void FactCollector::noteHostError(Input &File, const HostFacts &Host) {
  if (Host.LeftOut.empty())
    return File.fail(Host.Error);
  std::string Cause = leftOutText(Host.LeftOut, Host.Error);
  if (File.From->Compiler != CompilerKind::Nvcc || Options.UseObjects ||
      !Sources.at(&File)->hasDeviceCode(Host))
    return File.fail(Cause);
  File.Remarks.push_back(Cause);
  Run.IsComplete = false;
}

FactCollector::FactCollector(Inputs &Run, const RunOptions &Options)
    : Run(Run), Options(Options) {
  for (const Input &File : Run.All)
    if (File.From && File.Problem.empty())
      Sources[&File] = std::make_unique<DeviceSide>(File, Options);
}

void FactCollector::makeHostFacts(Workers &Threads) {
  MapVector<Input *, HostFacts> Scans;
  for (Input &File : Run.All)
    if (Sources.contains(&File))
      Scans[&File];
  auto Scanned = to_vector_of<const HostFacts *>(
      make_pointer_range(make_second_range(Scans)));

  Scheduler Pool(Threads);
  Pool.begin("compiling");
  for (Input *File : largestFirst(allOf(Run)))
    if (Sources.contains(File))
      Pool.async([this, File, &Host = Scans[File]] {
        Host = scan(*File, Sources.at(File)->queries());
      });
  // No finding is final before the last scan, so only spare cores go ahead.
  if (Sources.size() < Threads.size())
    for (auto &Device : make_second_range(Sources))
      Device->prefetch(Pool);
  Pool.wait();

  // A scan that follows calls may itself become a caller worth following.
  constexpr unsigned MaxIterations = 3;
  for (unsigned Iteration = 0; Iteration != MaxIterations; ++Iteration) {
    for (auto &&[Each, Followed] : zip_equal(Scans, callsToFollow(Scanned)))
      if (std::exchange(Each.first->From->Followed, Followed) != Followed)
        Pool.async([this, File = Each.first, &Host = Each.second] {
          Host = scan(*File, Sources.at(File)->queries());
        });
    Pool.wait();
  }

  SymbolBehavior Known = behaviorOf(Scanned);
  for (auto &&[Each, Callers] : zip_equal(Scans, joinCalls(Scanned))) {
    auto &[File, Host] = Each;
    // NVRTC's source has no host side to compile.
    if (!Host.Error.empty() && File->From->Compiler != CompilerKind::Nvrtc &&
        !File->From->Job.HostOnly)
      noteHostError(*File, Host);
    File->Facts.Host = withCallers(std::move(Host), std::move(Callers), Known);
  }
  settleHostFiles(Run);
}

void FactCollector::makeBuilds(ArrayRef<Input *> Files, Scheduler &Pool) {
  std::deque<std::pair<Input *, DeviceSide::Part>> Parts;
  Pool.begin("compiling");
  for (Input *File : Files)
    if (Sources.contains(File)) {
      File->Facts.Builds = File->Facts.BuildsWithoutLimits = {};
      for (Target Virtual : virtualTargets(*File->From))
        Pool.async(
            [Virtual, &Device = *Sources.at(File),
             &Made = Parts.emplace_back(File, DeviceSide::Part()).second] {
              Made = Device.build(Virtual);
            });
    }
  Pool.wait();

  for (auto &[File, Made] : Parts) {
    Unit &Facts = File->Facts;
    File->fail(Made.Problem);
    append_range(File->Remarks, Made.Remarks);
    File->FromObject = Made.IsFromObject;
    for (Build &Built : Made.Builds)
      (findArchitecture(Built.Device) ? Facts.Builds
                                      : Facts.BuildsWithoutLimits)
          .push_back(std::move(Built));
    std::ranges::sort(Facts.Builds, std::less(), &Build::Device);
  }
}

void FactCollector::release(InputGroup Files) {
  for (Input *File : Files) {
    if (Sources.contains(File))
      Sources.at(File).reset();
    for (Build &Built :
         concat<Build>(File->Facts.Builds, File->Facts.BuildsWithoutLimits))
      Built.Bodies = nullptr;
  }
}

} // namespace rure
