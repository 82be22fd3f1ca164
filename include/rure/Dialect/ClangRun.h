// One run of clang in this process, on code that was written for nvcc.

#ifndef RURE_DIALECT_CLANGRUN_H
#define RURE_DIALECT_CLANGRUN_H

#include "rure/Cache/FileState.h"

#include "llvm/ADT/StringSet.h"

#include <functional>
#include <map>

namespace clang {
class CompilerInstance;
class Decl;
class FrontendAction;
} // namespace clang

namespace rure {

struct CompilerFiles;

/// These give another result each time that a file is compiled.
inline constexpr llvm::StringRef ClockMacros[] = {"__DATE__", "__TIME__",
                                                  "__TIMESTAMP__"};

/// What would be slow to ask of an AST that is partly on disk.
struct SourceRoles {
  /// As clang names them.
  llvm::StringSet<> SystemFiles;
  /// A header from outside the toolkit, the source or a -D flag names the
  /// architecture.
  bool UserCodeTestsArch = false;
  /// One of the ClockMacros was expanded.
  bool ReadsClock = false;
  /// Reads the user's top-level declarations from the precompiled headers.
  std::function<std::vector<clang::Decl *>()> PrecompiledDecls = nullptr;
};

/// Tells a function's definition from all others in any run of one command. All
/// instantiations of a template have the same.
using DefinitionKey = std::string;

class ClangRun {
public:
  /// \p Command is from clangCommand.
  explicit ClangRun(llvm::ArrayRef<std::string> Command) : Command(Command) {}

  /// The whole file is parsed whatever its errors; the first is returned, as
  /// one line with its location. \p Configure may change the options, and add
  /// dependency collectors, before the action starts. Nothing is printed.
  llvm::Error
  execute(clang::FrontendAction &Action,
          llvm::function_ref<void(clang::CompilerInstance &)> Configure = {});

  const std::vector<std::string> Command;
  /// A process that is about to end can save the time.
  bool FreesMemory = true;
  /// The functions whose bodies are not parsed.
  std::vector<DefinitionKey> Skipped;
  /// After the run: the functions that hold its errors, with their names. Empty
  /// if an error is outside every function.
  std::map<DefinitionKey, std::string> Rejected;
  /// Complete once the file is parsed.
  SourceRoles Roles;
  /// After the run: all that it depends on, but for the overlays.
  Reads Read;
  /// Called last before the action starts; see usePreambles.
  std::function<void(clang::CompilerInstance &, CompilerFiles &)>
      AttachPreambles;
};

} // namespace rure

#endif // RURE_DIALECT_CLANGRUN_H
