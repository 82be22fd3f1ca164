// The values that an entry's caller chooses, and what the source calls them.
//
// Two reads of x.size(0) are two unknowns, since a call between them may resize
// x, and a proof of failure must hold either way. They share an identity, so
// that a witness gives both the same value.

#ifndef RURE_PROGRAM_INPUTS_H
#define RURE_PROGRAM_INPUTS_H

#include "rure/Program/Value.h"

namespace rure {

enum class InputKind {
  /// A parameter, a member of one, or a number from the command line.
  Number,
  /// The size of a tensor along one axis.
  Extent,
  /// All the elements of a tensor or a container.
  Count,
  /// Anything else about a tensor: its rank, element type or a stride. Also
  /// any enumeration.
  Property,
  /// A size of a tensor that the entry makes itself. It is no input, but is 0
  /// where the inputs are empty.
  Derived,
};

struct EntryInput {
  /// An unknown or a parameter.
  ValueId Value = 0;
  InputKind Kind = InputKind::Number;
  /// Equal for reads of the same thing.
  unsigned Identity = 0;
  /// Equal for the extents and the count of one tensor; else 0.
  unsigned Tensor = 0;
};

/// Both ends are included.
struct Interval {
  int64_t Least = 0, Most = INT64_MAX;
};

/// A variable or an expression whose value a step uses.
struct ValueName {
  ValueId Value = 0;
  /// "num_heads", "x.size(1)".
  std::string Text;
  Location Where;
  /// What the expression itself shows, as "size(1)" does.
  InputKind Kind = InputKind::Number;
  /// What the user has stated of this name.
  std::optional<Interval> Stated = std::nullopt;
};

/// The "n + 255" of "(n + 255) / 256", where that is computed in 32 bits.
struct RoundUp {
  ValueId Sum = 0;
  bool IsSigned = false;
  Location Where;
};

/// The unknown or parameter that \p Id is a copy of: through conversions, and
/// through a choice between it and a default, as "argc > 1 ? atoi(...) : 64".
ValueId copiedFrom(const ValueGraph &Graph, ValueId Id);

} // namespace rure

#endif // RURE_PROGRAM_INPUTS_H
