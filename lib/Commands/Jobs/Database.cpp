// Picks the entries of a compile database that bear on kernels. Only those that
// are wanted become jobs, since that may run their compiler.

#include "Ask.h"
#include "BuildSystems.h"

#include "rure/Commands/Commands.h"
#include "rure/Commands/RecordedCommands.h"
#include "rure/Support/Input.h"
#include "rure/Support/Paths.h"
#include "rure/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {
namespace {

bool isHeader(StringRef File) {
  return is_contained(
      {".cuh", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".tcc"},
      sys::path::extension(File).lower());
}

Expected<std::string> commandsOf(StringRef Path, StringRef ToolkitRoot) {
  if (Path.ends_with(".ninja") && sys::fs::exists(Path))
    return commandsOfNinja(Path);
  if (Path.ends_with(".py") && sys::fs::exists(Path))
    return commandsOfSetup(Path, ToolkitRoot);
  Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path, DatabaseLimit);
  if (!File)
    return createStringError("cannot read the compile database: " +
                             toString(File.takeError()));
  return decodeText((*File)->getBuffer());
}

/// The file that \p Given stands for. A setup.py is run, so it must be named.
std::string databaseAt(const std::string &Given) {
  if (sys::fs::exists(Given) && !sys::fs::is_directory(Given))
    return Given;
  std::string Json = absolutePath(Given, "compile_commands.json");
  for (const std::string &Path :
       {Json, absolutePath(Given, "build.ninja"), recordedDatabaseOf(Given)})
    if (sys::fs::exists(Path))
      return Path;
  return Json;
}

Expected<json::Array> loadEntries(StringRef Path, StringRef ToolkitRoot) {
  Expected<std::string> Text = commandsOf(Path, ToolkitRoot);
  if (!Text)
    return Text.takeError();
  Expected<json::Value> Root = parseJson(*Text);
  if (!Root)
    return createStringError(
        "'" + Path + "' is not valid JSON: " + toString(Root.takeError()));
  if (!Root->getAsArray())
    return createStringError("'" + Path + "' is not a list of commands");
  return std::move(*Root->getAsArray());
}

/// Whether it is a C or C++ source that may launch a kernel or opt one in.
bool mayUseKernels(StringRef File) {
  if (!is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"},
                    sys::path::extension(File).lower()) ||
      File.ends_with(".cudafe1.cpp"))
    return false;
  constexpr StringLiteral Calls[] = {
      "FuncSetAttribute", "KernelSetAttribute",
      "cudaLaunch",       "cuLaunch",
      "KernelNode",       "KERNEL_NODE",
      "NodeTypeKernel",   "GRAPH_NODE_TYPE_KERNEL"};
  auto Text = expectedToOptional(readFile(File, SourceLimit));
  return Text && any_of(Calls, [&](StringRef Call) {
           return (*Text)->getBuffer().contains(Call);
         });
}

/// Entries that differ only in their text give one job.
class JobSet {
public:
  void add(std::vector<CompileJob> &Jobs, CompileJob Job) {
    std::vector<size_t> &Alike =
        Indexes[Job.File + Job.ObjectFile + join(Job.ClangFlags, " ") +
                join(Job.NvccFlags, " ")];
    if (any_of(Alike, [&](size_t I) { return Jobs[I] == Job; }))
      return;
    Alike.push_back(Jobs.size());
    Jobs.push_back(std::move(Job));
  }

private:
  StringMap<std::vector<size_t>> Indexes;
};

class Database {
public:
  explicit Database(StringRef ToolkitRoot) : ToolkitRoot(ToolkitRoot) {}

  void add(DatabaseEntry Read) {
    EntriesOf[realPath(Read.Command.Job.File)].push_back(Entries.size());
    Entries.push_back(std::move(Read));
  }

  void takeAll() {
    for (const DatabaseEntry &Each : Entries) {
      if (take(Each))
        continue;
      const std::string &File = Each.Command.Job.File;
      Found.LeftOut.push_back({File, whyLeftOut(Each)});
      Found.LeavesOutCuda |=
          (Each.Is == DatabaseEntry::Type::Foreign || File.ends_with(".cu")) &&
          none_of(EntriesOf[realPath(File)], [&](size_t I) {
            return Entries[I].Is == DatabaseEntry::Type::Cuda;
          });
    }
  }

