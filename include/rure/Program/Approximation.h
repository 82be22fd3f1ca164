// The guesses that the analysis can make. Whatever guesses records one of these
// on the value or the query that it affects, and a finding whose proof meets
// one is a warning, with a note at the guess.

#ifndef RURE_PROGRAM_APPROXIMATION_H
#define RURE_PROGRAM_APPROXIMATION_H

#include "rure/Program/Location.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace rure {

struct Approximation {
  /// Approximation.cpp says what each means.
  enum class Kind {
    // An unknown value that may tell which GPU is present, least likely first.
    Parameter,
    Memory,
    DeviceState,
    Probe,
    ExternalCall,
    MayNotReturn,
    // A condition that may never hold.
    LostValue,
    NotYetSet,
    LoopIteration,
    TooLarge,
    UnreadGuard,
    SolverGaveUp,
    // A failure that may not happen, or not matter.
    ExternalOptIn,
    DriverCompiles,
    CompilersDisagree,
    MayRecover,
    NodeUpdate,
    NewerAttribute,
    DriverRefusesCall,
    // What a kernel does is wrong, and may do no harm.
    WarpInStep,
    SameValue,
    Volatile,
    BarriersPair,
    EndedThreads,
    AbsentLane,
    PartlyUsed,
    Placement,
    PageableAccess,
    FixedAddress,
  };

  Kind What = Kind::Parameter;
  /// Line 0 where it has no location of its own.
  Location Where = {};
  /// The functions or variables of other files that are all there is to the
  /// guess, if any. Those files may settle it.
  std::vector<std::string> Symbols = {};

  /// "external-call", for dumps.
  llvm::StringRef name() const;
  /// Completes "not an error, since ...".
  llvm::StringRef reason() const;
  /// True if all that it hides is the choice of device, so that it cannot
  /// weaken the proof of a failure that every device has.
  bool onlyHidesDevice() const { return What <= Kind::MayNotReturn; }

  auto operator<=>(const Approximation &) const = default;
};

} // namespace rure

#endif // RURE_PROGRAM_APPROXIMATION_H
