// What can be asked of the compilers about one source.
//
// A query is a plain struct. Its answer is computed from its members, from the
// compile command and from the files that the compiler reads, and from nothing
// else. The cache key is made of the same, so a new query or a new member needs
// no key of its own.

#ifndef RURE_LIB_ENGINE_QUERIES_H
#define RURE_LIB_ENGINE_QUERIES_H

#include "Input.h"
#include "rure/Support/Archive.h"

namespace rure {

struct HostFactsQuery {
  using Result = HostFacts;
  static constexpr CompilerKind Compiler = CompilerKind::Clang;

  /// As Source::Followed.
  std::vector<std::string> Followed;
  ProjectModel Model;
};

/// What one compile of the device side gives.
struct DeviceCode {
  /// One for each recipe, not yet linked and without bodies.
  std::vector<Build> Builds;
  /// Only clang gives these.
  std::shared_ptr<const DeviceFacts> Bodies;
  /// Equal for two targets that were compiled to the same PTX instructions.
  std::optional<Digest> Instructions;
  /// As CompilerReply::LeftOut.
  std::string LeftOut;
};

struct ImagesQuery {
  using Result = DeviceCode;

  CompilerKind Compiler;
  /// Not empty, and all for one virtual target.
  std::vector<Recipe> Recipes;
  bool KeepsCubins = false;
  /// Compile with line tables, which tell where a kernel spills.
  bool WithLines = false;
  /// Without it, the kernels have only their launch attributes.
  bool Assembles = true;
  /// The images may be wrong about the kernels that are not among these.
  std::optional<std::vector<std::string>> Only = std::nullopt;
};

/// The query for the images that \p From's own compiler makes as \p Virtual.
ImagesQuery imagesOf(const Source &From, Target Virtual,
                     const RunOptions &Options);

/// The kernels' bodies, for images that another compiler than clang made.
struct BodiesQuery {
  /// Without builds.
  using Result = DeviceCode;
  static constexpr CompilerKind Compiler = CompilerKind::Clang;

  Target Virtual;
  /// The kernels whose stack variables are wanted. Only they are optimised.
  std::vector<std::string> WithStack = {};
};

/// Every file that the compiler reads, for the host and for any of Virtuals.
struct InputsQuery {
  using Result = std::vector<std::string>;

  CompilerKind Compiler;
  std::vector<Target> Virtuals;
};

RURE_MEMBERS(Recipe, Device, Arch, Virtual, CompiledByDriver)
RURE_MEMBERS(HostFactsQuery, Followed, Model)
RURE_MEMBERS(ImagesQuery, Compiler, Recipes, KeepsCubins, WithLines, Assembles,
             Only)
RURE_MEMBERS(BodiesQuery, Virtual, WithStack)
RURE_MEMBERS(InputsQuery, Compiler, Virtuals)

/// Answers queries from the cache or the compilers. Thread-safe.
class SourceQueries {
public:
  /// \p Edited take the place of files, and of unsaved buffers.
  SourceQueries(const Source &From, const CompilerProcess &Child,
                llvm::ArrayRef<Overlay> Edited = {});

  template <typename Query>
  llvm::Expected<typename Query::Result> run(const Query &Asked) const;

  /// As run, from what the user's build made. It has no bodies.
  llvm::Expected<DeviceCode> run(const ImagesQuery &Asked,
                                 const BuildRecord &Built) const;

private:
  // Only Job, Kit and Overlays may change an answer.
  const CompileJob &Job;
  const Toolkit &Kit;
  std::vector<Overlay> Overlays;
  /// Stands for those three in the cache.
  Digest SourceKey = {};
  /// The same without the text of the source.
  Digest CommandKey = {};

  const CompilerProcess &Child;
  const PreambleOptions &Preambles;
  Memo &Cache;
  StepClock *Clock;
  Workers &Threads;
  /// It compiles the edits of a fix.
  bool IsTrial;

  friend class QueryRun;
};

/// The distinct ones, in order.
std::vector<Target> virtualTargets(const Source &From);

/// Fills the map from the scan's symbols to those of the image.
void matchSymbols(const HostFacts &Host, Measurement &Measured);

} // namespace rure

#endif // RURE_LIB_ENGINE_QUERIES_H
