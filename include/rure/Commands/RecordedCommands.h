// The compile database that the compiler launcher keeps in a build directory.

#ifndef RURE_COMMANDS_RECORDEDCOMMANDS_H
#define RURE_COMMANDS_RECORDEDCOMMANDS_H

#include "rure/Commands/CompileJob.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace rure {

/// Where the launcher keeps all that it records for \p Build, which is a
/// directory or a database in it.
std::string recordDirectoryOf(llvm::StringRef Build);
std::string recordedDatabaseOf(llvm::StringRef Build);

/// Adds \p Command, which has just run in the current directory, in place of an
/// earlier one for the same source and output. Gives its job if it compiles one
/// CUDA file. Any number of processes may call it at once.
llvm::Expected<std::optional<CompileJob>>
recordCommand(llvm::StringRef Build, llvm::ArrayRef<std::string> Command);

} // namespace rure

#endif // RURE_COMMANDS_RECORDEDCOMMANDS_H
