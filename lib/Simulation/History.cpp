#include "History.h"

namespace rure {

static bool isOrdered(const Visit &Earlier, const Visit &By,
                      const Ordering &Order) {
  return Order.precedes(Earlier.Thread, Earlier.Time, By.Thread);
}

static void consider(std::optional<Conflict> &Found, const Visit &Earlier,
                     bool Writes, const Visit &By, const Ordering &Order) {
  if (!isOrdered(Earlier, By, Order) &&
      (!Found || (isSameWarp(Found->Other.Thread, By.Thread) &&
                  !isSameWarp(Earlier.Thread, By.Thread))))
    Found = Conflict{Earlier, Writes};
}

std::optional<Conflict> History::read(const Visit &By, const Ordering &Order) {
  std::optional<Conflict> Found;
  // The reader may be one of those that wrote the same.
  if (Agreeing == Writers::One ||
      (Agreeing == Writers::OfWarp && !isSameWarp(Write.Thread, By.Thread)))
    consider(Found, Write, true, By, Order);
  consider(Found, Atomic, true, By, Order);
  auto &[Latest, Other] = Reads;
  if (!isOrdered(Latest, By, Order) &&
      (isOrdered(Other, By, Order) || isSameWarp(Other.Thread, By.Thread)))
    Other = Latest;
  Latest = By;
  WasRead = true;
  return Found;
}

std::optional<Conflict> History::atomic(const Visit &By,
                                        const Ordering &Order) {
  std::optional<Conflict> Found;
  consider(Found, Write, true, By, Order);
  for (const Visit &Each : Reads)
    consider(Found, Each, false, By, Order);
  Atomic = By;
  WasRead = true;
  return Found;
}

std::optional<Conflict> History::write(const Visit &By, const Ordering &Order,
                                       const Datum &Old, const Datum &New) {
  std::optional<Conflict> Found;
  consider(Found, Atomic, true, By, Order);
  bool IsSame = Old.equals(New);
  if (isOrdered(Write, By, Order)) {
    // To store what is there already changes nothing.
    if (IsSame)
      return Found;
    Agreeing = Writers::One;
  } else if (IsSame || Old.IsVague || New.IsVague) {
    Agreeing = std::max(Agreeing, isSameWarp(Write.Thread, By.Thread)
                                      ? Writers::OfWarp
                                      : Writers::OfBlock);
  } else if (!Found) {
    Found = Conflict{Write, true, !Old.IsKnown || !New.IsKnown};
  }
  if (Agreeing == Writers::One)
    for (const Visit &Each : Reads)
      consider(Found, Each, false, By, Order);
  Write = By;
  WasRead = false;
  return Found;
}

bool History::mayRace(unsigned Thread, Use How, const Ordering &Order) {
  auto IsOrdered = [&](const Users &Earlier) {
    // No thread is one of several, so it stands for the rest of its warp.
    unsigned Peer = Earlier.Spread == Writers::One ? Earlier.Thread
                    : Earlier.Thread == Thread     ? Thread ^ 1
                                                   : Earlier.Thread;
    return Order.isBeforeBarrier(Earlier.Time) ||
           (Earlier.Spread != Writers::OfBlock &&
            (Earlier.Spread == Writers::One || !Order.hasSyncedLanes()) &&
            Order.precedes(Peer, Earlier.Time, Thread));
  };
  bool Races = false;
  for (Use Other : {Use::Read, Use::Write, Use::Atomic})
    if (Other != How || How == Use::Write)
      Races |= !IsOrdered(Possible[int(Other)]);
  Users &Own = Possible[int(How)];
  Writers Spread = IsOrdered(Own)
                       ? Writers::One
                       : std::max(Own.Spread, isSameWarp(Own.Thread, Thread)
                                                  ? Writers::OfWarp
                                                  : Writers::OfBlock);
  Own = {Order.now(), uint16_t(Thread), Spread};
  return Races;
}

} // namespace rure
