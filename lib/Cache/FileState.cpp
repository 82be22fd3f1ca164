#include "rure/Cache/FileState.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace rure {
namespace {

FileState stateOf(std::string Path, const ErrorOr<vfs::Status> &Status) {
  if (!Status)
    return {std::move(Path)};
  return {std::move(Path), Status->isDirectory() ? FileState::Type::Folder
                                                 : FileState::Type::File};
}

FileState stateOfRead(std::string Path, vfs::File &Opened, StringRef Bytes) {
  ErrorOr<std::string> Real = Opened.getName();
  FileState Seen{std::move(Path), FileState::Type::File, digestOf(Bytes)};
  if (Real && *Real != Seen.Path)
    Seen.RealPath = std::move(*Real);
  return Seen;
}

FileState stateOfListed(std::string Path, vfs::FileSystem &Files) {
  FileState Seen = stateOf(Path, Files.status(Path));
  if (Seen.Found != FileState::Type::Folder)
    return Seen;
  std::set<std::string> Names;
  std::error_code Failure;
  for (vfs::directory_iterator It = Files.dir_begin(Path, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Names.emplace(sys::path::filename(It->path()));
  Seen.Contents = digestOf(serialize(Names));
  return Seen;
}

FileState lookAt(const std::string &Path, bool AtContents) {
  IntrusiveRefCntPtr<vfs::FileSystem> Files = vfs::getRealFileSystem();
  if (!AtContents)
    return stateOf(Path, Files->status(Path));
  if (auto Opened = Files->openFileForRead(Path))
    if (auto Text = (*Opened)->getBuffer(Path, /*FileSize=*/-1,
                                         /*RequiresNullTerminator=*/false))
      return stateOfRead(Path, **Opened, (*Text)->getBuffer());
  return stateOfListed(Path, *Files);
}

class LoggedFile : public vfs::File {
public:
  LoggedFile(std::unique_ptr<vfs::File> Real, std::string Path, ReadLog &Log)
      : Real(std::move(Real)), Path(std::move(Path)), Log(Log) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size,
                                                   bool NullTerminated,
                                                   bool Volatile) override {
    auto Text = Real->getBuffer(Name, Size, NullTerminated, Volatile);
    if (Text)
      Log.add(stateOfRead(Path, *Real, (*Text)->getBuffer()));
    return Text;
  }

private:
  std::unique_ptr<vfs::File> Real;
  std::string Path;
  ReadLog &Log;
};

} // namespace

FileState FileStates::look(StringRef Path, bool AtContents) {
  StringMap<FileState> &Table = Known[AtContents];
  std::unique_lock Guard(Lock);
  if (auto Found = Table.find(Path); Found != Table.end())
    return Found->second;
  Guard.unlock();
  FileState Seen = lookAt(Path.str(), AtContents);
  Guard.lock();
  return Table.try_emplace(Path, std::move(Seen)).first->second;
}

bool FileStates::areUnchanged(ArrayRef<FileState> Earlier) {
  return all_of(Earlier, [&](const FileState &Was) {
    return look(Was.Path, Was.Contents.has_value()) == Was;
  });
}

bool FileStates::predates(StringRef File) const {
  sys::fs::file_status Status;
  return !sys::fs::status(File, Status) &&
         Status.getLastModificationTime() < Made;
}

std::string ReadLog::absolute(const Twine &Path) const {
  SmallString<256> Absolute;
  Path.toVector(Absolute);
  std::ignore = makeAbsolute(Absolute);
  return std::string(Absolute);
}

void ReadLog::add(FileState Seen) {
  Log.try_emplace({Seen.Path, Seen.Contents}, Seen);
}

Reads ReadLog::reads() const {
  Reads All;
  for (const FileState &Seen : make_second_range(Log)) {
    // Its contents say all that its being there does.
    if (!All.empty() && All.back() == FileState{Seen.Path, Seen.Found})
      All.pop_back();
    All.push_back(Seen);
  }
  return All;
}

ErrorOr<vfs::Status> ReadLog::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  add(stateOf(absolute(Path), Status));
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
ReadLog::openFileForRead(const Twine &Path) {
  auto Opened = ProxyFileSystem::openFileForRead(Path);
  if (!Opened) {
    add({absolute(Path)});
    return Opened;
  }
  add(stateOf(absolute(Path), (*Opened)->status()));
  return std::make_unique<LoggedFile>(std::move(*Opened), absolute(Path),
                                      *this);
}

vfs::directory_iterator ReadLog::dir_begin(const Twine &Folder,
                                           std::error_code &Failure) {
  add(stateOfListed(absolute(Folder), getUnderlyingFS()));
  return ProxyFileSystem::dir_begin(Folder, Failure);
}

} // namespace rure
