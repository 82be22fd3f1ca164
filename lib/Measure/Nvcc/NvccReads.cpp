#include "NvccReads.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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
  // The compiler may name a header by its folder's real path.
  std::set<std::string> Prefixes;
  for (const std::string &Folder : SearchFolders) {
    Prefixes.insert(Folder + "/");
    if (SmallString<256> Real; !sys::fs::real_path(Folder, Real))
      Prefixes.insert((Real + "/").str());
  }
  const std::string Vendors[] = {"/usr/include/", "/usr/lib/",
                                 Kit.Root + "/bin/", Kit.Root + "/include/",
                                 Kit.Root + "/targets/"};

  ReadLog Log(vfs::getRealFileSystem());
  SetVector<StringRef> Folders(from_range, SearchFolders);
  StringSet<> Names;
  for (StringRef File : Files) {
    Log.add(Disk.look(File, /*AtContents=*/true));
    // A quoted name is first looked for beside the file that names it.
    if (none_of(Vendors, [&](StringRef Top) { return File.starts_with(Top); }))
      Folders.insert(sys::path::parent_path(File));
    for (StringRef Prefix : Prefixes)
      if (File.starts_with(Prefix))
        Names.insert(File.drop_front(Prefix.size()));
    if (auto Text = MemoryBuffer::getFile(File))
      Names.insert_range(headersAskedAbout((*Text)->getBuffer()));
  }

  // The first part of the path that is missing says it all.
  for (StringRef Folder : Folders) {
    StringMap<bool> IsFolder;
    for (StringRef Name : Names.keys()) {
      std::string Path = Folder.str();
      for (StringRef Part : split(Name, '/')) {
        auto [Known, IsNew] = IsFolder.try_emplace(Path += "/" + Part.str());
        if (IsNew) {
          FileState Seen = Disk.look(Path, /*AtContents=*/false);
          Known->second = Seen.Found == FileState::Type::Folder;
          Log.add(std::move(Seen));
        }
        if (!Known->second)
          break;
      }
    }
  }
  return Log.reads();
}

} // namespace rure
