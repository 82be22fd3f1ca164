#include "rure/Commands/RecordedCommands.h"

#include "Ask.h"
#include "rure/Support/Output.h"
#include "rure/Support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace rure {
namespace {

/// With the variables that change what the command means.
json::Array withEnvironment(ArrayRef<std::string> Command) {
  std::vector<std::string> Words = {"env"};
  for (StringRef Name :
       {"PATH", "CPATH", "CPLUS_INCLUDE_PATH", "NVCC_PREPEND_FLAGS",
        "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "PTXAS_FLAGS"})
    if (std::optional<std::string> Value = sys::Process::GetEnv(Name))
      Words.push_back((Name + "=" + *Value).str());
    else
      Words.insert(Words.begin() + 1, {"-u", Name.str()});
  append_range(Words, Command);
  return json::Array(Words);
}

Error addEntries(const std::string &Path, json::Array Added) {
  std::error_code Failure =
      sys::fs::create_directories(sys::path::parent_path(Path));
  if (Failure)
    return createFileError(Path, Failure);
  raw_fd_ostream Turn(Path + ".lock", Failure);
  if (Failure)
    return createFileError(Path, Failure);
  Expected<sys::fs::FileLocker> Held = Turn.lock();
  if (!Held)
    return Held.takeError();

  json::Array Entries;
  if (auto Text = MemoryBuffer::getFile(Path))
    if (auto Old = expectedToOptional(json::parse((*Text)->getBuffer()));
        Old && Old->getAsArray())
      Entries = std::move(*Old->getAsArray());
  std::map<std::pair<std::string, std::string>, json::Value> Sorted;
  for (json::Value &Each : concat<json::Value>(Entries, Added))
    // The files that a build system compiles to try the compiler are removed.
    if (const json::Object *Entry = Each.getAsObject())
      if (std::string File = Entry->getString("file").value_or("").str();
          sys::fs::exists(File))
        Sorted.insert_or_assign(
            {File, Entry->getString("output").value_or("").str()}, Each);
  return writeFiles(OutputFile{
      Path, FileKind::startingWith("[", "a compile database"),
      formatv("{0:1}\n", json::Value(json::Array(make_second_range(Sorted))))});
}

} // namespace

std::string recordDirectoryOf(StringRef Build) {
  std::string Given = absolutePath(realPath("."), Build);
  return absolutePath(
      sys::fs::is_regular_file(Given) ? sys::path::parent_path(Given) : Given,
      "rure-tidy-record");
}

std::string recordedDatabaseOf(StringRef Build) {
  return recordDirectoryOf(Build) + "/commands.json";
}

Expected<std::optional<CompileJob>>
recordCommand(StringRef Build, ArrayRef<std::string> Command) {
  PartialJob Read;
  std::string Here = Read.Job.Directory = realPath(".");
  std::vector<std::string> Arguments = skipLaunchers(Read, Command);
  if (Error Failure = readCommand(Read, Arguments))
    return Failure;
  if (Read.MakesNoCode)
    return std::nullopt;
  if (!all_of(Command, [](StringRef Word) { return json::isUTF8(Word); }))
    return createStringError("its command is not UTF-8");

  json::Array Entries;
  std::vector<PartialJob> Compiles;
  for (const std::string &Input : Read.Inputs) {
    json::Object Entry{
        {"directory", Here},
        {"file", absolutePath(Read.Job.Directory, Input)},
        {"output", Read.Output.empty()
                       ? ""
                       : absolutePath(Read.Job.Directory, Read.Output)},
        {"arguments", withEnvironment(Command)}};
    DatabaseEntry Own = readEntry(Entry, Here, {});
    if (Own.Is == DatabaseEntry::Type::NoCompile ||
        is_contained({".o", ".a", ".so"}, sys::path::extension(Input)))
      continue;
    if (Own.Is == DatabaseEntry::Type::Cuda && Own.Problem.empty())
      Compiles.push_back(std::move(Own.Command));
    Entries.push_back(std::move(Entry));
  }
  if (!Entries.empty())
    if (Error Failure =
            addEntries(recordedDatabaseOf(Build), std::move(Entries)))
      return Failure;
  if (Compiles.size() != 1)
    return std::nullopt;
  return finishJob(Compiles.front(), "");
}

} // namespace rure
