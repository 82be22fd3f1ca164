// Works out which costly facts the drafts so far ask for.

#ifndef RURE_LIB_ENGINE_NEEDS_H
#define RURE_LIB_ENGINE_NEEDS_H

#include "Input.h"

namespace rure {

struct RaisedNeeds {
  /// The inputs whose Needs have grown. Empty once all needs are met.
  std::vector<Input *> Rebuild;
  /// Those whose drafts may change with the new builds.
  std::vector<Input *> Recheck;
};

/// Grants one kind of need at a time, since meeting it may remove the drafts
/// that ask for the next. Needs only grow, so repeating this ends.
RaisedNeeds raiseNeeds(InputGroup Group, const WholeProgram &Program,
                       const RunOptions &Options);

} // namespace rure

#endif // RURE_LIB_ENGINE_NEEDS_H
