// Answers whether a condition on unknown values can hold.

#ifndef RURE_LIB_CHECKS_SOLVE_SOLVER_H
#define RURE_LIB_CHECKS_SOLVE_SOLVER_H

#include "rure/Program/Value.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <z3++.h>

namespace rure {

/// A truth value, or a vector of bits. Its comparisons are signed.
struct Term : z3::expr {
  Term(const z3::expr &Made) : z3::expr(Made) {}
  /// Never moved: Z3 4.8 leaks what a move overwrites, and is then very slow to
  /// free its context.
  Term(const Term &) = default;
  Term &operator=(const Term &) = default;
};

enum class Answer { No, Yes, Unknown };

struct Solution {
  Answer Possible = Answer::Unknown;
  /// For Yes: the value that the watched term takes in one such case.
  uint64_t Witness = 0;
};

struct UnknownValue {
  Term Self;
  Origin From;
  /// A loop steps it, so it may skip values that the guards allow.
  bool IsCounter;
};

/// Its effort is counted in steps, never in time, so its answers repeat.
/// Terms must not outlive it. Not thread-safe.
class Solver {
public:
  Term number(uint64_t Value, unsigned Bits = 64) {
    return context().bv_val(Value, Bits);
  }
  Term truth(bool Holds) { return context().bool_val(Holds); }
  /// One bit makes a truth value.
  Term unknown(unsigned Bits, Origin From, bool IsCounter = false);

  /// From now on unknown hands out those that it has made before, so that like
  /// code asks the very same questions. No earlier term may be used again.
  void reuseUnknowns() { Taken.clear(); }

  /// The same one for the same name, so that a question is asked only once.
  Term namedUnknown(const std::string &Name, unsigned Bits);

  /// Launches repeat their guards and sizes, which may be very long.
  Term simplified(const Term &T);

  /// Sorted indexes for operator[].
  const std::vector<unsigned> &unknownsIn(const Term &T) {
    return survey(T).Unknowns;
  }
  /// Whether it divides, multiplies unknowns or is long, which slows a search.
  bool isCostly(const Term &T) { return survey(T).IsCostly; }
  /// Whether no question that holds it would be searched.
  bool isHopeless(const Term &T);
  const UnknownValue &operator[](unsigned Index) const {
    return Unknowns[Index];
  }

  /// Takes the steps that it searches from \p Budget. With none left, only what
  /// is plain or quickly guessed is answered.
  Solution solve(const Term &Condition, const Term &Watched, unsigned &Budget);

private:
  struct Survey {
    Term Held;
    std::vector<unsigned> Unknowns = {};
    unsigned Size = 0;
    bool IsCostly = false;
  };

  struct Attempt {
    Term Held;
    Answer Possible = Answer::Unknown;
    std::optional<z3::model> Case = std::nullopt;
    /// The budget of the last search.
    unsigned TooFewSteps = 0;
  };

  unsigned makeUnknown(unsigned Bits, Origin From, bool IsCounter);
  const Survey &survey(const Term &T);
  std::pair<Term, Term> standardise(Term Condition, Term Watched);
  std::optional<z3::model> guess(const Term &Condition);
  bool isWorthSearching(const Term &Condition);
  Answer search(const Term &Condition, std::optional<z3::model> &Case,
                unsigned &Budget);
  Answer searchWith(const z3::tactic &Method, const Term &Condition,
                    std::optional<z3::model> &Case, unsigned &Budget);

  /// It is slow to make, and a binary's thousands of modules need none.
  z3::context &context() { return Context ? *Context : Context.emplace(); }

  std::optional<z3::context> Context;
  std::vector<UnknownValue> Unknowns;
  std::map<std::string, unsigned> Named;
  using Sort = std::tuple<unsigned, Origin, bool>;
  std::map<Sort, std::vector<unsigned>> Made;
  std::map<Sort, size_t> Taken;
  uint64_t CostlySteps = 0;
  /// By the id of a term, which is unique only while the term is held.
  llvm::DenseMap<unsigned, unsigned> IndexOfUnknown;
  std::map<unsigned, Survey> Surveys;
  std::map<unsigned, std::pair<Term, Term>> Simplified;
  std::map<unsigned, Attempt> Solved;
};

/// The value of a term that no unknown bears on.
std::optional<uint64_t> constantOf(const Term &T);

} // namespace rure

#endif // RURE_LIB_CHECKS_SOLVE_SOLVER_H
