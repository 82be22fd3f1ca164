#include "Worker.h"

#include "Channel.h"
#include "Describe.h"
#include "Includer.h"
#include "Project.h"
#include "rure/Dialect/StockClang.h"
#include "rure/Editor/Server.h"
#include "rure/Support/Paths.h"
#include "rure/Support/Text.h"

#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace rure::editor {
namespace {

Error findCommands(const Request &Asked, const RunOptions &Run, Reply &Answer) {
  // clangd is not told of the file until this is done.
  constexpr unsigned MostSeconds = 20;
  alarm(MostSeconds);
  Expected<std::vector<CompileJob>> Jobs = projectJobs(Run, Asked.File);
  if (!Jobs)
    return Jobs.takeError();
  if (Jobs->empty())
    return Error::success();
  SmallString<256> Cache;
  if (!sys::path::cache_directory(Cache))
    return createStringError("there is no cache directory; set XDG_CACHE_HOME");
  Expected<std::string> Dialect = exportDialect((Cache + "/rure-clangd").str());
  if (!Dialect)
    return Dialect.takeError();

  // clangd indexes the whole project, so every command is translated.
  auto SuitsClangd = [](const CompileJob &Job) {
    return Job.BuiltBy == CompilerKind::Clang && !Job.LacksNativeGpu;
  };
  sortByNearness(*Jobs, Asked.File);
  CompileJob Own = Jobs->front();
  bool IsListed = realPath(Own.File) == realPath(Asked.File);
  Own.File = Asked.File;
  erase_if(*Jobs, SuitsClangd);
  if (!IsListed || !SuitsClangd(Own))
    Jobs->insert(Jobs->begin(), Own);

  for (CompileJob &Job : *Jobs) {
    if (!Run.Archs.empty())
      Job.Targets = {{Run.Archs.back(), Run.Archs.back()}};
    Expected<std::vector<std::string>> Words = stockClangCommand(Job, *Dialect);
    if (Words)
      Answer.Commands.try_emplace(Job.File, Job.Directory, *Words);
    else if (Job.File == Asked.File)
      return Words.takeError();
    else
      consumeError(Words.takeError());
  }
  return Error::success();
}

void addSourcesIn(StringRef Directory, std::vector<std::string> &Sources) {
  std::set<std::string> Sorted;
  std::error_code EC;
  for (sys::fs::directory_iterator Entry(Directory, EC), End;
       !EC && Entry != End; Entry.increment(EC))
    if (Entry->path().ends_with(".cu"))
      Sorted.insert(realPath(Entry->path()));
  append_range(Sources, Sorted);
}

/// A .cu file that the database lacks may be included, as a header is.
Expected<std::string> sourceFor(const Request &Asked, const RunOptions &Run) {
  std::vector<std::string> Known = Asked.Sources;
  if (Run.Database.empty())
    for (StringRef Directory :
         {sys::path::parent_path(Asked.File), StringRef(".")})
      addSourcesIn(Directory, Known);
  Expected<std::vector<CompileJob>> Jobs = projectJobs(Run, Known);
  if (!Jobs)
    return Jobs.takeError();
  // Prefer an open source, which is analysed anyway.
  sortByNearness(*Jobs, Asked.File, Asked.Sources);
  std::string File = realPath(Asked.File);
  if (!Jobs->empty() && realPath(Jobs->front().File) == File)
    return File;
  return findIncluder(File, *Jobs, Run.Clang).value_or(File);
}

/// Sends the issues that need no resource usage, and gives them.
std::vector<Issue> sendEarly(RunOptions Run, Outbox &Server) {
  Run.WantsUsage = Run.WantsFixes = false;
  std::optional<RunResult> Result = expectedToOptional(analyse(Run));
  if (!Result || !Result->Problems.empty())
    return {};
  Result->Remarks.clear();
  Reply Early;
  Early.Found = describe(std::move(*Result), Run);
  Early.Found.IsEarly = true;
  Server.sendVerbatim(serialize(Early, validUTF8));
  return std::move(Early.Found.Issues);
}

Expected<Results> findings(const Request &Asked, RunOptions Run,
                           Outbox &Server) {
  Run.Files = Asked.Sources;
  for (const auto &[File, Text] : Asked.Open)
    if (auto Saved = MemoryBuffer::getFile(File);
        !Saved || (*Saved)->getBuffer() != *Text)
      Run.Unsaved[File] = *Text;
  std::vector<Issue> Early;
  if (Asked.WantsEarlyResults)
    Early = sendEarly(Run, Server);
  Run.WantsPlan = true;
  Expected<RunResult> Result = analyse(Run);
  if (!Result)
    return Result.takeError();
  Results Found = describe(std::move(*Result), Run);
  for (Issue &Each : Found.Issues)
    Each.CameLate = none_of(
        Early, [&](const Issue &Other) { return Each.isAtPlaceOf(Other); });
  return Found;
}

Error answer(StringRef Message, RunOptions Run, StringRef DatabaseDir,
             Outbox &Server, Reply &Answer) {
  Expected<Request> Asked = deserialize<Request>(Message);
  if (!Asked)
    return Asked.takeError();
  if (Error Failure = findProject(
          Asked->File, DatabaseDir.empty() ? Asked->DatabaseDir : DatabaseDir,
          Asked->FallbackFlags, Run))
    return Failure;
  if (Asked->Wanted == Request::Type::FindCommands)
    return findCommands(*Asked, Run, Answer);
  // clangd's answers come first.
  constexpr int Niceness = 10;
  setpriority(PRIO_PROCESS, 0, Niceness);
  if (Asked->Wanted == Request::Type::FindIncluder)
    return sourceFor(*Asked, Run).moveInto(Answer.Includer);
  return findings(*Asked, std::move(Run), Server).moveInto(Answer.Found);
}

} // namespace

int workerMain(const RunOptions &Run, StringRef DatabaseDir) {
  // Our parent may have been started with SIGTERM ignored.
  std::signal(SIGTERM, SIG_DFL);
  cleanUpOnInterrupt();
  std::string Message = expectedToOptional(receive(stdin)).value_or("");
  if (Message.empty())
    return EXIT_FAILURE;
  std::thread([] {
    for (char Byte; read(STDIN_FILENO, &Byte, 1) < 0 && errno == EINTR;)
      continue;
    kill(getpid(), SIGTERM);
  }).detach();

  Outbox Server(STDOUT_FILENO);
  Reply Answer;
  if (Error Failure = answer(Message, Run, DatabaseDir, Server, Answer))
    Answer.Found.Problem = toString(std::move(Failure));
  Server.sendVerbatim(serialize(Answer, validUTF8));
  return EXIT_SUCCESS;
}

} // namespace rure::editor
