// Gets a compile database from a build that has left none.

#ifndef RURE_LIB_COMMANDS_JOBS_BUILDSYSTEMS_H
#define RURE_LIB_COMMANDS_JOBS_BUILDSYSTEMS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace rure {

/// The JSON text for the directory of \p File, a build.ninja.
llvm::Expected<std::string> commandsOfNinja(llvm::StringRef File);

/// The JSON text for the extensions of \p File, a setup.py, which is run with
/// the python3 of PATH and compiles nothing. \p ToolkitRoot may be empty.
llvm::Expected<std::string> commandsOfSetup(llvm::StringRef File,
                                            llvm::StringRef ToolkitRoot);

} // namespace rure

#endif // RURE_LIB_COMMANDS_JOBS_BUILDSYSTEMS_H
