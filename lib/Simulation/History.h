// What has been done to one cell of shared memory, and the races that follow.

#ifndef RURE_LIB_SIMULATION_HISTORY_H
#define RURE_LIB_SIMULATION_HISTORY_H

#include "Datum.h"
#include "Ordering.h"
#include "rure/Simulation/Simulation.h"

namespace rure {

enum class Use { Read, Write, Atomic };

struct Visit : Event {
  /// 0 for none.
  uint32_t Time = 0;
};

struct Conflict {
  Event Other;
  bool OtherWrites = false;
  /// Both write, and only the contents of device memory tell the values apart.
  bool MayBeSameValue = false;
};

class History {
public:
  /// Each records an access that is sure to happen, and gives the access that
  /// it races with: one of another warp, if there is any.
  std::optional<Conflict> read(const Visit &By, const Ordering &Order);
  std::optional<Conflict> atomic(const Visit &By, const Ordering &Order);
  /// The cell holds \p Old.
  std::optional<Conflict> write(const Visit &By, const Ordering &Order,
                                const Datum &Old, const Datum &New);

  /// Records any access, sure or not. Returns whether it may race.
  bool mayRace(unsigned Thread, Use How, const Ordering &Order);

  Visit Write;
  /// The first interval between barriers in which it may have been written.
  uint32_t WrittenIn = UINT32_MAX;
  /// Since the last write.
  bool WasRead = false;

private:
  Visit Atomic;
  /// The latest, and an earlier one that is as far from it as any.
  std::array<Visit, 2> Reads;
  /// Who else wrote what Write did, in the same interval.
  enum class Writers : uint8_t { One, OfWarp, OfBlock } Agreeing = Writers::One;

  /// For each Use: the threads since the last barrier that are not yet ordered.
  struct Users {
    uint32_t Time = 0;
    uint16_t Thread = 0;
    Writers Spread = Writers::One;
  };
  std::array<Users, 3> Possible;
};

} // namespace rure

#endif // RURE_LIB_SIMULATION_HISTORY_H
