// What a run tells the user.

#ifndef RURE_CHECKS_FINDING_H
#define RURE_CHECKS_FINDING_H

#include "rure/Checks/Claim.h"
#include "rure/Model/Target.h"
#include "rure/Program/Location.h"

#include <optional>
#include <string>
#include <vector>

namespace rure {

enum class Severity { Warning, Error };

struct Note {
  Location Where;
  std::string Message;

  bool operator==(const Note &) const = default;
};

/// Edits that a recompile showed to do what the description says.
struct Fix {
  Note Description;
  /// As FixSafety decides it.
  bool Safe = false;
  std::vector<Edit> Edits;
  /// The kernel or the launch that it is for.
  Location Subject = {};
};

/// What a baseline and SARIF know a finding by after its line has moved.
struct FindingIdentity {
  /// As Draft::Cause.
  std::string Cause;
  /// The kernel's identifier; empty for none.
  std::string Kernel;
  /// The source line, with each run of blanks as one.
  std::string Code;
  /// It is an error even without --warnings-as-errors.
  bool IsProof = false;
  /// That of its message, and that of each other error merged into it; sorted.
  std::vector<Claim> Claims;
  /// The analysed files that gave it, and the one that defines the kernel.
  std::vector<std::string> Inputs;
  std::string KernelInput;
  /// The calls that lead to it.
  std::vector<Location> Calls;
};

/// One cause, over every architecture and instantiation that share it.
struct Finding {
  std::string Check;
  Severity Level = Severity::Warning;
  Location Where;
  std::string Message;
  /// Sorted.
  std::vector<Target> Archs;
  /// The symbols of the kernels that it is about, as in their images; sorted.
  std::vector<std::string> Kernels;
  std::vector<Note> Notes;
  std::vector<Fix> Fixes;
  FindingIdentity Identity = {};
};

/// What a check has proved of one launch.
struct ProvedError {
  std::string Check;
  /// Without the architecture.
  std::string Message;
  /// The kernel starts, and then goes wrong.
  bool Starts = false;

  auto operator<=>(const ProvedError &) const = default;
};

struct Summary {
  unsigned Files = 0;
  /// Those of Files that were not analysed in full.
  unsigned FilesSkipped = 0;
  unsigned Kernels = 0;
  unsigned Launches = 0;
  unsigned LaunchesWithKnownBlock = 0;
  /// Of the others, those whose block is computed from named inputs.
  unsigned LaunchesWithBlockFromInputs = 0;
  /// In the kernels that were run, and those of them that were proved.
  unsigned Accesses = 0, AccessesInBounds = 0;
  unsigned KernelsWithSharedMemory = 0, KernelsFreeOfRaces = 0;
};

} // namespace rure

#endif // RURE_CHECKS_FINDING_H
