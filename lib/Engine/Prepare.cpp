#include "Prepare.h"

#include "rure/Commands/RecordedCommands.h"
#include "rure/Preamble/IncludePrefix.h"

#include "clang/Basic/Version.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace rure {
namespace {

/// Tells this build of rure-tidy, with its clang, from every other.
Digest buildIdOf(const RunOptions &Options) {
  // The linker's hash, since a self-contained program is too large to read.
  auto Program = expectedToOptional(
      object::ObjectFile::createObjectFile(Options.Clang.Program));
  return digestOf(
      (Program ? toHex(object::getBuildID(Program->getBinary())) : "") +
      clang::getClangFullVersion());
}

Error writeUnsaved(Inputs &Run, const RunOptions &Options) {
  for (const auto &[File, Text] : Options.Unsaved) {
    if (auto Saved = MemoryBuffer::getFile(File);
        !Saved || (*Saved)->getBuffer() == Text)
      continue;
    if (!Run.UnsavedCopies) {
      Expected<ScratchDir> Directory = ScratchDir::create();
      if (!Directory)
        return Directory.takeError();
      Run.UnsavedCopies = std::make_unique<ScratchDir>(std::move(*Directory));
    }
    Expected<std::string> Copy =
        Run.UnsavedCopies->write(Twine(Run.Unsaved.size()), Text);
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

/// A preamble for one file alone pays only if that file is edited, which is
/// likely where it has been before, or is one of a few that were asked about.
void planPreambles(ArrayRef<Input *> Files, ArrayRef<std::string> Texts,
                   Memo &Cache, const RunOptions &Options) {
  constexpr size_t Few = 3;
  const Store *Kept = Cache.writableStore();
  if (!Kept)
    return;
  IntrusiveRefCntPtr<vfs::FileSystem> Disk = vfs::getRealFileSystem();
  IncludeGraph Graph(
      *Disk, [&](StringRef File) { return readSource(File.str(), Options); });
  // Only files with the same flags, -I apart, can share a precompiled header.
  struct Group {
    std::vector<Source *> Sources;
    std::vector<IncludePrefix> Prefixes;
  };
  std::map<std::vector<std::string>, Group> Groups;
  for (auto [File, Text] : zip_equal(Files, Texts)) {
    Source &From = *File->From;
    From.Preambles = {Kept->directory(), Cache.buildId()};
    From.Preambles.WholePrefix =
        Cache.wasEdited(File->Facts.File, digestOf(Text)) ||
        Files.size() <= Few;
    if (Files.size() == 1)
      return;
    std::vector<std::string> Flags = From.Job.ClangFlags;
    erase_if(Flags, [](StringRef Flag) { return Flag.starts_with("-I"); });
    Flags.emplace_back(From.Job.HostOnly ? "host" : "cuda");
    SearchPath Search = searchPathOf(From.Job);
    append_range(Search.System, From.Kit.IncludeDirs);
    Group &Alike = Groups[Flags];
    Alike.Sources.push_back(&From);
    Alike.Prefixes.push_back(
        readIncludePrefix(From.Job.File, Text, Search, Graph));
  }
  for (const Group &Alike : make_second_range(Groups))
    for (auto &&[From, Lengths] :
         zip_equal(Alike.Sources, sharedPrefixLengths(Alike.Prefixes)))
      From->Preambles.SharedLengths = Lengths;
}

} // namespace

Error prepareSources(Inputs &Run, const RunOptions &Options) {
  if (Error Failure = writeUnsaved(Run, Options))
    return Failure;
  std::vector<Input *> Files;
  for (Input &File : Run.All)
    if (File.From)
      Files.push_back(&File);
  bool IsCached = !Files.empty() && !Options.Cache.Directory.empty();
  Run.Cache = IsCached
                  ? std::make_unique<Memo>(Options.Cache, buildIdOf(Options))
                  : std::make_unique<Memo>(CacheOptions{""}, Digest());
  // A record is of the saved files, and serves only for resource usage.
  if (Options.WantsUsage && Run.Unsaved.empty() && !Options.Database.empty() &&
      sys::fs::exists(recordedDatabaseOf(Options.Database)))
    Run.Records =
        std::make_unique<BuildRecords>(recordDirectoryOf(Options.Database));
  std::vector<std::string> Texts;
  for (Input *File : Files) {
    StringRef Text =
        Texts.emplace_back(readSource(File->Facts.File, Options).value_or(""));
    File->From->Cache = Run.Cache.get();
    if (File->From->Compiler == CompilerKind::Nvcc)
      File->From->Records = Run.Records.get();
    File->From->Clock = Options.Clock.get();
    File->From->Unsaved = Run.Unsaved;
    File->Weight = weightOf(Text);
    File->From->MentionsKernel = Text.contains("__global__");
  }
  planPreambles(Files, Texts, *Run.Cache, Options);
  return Error::success();
}

} // namespace rure
