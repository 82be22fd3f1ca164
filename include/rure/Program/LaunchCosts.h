// What the memory accesses of one launch cost, for a block in the middle of its
// grid.

#ifndef RURE_PROGRAM_LAUNCHCOSTS_H
#define RURE_PROGRAM_LAUNCHCOSTS_H

#include "rure/Program/Location.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rure {

/// One place in the source that reads, or writes, one object.
struct AccessCost {
  Location Where;
  std::string Object;
  bool IsShared = false, Writes = false;
  /// For a thread.
  unsigned Bytes = 0;
  /// How often a warp makes it.
  uint64_t Requests = 0;
  /// Of all those requests: wavefronts of shared memory, or sectors of global
  /// memory. Ideal is what the same bytes would take at best.
  uint64_t Cost = 0, Ideal = 0;

  auto operator<=>(const AccessCost &) const = default;
};

struct LaunchCosts {
  std::vector<AccessCost> Accesses;
  /// The values that its inputs were given.
  std::vector<std::pair<std::string, uint64_t>> With;
  /// 0 where the grid is unknown.
  uint64_t Blocks = 0;
  /// An estimate of the block's instructions, counted by warps.
  uint64_t Instructions = 0;
  /// No address, and no branch, depends on a value that is unknown.
  bool IsComplete = false;

  auto operator<=>(const LaunchCosts &) const = default;
};

} // namespace rure

#endif // RURE_PROGRAM_LAUNCHCOSTS_H
