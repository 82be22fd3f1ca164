#include "../../lib/Simulation/History.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

#include <random>

using namespace rure;

namespace {

/// Keeps every access, where a History keeps a few.
class FullRecord {
public:
  bool races(unsigned Thread, Use How) {
    bool Found = llvm::any_of(Accesses, [&](const Access &Earlier) {
      return Earlier.Thread != Thread &&
             (Earlier.How != How || How == Use::Write) &&
             !(Earlier.IsSynced && isSameWarp(Earlier.Thread, Thread));
    });
    Accesses.push_back({Thread, How, false});
    return Found;
  }
  void syncBlock() { Accesses.clear(); }
  void syncWarp(unsigned Warp) {
    for (Access &Each : Accesses)
      Each.IsSynced |= Each.Thread / WarpLanes == Warp;
  }

private:
  struct Access {
    unsigned Thread;
    Use How;
    bool IsSynced;
  };
  std::vector<Access> Accesses;
};

TEST(History, ReportsOnlyRealRacesAndDoubtsEveryOne) {
  constexpr unsigned Threads[] = {0, 1, 2, 32, 33, 64};
  std::mt19937 Dice(1);
  unsigned Races = 0, Reported = 0;
  for (unsigned Trial = 0; Trial != 5000; ++Trial) {
    History Cell;
    Ordering Order(96);
    FullRecord All;
    for (unsigned Step = 0; Step != 12; ++Step) {
      unsigned Thread = Threads[Dice() % 6], Choice = Dice() % 8;
      if (Choice == 0) {
        Order.syncBlock();
        All.syncBlock();
        continue;
      }
      if (Choice <= 2) {
        Order.syncWarp(Thread / WarpLanes);
        All.syncWarp(Thread / WarpLanes);
        continue;
      }
      Use How = Choice <= 5 ? Use::Read : Use(Choice - 5);
      Visit By{{0, Thread}, Order.now()};
      bool IsReported =
          (How == Use::Read ? Cell.read(By, Order)
           : How == Use::Atomic
               ? Cell.atomic(By, Order)
               : Cell.write(By, Order, Datum::number(0), Datum::number(1)))
              .has_value();
      bool IsDoubted = Cell.mayRace(Thread, How, Order);
      if (!All.races(Thread, How)) {
        ASSERT_FALSE(IsReported) << "trial " << Trial;
        continue;
      }
      ASSERT_TRUE(IsDoubted) << "trial " << Trial;
      ++Races;
      Reported += IsReported;
      break;
    }
  }
  EXPECT_GT(Races, 1000U);
  EXPECT_GT(Reported, Races * 9 / 10);
}

TEST(Ordering, LanesAreOrderedThroughAThird) {
  Ordering Order(32);
  uint32_t Before = Order.now();
  Order.syncLanes(0, 0b0011);
  EXPECT_FALSE(Order.precedes(0, Before, 2));
  Order.syncLanes(0, 0b0110);
  EXPECT_TRUE(Order.precedes(0, Before, 2));
  EXPECT_FALSE(Order.precedes(0, Before, 3));
  EXPECT_FALSE(Order.precedes(1, Order.now(), 2));
}

} // namespace
