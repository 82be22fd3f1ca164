#include "BuildSystems.h"

#include "rure/Support/Process.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace rure {
namespace {

constexpr struct {
  StringRef Name;
  StringRef Text;
} Script[] = {
#include "SetupScript.inc"
};

/// What \p Name prints, in the directory of \p File.
Expected<std::string> runBeside(StringRef File, StringRef Name,
                                ArrayRef<std::string> Arguments,
                                std::vector<std::string> Environment = {}) {
  constexpr unsigned TimeoutSeconds = 600;
  ErrorOr<std::string> Program = sys::findProgramByName(Name);
  if (!Program)
    return createStringError("reading '" + File + "' needs " + Name +
                             ", which is not in PATH");
  std::vector<std::string> Command{*Program};
  append_range(Command, Arguments);
  Expected<ProcessResult> Result =
      runProcess(Command, {sys::path::parent_path(File).str(), TimeoutSeconds,
                           0, std::move(Environment)});
  if (!Result)
    return Result.takeError();
  if (Result->Status == 0)
    return std::move(Result->Output);
  // Python ends with the cause, and ninja starts with it.
  StringRef Said = StringRef(Result->Output).trim();
  return createStringError("cannot get the commands of '" + File + "': " +
                           (Name == "ninja"
                                ? Said.split('\n').first
                                : Said.substr(Said.rfind('\n') + 1)));
}

} // namespace

Expected<std::string> commandsOfNinja(StringRef File) {
  return runBeside(File, "ninja", {"-f", File.str(), "-t", "compdb", "-x"});
}

Expected<std::string> commandsOfSetup(StringRef File, StringRef ToolkitRoot) {
  Expected<ScratchDir> Scratch = ScratchDir::create();
  if (!Scratch)
    return Scratch.takeError();
  Expected<std::string> Recorder =
      Scratch->write(Script[0].Name, Script[0].Text);
  if (!Recorder)
    return Recorder.takeError();
  std::vector<std::string> Environment;
  if (!ToolkitRoot.empty())
    Environment.push_back(("CUDA_HOME=" + ToolkitRoot).str());
  if (Error Failure =
          runBeside(File, "python3",
                    {"-B", *Recorder, File.str(), Scratch->path("commands")},
                    std::move(Environment))
              .takeError())
    return Failure;
  return Scratch->read("commands");
}

} // namespace rure
