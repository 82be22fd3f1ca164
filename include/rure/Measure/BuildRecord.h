// What nvcc made of a file in the user's own build, kept for a later run.

#ifndef RURE_MEASURE_BUILDRECORD_H
#define RURE_MEASURE_BUILDRECORD_H

#include "rure/Cache/Memo.h"
#include "rure/Measure/Nvcc.h"

#include <thread>

namespace rure {

struct BuildRecord {
  /// By virtual architecture.
  std::map<Target, std::string> Ptx;
  /// By real architecture.
  std::map<Target, std::string> Cubins;
};

/// The contents of the temporary files of one run of nvcc.
struct NvccFiles {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Preprocessed, Ptx, Cubins;
};

/// Opens the files that this process's descendants write as nvcc, while it
/// lives. They can then be read after nvcc has removed them, and neither its
/// command nor its environment need change.
class NvccWatch {
public:
  NvccWatch();
  NvccWatch(const NvccWatch &) = delete;
  ~NvccWatch();

  /// Call it once, after nvcc has ended.
  NvccFiles finish();

private:
  void watch();
  void stop();

  std::string Directory;
  int Events = -1, Watch = -1;
  /// By name.
  std::map<std::string, int> Opened;
  std::thread Watcher;
};

/// \p Disk was made before the compile began. Keeps nothing if \p Files lack
/// the PTX, as when ccache had the object, or if a header has changed since.
void keepBuildRecord(const std::string &Directory, const CompileJob &Job,
                     const Toolkit &Kit, const NvccFiles &Files,
                     FileStates &Disk);

/// The records in one directory. Thread-safe.
class BuildRecords {
public:
  explicit BuildRecords(const std::string &Directory);

  /// Nothing unless the command and all that it read are as they were.
  std::optional<BuildRecord> find(const CompileJob &Job, const Toolkit &Kit);

private:
  Memo Kept;
};

} // namespace rure

#endif // RURE_MEASURE_BUILDRECORD_H
