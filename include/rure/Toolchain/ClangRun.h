// One run of clang in this process, which may start from precompiled headers.

#ifndef RURE_TOOLCHAIN_CLANGRUN_H
#define RURE_TOOLCHAIN_CLANGRUN_H

#include "rure/Cache/FileState.h"

#include "llvm/ADT/StringSet.h"

#include <functional>

namespace clang {
class CompilerInstance;
class Decl;
class FrontendAction;
} // namespace clang

namespace rure {

struct PreambleOptions {
  /// Of the store that keeps them; empty to use none.
  std::string Folder;
  Digest Maker = {};
  /// Those that exist are used. These are made: after so many libraries of the
  /// file's Opening, after so many of its steps, and for all of it.
  std::vector<unsigned> SharedLibraries = {}, Shared = {};
  bool Own = false;
  bool HoistsLibraries = true;
};
RURE_MEMBERS(PreambleOptions, Folder, Maker, SharedLibraries, Shared, Own,
             HoistsLibraries)

/// What would be slow to ask of an AST that is partly on disk.
struct SourceRoles {
  /// As clang names them.
  llvm::StringSet<> SystemFiles;
  bool UserCodeTestsArch = false;
  /// Reads the user's top-level declarations from the precompiled headers.
  std::function<std::vector<clang::Decl *>()> PrecompiledDecls = nullptr;
};

class ClangRun {
public:
  /// \p Command is from clangCommand.
  explicit ClangRun(llvm::ArrayRef<std::string> Command,
                    PreambleOptions Preambles = {})
      : Command(Command), Preambles(std::move(Preambles)) {}

  /// The whole file is parsed whatever its errors; the first is returned, as
  /// one line with its place. \p Configure may change the options, and add
  /// dependency collectors, before the action starts. Nothing is printed. With
  /// preambles, an error may not be that of a plain run.
  llvm::Error
  execute(clang::FrontendAction &Action,
          llvm::function_ref<void(clang::CompilerInstance &)> Configure = {});

  const std::vector<std::string> Command;
  /// A process that is about to end can save the time.
  bool FreesMemory = true;
  /// Complete once the file is parsed.
  SourceRoles Roles;
  /// After the run: all that it depends on, but for the overlays.
  Reads Read;
  /// After the run: it counts for nothing, and must be done again without
  /// HoistsLibraries.
  bool OrderMattered = false;

private:
  PreambleOptions Preambles;
};

} // namespace rure

#endif // RURE_TOOLCHAIN_CLANGRUN_H
