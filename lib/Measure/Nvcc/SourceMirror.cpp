#include "SourceMirror.h"

#include "rure/Support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;
namespace fs = sys::fs;
using sys::path::parent_path;

namespace rure {
namespace {

/// Adds every real directory that is passed on the way to \p Path.
void addDirectories(std::set<std::string> &Directories, StringRef Path) {
  for (; !Path.empty(); Path = parent_path(Path))
    if (std::optional<std::string> Real = existingRealPath(Path))
      for (StringRef Up = *Real; !Up.empty(); Up = parent_path(Up))
        if (fs::is_directory(Up))
          Directories.emplace(Up);
}

constexpr StringLiteral PathOptions[] = {
    "-I",       "-isystem", "-iquote",       "-idirafter",
    "-include", "-imacros", "--pre-include="};

} // namespace

Expected<SourceMirror> SourceMirror::create(const ScratchDir &Scratch,
                                            const CompileJob &Job,
                                            ArrayRef<Overlay> Overlays,
                                            ArrayRef<std::string> Routes) {
  SourceMirror Mirror;
  if (Overlays.empty())
    return Mirror;
  Mirror.Root = Scratch.path("mirror");

  // These become directories of the mirror's own; all else is linked to.
  std::set<std::string> Directories;
  std::map<std::string, std::string> Replacements;
  for (const Overlay &Edit : Overlays) {
    std::optional<std::string> File = existingRealPath(Edit.File);
    std::optional<std::string> Replacement = existingRealPath(Edit.Replacement);
    if (!File || !Replacement)
      return createStringError("cannot overlay '" + Edit.File + "' with '" +
                               Edit.Replacement + "': no such file");
    Replacements[*File] = *Replacement;
    addDirectories(Directories, *File);
  }
  addDirectories(Directories, Job.File);
  addDirectories(Directories, Job.Directory);
  for (const std::string &Route : Routes)
    addDirectories(Directories, Route);

  // All directories come first, so that nothing is ever made through a link.
  for (const std::string &Directory : Directories)
    if (std::error_code EC = fs::create_directories(Mirror.path(Directory)))
      return createFileError(Mirror.path(Directory), EC);
  for (const std::string &Directory : Directories) {
    // A directory may be closed to listing, and still lead to the next.
    std::error_code Unlisted;
    for (fs::directory_iterator
             It(Directory, Unlisted, /*follow_symlinks=*/false),
         End;
         It != End && !Unlisted; It.increment(Unlisted)) {
      const std::string &Entry = It->path();
      if (Directories.contains(Entry))
        continue;
      // nvcc would follow a link, and so depend on a file that does not last.
      if (auto Found = Replacements.find(Entry); Found != Replacements.end()) {
        if (std::error_code EC =
                fs::copy_file(Found->second, Mirror.path(Entry)))
          return createFileError(Mirror.path(Entry), EC);
        continue;
      }
      std::string To = Entry;
      if (fs::is_symlink_file(Entry))
        if (std::optional<std::string> Real = existingRealPath(Entry))
          To = Mirror.path(*Real);
      if (std::error_code EC = fs::create_link(To, Mirror.path(Entry)))
        return createFileError(Mirror.path(Entry), EC);
    }
  }
  return Mirror;
}

std::vector<std::string>
SourceMirror::redirect(ArrayRef<std::string> Flags) const {
  std::vector<std::string> Result(Flags.begin(), Flags.end());
  bool PathFollows = false;
  for (std::string &Flag : Result) {
    if (Flag == "-Xcompiler")
      continue;
    if (PathFollows && Flag.starts_with('/'))
      Flag.insert(0, Root);
    for (StringRef Option : PathOptions)
      if (Flag.starts_with(Option.str() + "/"))
        Flag.insert(Option.size(), Root);
    PathFollows = is_contained(PathOptions, Flag);
  }
  return Result;
}

std::string SourceMirror::restore(StringRef Text) const {
  if (Root.empty())
    return Text.str();
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, Root);
  return join(Pieces, "");
}

} // namespace rure
