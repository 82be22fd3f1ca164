// Picks values for the inputs of a launch, so that its kernel can be run.

#ifndef RURE_ANALYSIS_SAMPLES_H
#define RURE_ANALYSIS_SAMPLES_H

#include "rure/Analysis/Witness.h"
#include "rure/Simulation/Simulation.h"

namespace rure {

struct LaunchOnArch;

/// Values that the launch's guard allows, and with which it starts.
struct Sample {
  enum class Kind {
    /// The least that are allowed.
    Small,
    /// Powers of two, as an author first tries.
    Round,
    /// Multiples of as little as possible.
    Ragged,
    /// No input has a part in it: the code picks among its own constants.
    Constants,
  };

  Kind What = Kind::Constants;
  /// Of what only picks between sizes, such as argc.
  Assignment Choices;
  std::vector<std::pair<const NamedInput *, uint64_t>> Inputs;

  Assignment values() const;
};

class Sampler {
public:
  explicit Sampler(LaunchOnArch &Launch);

  bool hasInputs() const { return !Used.empty(); }
  /// None if nothing of the launch would be known better.
  std::vector<Sample> samples();
  /// \p Base with its input \p Index at the first of \p Wanted that is allowed.
  std::optional<Sample> varied(const Sample &Base, size_t Index,
                               llvm::ArrayRef<uint64_t> Wanted);

private:
  void findDividends(llvm::ArrayRef<ValueId> Ids);
  bool isPossible(const Term &Condition);
  /// Takes the value out of \p Rest, which is what remains to be satisfied.
  std::optional<uint64_t> pin(Term &Rest, const Term &Unknown,
                              llvm::ArrayRef<uint64_t> Wanted);
  std::optional<Sample> choose(Term Rest, Sample::Kind What,
                               bool TakesDefaults);
  void addOtherBlocks(std::vector<Sample> &Found);

  LaunchOnArch &Launch;
  std::vector<Term> Used, Choices;
  std::vector<const NamedInput *> Dividends;
  Term Allowed;
  Assignment LastCase;
  /// In Z3's steps.
  unsigned Budget = 100000;
};

/// What is known of \p Launch under \p Values, which may be empty. There is a
/// buffer for each of its pointers.
Scenario scenarioOf(LaunchOnArch &Launch, const Assignment &Values);

} // namespace rure

#endif // RURE_ANALYSIS_SAMPLES_H
