// Proves that a kernel computes the same however its threads are cut into
// blocks: it has no state or output for a block, and uses its indexes only as
// the global index, or in a grid-stride loop.

#ifndef RURE_ANALYSIS_BLOCKINDEPENDENCE_H
#define RURE_ANALYSIS_BLOCKINDEPENDENCE_H

#include "rure/Program/KernelCode.h"

#include <set>

namespace rure {

/// "Index < Bound" or "Index <= Bound", where the index grows with the global
/// index. Once it fails for a thread, it fails for all after that one.
struct IndexTest {
  Reg Test = 0, Bound = 0;
  /// The value that the instruction has if the test passes.
  bool Holds = true;

  auto operator<=>(const IndexTest &) const = default;
};

struct BlockIndependence {
  /// Completes "the kernel ...". Empty if it is proved.
  std::string Obstacle;
  /// Where the obstacle is, if it has a place.
  Location Where = {};
  /// All its work is in grid-stride loops, whose iterations keep to their own
  /// elements. So any grid does all of it.
  bool Strides = false;
  /// For each thing that a thread does, the tests that it lies behind.
  std::set<std::vector<IndexTest>> Guards = {};
};

/// Along \p Axis, on which the block has \p Extent threads.
BlockIndependence proveIndependence(const KernelCode &Code, unsigned Axis,
                                    uint64_t Extent);

} // namespace rure

#endif // RURE_ANALYSIS_BLOCKINDEPENDENCE_H
