#include "Prepare.h"

#include "rure/Toolchain/Includes.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace rure {
namespace {

/// This build of rure-tidy, its clang, and the settings that compilers read.
Digest makerOf(const RunOptions &Options) {
  std::vector<std::optional<std::string>> Settings;
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                         "COMPILER_PATH", "GCC_EXEC_PREFIX", "INCLUDES",
                         "SYSTEM_INCLUDES", "CUDAFE_FLAGS", "PTXAS_FLAGS"})
    Settings.push_back(sys::Process::GetEnv(Name));
  return digestOf(serialize(std::tuple(
      FileStates().look(Options.Clang.Program, /*AtContents=*/true).Contents,
      clang::getClangFullVersion(), Settings)));
}

Error writeUnsaved(Inputs &Run, const RunOptions &Options) {
  for (const auto &[File, Text] : Options.Unsaved) {
    if (auto Saved = MemoryBuffer::getFile(File);
        !Saved || (*Saved)->getBuffer() == Text)
      continue;
    if (!Run.UnsavedFolder) {
      Expected<ScratchDir> Folder = ScratchDir::create();
      if (!Folder)
        return Folder.takeError();
      Run.UnsavedFolder = std::make_unique<ScratchDir>(std::move(*Folder));
    }
    Expected<std::string> Copy =
        Run.UnsavedFolder->write(Twine(Run.Unsaved.size()), Text);
    if (!Copy)
      return Copy.takeError();
    Run.Unsaved.push_back({File, *Copy});
  }
  return Error::success();
}

/// In bytes of ordinary source. A template library outweighs most files.
size_t weightOf(StringRef Text) {
  constexpr std::pair<StringRef, size_t> Libraries[] = {
      {"cutlass/", 400000},
      {"thrust/", 200000},
      {"cub/", 200000},
      {"cooperative_groups", 30000}};
  size_t Weight = Text.size();
  for (auto [Name, Bytes] : Libraries)
    Weight += Text.contains(Name) ? Bytes : 0;
  return Weight;
}

struct Opened {
  PreambleOptions *Preambles;
  Opening Start;
  /// Only files for which this is equal can share their next link.
  std::vector<std::string> SoFar;
};

void share(MutableArrayRef<Opened> Files,
           std::vector<OpeningStep> Opening::*Steps,
           std::vector<unsigned> PreambleOptions::*Cuts) {
  std::map<std::vector<std::string>, std::vector<Opened *>> Alike;
  for (Opened &File : Files)
    Alike[File.SoFar].push_back(&File);
  for (ArrayRef<Opened *> Group : make_second_range(Alike)) {
    auto Lists = map_to_vector(Group, [&](const Opened *File) {
      return ArrayRef(File->Start.*Steps);
    });
    for (auto &&[File, List, Ends] :
         zip_equal(Group, Lists, sharedOpenings(Lists))) {
      File->Preambles->*Cuts = Ends;
      for (const OpeningStep &Step :
           List.take_front(Ends.empty() ? 0 : Ends.back()))
        File->SoFar.push_back(Step.Header);
    }
  }
}

/// A preamble for one file alone pays only if that file is edited, which is
/// likely where it has been before, or is one of a few that were asked about.
void planPreambles(ArrayRef<Input *> Files, ArrayRef<std::string> Texts,
                   Memo &Cache, const RunOptions &Options) {
  constexpr size_t Few = 3;
  const Store *Kept = Cache.writableStore();
  if (!Kept)
    return;
  IntrusiveRefCntPtr<vfs::FileSystem> Disk = vfs::getRealFileSystem();
  IncludeReader Includes(
      *Disk, [&](StringRef File) { return readSource(File.str(), Options); });
  std::vector<Opened> Openings;
  for (auto [File, Text] : zip_equal(Files, Texts)) {
    Source &From = *File->From;
    From.Preambles = {Kept->folder(), Cache.maker()};
    From.Preambles.Own = Cache.wasEdited(File->Facts.File, digestOf(Text)) ||
                         Files.size() <= Few;
    if (Files.size() == 1)
      return;
    std::vector<std::string> Flags = From.Job.ClangFlags;
    erase_if(Flags, [](StringRef Flag) { return Flag.starts_with("-I"); });
    Flags.emplace_back(From.Job.HostOnly ? "host" : "cuda");
    HeaderFolders Folders = foldersOf(From.Job);
    append_range(Folders.System, From.Kit.IncludeDirs);
    Openings.push_back({&From.Preambles,
                        Includes.opening(From.Job.File, Text, Folders),
                        std::move(Flags)});
  }
  share(Openings, &Opening::Libraries, &PreambleOptions::SharedLibraries);
  share(Openings, &Opening::Steps, &PreambleOptions::Shared);
}

} // namespace

Error prepareSources(Inputs &Run, const RunOptions &Options) {
  if (Error Failure = writeUnsaved(Run, Options))
    return Failure;
  std::vector<Input *> Files;
  for (Input &File : Run.All)
    if (File.From)
      Files.push_back(&File);
  bool IsCached = !Files.empty() && !Options.Cache.Folder.empty();
  Run.Cache = IsCached ? std::make_unique<Memo>(Options.Cache, makerOf(Options))
                       : std::make_unique<Memo>(CacheOptions{""}, Digest());
  std::vector<std::string> Texts;
  for (Input *File : Files) {
    StringRef Text =
        Texts.emplace_back(readSource(File->Facts.File, Options).value_or(""));
    File->From->Cache = Run.Cache.get();
    File->From->Unsaved = Run.Unsaved;
    File->Weight = weightOf(Text);
    File->From->MentionsKernel = Text.contains("__global__");
  }
  planPreambles(Files, Texts, *Run.Cache, Options);
  return Error::success();
}

} // namespace rure
