// Follows #include lines through the user's headers, to find what files have in
// common though they open differently.

#ifndef RURE_TOOLCHAIN_INCLUDES_H
#define RURE_TOOLCHAIN_INCLUDES_H

#include "rure/Toolchain/HeaderFolders.h"
#include "rure/Toolchain/Opening.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace rure {

/// Reads each header once. Not thread-safe.
class IncludeReader {
public:
  /// Gives the text that takes a file's place, if any.
  using Replacer = std::function<std::optional<std::string>(llvm::StringRef)>;

  IncludeReader(llvm::vfs::FileSystem &Files, Replacer Replace)
      : Files(Files), Replace(std::move(Replace)) {}

  /// Its steps mean the same from any folder, and begin with the headers that
  /// its first header opens with.
  Opening opening(llvm::StringRef File, llvm::StringRef Text,
                  const HeaderFolders &Folders);

  /// All the headers in \p Folders that \p Files may include, whatever is
  /// defined. Nothing if their text alone cannot tell.
  std::optional<std::vector<std::string>>
  everyHeader(llvm::ArrayRef<std::string> Files, const HeaderFolders &Folders);

private:
  struct Directives {
    /// Each with whether no condition governs it.
    std::vector<std::pair<std::string, bool>> Includes;
    /// The text of its #if lines.
    std::string Conditions;
    /// Empty under #pragma once.
    std::optional<std::string> Guard;
    bool OpensWithInclude = false;
    /// By a macro, or with #include_next.
    bool IncludesOtherwise = false;
  };
  struct Located {
    /// Empty for a header that is not the user's.
    std::string Path;
    /// As an #include anywhere can name it.
    std::string Name;
  };
  class Walk;

  static Directives parse(llvm::StringRef Text);
  const Directives &directivesOf(llvm::StringRef Path);
  /// Empty if there is none.
  const std::string &fileAt(const llvm::Twine &Path);

  llvm::vfs::FileSystem &Files;
  Replacer Replace;
  llvm::StringMap<Directives> Parsed;
  llvm::StringMap<std::string> Paths;
};

} // namespace rure

#endif // RURE_TOOLCHAIN_INCLUDES_H
