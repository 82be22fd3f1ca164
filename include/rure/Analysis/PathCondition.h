// What can happen where a guard holds.
//
// Two kinds of answer come from here. "It always fails" is an unsatisfiable
// query under the guard, which allows every real run and perhaps more, so no
// guess can make it wrong. "Some run gets here" is a satisfiable query, which
// any guess can make wrong; approximations() lists those that it used.

#ifndef RURE_ANALYSIS_PATHCONDITION_H
#define RURE_ANALYSIS_PATHCONDITION_H

#include "rure/Analysis/Translator.h"
#include "rure/Program/HostFacts.h"

#include <string>
#include <utility>

namespace rure {

enum class Certainty {
  /// A bound or an alternative that is written in the code lets it happen.
  Sometimes,
  /// It happens for every value that can get here.
  Always,
};

/// A value that is above a limit.
struct Excess {
  Certainty How;
  /// The largest for Sometimes, the smallest for Always.
  uint64_t Value;
  /// It is always this value.
  bool IsExact;
  /// That it is above the limit.
  Term When;
};

/// The values that a launch takes from its surroundings, by their use.
struct Workload {
  std::vector<Term> Grid, Arguments;
  /// The block and the shared memory, which code often picks by device.
  std::vector<Term> Tuning;
};

/// A value that the solver gives up on never leads to a finding.
class PathCondition {
public:
  PathCondition(Translator &Values, const Step &At);

  /// Quick, and misses contradictions between unknowns.
  bool isPlainlyDead() const;

  /// Starts on other queries, with a new budget. Returns whether the solver
  /// gave up on one of the last.
  bool renewBudget() {
    Budget = FullBudget;
    return std::exchange(GaveUp, false);
  }

  /// As Solver::findCase, on this step's budget and without its guard.
  Answer findCase(const Term &Condition, Assignment &Case);
  /// The parts of a guard that some run is known to satisfy, with the ranges
  /// that the user has stated.
  std::vector<Term> firstConditions();
  /// \p T, if no input changes between two reads of it.
  Term withStableInputs(const Term &T);

  Answer possible(const Term &Condition);
  /// As possible(), with stable inputs, and the step is not dead code.
  bool canHappen(const Term &Condition);
  bool mayBeReached() { return isReachable() != Answer::No; }
  /// Whether \p Part is itself one of the guard's conjuncts.
  bool requiresPlainly(const Term &Part) const;
  bool alwaysHolds(const Term &Condition) {
    return possible(!Condition) == Answer::No;
  }

  /// Whether \p Bad happens always, or in a run where \p FromConstants holds.
  std::optional<Certainty> judge(const Term &Bad, const Term &FromConstants);
  /// Zero is where many variables start, so it counts as an alternative only
  /// where all the others are constants too.
  std::optional<Certainty> zero(const Quantity &Amount) {
    return judge(eq(Amount.Value, 0),
                 Terms.truth(Amount.FromConstants.isTrue()));
  }
  /// Only values that meet \p Concern count as too large.
  std::optional<Excess> above(const Quantity &Amount, const Term &Limit,
                              std::optional<Term> Concern = std::nullopt);
  std::optional<Excess> above(const Quantity &Amount, uint64_t Limit) {
    return above(Amount, Terms.number(Limit));
  }

  /// No run takes \p Value above the result, while \p Condition holds and it is
  /// at most \p Ceiling. Nothing if there is no such run.
  std::optional<uint64_t> largest(const Term &Value, const Term &Condition,
                                  uint64_t Ceiling);
  /// The one value that it has here, if the code fixes it.
  std::optional<uint64_t> fixedValue(const Term &Value);

  /// Whether \p Amount is computed from the result of external code, such as a
  /// project's own table of warp sizes, and not only chosen by such a result.
  bool restsOnExternalNumber(const Quantity &Amount);

  /// That the unknowns of \p T are sizes: not negative, nor close to overflow,
  /// nor above \p Most.
  Term ordinaryInputs(const Term &T, uint64_t Most = UINT64_MAX);

  /// The guesses behind the claim that some run reaches the step. A test of the
  /// size of \p Work, such as "n > 0", is not one.
  std::vector<Approximation> approximations(const Workload &Work = {});

private:
  /// Leaves out the conjuncts that have no bearing on the query, or would make
  /// it much harder. Dropped conjuncts only allow more inputs, so
  /// "unsatisfiable" still holds with them.
  Solution solve(const Term &Condition, const Term &Watched,
                 llvm::ArrayRef<Term> Guard);
  Solution solve(const Term &Condition, const Term &Watched) {
    return solve(Condition, Watched, Conditions);
  }
  void addStatedRanges(std::vector<Term> &Parts);
  /// Whether all of \p Parts can hold at once; none is left out.
  Answer satisfiable(llvm::ArrayRef<Term> Parts);
  Answer isReachable();
  /// Whether some input satisfies \p Parts whatever the GPU reports, and
  /// whatever the values that the scan lost are.
  bool holdsWhatever(llvm::ArrayRef<Term> Parts);
  bool testsSizeOfWork(const Term &Part, unsigned Unknown,
                       const Workload &Work);
  /// Whether the guard, and not the type, keeps the value near \p Limit.
  bool isBoundedByGuard(const Term &Value, const Term &Limit);

  Translator &Values;
  Solver &Terms;
  const Step &At;
  std::vector<Term> Conditions;
  std::optional<Answer> Reachable;
  /// In Z3's steps: under a second.
  static constexpr unsigned FullBudget = 600000;
  unsigned Budget = FullBudget;
  bool GaveUp = false;
};

} // namespace rure

#endif // RURE_ANALYSIS_PATHCONDITION_H
