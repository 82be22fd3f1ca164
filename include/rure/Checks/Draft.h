// A finding for one architecture and instantiation, with a remedy still to try.

#ifndef RURE_CHECKS_DRAFT_H
#define RURE_CHECKS_DRAFT_H

#include "rure/Checks/Claim.h"
#include "rure/Checks/Finding.h"
#include "rure/Program/WholeProgram.h"

namespace rure {

/// One instantiation on one device, before and after a remedy's edits.
struct Trial {
  const Architecture &Arch;
  const CompiledKernel &Before;
  const CompiledKernel &After;
  /// The finding is about this one; the others only share its source.
  bool IsSubject;
};

/// What an edit to a kernel is meant to achieve.
struct Goal {
  enum class Kind {
    /// A block of Threads launches, if need be with spills.
    Fits,
    /// None of the others may add spills.
    KeepsFitting,
    /// Blocks of Threads, with Bytes of dynamic shared memory, fit at once.
    MoreBlocks,
    /// As many of those as before.
    KeepsBlocks,
    HonouredBounds,
    /// By Bytes.
    SmallerStack,
    NoWorse
  };

  Kind Wanted = Kind::NoWorse;
  unsigned Threads = 0;
  unsigned Blocks = 0;
  uint64_t Bytes = 0;
};

/// If the goal is met, the numbers for the fix's note, which may be empty.
std::optional<std::string> judge(const Goal &Aim, const Trial &Result);

/// What an edit must leave as it is, for the program to compute the same.
struct Invariant {
  /// The launches, by their index in HostFacts::Sites. Each has a bit for each
  /// axis that is resized, along which it must cover the same work.
  std::map<unsigned, unsigned> Sites;
  /// If not empty, they must instead use the same elements of this shared
  /// array.
  std::string Array = "";
};

/// What one file's launches show of an invariant.
struct Observation {
  std::vector<uint64_t> Values;
  /// Why they do not show it, and where that is; else empty.
  Note Obstacle;
};

/// Edits that a check proposes, with what it knows of their effect on this
/// build. FixSafety decides from that whether they are safe.
struct Remedy {
  enum class Kind {
    Bounds,
    OptIn,
    GridConstant,
    Cast,
    Guard,
    ElementSize,
    Barrier,
    TailGuard,
    Resize,
    Padding
  };

  Kind Change = Kind::Bounds;
  /// Where the note goes, and how it starts: "'__launch_bounds__(256)' ...".
  Note Description;
  std::vector<Edit> Edits;
  /// How it may break a launch of this build; empty if the check sees no way.
  std::string Risk;
  /// The largest block that new bounds admit, if the kernel admitted more.
  std::optional<unsigned> NewBlockLimit;
  /// The kernel's registers already rule out every larger block.
  bool RegistersLimitBlock = false;
  /// Without the remedy there is nothing to report.
  bool Required = false;
  /// For the kernel's resource usage.
  std::optional<Goal> Aim;
  std::optional<Invariant> Keeps;
  bool ChangesKernelCode = false;

  /// A new analysis of the edited file must lose the finding.
  bool needsAnalysis() const { return !Aim || Keeps; }
};

/// What a check may add to a finding that it has reported.
struct DraftDetails {
  Location Where;
  /// The definition, where there is one.
  std::optional<KernelRef> Kernel;
  /// The macro and the calls that lead here. A NOLINT at one of them counts.
  std::vector<Note> Route;
  std::vector<Note> Notes;
  std::optional<Remedy> Proposal;
  /// Another block that computes the same. Without edits, it says why there is
  /// none.
  std::optional<Remedy> Resize;
  /// Another compiler's resource usage could change the verdict.
  bool WantsSecondOpinion = false;
  /// It would point at the lines that spill, if they were known.
  bool WantsSpillLines = false;
  /// What a compile shows and an object file does not could change the verdict.
  bool WantsCompile = false;
  /// The kernel's body, which was not read, could give it a better remedy.
  bool WantsBody = false;
};

struct Draft : DraftDetails {
  /// What it keeps from running, if it is an error.
  enum class Reach { Nothing, Launch, File };

  llvm::StringRef Check;
  Severity Level = Severity::Warning;
  /// Tells apart the causes that one check can find at one location.
  /// Baselines hold its first word, so that word never changes.
  std::string Cause;
  /// The kernel of a launch: a wrapper launches many from one location.
  Location Launched;
  /// What the headline says.
  Claim Says;
  /// The message is the headline, the architectures, and the detail.
  std::string Headline;
  std::string Detail;
  Target Device;
  Reach Stops = Reach::Nothing;

  ProvedError asProvedError() const {
    return {Check.str(), Headline + ": " + Detail, Stops == Reach::Nothing};
  }
};

} // namespace rure

#endif // RURE_CHECKS_DRAFT_H
