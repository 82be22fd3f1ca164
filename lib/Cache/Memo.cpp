#include "rure/Cache/Memo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace rure {
namespace {

/// The size before compression, and the bytes after it.
using Packed = std::pair<uint64_t, std::string>;

std::string pack(StringRef Bytes) {
  SmallVector<uint8_t, 0> Small;
  compression::zstd::compress(arrayRefFromStringRef(Bytes), Small,
                              compression::zstd::BestSpeedCompression);
  return serialize(Packed{Bytes.size(), toStringRef(Small)});
}

std::optional<std::string> unpack(StringRef Bytes) {
  std::optional<Packed> Small = expectedToOptional(deserialize<Packed>(Bytes));
  SmallVector<uint8_t, 0> Whole;
  if (!Small || errorToBool(compression::zstd::decompress(
                    arrayRefFromStringRef(Small->second), Whole, Small->first)))
    return std::nullopt;
  return toStringRef(Whole).str();
}

/// The reads and the value, each serialised with portable paths.
using Record = std::pair<std::string, std::string>;

} // namespace

std::string defaultCacheDirectory() {
  SmallString<128> Directory(
      sys::Process::GetEnv("RURE_TIDY_CACHE_DIR").value_or(""));
  if (Directory.empty()) {
    if (!sys::path::cache_directory(Directory))
      return "";
    sys::path::append(Directory, "rure-tidy");
  }
  sys::fs::make_absolute(Directory);
  return std::string(Directory);
}

Memo::Memo(const CacheOptions &Options, Digest BuildId)
    : Entries(Options.Directory), MaxBytes(Options.MaxBytes), BuildId(BuildId),
      IsWritable(isOn() && Entries.isWritable()) {}

Memo::~Memo() {
  if (HasGrown)
    Entries.trim(MaxBytes, /*Seconds=*/0);
}

Digest Memo::keyOf(StringRef Question, StringRef OnlyFor) const {
  return digestOf(serialize(std::tie(BuildId, Question, OnlyFor)));
}

std::optional<std::string> Memo::recall(StringRef File, StringRef Question) {
  Anchor From(File);
  auto Local = [&](StringRef Text) { return From.local(Text); };
  ++Asked;
  for (Digest Key : {keyOf(Question), keyOf(Question, File)}) {
    std::optional<Store::Entry> Entry = Entries.load(Key, Store::Kind::Result);
    std::optional<std::string> Bytes =
        Entry ? unpack(Entry->Bytes) : std::nullopt;
    std::optional<Record> Kept =
        Bytes ? expectedToOptional(deserialize<Record>(*Bytes)) : std::nullopt;
    std::optional<Reads> Read =
        Kept ? expectedToOptional(deserialize<Reads>(Kept->first, Local))
             : std::nullopt;
    if (Read && Files.areUnchanged(*Read)) {
      ++Found;
      noteReads(*Read);
      return std::move(Kept->second);
    }
  }
  return std::nullopt;
}

void Memo::keep(StringRef File, StringRef Question, const Dependencies &Deps,
                StringRef Value) {
  if (!IsWritable)
    return;
  Anchor From(File);
  auto Portable = [&](StringRef Text) { return From.portable(Text); };
  Entries.save(keyOf(Question, Deps.DependsOnPath ? File : ""),
               Store::Kind::Result,
               pack(serialize(Record{serialize(Deps.Read, Portable), Value})));
  // A long run must not outgrow the limit on its way.
  constexpr unsigned SecondsBetweenTrims = 30;
  if (HasGrown.exchange(true))
    Entries.trim(MaxBytes, SecondsBetweenTrims);
}

void Memo::noteReads(ArrayRef<FileState> Read) {
  std::lock_guard Guard(ReadLock);
  for (const FileState &Seen : Read)
    if (Seen.Found == FileState::Type::File)
      FilesRead.insert(Seen.realPath());
}

std::vector<std::string> Memo::filesRead() const {
  std::lock_guard Guard(ReadLock);
  std::vector<std::string> Paths(FilesRead.keys().begin(),
                                 FilesRead.keys().end());
  sort(Paths);
  return Paths;
}

std::string Memo::loadHint(StringRef Question) const {
  std::optional<Store::Entry> Entry =
      Entries.load(keyOf("hint", Question), Store::Kind::Result);
  return Entry ? unpack(Entry->Bytes).value_or("") : "";
}

void Memo::saveHint(StringRef Question, StringRef Value) {
  Entries.save(keyOf("hint", Question), Store::Kind::Result, pack(Value));
  HasGrown = true;
}

bool Memo::wasEdited(StringRef File, Digest Contents) {
  if (!IsWritable)
    return false;
  Digest Key = keyOf("last seen", File);
  std::string Now = serialize(Contents);
  std::optional<Store::Entry> Before = Entries.load(Key, Store::Kind::Result);
  if (Before && Before->Bytes == Now)
    return false;
  Entries.save(Key, Store::Kind::Result, Now);
  return Before.has_value();
}

} // namespace rure
