// What can happen where a guard holds.

#ifndef RURE_LIB_CHECKS_SOLVE_PATH_H
#define RURE_LIB_CHECKS_SOLVE_PATH_H

#include "Translator.h"

#include <string>
#include <utility>

namespace rure {

enum class Certainty {
  /// A bound or an alternative that is written in the code lets it happen.
  Sometimes,
  /// It happens for every value that can get here.
  Always,
};

struct Excess {
  Certainty How;
  /// The largest for Sometimes, the smallest for Always.
  uint64_t Value;
  /// It is always this value.
  bool IsExact;

  /// "2048", "up to 2048" or "at least 2048".
  std::string text() const;
};

/// A value that the solver gives up on never leads to a finding. A guard that
/// it gives up on is taken to be one that can hold.
class Path {
public:
  Path(Solver &Terms, std::vector<Term> Conditions)
      : Terms(Terms), Conditions(std::move(Conditions)) {}

  /// Quick, and misses contradictions between unknowns.
  bool isPlainlyDead() const;

  /// Starts on other questions, with a new budget. Returns whether the solver
  /// gave up on one of the last.
  bool renewBudget() {
    Budget = FullBudget;
    return std::exchange(GaveUp, false);
  }

  Answer possible(const Term &Condition);
  bool canHappen(const Term &Condition);
  /// Whether \p Part is itself one of the conditions.
  bool requiresPlainly(const Term &Part) const;
  bool alwaysHolds(const Term &Condition) {
    return possible(!Condition) == Answer::No;
  }

  /// Whether \p Bad happens always, or in a run where \p Written holds.
  std::optional<Certainty> judge(const Term &Bad, const Term &Written);
  /// Zero is where many variables start, so it counts as an alternative only
  /// where all the others are constants too.
  std::optional<Certainty> zero(const Quantity &Amount) {
    return judge(Amount.Value == 0, Terms.truth(Amount.Written.is_true()));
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

  /// Whether it is worked out from a number that unseen code gives, as a
  /// project's own table of warp sizes does, and not only chosen by one.
  bool restsOnUnseenNumber(const Quantity &Amount);

  /// That the unknowns of \p T are sizes: not negative, nor close to overflow.
  Term ordinaryInputs(const Term &T);

  /// The worst origin among the guard's unknowns, apart from those that are in
  /// \p Work and not in \p Choices.
  Origin originOfGuard(llvm::ArrayRef<Term> Work = {},
                       llvm::ArrayRef<Term> Choices = {});

private:
  /// Leaves out the conditions that have no bearing on the question, or would
  /// make it much harder. A No holds all the more with them.
  Solution solve(const Term &Condition, const Term &Watched);
  bool isReachable();
  /// As a test for no work does, and one of a compute capability does not.
  bool admitsEverydaySizes(const Term &Part);
  /// Whether the guard, and not the type, keeps the value near \p Limit.
  bool isBoundedByGuard(const Term &Value, const Term &Limit);

  Solver &Terms;
  std::vector<Term> Conditions;
  std::optional<bool> Reachable;
  /// In Z3's steps: under a second.
  static constexpr unsigned FullBudget = 600000;
  unsigned Budget = FullBudget;
  bool GaveUp = false;
};

} // namespace rure

#endif // RURE_LIB_CHECKS_SOLVE_PATH_H
