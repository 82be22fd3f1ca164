// Places as other tools count them.

#ifndef RURE_LIB_REPORT_CI_POSITIONS_H
#define RURE_LIB_REPORT_CI_POSITIONS_H

#include "rure/Toolchain/SourceFiles.h"

namespace rure {

/// Both count from 1, the column in UTF-16 code units.
struct Position {
  unsigned Line, Column;
};

class Positions {
public:
  explicit Positions(llvm::StringRef Root) : Root(Root.rtrim('/')) {}

  /// Relative to the root if it lies under it, and else absolute.
  std::string path(llvm::StringRef File) const;
  /// Nothing for a whole file, and where the file cannot be read.
  std::optional<Position> of(const Place &Where);
  /// Where its text starts and ends.
  std::optional<std::pair<Position, Position>> of(const Edit &Change);

private:
  Position at(clang::SourceLocation Loc) const;

  llvm::StringRef Root;
  SourceFiles Files;
};

/// Bytes that are not UTF-8 become U+FFFD.
std::string validUtf8(llvm::StringRef Text);

/// Writes the bytes that \p IsSpecial picks as %XX.
std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> IsSpecial);

} // namespace rure

#endif // RURE_LIB_REPORT_CI_POSITIONS_H
