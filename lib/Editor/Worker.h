// What the server asks of a worker process, and what it gets back.
//
// A worker reads one Request and writes one Reply, or an early one and then the
// full one. If its input ends before
// that, it kills its children, removes its files and exits.

#ifndef RURE_LIB_EDITOR_WORKER_H
#define RURE_LIB_EDITOR_WORKER_H

#include "Results.h"

namespace rure::editor {

/// The text of each open file, by real path.
using Buffers = std::map<std::string, std::shared_ptr<const std::string>>;

struct Request {
  enum class Type { FindCommands, FindIncluder, Analyse };
  Type Wanted = Type::FindCommands;
  /// The open file, from which the project is searched for.
  std::string File;
  /// From the editor's initializationOptions.
  std::string DatabaseDir;
  std::vector<std::string> FallbackFlags;
  /// Real paths: the open sources for FindIncluder, and the one to Analyse.
  std::vector<std::string> Sources = {};
  Buffers Open = {};
  bool WantsEarlyResults = false;
};
RURE_MEMBERS(Request, Wanted, File, DatabaseDir, FallbackFlags, Sources, Open,
             WantsEarlyResults)

struct ClangdCommand {
  std::string Directory;
  std::vector<std::string> Words;

  bool operator==(const ClangdCommand &) const = default;
};
RURE_MEMBERS(ClangdCommand, Directory, Words)

/// Every string is valid UTF-8, as JSON needs.
struct Reply {
  /// FindCommands: by file, for each that clangd cannot parse as it is built.
  std::map<std::string, ClangdCommand> Commands;
  /// FindIncluder: the source to analyse the file through.
  std::string Includer;
  /// Analyse. Its Problem also says why any other request failed.
  Results Found;
};
RURE_MEMBERS(Reply, Commands, Includer, Found)

} // namespace rure::editor

#endif // RURE_LIB_EDITOR_WORKER_H