  void select(const std::string &File) {
    bool IsTaken = false;
    const DatabaseEntry *Compile = nullptr;
    for (size_t I : EntriesOf.lookup(realPath(File))) {
      IsTaken |= take(Entries[I]);
      if (Entries[I].Is != DatabaseEntry::Type::NoCompile)
        Compile = &Entries[I];
    }
    if (IsTaken)
      return;
    bool IsCuda = StringRef(File).ends_with_insensitive(".cu");
    if (!sys::fs::exists(File))
      Found.Unread.push_back({File, "no such file"});
    else if (Compile && IsCuda)
      Found.LeftOut.push_back({File, whyLeftOut(*Compile)});
    else if (!((IsCuda || isHeader(File)) && borrowFor(File)))
      Found.Unread.push_back(
          {File, Compile ? "the compile database does not build it as CUDA"
                         : "it is not in the compile database"});
  }

  DatabaseJobs Found;

private:
  static std::string whyLeftOut(const DatabaseEntry &Each) {
    if (Each.Is == DatabaseEntry::Type::Foreign)
      return Each.Problem;
    return Each.Is == DatabaseEntry::Type::Host
               ? "not built as CUDA, and names no launch or opt-in"
               : "not a compile, such as a link, a phony edge or a step of "
                 "another command";
  }

  /// False if the entry has no bearing on kernels.
  bool take(const DatabaseEntry &Each) {
    const std::string &File = Each.Command.Job.File;
    bool IsCuda = Each.Is == DatabaseEntry::Type::Cuda;
    if (!IsCuda &&
        (Each.Is != DatabaseEntry::Type::Host || !mayUseKernels(File)))
      return false;
    if (!Each.Problem.empty())
      (IsCuda ? Found.Unread : Found.UnreadHostFiles)
          .push_back({File, Each.Problem});
    else if (!IsCuda)
      HostJobs.add(Found.HostJobs, finishHostJob(Each.Command));
    else if (Expected<CompileJob> Job = finishJob(Each.Command, ToolkitRoot))
      Jobs.add(Found.Jobs, std::move(*Job));
    else
      Found.Unread.push_back({File, toString(Job.takeError())});
    return true;
  }

  /// The nearest source has the file's name, or else the most directories in
  /// common with it. False if the database has no CUDA source.
  bool borrowFor(StringRef File) {
    using namespace sys::path;
    auto Nearness = [&](const DatabaseEntry &Each) {
      StringRef Source = Each.Command.Job.File;
      auto [Left, Right] =
          std::mismatch(begin(File), end(File), begin(Source), end(Source));
      return std::tuple(
          Each.Is == DatabaseEntry::Type::Cuda && Each.Problem.empty(),
          stem(Source) == stem(File), std::distance(begin(File), Left),
          -std::distance(Right, end(Source)));
    };
    auto Nearest = std::ranges::max_element(Entries, {}, Nearness);
    if (Nearest == Entries.end() || !std::get<0>(Nearness(*Nearest)))
      return false;
    DatabaseEntry Borrowed = *Nearest;
    CompileJob &Job = Borrowed.Command.Job;
    Job.BorrowedFrom = std::exchange(Job.File, File.str());
    Job.ObjectFile.clear();
    return take(Borrowed);
  }

  StringRef ToolkitRoot;
  std::vector<DatabaseEntry> Entries;
  /// By the real path of their file.
  StringMap<std::vector<size_t>> EntriesOf;
  JobSet Jobs, HostJobs;
};

} // namespace

Expected<DatabaseJobs> jobsFromDatabase(StringRef BuildDir,
                                        ArrayRef<std::string> Files,
                                        ArrayRef<std::string> ExtraFlags,
                                        StringRef ToolkitRoot,
                                        ArrayRef<std::string> FlagsBefore) {
  std::string Here = realPath(".");
  std::string Path = databaseAt(absolutePath(Here, BuildDir));
  Expected<json::Array> Entries = loadEntries(Path, ToolkitRoot);
  if (!Entries)
    return Entries.takeError();

  Database Known(ToolkitRoot);
  for (auto [Index, Value] : enumerate(*Entries)) {
    const json::Object *Object = Value.getAsObject();
    if (Object && Object->getString("file"))
      Known.add(readEntry(*Object, sys::path::parent_path(Path), ExtraFlags,
                          readResponseFile, FlagsBefore));
    else if (Files.empty())
      Known.Found.Unread.push_back(
          {Path, "entry " + utostr(Index + 1) + " names no file"});
  }
  if (Files.empty())
    Known.takeAll();
  StringSet<> Seen;
  for (const std::string &Name : Files) {
    std::string File = absolutePath(Here, Name);
    if (Seen.insert(realPath(File)).second)
      Known.select(File);
  }
  return std::move(Known.Found);
}

} // namespace rure
