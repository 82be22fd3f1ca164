// Puts together the builds of one source from the answers to its queries.

#ifndef RURE_LIB_ENGINE_DEVICESIDE_H
#define RURE_LIB_ENGINE_DEVICESIDE_H

#include "Queries.h"
#include "Scheduler.h"

namespace rure {

/// Runs each query once, however often the builds are made anew for greater
/// Input::Needs. Thread-safe.
class DeviceSide {
public:
  DeviceSide(const Input &File, const RunOptions &Options)
      : File(File), From(*File.From), Options(Options),
        Queries(From, Options.Clang) {}

  const SourceQueries &queries() const { return Queries; }
  /// Whether a check, the plan or another file's link has a use for it.
  bool hasDeviceCode(const HostFacts &Host) const;

  /// Starts the compiles that build() is sure to want, before the scan.
  void prefetch(Scheduler &Pool);

  /// What one virtual target adds to an input.
  struct Part {
    std::vector<Build> Builds = {};
    std::string Problem = "";
    std::vector<std::string> Remarks = {};
    bool IsFromObject = false;
  };
  /// The input must have its host facts.
  Part build(Target Virtual);

private:
  template <typename T> struct Answer {
    std::once_flag Computed;
    T Value = {};
    /// Empty on success.
    std::string Failure;

    const Answer &get(llvm::function_ref<llvm::Expected<T>()> Compute) {
      std::call_once(Computed, [&] {
        if (llvm::Error Failed = Compute().moveInto(Value))
          Failure = toString(std::move(Failed));
      });
      return *this;
    }
  };

  const Answer<DeviceCode> &images(const ImagesQuery &Query);
  const Answer<DeviceCode> &images(Target Virtual);
  const Answer<BodiesQuery::Result> &bodies(const BodiesQuery &Query);
  /// Null unless the build left one that is up to date.
  const BuildRecord *record();
  const Answer<std::vector<Build>> &object();

  bool needsBodies(const HostFacts &Host) const;
  std::vector<std::string> kernelsWithStack(Target Virtual);
  void addBodies(Target Virtual, Part &Made);
  void addSecondOpinion(Target Virtual, Part &Made);
  void addSpillLines(Build &Built);

  const Input &File;
  const Source &From;
  const RunOptions &Options;
  SourceQueries Queries;

  std::mutex Lock;
  std::map<std::string, Answer<DeviceCode>> Images;
  std::map<std::string, Answer<BodiesQuery::Result>> Bodies;
  Answer<std::optional<BuildRecord>> Record;
  Answer<std::vector<Build>> Object;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_DEVICESIDE_H
