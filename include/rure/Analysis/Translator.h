// Turns the nodes of a value graph into terms.

#ifndef RURE_ANALYSIS_TRANSLATOR_H
#define RURE_ANALYSIS_TRANSLATOR_H

#include "rure/Solver/Solver.h"

namespace rure {

/// A number, 64 bits wide.
struct Quantity {
  Term Value;
  /// Holds in the runs where the value comes from the code's own constants
  /// alone: for min(n, 1024), those where n is at least 1024.
  Term FromConstants;
};

class Translator {
public:
  Translator(Solver &Terms, const ValueGraph &Graph)
      : Terms(Terms), Graph(Graph) {}
  virtual ~Translator() = default;

  /// As wide as the node.
  Term term(ValueId Id);
  /// Zero-extended.
  Quantity quantity(ValueId Id);
  /// 64 bits wide: what the node would be if no sum, product or conversion in
  /// it wrapped at 32 bits.
  Term withoutWrapping(ValueId Id);
  /// For each later read of an input, the first.
  virtual const Assignment &repeatedReads() { return Repeated; }
  /// The parts of a guard.
  std::vector<Term> conditions(ValueId Guard);

  Solver &Terms;
  const ValueGraph &Graph;

protected:
  /// For a parameter, a query or a special register.
  virtual Term leaf(const ValueNode &Node) = 0;
  /// For a guess that has no location of its own.
  Term unknown(unsigned Bits, Approximation::Kind Why);
  bool isTooDeep(ValueId Id);

  Assignment Repeated;

private:
  Term translate(const ValueNode &Node);
  Term fromConstants(ValueId Id);

  std::map<ValueId, Term> Translated, FromConstants, Unwrapped;
  /// Of the nodes up to the highest that was asked for.
  std::vector<unsigned> Depths;
};

} // namespace rure

#endif // RURE_ANALYSIS_TRANSLATOR_H
