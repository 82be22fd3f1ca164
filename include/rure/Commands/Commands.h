// Turns compiler flags, or a compile database, into compile jobs.
//
// No job keeps a flag that would write a file. What the flags mean is asked of
// the compiler (nvcc --dryrun, clang -###), once for each distinct set.

#ifndef RURE_COMMANDS_COMMANDS_H
#define RURE_COMMANDS_COMMANDS_H

#include "rure/Commands/CompileJob.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace rure {

/// Reads the flags after "--": clang's, nvcc's or a mix. The job has no targets
/// if they name none. \p File need not exist. A \p ToolkitRoot overrides the
/// one that the flags name. \p Compiler builds the file, unless the flags show
/// that nvcc does.
llvm::Expected<CompileJob>
jobFromFlags(llvm::StringRef File, llvm::ArrayRef<std::string> Flags,
             llvm::StringRef ToolkitRoot = {},
             std::optional<CompilerKind> Compiler = {});

/// The same for the options that a program gives nvrtcCompileProgram.
llvm::Expected<CompileJob>
jobFromNvrtcOptions(llvm::StringRef File, llvm::ArrayRef<std::string> Options,
                    llvm::StringRef ToolkitRoot = {});

/// A file that got no job.
struct UnreadFile {
  std::string File;
  std::string Cause;
};

struct DatabaseJobs {
  /// A file that is built in several ways has a job for each.
  std::vector<CompileJob> Jobs;
  std::vector<UnreadFile> Unread;
  /// The C and C++ files that name a call which launches a kernel or sets its
  /// attributes.
  std::vector<CompileJob> HostJobs;
  std::vector<UnreadFile> UnreadHostFiles;
  /// The entries that give no job, and are not at fault: links, HIP and so on.
  std::vector<UnreadFile> LeftOut;
  /// One of those is a CUDA source that has no job, and may hold any opt-in.
  bool LeavesOutCuda = false;
};

/// Reads the entries for \p Files, or every entry if there are none, from
/// \p BuildDir: a compile_commands.json, a build.ninja, the directory of
/// either, or a setup.py. A header, or a CUDA source with no entry, borrows the
/// flags of the nearest entry. \p ExtraFlags are appended to every command, and
/// \p FlagsBefore prepended. It is an error only if the database as a whole is
/// of no use.
llvm::Expected<DatabaseJobs>
jobsFromDatabase(llvm::StringRef BuildDir, llvm::ArrayRef<std::string> Files,
                 llvm::ArrayRef<std::string> ExtraFlags = {},
                 llvm::StringRef ToolkitRoot = {},
                 llvm::ArrayRef<std::string> FlagsBefore = {});

} // namespace rure

#endif // RURE_COMMANDS_COMMANDS_H
