// Matches the lanes of a warp that wait at a shuffle, a vote or __syncwarp().

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

static bool has(uint32_t Mask, unsigned Lane) { return Mask >> Lane & 1; }

static uint32_t lanesWhere(ArrayRef<Thread> Warp, const auto &Holds) {
  uint32_t Mask = 0;
  for (const Thread &Each : Warp)
    Mask |= uint32_t(Holds(Each)) << Each.lane();
  return Mask;
}

static std::optional<uint32_t> maskOf(const Thread &Waiting) {
  if (Waiting.Operands.empty() || !Waiting.Operands[0].isNumber())
    return std::nullopt;
  return Waiting.Operands[0].Bits;
}

/// As PTX defines shfl.sync: \p Clamp holds the segment's mask and its limit.
static unsigned sourceLane(WarpOperation Mode, int Lane, int Given,
                           uint32_t Clamp) {
  Given %= WarpLanes;
  int Segment = Clamp >> 8 & 31, Start = Lane & Segment,
      Limit = Start | (Clamp & 31 & ~Segment);
  int Source = Mode == WarpOperation::ShuffleUp     ? Lane - Given
               : Mode == WarpOperation::ShuffleDown ? Lane + Given
               : Mode == WarpOperation::ShuffleXor ? Lane ^ Given
                                                   : Start | (Given & ~Segment);
  bool IsInside =
      Mode == WarpOperation::ShuffleUp ? Source >= Limit : Source <= Limit;
  return IsInside ? Source : Lane;
}

Datum Machine::resultFor(MutableArrayRef<Thread> Warp, uint32_t Group,
                         Thread &Own) {
  auto Which = WarpOperation(Code[Own.WaitsAt].Index);
  if (Which == WarpOperation::Sync || Which == WarpOperation::Other)
    return {};
  if (Which >= WarpOperation::Ballot) {
    uint32_t Votes = 0;
    for (const Thread &Each : Warp) {
      if (!has(Group, Each.lane()))
        continue;
      if (!Each.Operands[1].isNumber())
        return {};
      Votes |= Each.Operands[1].Bits << Each.lane();
    }
    return Datum::number(Which == WarpOperation::Ballot ? Votes
                         : Which == WarpOperation::Any  ? Votes != 0
                                                        : Votes == Group);
  }
  const Datum &Given = Own.Operands[2], &Clamp = Own.Operands[3];
  if (!Given.isNumber() || !Clamp.isNumber())
    return {};
  unsigned Source =
      sourceLane(Which, Own.lane(), Given.Bits % WarpLanes, Clamp.Bits);
  Datum Value;
  if (!has(Group, Source)) {
    Value.Undefined = undefined({.What = Fault::Kind::AbsentLane,
                                 .First = eventOf(Own, Own.WaitsAt),
                                 .Number = Source,
                                 .Doubt = Approximation::Kind::AbsentLane});
    return Value;
  }
  Value = Warp[Source].Operands[1];
  // In a butterfly the lanes add in different orders, and end with one value.
  Value.IsVague |= !Value.IsKnown && Which == WarpOperation::ShuffleXor;
  return Value;
}

void Machine::release(MutableArrayRef<Thread> Warp, uint32_t Group,
                      bool IsExact) {
  unsigned Number = Warp.front().warp();
  for (Thread &Each : Warp) {
    if (!has(Group, Each.lane()))
      continue;
    Datum &Value = Each.Saved[Slots[Each.WaitsAt]];
    Value = IsExact ? resultFor(Warp, Group, Each) : Datum();
    Value.IsExchanged = true;
    Each.State = Status::Running;
  }
  Result.Steps += WarpLanes;
  if (Group == lanesWhere(Warp, [](const Thread &Each) {
        return Each.State != Status::Ended;
      }))
    Order.syncWarp(Number);
  else
    Order.syncLanes(Number, Group);
}

bool Machine::releaseWarp(unsigned Number) {
  MutableArrayRef<Thread> Warp = MutableArrayRef(Threads)
                                     .drop_front(size_t(Number) * WarpLanes)
                                     .take_front(WarpLanes);
  auto In = [&](Status State) {
    return lanesWhere(Warp,
                      [&](const Thread &Each) { return Each.State == State; });
  };
  uint32_t Waiting = In(Status::AtWarpOperation);
  if (!Waiting)
    return false;
  if (IsAlone || LostWarps[Number]) {
    release(Warp, Waiting, /*IsExact=*/false);
    return true;
  }
  uint32_t Live = maxUIntN(Warp.size()) & ~In(Status::Ended);
  auto GroupOf = [&](const Thread &Own) {
    return Waiting & lanesWhere(Warp, [&](const Thread &Each) {
             return has(Waiting, Each.lane()) &&
                    (maskOf(Own) ? maskOf(Each) == maskOf(Own) &&
                                       Code[Each.WaitsAt].Index ==
                                           Code[Own.WaitsAt].Index
                                 : Each.WaitsAt == Own.WaitsAt);
           });
  };

  const Thread *Earliest = nullptr;
  for (const Thread &Own : Warp) {
    if (!has(Waiting, Own.lane()))
      continue;
    std::optional<uint32_t> Mask = maskOf(Own);
    if (Mask && !has(*Mask, Own.lane())) {
      report({.What = Fault::Kind::NotInMask,
              .First = eventOf(Own, Own.WaitsAt),
              .Number = *Mask});
      LostWarps[Number] = true;
      return true;
    }
    uint32_t Group = GroupOf(Own) & Mask.value_or(Live);
    if (Group == (Mask.value_or(Live) & Live)) {
      release(Warp, Group, /*IsExact=*/Mask.has_value());
      return true;
    }
    if (!Earliest || Own.WaitsAt < Earliest->WaitsAt)
      Earliest = &Own;
  }

  if (uint32_t Elsewhere =
          maskOf(*Earliest).value_or(0) & In(Status::AtBarrier)) {
    const Thread &Other = Warp[countr_zero(Elsewhere)];
    report({.What = Fault::Kind::MaskNamesOther,
            .First = eventOf(*Earliest, Earliest->WaitsAt),
            .Second = eventOf(Other, Other.WaitsAt),
            .Number = *maskOf(*Earliest),
            .Doubt = Approximation::Kind::AbsentLane});
  }
  LostWarps[Number] = true;
  return true;
}

} // namespace rure
