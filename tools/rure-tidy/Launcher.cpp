#include "Launcher.h"

#include "rure/Commands/RecordedCommands.h"
#include "rure/Measure/BuildRecord.h"
#include "rure/Support/Text.h"
#include "rure/Toolkit/Question.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace rure {
namespace {

std::atomic<pid_t> Compiler = 0;

/// Runs \p Work in a fork, and gives its status as wait does.
int inChild(function_ref<int()> Work) {
  pid_t Child = Compiler = fork();
  if (Child == 0)
    std::_Exit(Work());
  int Status = W_EXITCODE(EXIT_FAILURE, 0);
  if (Child > 0)
    sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  else
    std::perror("rure-tidy");
  Compiler = 0;
  return Status;
}

/// A build tool may signal this process alone.
void forwardSignals() {
  auto Forward = [](int Signal) {
    if (pid_t Child = Compiler; Child > 0)
      kill(Child, Signal);
  };
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    if (std::signal(Signal, Forward) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
}

Error record(StringRef Build, char *const *Command, const NvccFiles &Files,
             FileStates &Disk) {
  std::vector<std::string> Words;
  for (; *Command; ++Command)
    Words.emplace_back(*Command);
  keepAnswersIn(recordDirectoryOf(Build));
  std::optional<CompileJob> Job;
  if (Error Failure = recordCommand(Build, Words).moveInto(Job))
    return Failure;
  if (!Job || Job->BuiltBy != CompilerKind::Nvcc)
    return Error::success();
  Expected<Toolkit> Kit = findToolkit(Job->ToolkitRoot);
  if (!Kit)
    return Kit.takeError();
  keepBuildRecord(recordDirectoryOf(Build), *Job, *Kit, Files, Disk);
  return Error::success();
}

} // namespace

int launcherMain(StringRef Build, char *const *Command) {
  if (Build.empty() || !*Command || **Command == '-') {
    errs() << "rure-tidy: --record=DIR takes a directory, and then a "
              "compiler's command\n";
    return 2;
  }
  FileStates Disk;
  NvccWatch Watch;
  forwardSignals();
  int Status = inChild([&] {
    execvp(*Command, Command);
    int Cause = errno;
    std::perror(*Command);
    // As a shell's.
    return Cause == ENOENT ? 127 : 126;
  });
  if (WIFSIGNALED(Status)) {
    std::signal(WTERMSIG(Status), SIG_DFL);
    std::raise(WTERMSIG(Status));
  }
  if (Status != 0)
    return WIFEXITED(Status) ? WEXITSTATUS(Status) : EXIT_FAILURE;

  // In a process of its own, so that not even a crash fails the build.
  NvccFiles Files = Watch.finish();
  inChild([&] {
    if (Error Failure = record(Build, Command, Files, Disk))
      errs() << "rure-tidy: this compile was not recorded: "
             << printable(toString(std::move(Failure))) << '\n';
    return EXIT_SUCCESS;
  });
  return EXIT_SUCCESS;
}

} // namespace rure
