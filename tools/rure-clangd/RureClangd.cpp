// The language server: clangd, with our findings.

#include "Project.h"
#include "Proxy.h"
#include "Worker.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace rure::editor;

namespace {

constexpr int BadUsage = 2;

Expected<std::string> findClangd(const Options &Given, StringRef Self) {
  if (!Given.Clangd.empty()) {
    if (ErrorOr<std::string> Named = sys::findProgramByName(Given.Clangd))
      return *Named;
    return createStringError("there is no '" + Given.Clangd + "' on PATH");
  }
  // A distribution's plain clangd is often too old for its CUDA, and a link of
  // that name may lead to us.
  SmallVector<StringRef> Folders;
  const char *Path = std::getenv("PATH");
  SplitString(Path ? Path : "", Folders, ":");
  for (StringRef Name : {"clangd-22", "clangd"})
    for (StringRef Folder : Folders)
      if (ErrorOr<std::string> Found = sys::findProgramByName(Name, Folder);
          Found && realPath(*Found) != Self)
        return *Found;
  return createStringError("there is no clangd on PATH; install clangd 22, or "
                           "name it with --clangd=PROGRAM");
}

Expected<std::vector<std::string>> clangdCommand(const Options &Given,
                                                 StringRef Self) {
  Expected<std::string> Program = findClangd(Given, Self);
  if (!Program)
    return Program.takeError();
  std::vector<std::string> Command{*Program};
  append_range(Command, Given.ClangdArguments);
  return Command;
}

/// An editor hides our standard error, and shows why its first request failed.
int refuse(Error Failure) {
  std::string Cause = "rure-clangd: " + asUtf8(toString(std::move(Failure)));
  errs() << Cause << '\n';
  if (isatty(STDIN_FILENO))
    return BadUsage;
  auto First = expectedToOptional(json::parse(receive(stdin).value_or("")));
  if (First && First->getAsObject())
    Outbox(STDOUT_FILENO)
        .send(json::Object{
            {"jsonrpc", "2.0"},
            {"id", (*First->getAsObject())["id"]},
            {"error", json::Object{{"code", static_cast<int>(
                                                lsp::ErrorCode::RequestFailed)},
                                   {"message", Cause}}}});
  return BadUsage;
}

/// Editors read clangd's version from this, so its lines come too.
int printVersion(Expected<std::vector<std::string>> Command) {
  outs() << "rure-clangd " RURE_VERSION "\n";
  Expected<rure::ProcessResult> Theirs =
      Command ? rure::runProcess(*Command) : Command.takeError();
  if (!Theirs) {
    logAllUnhandledErrors(Theirs.takeError(), errs(), "rure-clangd: ");
    return BadUsage;
  }
  outs() << Theirs->Output;
  return Theirs->Status;
}

/// Lasts as long as clangd, which ends when the editor says so or goes away.
int serve(std::shared_ptr<Child> Clangd,
          const std::vector<std::string> &WorkerCommand) {
  Outbox Editor(STDOUT_FILENO);
  // The reader of standard input cannot be woken, so it may outlive the proxy.
  struct Entrance {
    std::mutex Lock;
    std::optional<Proxy> Between;
  };
  auto Shared = std::make_shared<Entrance>();
  Shared->Between.emplace(Editor, Clangd->Input, WorkerCommand);
  std::thread([Shared, Clangd] {
    while (std::optional<std::string> Message = receive(stdin))
      if (std::lock_guard Guard(Shared->Lock); Shared->Between)
        Shared->Between->fromEditor(std::move(*Message));
    Clangd->Input.close();
  }).detach();

  while (std::optional<std::string> Message = Clangd->receive())
    Shared->Between->fromClangd(std::move(*Message));
  std::lock_guard Guard(Shared->Lock);
  Shared->Between.reset();
  Expected<int> Status = Clangd->finish();
  if (Status)
    return *Status;
  complain(Editor, "clangd crashed: " + toString(Status.takeError()));
  return EXIT_FAILURE;
}

} // namespace

int main(int Argc, const char **Argv) {
  std::vector<std::string> Arguments(Argv + 1, Argv + Argc);
  if (is_contained(Arguments, "--help")) {
    outs() << Usage;
    return EXIT_SUCCESS;
  }
  Expected<Options> Given = parseOptions(Arguments);
  if (!Given)
    return refuse(Given.takeError());
  static int Anchor;
  std::string Self = sys::fs::getMainExecutable(Argv[0], &Anchor);

  if (!Arguments.empty() && Arguments.front() == WorkerFlag) {
    // The same program as on the command line, so the two share their cache.
    Given->Run.Clang.Program =
        sys::path::parent_path(Self).str() + "/rure-tidy";
    Given->Run.Clang.Limits.TimeoutSeconds = 600;
    Given->Run.Clang.Limits.MemoryMiB = 8192;
    return workerMain(*Given);
  }

  Expected<std::vector<std::string>> Command = clangdCommand(*Given, Self);
  if (is_contained(Arguments, "--version"))
    return printVersion(std::move(Command));
  if (!Command)
    return refuse(Command.takeError());
  // Unlike SIG_IGN, a handler is not passed on to the children.
  std::signal(SIGPIPE, [](int) {});
  Expected<std::unique_ptr<Child>> Clangd = Child::start(*Command);
  if (!Clangd)
    return refuse(Clangd.takeError());
  Arguments.insert(Arguments.begin(), {Self, WorkerFlag.str()});
  // exit would wait for the lock of standard input, which its reader holds.
  std::_Exit(serve(std::move(*Clangd), Arguments));
}
