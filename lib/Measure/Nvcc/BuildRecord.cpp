#include "rure/Measure/BuildRecord.h"

#include "../Binary/Cubin.h"
#include "../Ptx/PtxOutline.h"
#include "rure/Commands/SearchPath.h"
#include "rure/Program/Serialize.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {

RURE_MEMBERS(BuildRecord, Ptx, Cubins)

namespace {

/// Unlike the cache's entries, a record serves any build of rure-tidy.
Memo openRecords(const std::string &Directory) {
  return {CacheOptions{Directory}, digestOf("rure-record-1")};
}

auto keyOf(const CompileJob &Job, const Toolkit &Kit) {
  std::set<std::tuple<Target, Target, bool>> Targets;
  for (const BuildTarget &Each : Job.Targets)
    Targets.emplace(Each.Arch, Each.Virtual, Each.IsCubin);
  return std::tuple(Job.File, Job.Directory, Job.NvccFlags, Job.PtxasFlags,
                    Targets, Kit.Root, Kit.Release);
}

/// For each file, the directories of the files that include it.
using Includers = std::map<std::string, std::set<std::string>>;

/// Reads the line markers, such as: # 1 "a.h" 1
void addMarkedFiles(StringRef Text, const CompileJob &Job, Includers &Files) {
  StringRef Last;
  std::string Current;
  for (StringRef Line : split(Text, '\n')) {
    if (!Line.consume_front("# "))
      continue;
    auto [Name, Flags] = Line.split('"').second.rsplit('"');
    if (Name.empty() || Name.starts_with('<') || Name.ends_with('/') ||
        std::exchange(Last, Name) == Name)
      continue;
    SmallString<256> Path;
    for (size_t I = 0; I != Name.size(); ++I)
      Path += Name[I == Name.size() - 1 || Name[I] != '\\' ? I : ++I];
    sys::path::make_absolute(Job.Directory, Path);
    std::set<std::string> &From = Files[std::string(Path)];
    if (Flags.starts_with(" 1") && !Current.empty())
      From.emplace(sys::path::parent_path(Current));
    Current = Path.str();
  }
}

/// Where a new file would take the place of \p Header. Of each path, only the
/// first part that is missing is looked at, which most headers share.
void addRivals(StringRef Header, ArrayRef<std::string> Search, FileStates &Disk,
               ReadLog &Log) {
  std::set<StringRef> Names;
  for (StringRef Directory : Search)
    if (StringRef Name = Header;
        Name.consume_front(Directory) && Name.consume_front("/"))
      Names.insert(Name);
  if (Names.empty())
    Names.insert(sys::path::filename(Header));
  for (StringRef Name : Names)
    for (std::string Path : Search)
      for (StringRef Part : split(Name, '/')) {
        FileState Seen = Disk.look(Path += "/" + Part.str(), false);
        if (Seen.Found == FileState::Type::Missing)
          Log.add(Seen);
        if (Seen.Found != FileState::Type::Directory)
          break;
      }
}

std::optional<Reads> readsOf(const NvccFiles &Files, const CompileJob &Job,
                             FileStates &Disk) {
  Includers Marked;
  for (const auto &Text : Files.Preprocessed)
    addMarkedFiles(Text->getBuffer(), Job, Marked);
  if (none_of(make_first_range(Marked), [&](const std::string &Path) {
        return sys::fs::equivalent(Path, Job.File);
      }))
    return std::nullopt;
  SearchPath Given = searchPathOf(Job);
  ReadLog Log(vfs::getRealFileSystem());
  for (const auto &[Path, From] : Marked) {
    FileState Seen = Disk.look(Path, /*AtContents=*/true);
    if (Seen.Contents && !Disk.predates(Path))
      return std::nullopt;
    Log.add(std::move(Seen));
    std::vector<std::string> Search(From.begin(), From.end());
    append_range(Search,
                 concat<std::string>(Given.Quoted, Given.Angled, Given.System));
    addRivals(Path, Search, Disk, Log);
  }
  return Log.reads();
}

BuildRecord recordOf(const NvccFiles &Files) {
  BuildRecord Record;
  for (const auto &Text : Files.Ptx)
    if (std::optional<Target> Virtual = findPtxTarget(Text->getBuffer()))
      Record.Ptx[*Virtual] = Text->getBuffer();
  for (const auto &Bytes : Files.Cubins)
    if (auto File = expectedToOptional(CubinFile::open(Bytes->getBuffer())))
      if (auto Built = expectedToOptional(readImage(*File)))
        // Of two for one architecture, it is not known which PTX gave which.
        if (auto [Known, IsNew] =
                Record.Cubins.try_emplace(Built->Arch, Bytes->getBuffer());
            !IsNew)
          Known->second.clear();
  return Record;
}

} // namespace

void keepBuildRecord(const std::string &Directory, const CompileJob &Job,
                     const Toolkit &Kit, const NvccFiles &Files,
                     FileStates &Disk) {
  std::optional<Reads> Read =
      Files.Ptx.empty() ? std::nullopt : readsOf(Files, Job, Disk);
  if (Read)
    openRecords(Directory).replace(Job.File, keyOf(Job, Kit), *Read,
                                   recordOf(Files));
}

BuildRecords::BuildRecords(const std::string &Directory)
    : Kept(openRecords(Directory)) {}

std::optional<BuildRecord> BuildRecords::find(const CompileJob &Job,
                                              const Toolkit &Kit) {
  return Kept.find<BuildRecord>(Job.File, keyOf(Job, Kit));
}

} // namespace rure
