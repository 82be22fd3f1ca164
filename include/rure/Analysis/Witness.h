// Finds the least input for which a condition holds at a step.
//
//   dim3 block(dim / 8, heads);          // Too large if dim / 8 * heads >
//   1024.
//
// The other inputs are first given small values that the guard allows, which
// makes the question one about a single number: with 'dim' at 8, the block is
// too large once 'heads' is 1025. A witness takes each input to keep its value
// between reads, so it supports a warning and never an error.

#ifndef RURE_ANALYSIS_WITNESS_H
#define RURE_ANALYSIS_WITNESS_H

#include "rure/Analysis/EntryOnArch.h"

#include <set>

namespace rure {

struct NamedInput {
  const ValueName *Name;
  /// Where it is read, if that is not where it is named; else null.
  const ValueName *Source;
  InputKind Kind;
  unsigned Identity, Tensor;
  /// The unknown, and the value with that name: a conversion of it, or a
  /// choice between it and a default.
  Term Self, Shown;
  /// The guard holds it against something that was not followed.
  bool MayBeBounded = false;

  bool isSizeOfData() const {
    return Kind == InputKind::Extent || Kind == InputKind::Count;
  }
  /// A size that the program's user chooses, and that nothing unseen bounds. A
  /// parameter such as "block_size" is part of the launch, and its caller's to
  /// get right.
  bool isProblemSize() const;
};

struct Witness {
  const NamedInput *Input;
  uint64_t Value;
  /// The condition also holds for all that the guard allows up to twice Value.
  bool AndAbove = false;
  /// The other inputs that the condition needs, and those that the guard fixes.
  std::vector<std::pair<const NamedInput *, uint64_t>> Others = {};
  Assignment Case = {};

  /// "once 'heads' is 65 or more, with 'dim' at 128"
  std::string text() const;
  /// Where sizes wrap at the witness, this one tells how large the data are.
  Witness justBelow() const;
  /// The input's name, or its source's where a narrower variable cannot hold
  /// the value.
  const std::string &name() const;
};

struct WitnessQuery {
  Term Fails;
  /// Picks the runs in which the input, and no default, gives the size.
  std::optional<Term> Through = std::nullopt;
  /// Tried in turn for the other inputs, as far as the guard allows.
  std::vector<uint64_t> Typical = {1, 8, 32, 128};
};

class StepInputs {
public:
  /// \p Used are the values of the step that conditions will be made of.
  StepInputs(EntryOnArch &Values, const Step &At, PathCondition &Here,
             llvm::ArrayRef<ValueId> Used);

  /// The named inputs of \p T, in the order of the source.
  std::vector<const NamedInput *> in(const Term &T);
  /// Whether named inputs alone give \p T its value. Others may choose among
  /// such values, as argc does.
  bool determine(const Term &T);
  /// For one of the solver's unknowns.
  bool isChoice(unsigned Unknown) const { return Choices.contains(Unknown); }
  /// The parts of the guard that bear on those unknowns.
  Term guardOn(llvm::ArrayRef<unsigned> Unknowns);

  /// The least value of \p Input that fails, where a smaller one works.
  std::optional<Witness> threshold(const NamedInput &Input,
                                   const WitnessQuery &Query);
  /// If \p Fails holds where \p Input is 0, and not for every value.
  std::optional<Witness> atZero(const NamedInput &Input, const Term &Fails);
  /// Any inputs for which \p Fails holds; the least, where there is just one.
  std::optional<Witness> example(const Term &Fails);

  /// What \p T is for that witness, where \p Rest is what it leaves open.
  uint64_t valueOf(const Term &T, const Witness &At, uint64_t Rest = 1);
  /// The product of the other extents of its tensor that the guard fixes.
  uint64_t elementsPerUnit(const NamedInput &Input) const;

private:
  void findNames(const Step &At);
  void findChoices(llvm::ArrayRef<ValueId> Used);
  void findSelectors(const Step &At);
  void findBounds(const Step &At);
  bool mentions(const Term &T, const Term &Unknown);
  Term guardFor(const Term &Fails) { return guardOn(Terms.unknownsIn(Fails)); }
  /// That each count is at least the product of its tensor's extents, or else
  /// that every tensor is empty.
  Term countsFor(const Term &Fails, bool AreEmpty);
  Assignment pinOthers(const NamedInput &Input, const Term &Fails,
                       const Term &Guard, uint64_t Typical);
  std::optional<uint64_t> least(const Term &Condition, const Term &Unknown,
                                uint64_t Low, Assignment &Case);
  Witness witnessOf(const NamedInput &Input, const Term &Fails,
                    Assignment Case);

  EntryOnArch &Values;
  Solver &Terms;
  PathCondition &Here;
  std::vector<NamedInput> Named;
  /// The solver's indexes of the unnamed unknowns that only choose.
  std::set<unsigned> Choices;
  std::vector<Term> Guard;
  /// The inputs that pick this step among others, as a switch on "head_dim"
  /// does.
  std::vector<std::pair<const NamedInput *, uint64_t>> Selectors;
};

} // namespace rure

#endif // RURE_ANALYSIS_WITNESS_H
