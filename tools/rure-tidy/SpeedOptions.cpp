#include "SpeedOptions.h"

#include "Option.h"

using namespace llvm;
using namespace rure::options;

namespace rure {
namespace {

Option<unsigned> Jobs("j", Limits, "N",
                      "Compile so many at once (default: a core each)",
                      cl::Prefix);
Option<unsigned>
    Timeout("timeout", Limits, "seconds",
            "For one compiler on one file (default 600; 0 for none)",
            cl::init(600));
Option<unsigned>
    MemoryLimit("memory-limit", Limits, "MiB",
                "For one compiler on one file (default 8192; 0 for none)",
                cl::init(8192));

} // namespace

Error readSpeedOptions(CommandLine &Parsed) {
  RunOptions &Run = Parsed.Run;
  Run.Jobs = Jobs;
  Run.Clang.Limits.TimeoutSeconds = Timeout;
  Run.Clang.Limits.MemoryMiB = MemoryLimit;
  return Error::success();
}

} // namespace rure
