// Which earlier accesses of other threads a thread is sure to come after.

#ifndef RURE_LIB_SIMULATION_ORDERING_H
#define RURE_LIB_SIMULATION_ORDERING_H

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace rure {

inline constexpr unsigned WarpLanes = 32;

inline bool isSameWarp(unsigned A, unsigned B) {
  return A / WarpLanes == B / WarpLanes;
}

/// Time moves on at each synchronisation, and starts at 1.
class Ordering {
public:
  explicit Ordering(unsigned Threads)
      : OfWarps((Threads + WarpLanes - 1) / WarpLanes) {}

  uint32_t now() const { return Now; }
  void syncBlock() { OfBlock = ++Now; }
  void syncWarp(unsigned Warp) { OfWarps[Warp] = ++Now; }
  void syncLanes(unsigned Warp, uint32_t Mask) {
    OfLanes.resize(OfWarps.size() * WarpLanes);
    Clock Merged{};
    ++Now;
    forLanes(Warp, Mask, [&](Clock &Own, unsigned Lane) {
      std::ranges::transform(Merged, Own, Merged.begin(), std::ranges::max);
      Merged[Lane] = Now;
    });
    forLanes(Warp, Mask, [&](Clock &Own, unsigned) { Own = Merged; });
  }
  bool hasSyncedLanes() const { return !OfLanes.empty(); }

  bool isBeforeBarrier(uint32_t Time) const { return Time < OfBlock; }
  /// Whether what \p Earlier did at \p Time comes before what \p Later does
  /// now.
  bool precedes(unsigned Earlier, uint32_t Time, unsigned Later) const {
    return isBeforeBarrier(Time) || Earlier == Later ||
           (isSameWarp(Earlier, Later) &&
            (Time < OfWarps[Later / WarpLanes] ||
             (hasSyncedLanes() && Time < OfLanes[Later][Earlier % WarpLanes])));
  }

private:
  using Clock = std::array<uint32_t, WarpLanes>;

  void forLanes(unsigned Warp, uint32_t Mask, const auto &Visit) {
    for (unsigned Lane = 0; Lane != WarpLanes; ++Lane)
      if (Mask >> Lane & 1)
        Visit(OfLanes[Warp * WarpLanes + Lane], Lane);
  }

  uint32_t Now = 1, OfBlock = 1;
  std::vector<uint32_t> OfWarps;
  std::vector<Clock> OfLanes;
};

} // namespace rure

#endif // RURE_LIB_SIMULATION_ORDERING_H
