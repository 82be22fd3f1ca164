// Remembers the results of one run's steps, by all that went into them.

#ifndef RURE_CACHE_MEMO_H
#define RURE_CACHE_MEMO_H

#include "rure/Cache/Anchor.h"
#include "rure/Cache/FileState.h"
#include "rure/Cache/Store.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"

#include <atomic>

namespace rure {

/// $RURE_TIDY_CACHE_DIR, or else in the user's cache directory; empty for
/// neither.
std::string defaultCacheDirectory();

struct CacheCounts {
  unsigned Found = 0;
  unsigned Asked = 0;
};

struct CacheOptions {
  /// Absolute; empty for no cache.
  std::string Directory = defaultCacheDirectory();
  uint64_t MaxBytes = uint64_t(4) << 30;
};

/// What a step finds that its result depends on.
struct Dependencies {
  Reads Read;
  bool IsReusable = true;
  /// It would differ at another path by more than the paths in it.
  bool DependsOnPath = false;
};

/// Thread-safe. A file that changes while it lives may be seen as it was.
class Memo {
public:
  /// \p BuildId tells this build of rure-tidy from every other.
  Memo(const CacheOptions &Options, Digest BuildId);
  Memo(const Memo &) = delete;
  ~Memo();

  bool isOn() const { return !Entries.directory().empty(); }
  /// Null unless it takes new entries.
  const Store *writableStore() const { return IsWritable ? &Entries : nullptr; }
  Digest buildId() const { return BuildId; }
  CacheCounts counts() const { return {Found, Asked}; }
  FileStates &files() { return Files; }

  /// What \p Compute gives, now or in an earlier run with an equal \p Key whose
  /// reads are unchanged. Paths count from \p File. An error is not kept.
  template <typename T>
  llvm::Expected<T>
  remember(llvm::StringRef File, const auto &Key,
           llvm::function_ref<llvm::Expected<T>(Dependencies &)> Compute) {
    Dependencies Deps;
    llvm::scope_exit Done([&] { noteReads(Deps.Read); });
    if (!isOn())
      return Compute(Deps);
    Anchor From(File);
    auto Portable = [&](llvm::StringRef Text) { return From.portable(Text); };
    auto Local = [&](llvm::StringRef Text) { return From.local(Text); };
    std::string Question = serialize(Key, Portable);
    if (std::optional<std::string> Kept = recall(File, Question))
      if (std::optional<T> Value =
              expectedToOptional(deserialize<T>(*Kept, Local)))
        return std::move(*Value);
    llvm::Expected<T> Value = Compute(Deps);
    if (Value && Deps.IsReusable)
      keep(File, Question, Deps, serialize(*Value, Portable));
    return Value;
  }

  /// For a step that runs in another process. Its paths are kept as they are.
  void replace(llvm::StringRef File, const auto &Key, const Reads &Read,
               const auto &Value) {
    keep(File, serialize(Key), {Read}, serialize(Value));
  }
  template <typename T>
  std::optional<T> find(llvm::StringRef File, const auto &Key) {
    std::optional<std::string> Kept = recall(File, serialize(Key));
    return Kept ? expectedToOptional(deserialize<T>(*Kept)) : std::nullopt;
  }

  /// The real paths of the files that the steps so far depend on.
  std::vector<std::string> filesRead() const;

  /// What changeHint last left under \p Key on this machine, or an empty value.
  /// It suits hints: of two runs that change one at once, the last wins.
  template <typename T> T hint(const auto &Key) const {
    return expectedToOptional(deserialize<T>(loadHint(serialize(Key))))
        .value_or(T());
  }
  template <typename T>
  void changeHint(const auto &Key, llvm::function_ref<void(T &)> Change) {
    std::lock_guard Guard(HintLock);
    T Value = hint<T>(Key);
    Change(Value);
    saveHint(serialize(Key), serialize(Value));
  }

  /// Notes what \p File holds now, and tells if an earlier run saw otherwise.
  bool wasEdited(llvm::StringRef File, Digest Contents);

private:
  Digest keyOf(llvm::StringRef Question, llvm::StringRef OnlyFor = "") const;
  std::optional<std::string> recall(llvm::StringRef File,
                                    llvm::StringRef Question);
  void keep(llvm::StringRef File, llvm::StringRef Question,
            const Dependencies &Deps, llvm::StringRef Value);

  void noteReads(llvm::ArrayRef<FileState> Read);
  std::string loadHint(llvm::StringRef Question) const;
  void saveHint(llvm::StringRef Question, llvm::StringRef Value);

  Store Entries;
  uint64_t MaxBytes;
  Digest BuildId;
  bool IsWritable;
  FileStates Files;
  std::mutex HintLock;
  mutable std::mutex ReadLock;
  llvm::StringSet<> FilesRead;
  std::atomic<bool> HasGrown = false;
  std::atomic<unsigned> Found = 0, Asked = 0;
};

} // namespace rure

#endif // RURE_CACHE_MEMO_H
