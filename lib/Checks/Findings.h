// Where a check puts what it finds. A check states its evidence and cannot set
// a severity; Findings.cpp has the one function that does.

#ifndef RURE_LIB_CHECKS_FINDINGS_H
#define RURE_LIB_CHECKS_FINDINGS_H

#include "Statement.h"
#include "rure/Checks/Checks.h"

namespace rure {

/// Which devices a failure holds for.
enum class FailsOn {
  EveryDevice,
  /// Another may run the launch, so a guard on an unknown value may be there to
  /// keep this one away.
  SomeDevices,
};

/// For a failure that rests on the kernel's own code, which may differ by
/// architecture.
inline FailsOn scopeOfDeviceCode(const LaunchOnArch &Launch) {
  return Launch.Kernel->Source.In->Host.VariesByArch ? FailsOn::SomeDevices
                                                     : FailsOn::EveryDevice;
}

/// Why a launch or a call fails, as a check states it.
struct Failure {
  Certainty How;
  FailsOn Scope;
  /// Follows "'k' cannot launch " or "'k' may fail to launch ".
  Statement With;
  std::string Because;
  /// The check's own guesses. Those of the guard are added for it.
  std::vector<Approximation> Assumed = {};
  /// That it happens. Where only some inputs make it, a note gives the least.
  std::optional<Term> When = std::nullopt;
};

/// For an amount that is above a limit.
inline Failure failureOf(const Excess &Over, FailsOn Scope, Statement With,
                         std::string Because,
                         std::vector<Approximation> Assumed = {}) {
  return {Over.How,           Scope,    std::move(With), std::move(Because),
          std::move(Assumed), Over.When};
}

/// The words between the kernel's name and Failure::With.
struct Verbs {
  llvm::StringRef Proved = "cannot launch", Unproved = "may fail to launch";
};

/// Each result is valid until the next finding is added.
class Findings {
public:
  Findings(llvm::StringRef Check, const CheckOptions &Options,
           std::vector<Draft> &Drafts)
      : Options(Options), Check(Check), Drafts(Drafts) {}

  /// The runtime refuses the launch or the call. Nothing is reported if the
  /// program recovers from that.
  DraftDetails &refuse(LaunchOnArch &Launch, llvm::StringRef Cause,
                       Failure Why);
  DraftDetails &refuse(AttributeCallOnArch &Call, llvm::StringRef Cause,
                       Failure Why, Verbs Words);
  /// The launch starts, and the kernel then traps or does what is undefined.
  DraftDetails &fault(LaunchOnArch &Launch, llvm::StringRef Cause, Failure Why,
                      Verbs Words = {});
  /// A compiler, a linker or the loader rejects the code, whatever runs.
  DraftDetails &reject(const Setup &On, const Location &Where,
                       llvm::StringRef Cause, Statement Headline,
                       std::string Detail);
  /// At the kernel's name.
  DraftDetails &reject(const KernelOnArch &Kernel, llvm::StringRef Cause,
                       Statement Headline, std::string Detail);

  /// Advice, which is never an error.
  DraftDetails &warn(LaunchOnArch &Launch, llvm::StringRef Cause,
                     Statement Headline, std::string Detail);
  /// At the kernel's name.
  DraftDetails &warn(const KernelOnArch &Kernel, llvm::StringRef Cause,
                     Statement Headline, std::string Detail);

  /// A warning about the input of \p From, with notes on where that comes from.
  /// An entry gets one for each input: that with the least value.
  DraftDetails &warnOnce(LaunchOnArch &Launch, llvm::StringRef Cause,
                         const Witness &From, Statement Headline,
                         std::string Detail);
  DraftDetails &warnOnce(AttributeCallOnArch &Call, llvm::StringRef Cause,
                         const Witness &From, Statement Headline,
                         std::string Detail);

  const CheckOptions &Options;

private:
  Draft &add(const Setup &On, const Location &Where, llvm::StringRef Cause);
  Draft &add(LaunchOnArch &Launch, llvm::StringRef Cause);
  Draft &add(AttributeCallOnArch &Call, llvm::StringRef Cause);
  DraftDetails &keepLeast(EntryOnArch &Entry, const Witness &From);

  llvm::StringRef Check;
  std::vector<Draft> &Drafts;
  /// Takes the notes of a finding that is not reported.
  DraftDetails Dropped;
};

/// "it happens once 'n' is 257 or more", if \p When has a named input.
void noteWitness(DraftDetails &Found, StepInputs &Inputs, const Term &When);

/// "the block size comes from 'threads'"
void noteSource(DraftDetails &Found, llvm::StringRef What,
                const std::optional<ValueSource> &Source);

} // namespace rure

#endif // RURE_LIB_CHECKS_FINDINGS_H
