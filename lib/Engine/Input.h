// One thing to analyse, as it goes through a run.

#ifndef RURE_LIB_ENGINE_INPUT_H
#define RURE_LIB_ENGINE_INPUT_H

#include "rure/Cache/Memo.h"
#include "rure/Config/Config.h"
#include "rure/Engine/Engine.h"
#include "rure/Measure/BuildRecord.h"
#include "rure/Toolkit/Toolkit.h"

#include <deque>

namespace rure {

class Workers;

/// How the code for one device is made.
struct Recipe {
  Target Device;
  /// What ptxas assembles for, and what the source is compiled as.
  Target Arch, Virtual;
  bool CompiledByDriver = false;
};

struct Source {
  CompileJob Job;
  Toolkit Kit;
  CompilerKind Compiler = CompilerKind::Clang;
  std::vector<Recipe> Recipes;
  /// The functions of other files whose calls its scan records.
  std::vector<std::string> Followed;

  /// Its text has "__global__", so it is compiled without waiting for the scan.
  bool MentionsKernel = false;
  Memo *Cache = nullptr;
  StepClock *Clock = nullptr;
  Workers *Threads = nullptr;
  /// Null unless its build went through the launcher.
  BuildRecords *Records = nullptr;
  PreambleOptions Preambles = {};
  /// The run's unsaved buffers.
  llvm::ArrayRef<Overlay> Unsaved = {};
  /// The command's own targets, of which --arch may leave some out.
  std::vector<BuildTarget> CommandTargets = {};
};

/// The costly facts that drafts have asked for.
struct FactNeeds {
  /// A compile, in place of the build's object.
  bool Compile = false;
  /// The bodies of kernels, although no enabled check reads them.
  bool Bodies = false;
  /// nvcc's resource usage beside clang's.
  bool SecondOpinion = false;
  /// The lines that spill, on these devices.
  std::set<Target> SpillLines;
};

struct Input {
  /// Nothing for a module of a binary.
  std::optional<Source> From;
  FileConfig Config;
  Unit Facts;
  UnitResult Checked;
  /// The first reason why it is not analysed in full.
  std::string Problem;
  std::vector<std::string> Remarks;
  FactNeeds Needs;
  /// Its builds are from the build's object, which lacks some facts.
  bool FromObject = false;
  /// How long it may take, for ordering the work only.
  size_t Weight = 0;

  void fail(std::string Cause) {
    if (Problem.empty())
      Problem = std::move(Cause);
  }
};

struct Inputs {
  /// Facts point into one another, so the elements must not move.
  std::deque<Input> All;
  /// The path of each.
  std::set<std::string> MainFiles;
  /// No file of the project is left out.
  bool IsComplete = false;
  /// The files that --shard leaves to other runs.
  std::vector<std::string> OtherShards;
  /// Asked for, and without a limits table.
  std::set<Target> Unsupported;
  std::set<std::string> Problems;
  /// About the run as a whole.
  std::vector<std::string> Remarks;

  /// What the sources refer to.
  std::unique_ptr<Memo> Cache;
  std::unique_ptr<BuildRecords> Records;
  std::unique_ptr<ScratchDir> UnsavedCopies;
  std::vector<Overlay> Unsaved;
};

/// Inputs whose findings no other input can change, in the order of the run.
using InputGroup = llvm::ArrayRef<Input *>;

/// The problem of a file that meets a bug in rure-tidy.
inline std::string internalError(const std::string &Cause) {
  return "internal error, please report it: " + Cause;
}

/// The order to start work in, so that no long job is left for the end.
std::vector<Input *> largestFirst(InputGroup Files);
std::vector<Input *> allOf(Inputs &Run);

/// The unsaved buffer, or else the file.
std::optional<std::string> readSource(const std::string &File,
                                      const RunOptions &Options);

/// Reads the commands, the configuration and the binaries. Nothing is compiled.
llvm::Expected<Inputs> gatherInputs(const RunOptions &Options);

} // namespace rure

#endif // RURE_LIB_ENGINE_INPUT_H
