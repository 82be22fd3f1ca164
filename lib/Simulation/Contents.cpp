#include "Contents.h"

#include "llvm/Support/MathExtras.h"

namespace rure {

Datum Contents::load(uint64_t Offset, uint64_t Bytes) const {
  uint64_t First = Offset / CellBytes, Count = Bytes / CellBytes;
  if (First + Count > Cells.size())
    return {};
  Datum Whole = Cells[First];
  for (uint64_t Index = 1; Index < Count; ++Index) {
    const Datum &Next = Cells[First + Index];
    // One part that was set may be all that is used.
    uint32_t Undefined = Next.Undefined ? Whole.Undefined : 0;
    if (Whole.IsKnown && Next.IsKnown && Whole.Object == Next.Object &&
        Bytes <= 8)
      Whole.Bits |= Next.Bits << 8 * CellBytes * Index;
    else
      Whole = mix(Whole, Next, 0);
    Whole.Undefined = Undefined;
  }
  // Half of an address is no offset.
  if (Whole.Object != NoObject && Bytes < 8)
    Whole.IsKnown = false;
  return Whole;
}

Datum Contents::part(const Datum &Value, uint64_t Index) const {
  Datum Part = Value;
  if (!Value.IsKnown)
    Part.Bits += Index;
  else if (uint64_t Shift = 8 * Index * CellBytes; Shift < 64)
    Part.Bits = Value.Bits >> Shift & llvm::maxUIntN(8 * CellBytes);
  return Part;
}

void Contents::store(uint64_t Offset, uint64_t Bytes, const Datum &Value) {
  uint64_t First = Offset / CellBytes, Count = Bytes / CellBytes;
  if (First + Count > Cells.size())
    Cells.resize(First + Count);
  for (uint64_t Index = 0; Index != Count; ++Index)
    Cells[First + Index] = part(Value, Index);
}

} // namespace rure
