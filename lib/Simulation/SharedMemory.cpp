// Finds the races on shared memory, and what is read there without being
// written, or written without being read.

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

constexpr size_t MostUndefinedReads = 1 << 14;

static MutableArrayRef<History> cellsOf(Object &Shared, uint64_t Offset,
                                        uint64_t Bytes) {
  unsigned Size = Shared.Values.CellBytes;
  if (uint64_t End = (Offset + Bytes) / Size; End > Shared.Cells.size())
    Shared.Cells.resize(End);
  return MutableArrayRef(Shared.Cells).slice(Offset / Size, Bytes / Size);
}

void Machine::reportRace(const Conflict &With, Fault Found) {
  bool IsInWarp = isSameWarp(With.Other.Thread, Self->Rank);
  if (IsAlone || HasHandshake || (IsInWarp && LostWarps[Self->warp()]))
    return;
  Found.What = IsInWarp ? Fault::Kind::RaceInWarp : Fault::Kind::Race;
  Found.Second = With.Other;
  Found.SecondWrites = With.OtherWrites;
  if (!Found.Writes) {
    std::swap(Found.First, *Found.Second);
    std::swap(Found.Writes, Found.SecondWrites);
  }
  if (IsInWarp)
    Found.Doubt = Approximation::Kind::WarpInStep;
  else if (With.MayBeSameValue)
    Found.Doubt = Approximation::Kind::SameValue;
  else if (Code[Found.First.At].IsVolatile && Code[Found.Second->At].IsVolatile)
    Found.Doubt = Approximation::Kind::Volatile;
  report(Found);
}

uint32_t Machine::undefined(Fault Found) {
  if (UndefinedReads.size() == MostUndefinedReads)
    return 0;
  UndefinedReads.push_back({Found, Interval});
  return UndefinedReads.size();
}

void Machine::use(const Datum &Value, Reg By) {
  if (!Value.Undefined || Sweep)
    return;
  Fault &Read = UndefinedReads[Value.Undefined - 1].Found;
  if (Read.Second)
    return;
  Read.Second = eventOf(*Self, By);
  UsedReads.push_back(Value.Undefined - 1);
}

Datum Machine::loadShared(Reg Id, Object &Source, const Datum &Address,
                          uint64_t Bytes) {
  Visit By{eventOf(*Self, Id), Order.now()};
  auto Here = [&] {
    return Fault{.What = Fault::Kind::Uninitialized,
                 .First = By,
                 .Object = Address.Object - 1,
                 .Offset = int64_t(Address.Bits),
                 .Bytes = Bytes};
  };
  bool IsWritten = Source.FirstBlurredIn <= Interval, IsOthers = false;
  for (History &Cell : cellsOf(Source, Address.Bits, Bytes)) {
    MayRace |= Cell.mayRace(Self->Rank, Use::Read, Order);
    IsWritten |= Cell.WrittenIn <= Interval;
    IsOthers |= Cell.Write.Thread != Self->Rank;
    Cell.WasRead = true;
    if (!Sweep)
      if (std::optional<Conflict> Race = Cell.read(By, Order))
        reportRace(*Race, Here());
  }
  Datum Value;
  if (Sweep || !isInOrder() || Source.LastBlurredIn == Interval)
    return Value;
  if (!IsWritten)
    Value.Undefined = undefined(Here());
  else if (TrustsShared)
    Value = Source.Values.load(Address.Bits, Bytes);
  Value.IsExchanged |= IsOthers;
  return Value;
}

void Machine::storeShared(Reg Id, Object &Target, const Datum &Address,
                          uint64_t Bytes, const Datum &Value, Use How) {
  Visit By{eventOf(*Self, Id), Order.now()};
  Contents &Values = Target.Values;
  Datum New = isInOrder() ? Value : Datum();
  bool IsBlurred = Target.LastBlurredIn == Interval;
  for (auto [Index, Cell] : enumerate(cellsOf(Target, Address.Bits, Bytes))) {
    MayRace |= Cell.mayRace(Self->Rank, How, Order);
    if (How == Use::Write)
      Cell.WrittenIn = std::min(Cell.WrittenIn, Interval);
    if (Sweep) {
      Cell.WasRead = true;
      continue;
    }
    uint64_t Offset = Address.Bits + Index * Values.CellBytes;
    if (std::optional<Conflict> Race =
            How == Use::Atomic
                ? Cell.atomic(By, Order)
                : Cell.write(By, Order,
                             IsBlurred ? Datum() : Values.cell(Offset),
                             Values.part(New, Index)))
      reportRace(*Race, {.First = By,
                         .Object = Address.Object - 1,
                         .Offset = int64_t(Offset),
                         .Bytes = Bytes,
                         .Writes = true});
  }
  Values.store(Address.Bits, Bytes, New);
}

void Machine::endInterval() {
  for (Object &Each : Objects)
    if (Each.LastBlurredIn == Interval)
      Each.Values.forget();
  for (Thread &Each : Threads)
    Each.forgetPath();
  Order.syncBlock();
  ++Interval;
  StepsAtBarrier = Result.Steps;
  HasHandshake = false;
  LostWarps.assign(LostWarps.size(), false);
}

/// A thread that had not had its turn may have written what another read, so
/// that is settled only when the interval has ended.
void Machine::reportUndefined() {
  for (uint32_t Index : UsedReads) {
    const auto &[Found, ReadIn] = UndefinedReads[Index];
    if (Found.What == Fault::Kind::Uninitialized) {
      Object &Source = Objects[*Found.Object + 1];
      if (ReadIn == Interval || Source.FirstBlurredIn <= ReadIn ||
          any_of(cellsOf(Source, Found.Offset, Found.Bytes),
                 [&](const History &Cell) { return Cell.WrittenIn <= ReadIn; }))
        continue;
    }
    report(Found);
  }
}

void Machine::reportUnread() {
  for (auto [Id, Shared] : enumerate(Objects)) {
    if (Shared.MayBeReadAnywhere)
      continue;
    for (auto [Index, Cell] : enumerate(Shared.Cells))
      if (uint64_t Offset = Index * Shared.Values.CellBytes;
          Cell.Write.Time != 0 && !Cell.WasRead &&
          Shared.Values.cell(Offset).IsExchanged) {
        report({.What = Fault::Kind::Unread,
                .First = Cell.Write,
                .Object = Id - 1,
                .Offset = int64_t(Offset),
                .Writes = true});
        break;
      }
  }
}

} // namespace rure
