#include "SpeedOptions.h"

#include "Option.h"
#include "ProgressLine.h"
#include "rure/Report/TimeReport.h"

#include "llvm/Support/Process.h"

using namespace llvm;
using namespace rure::options;

namespace rure {
namespace {

Option<unsigned> Jobs("j", Limits, "N",
                      "Parallel compiles (default: one per core)", cl::Prefix);
Option<unsigned> Timeout("timeout", Limits, "seconds",
                         "Time limit per compile (default 600; 0 for none)",
                         cl::init(600));
Option<unsigned>
    MemoryLimit("memory-limit", Limits, "MiB",
                "Memory limit per compile (default 8192; 0 for none)",
                cl::init(8192));
Option<std::string>
    CacheDir("cache-dir", Limits, "dir",
             "Keep the cache here (default: ~/.cache/rure-tidy)");
Option<unsigned> CacheSize("cache-size", Limits, "MiB",
                           "Size limit of the cache (default 4096)");
Option<bool> NoCache("no-cache", Limits, "",
                     "Use no cache and no precompiled header");
Option<bool> CacheStats("cache-stats", Limits, "",
                        "Print how many steps came from the cache");
Option<unsigned>
    ProgressEvery("progress", Limits, "seconds",
                  "Report progress this often (default 1 on a terminal, "
                  "else 60; 0 for never)");
Option<bool> TimeReport("time-report", Limits, "",
                        "Print where the time went, by file and step");
Option<std::string> Part("shard", Limits, "I/N",
                         "Analyse only the Ith of N parts of the files");

Error readCache(CacheOptions &Cache) {
  if (CacheDir.given()) {
    if (CacheDir.empty())
      return createStringError("--cache-dir needs a directory");
    SmallString<128> Directory(CacheDir);
    sys::fs::make_absolute(Directory);
    Cache.Directory = std::string(Directory);
  }
  if (CacheSize.given() == 0U)
    return createStringError("--cache-size must be above 0; see --no-cache");
  if (CacheSize.given())
    Cache.MaxBytes = uint64_t(CacheSize) << 20;
  if (NoCache)
    Cache.Directory.clear();
  return Error::success();
}

Error readShard(RunOptions &Run) {
  if (!Part.given())
    return Error::success();
  auto [Index, Count] = StringRef(Part).split('/');
  Shard &Read = Run.Part.emplace();
  if (!to_integer(Index, Read.Index, 10) ||
      !to_integer(Count, Read.Count, 10) || Read.Index == 0 ||
      Read.Index > Read.Count)
    return createStringError("--shard: '" + Part +
                             "' is not I/N with I from 1 to N");
  return Error::success();
}

} // namespace

Error readSpeedOptions(CommandLine &Parsed) {
  RunOptions &Run = Parsed.Run;
  Run.Jobs = Jobs;
  Run.Clang.Limits.TimeoutSeconds = Timeout;
  Run.Clang.Limits.MemoryMiB = MemoryLimit;
  Run.Clock = std::make_shared<StepClock>();
  bool IsTerminal = sys::Process::StandardErrIsDisplayed();
  if (unsigned Seconds = ProgressEvery.given().value_or(IsTerminal ? 1 : 60))
    Run.OnProgress =
        [Line = std::make_shared<ProgressLine>(Run.Clock, IsTerminal, Seconds)](
            const Progress &Now) { Line->update(Now); };
  if (Error Failure = readCache(Run.Cache))
    return Failure;
  return readShard(Run);
}

void printCacheCounts(const RunResult &Run) {
  if (CacheStats)
    errs() << "rure-tidy: the cache had " << Run.Cached.Found << " of "
           << Run.Cached.Asked << " steps\n";
}

void printTimeReport(const RunOptions &Run) {
  if (TimeReport)
    writeTimeReport(Run.Clock->finished(), errs());
}

} // namespace rure
