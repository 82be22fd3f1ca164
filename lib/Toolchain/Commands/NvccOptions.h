// The syntax of nvcc's command line: names, values, lists and options files.

#ifndef RURE_LIB_TOOLCHAIN_COMMANDS_NVCCOPTIONS_H
#define RURE_LIB_TOOLCHAIN_COMMANDS_NVCCOPTIONS_H

#include "rure/Toolchain/NvccEscape.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace rure {

struct NvccOption {
  /// The short name, without its dash, however it was spelled.
  llvm::StringRef Name;
  std::string Value;
  /// The one or two arguments that it took.
  llvm::ArrayRef<std::string> Spelling;
  bool LacksValue = false;
  /// False where it only steers outputs, diagnostics or the link.
  bool ShapesCode = false;
  /// False where clang reads the same spelling.
  bool OnlyNvcc = false;
};

/// The option that \p Args starts with, if nvcc has one of that name.
std::optional<NvccOption> matchNvccOption(llvm::ArrayRef<std::string> Args);

/// Splits at commas that no backslash or double quote protects. The quotes
/// stay, as they do in nvcc.
std::vector<std::string> splitNvccList(llvm::StringRef Value);
/// What splitNvccList reads back as the one item \p Text.
std::string escapeForNvccList(llvm::StringRef Text);

/// The arguments that a tool gets from "-Xcompiler Value" or "-Xptxas Value".
std::vector<std::string> splitToolArguments(llvm::StringRef Value);

/// Splits the text of an options file or of NVCC_PREPEND_FLAGS.
std::vector<std::string> splitNvccArguments(llvm::StringRef Text);

/// Replaces each --options-file by what the file holds, and adds it to \p Read.
llvm::Expected<std::vector<std::string>>
expandOptionsFiles(llvm::ArrayRef<std::string> Args, llvm::StringRef Directory,
                   std::vector<std::string> &Read);

} // namespace rure

#endif // RURE_LIB_TOOLCHAIN_COMMANDS_NVCCOPTIONS_H
