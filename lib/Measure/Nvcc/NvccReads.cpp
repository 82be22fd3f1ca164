#include "NvccReads.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {

static std::vector<StringRef> headersAskedAbout(StringRef Text) {
  std::vector<StringRef> Names;
  for (size_t At; (At = Text.find("__has_include")) != StringRef::npos;) {
    Text = Text.drop_front(At).split('(').second.ltrim();
    if (Text.consume_front("<") || Text.consume_front("\""))
      Names.push_back(Text.take_front(Text.find_first_of(">\"\n")));
  }
  return Names;
}

std::vector<std::string> takeSearchFolders(StringRef &Output) {
  constexpr StringLiteral End = "End of search list.\n";
  size_t Last = Output.rfind(End);
  if (Last == StringRef::npos)
    return {};
  StringRef List = Output.take_front(Last);
  Output = Output.drop_front(Last + End.size());
  // nvcc also runs the compiler once to learn its version.
  if (List.contains(End))
    List = List.rsplit(End).second;

  std::vector<std::string> Folders;
  bool IsInList = false;
  for (StringRef Line : split(List, '\n'))
    if (Line.ends_with("search starts here:"))
      IsInList = true;
    else if (Line.consume_front("ignoring nonexistent directory \""))
      Folders.emplace_back(Line.drop_back());
    else if (IsInList && Line.consume_front(" "))
      Folders.emplace_back(Line);
  return Folders;
}

Reads readsOfPreprocessor(ArrayRef<std::string> Files,
                          ArrayRef<std::string> SearchFolders,
                          const Toolkit &Kit, FileStates &Disk) {
  ReadLog Log(vfs::getRealFileSystem());
  // A quoted name is first looked for beside the file that names it.
  SetVector<StringRef> Folders;
  for (StringRef File : Files) {
    Log.add(Disk.look(File, /*AtContents=*/true));
    if (!File.starts_with("/usr/include/") && !File.starts_with("/usr/lib/") &&
        !File.starts_with(Kit.Root + "/bin/"))
      Folders.insert(sys::path::parent_path(File));
  }
  Folders.insert_range(SearchFolders);

  // The first part of the path that is missing says it all.
  auto Probe = [&](StringRef Folder, StringRef Name) {
    SmallString<256> Path(Folder);
    FileState Seen = Disk.look(Path, /*AtContents=*/false);
    for (StringRef Part : split(Name, '/'))
      if (Seen.Found == FileState::Type::Folder) {
        sys::path::append(Path, Part);
        Seen = Disk.look(Path, /*AtContents=*/false);
      }
    Log.add(std::move(Seen));
  };
  for (StringRef File : Files) {
    for (StringRef Found : SearchFolders)
      if (StringRef Name = File;
          Name.consume_front(Found) && Name.consume_front("/"))
        for (StringRef Folder : Folders)
          Probe(Folder, Name);
    if (auto Text = MemoryBuffer::getFile(File))
      for (StringRef Name : headersAskedAbout((*Text)->getBuffer()))
        for (StringRef Folder : Folders)
          Probe(Folder, Name);
  }
  return Log.reads();
}

} // namespace rure
