// Answers whether a condition on unknown values can hold.
//
// A query is tried on sample values first, then refuted by ranges, and only
// then searched with Z3. Queries that differ only in their unknowns are
// answered once. Effort is counted in steps, never in time, so the answers
// repeat.

#ifndef RURE_SOLVER_SOLVER_H
#define RURE_SOLVER_SOLVER_H

#include "rure/Solver/Term.h"

#include <memory>

namespace rure {

/// Unknown means that the budget ran out. For an error, see Solver::error.
enum class Answer { No, Yes, Unknown };

struct Solution {
  Answer Possible = Answer::Unknown;
  /// For Yes: the value that the watched term takes in one such case.
  uint64_t Witness = 0;
};

/// Terms to put in place of unknowns.
using Assignment = std::vector<std::pair<Term, Term>>;

/// \p T under \p Values, simplified.
Term substitute(const Term &T, const Assignment &Values);

struct UnknownValue {
  Term Self;
  /// Null for a free input.
  const Approximation *Why;
};

/// Not thread-safe, and a thread has one at a time.
class Solver {
public:
  Solver();
  ~Solver();

  Term number(uint64_t Value, unsigned Bits = 64);
  Term truth(bool Holds) { return number(Holds, 1); }
  /// \p Why is null for a free input, and else must outlive the solver.
  Term unknown(unsigned Bits, const Approximation *Why);
  /// From now on unknown() hands out those that it has made before, so that
  /// like code builds the very same terms. No earlier term may be used again.
  void reuseUnknowns();
  /// An input that is the same one for the same name.
  Term namedUnknown(const std::string &Name, unsigned Bits);

  /// Sorted indexes for operator[].
  const std::vector<unsigned> &unknownsIn(const Term &T);
  const UnknownValue &operator[](unsigned Index) const;
  /// Whether it divides, multiplies unknowns or is long, which slows a search.
  bool isCostly(const Term &T);
  /// Whether no query that holds it would be searched.
  bool isTooLarge(const Term &T);

  /// Takes the steps that it searches from \p Budget. With none left, only what
  /// is plain or holds for sample values is answered.
  Solution solve(const Term &Condition, const Term &Watched, unsigned &Budget);
  /// As solve(). For Yes, \p Case gets a value for each unknown.
  Answer findCase(const Term &Condition, Assignment &Case, unsigned &Budget);
  /// Whether \p Condition can hold, for a question that decides on an error.
  /// Longer terms are searched, within an allowance of their own.
  Answer solveThoroughly(const Term &Condition);

  /// Later searches count against the allowance of \p Check for costly queries,
  /// so that one heavy check cannot silence the others.
  void chargeTo(llvm::StringRef Check);
  /// Where to print each query with its answer; null for nowhere.
  llvm::raw_ostream *Log = nullptr;

  /// Empty unless an operation failed, after which no answer can be trusted.
  llvm::StringRef error() const;

private:
  struct State;
  /// Made on demand: it is slow to make, and a binary's modules need none.
  State &state();
  void log(const Term &Condition, Answer Found);

  std::unique_ptr<State> Made;
  std::string Charged;
};

} // namespace rure

#endif // RURE_SOLVER_SOLVER_H
