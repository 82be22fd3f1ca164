// All that reads a project or runs a compiler, in a process that may crash.
//
// It reads one request, and writes one answer or {"error": cause}. If its input
// ends before that, it ends its children, removes its files and goes. A request
// has "task", "file", "databaseDir" and "fallbackFlags", and:
//
//   "commands"  gives clangd's compilationDatabaseChanges for the project.
//   "includer"  takes "sources", the open ones; gives the file to analyse.
//   "analyse"   takes "source" and "buffers", by real path; gives Results.

#ifndef RURE_TOOLS_RURE_CLANGD_WORKER_H
#define RURE_TOOLS_RURE_CLANGD_WORKER_H

#include "Options.h"

namespace rure::editor {

/// The first argument of a rure-clangd that is to act as the worker.
inline constexpr llvm::StringLiteral WorkerFlag = "--worker";

int workerMain(const Options &Given);

} // namespace rure::editor

#endif // RURE_TOOLS_RURE_CLANGD_WORKER_H
