#include "Freshness.h"

#include "Compile.h"
#include "rure/Measure/Nvcc.h"
#include "rure/Toolchain/ClangCommand.h"
#include "rure/Toolchain/DependencyFile.h"
#include "rure/Toolchain/Includes.h"
#include "rure/Toolchain/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {
namespace {

using Paths = std::vector<std::string>;

std::optional<sys::TimePoint<>> modified(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

std::string inDirectoryOf(const CompileJob &Job, StringRef Path) {
  SmallString<256> Absolute(Path);
  sys::path::make_absolute(Job.Directory, Absolute);
  return std::string(Absolute);
}

/// A tie counts against the object, as file times can be coarse.
Error checkOlder(const CompileJob &Job, ArrayRef<std::string> Inputs,
                 sys::TimePoint<> Built) {
  for (const std::string &Name : Inputs) {
    std::string Path = inDirectoryOf(Job, Name);
    std::optional<sys::TimePoint<>> Changed = modified(Path);
    if (!Changed)
      return createStringError("'" + displayPath(Path) + "' is gone");
    if (*Changed >= Built)
      return createStringError("its object is older than '" +
                               displayPath(Path) + "'");
  }
  return Error::success();
}

/// Where the build system keeps the job's flags. A flags.make, which lies above
/// the object, changes only with them; the others at any reconfiguration.
std::optional<std::string> findBuildFile(const CompileJob &Job) {
  for (StringRef Folder = sys::path::parent_path(Job.ObjectFile);
       !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (std::string Path = (Folder + "/flags.make").str();
        sys::fs::exists(Path))
      return Path;
  for (StringRef Name : {"build.ninja", "Makefile"})
    if (std::string Path = inDirectoryOf(Job, Name); sys::fs::exists(Path))
      return Path;
  return std::nullopt;
}

/// A list is of use only if nothing that could change it has changed since.
std::optional<Paths> readDependencyFile(const CompileJob &Job,
                                        ArrayRef<std::string> FlagFiles) {
  SmallString<256> Replaced(Job.ObjectFile);
  sys::path::replace_extension(Replaced, "d");
  for (const std::string &Path :
       {Job.ObjectFile + ".d", std::string(Replaced)}) {
    auto Text = MemoryBuffer::getFile(Path);
    std::optional<sys::TimePoint<>> Written = modified(Path);
    if (!Text || !Written)
      continue;
    Paths Listed = prerequisitesIn((*Text)->getBuffer());
    auto IsSource = [&](const std::string &Name) {
      return sys::fs::equivalent(inDirectoryOf(Job, Name), Job.File);
    };
    if (any_of(Listed, IsSource) &&
        !errorToBool(joinErrors(checkOlder(Job, Listed, *Written),
                                checkOlder(Job, FlagFiles, *Written))))
      return Listed;
  }
  return std::nullopt;
}

Paths filesAmong(const Reads &Read) {
  Paths Files;
  for (const FileState &Seen : Read)
    if (Seen.Found == FileState::Type::File && Seen.Contents)
      Files.push_back(Seen.Path);
  return Files;
}

/// nvcc lists its own, since clang may take another branch of an #if.
Expected<Paths> preprocess(const Source &From, std::optional<Target> Virtual,
                           const Frontend &Clang) {
  if (Virtual && From.Compiler == CompilerKind::Nvcc)
    return listNvccInputs(From.Job, From.Kit, *Virtual, Clang.Limits);
  auto Command = clangCommand(From.Job, From.Kit, Virtual);
  if (!Command)
    return Command.takeError();
  Expected<FrontendAnswer> Answer =
      Clang.ask({FrontendRequest::Job::Inputs, *Command});
  if (!Answer)
    return Answer.takeError();
  return filesAmong(Answer->Read);
}

/// What the scan read, and what another compiler or side might read in its
/// place: every header that the text of the user's files names.
std::optional<Paths> possibleInputs(const Source &From, const Reads &Scanned) {
  HeaderFolders Folders = foldersOf(From.Job);
  leaveOut(Folders.Angled, From.Kit.IncludeDirs);
  leaveOut(Folders.System, From.Kit.IncludeDirs);
  Paths Roots = pathsAfter("-include", From.Job);
  Roots.push_back(From.Job.File);
  IntrusiveRefCntPtr<vfs::FileSystem> Disk = vfs::getRealFileSystem();
  IncludeReader Includes(*Disk, [](StringRef) { return std::nullopt; });
  std::optional<Paths> All = Includes.everyHeader(Roots, Folders);
  if (All)
    append_range(*All, filesAmong(Scanned));
  return All;
}

} // namespace

Error checkObjectIsFresh(const Source &From, const HostFacts &Host,
                         const Reads &Scanned, const Frontend &Clang) {
  const CompileJob &Job = From.Job;
  std::optional<sys::TimePoint<>> Built = modified(Job.ObjectFile);
  if (!Built)
    return createStringError("its object '" + displayPath(Job.ObjectFile) +
                             "' is missing");
  Paths Known = {Job.File};
  append_range(Known, Job.FlagFiles);
  if (std::optional<std::string> BuildFile = findBuildFile(Job))
    Known.push_back(*BuildFile);
  if (Error Stale = checkOlder(Job, Known, *Built))
    return Stale;
  if (std::optional<Paths> Listed = readDependencyFile(Job, Known))
    return checkOlder(Job, *Listed, *Built);
  // Only a preprocessor can tell whether a newer one of these is in use.
  if (std::optional<Paths> Possible = possibleInputs(From, Scanned);
      Possible && Host.Error.empty() &&
      !errorToBool(checkOlder(Job, *Possible, *Built)))
    return Error::success();

  std::vector<std::optional<Target>> Sides;
  append_range(Sides, virtualTargets(From));
  if (Host.Error.empty() && !Host.VariesByArch)
    Sides.resize(1);
  // nvcc lists the host side's with each.
  if (From.Compiler != CompilerKind::Nvcc)
    Sides.emplace_back();
  for (std::optional<Target> Side : Sides) {
    Expected<Paths> Read = preprocess(From, Side, Clang);
    if (!Read)
      return createStringError("its headers could not be listed: " +
                               toString(Read.takeError()));
    if (Error Stale = checkOlder(Job, *Read, *Built))
      return Stale;
  }
  return Error::success();
}

} // namespace rure
