// One run: from files and flags to findings with verified fixes.

#ifndef RURE_ENGINE_ENGINE_H
#define RURE_ENGINE_ENGINE_H

#include "rure/Cache/Memo.h"
#include "rure/Checks/Outcome.h"
#include "rure/Commands/BuildSetting.h"
#include "rure/CompilerProcess/CompilerProcess.h"
#include "rure/Config/Config.h"
#include "rure/Plan/Plan.h"
#include "rure/Support/StepClock.h"

namespace rure {

struct Baseline;

/// One of Count parts of the files, from 1.
struct Shard {
  unsigned Index = 1;
  unsigned Count = 1;
};

struct Progress {
  llvm::StringRef Stage;
  /// Steps, whose total may still grow.
  unsigned Done = 0;
  unsigned Total = 0;
};

struct RunOptions {
  /// Sources and binaries. With a database, none stands for all of it.
  std::vector<std::string> Files;
  /// Compiler flags; with a database, they are added to its commands.
  std::vector<std::string> Flags;
  /// Added at the start of each command.
  std::vector<std::string> FlagsBefore;
  BuildSetting Setting;
  /// Empty for none.
  std::string Database;
  std::vector<std::string> Exclude;
  /// An editor's buffers, by real path. They take the place of the files.
  std::map<std::string, std::string> Unsaved;

  /// In place of the commands' own.
  std::vector<Target> Archs;
  bool AllArchs = false;
  std::vector<Target> Deploy;
  /// Nothing for the database's compiler, or else clang.
  std::optional<CompilerKind> Compiler;
  std::string ToolkitRoot;
  /// Take resource usage from the database's objects that are up to date.
  bool UseObjects = false;

  ConfigOverrides Config;
  bool WantsFindings = true;
  /// Without it, only the remedies that a finding rests on are tried.
  bool WantsFixes = true;
  /// Without it no kernel is assembled, and clang stands in for the compiler.
  bool WantsUsage = true;
  bool WantsPlan = false;
  /// The plan gets the errors and the access costs of each launch.
  bool JudgesLaunches = false;
  /// Keep the bytes of the cubins that were compiled.
  bool KeepsCubins = false;
  /// Fill RunResult::Dump.
  bool DumpsFacts = false;
  bool DumpsQueries = false;

  /// A real path; empty to have it worked out.
  std::string SourceRoot;
  /// Report only what is new or worse. Null for none.
  std::shared_ptr<const Baseline> Accepted;
  /// Bring Accepted up to date, in place of comparing with it.
  bool UpdatesBaseline = false;

  CacheOptions Cache;
  std::optional<Shard> Part;
  /// Called from any thread, one call at a time. May be empty.
  std::function<void(const Progress &)> OnProgress;
  /// Gets each finding once, as soon as no other file can change it, in an
  /// order that does not depend on timing. Called as OnProgress is.
  std::function<void(llvm::ArrayRef<Finding>)> OnFindings;
  /// Times the steps that the cache lacks. May be null.
  std::shared_ptr<StepClock> Clock;
  /// 0 for one on each core.
  unsigned Jobs = 0;
  /// Its limits hold for every compiler that is run.
  CompilerProcess Clang;
};

struct RunResult : Outcome {
  PlanInput Plan;
  CacheCounts Cached;
  /// The real paths of the files that the compilers read; sorted.
  std::vector<std::string> FilesRead;
  /// Each file's facts, then its solver queries, in the order of the inputs.
  std::string Dump;
  /// The text that the fixes were verified against, by file.
  std::map<std::string, std::string> Originals;
  /// Null unless it was asked for and the job was done in full.
  std::shared_ptr<const Baseline> UpdatedBaseline;
};

/// An error is a cause that leaves nothing to do. A file that fails is one of
/// the result's Problems.
llvm::Expected<RunResult> analyse(const RunOptions &Options);

} // namespace rure

#endif // RURE_ENGINE_ENGINE_H
