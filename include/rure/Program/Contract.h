// The inputs for which a launch is valid on one architecture.

#ifndef RURE_PROGRAM_CONTRACT_H
#define RURE_PROGRAM_CONTRACT_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rure {

/// The values of one input with which the launch starts.
struct InputBound {
  std::string Name;
  /// 0 and nothing where no limit of the launch sets that end.
  uint64_t Least = 0;
  std::optional<uint64_t> Most;
  /// What sets Most: "gridDim.y".
  std::string Limit;
  /// The other inputs of that limit, at the least values that they can have.
  std::vector<std::pair<std::string, uint64_t>> With;

  auto operator<=>(const InputBound &) const = default;
};

struct Contract {
  std::vector<InputBound> Bounds;
  /// False if a size depends on a value that is no named input.
  bool IsComplete = true;
  /// No input lets it start.
  bool NeverHolds = false;

  /// "1 <= rows <= 65535 (gridDim.y)". Empty if it holds for every input.
  std::string text() const;

  auto operator<=>(const Contract &) const = default;
};

} // namespace rure

#endif // RURE_PROGRAM_CONTRACT_H
