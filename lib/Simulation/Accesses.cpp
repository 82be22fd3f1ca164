// Checks each access against its object, and moves the values.

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

/// A longer copy is not followed byte by byte.
constexpr uint64_t LongestCopy = 512;
/// Of dynamic shared memory whose size is unknown.
constexpr uint64_t FarthestOffset = 1 << 18;
/// No system maps its first page.
constexpr uint64_t NullPage = 4096;

static bool isInside(const Object &Target, uint64_t Offset, uint64_t Bytes) {
  uint64_t Size = Target.Bytes.value_or(FarthestOffset);
  return Offset <= Size && Bytes <= Size - Offset;
}

/// Threads that read one address get one value.
static Datum globalAt(const Datum &Address, uint64_t Bytes) {
  Datum Value = mix(Address, Datum::number(0), Bytes);
  Value.Object = NoObject;
  return Value;
}

void Machine::checkPlace(const Object &Target, Fault Found,
                         unsigned Alignment) {
  if (Target.In == Space::DynamicShared && Found.Offset >= 0)
    Result.DynamicSharedUsed =
        std::max(Result.DynamicSharedUsed, Found.Offset + Found.Bytes);
  if (Target.IsOnHost) {
    Found.What = Fault::Kind::HostMemory;
    Found.Doubt = Approximation::Kind::PageableAccess;
    report(Found);
  } else if (Target.Bytes && !isInside(Target, Found.Offset, Found.Bytes)) {
    report(Found);
  } else if (Found.Offset % Alignment != 0) {
    Found.What = Fault::Kind::Misaligned;
    Found.Number = Alignment;
    if (Found.Offset % std::clamp(Target.Alignment, 1U, Alignment) == 0)
      Found.Doubt = Approximation::Kind::Placement;
    report(Found);
  }
}

Object *Machine::resolve(Reg Id, const Datum &Address,
                         std::optional<uint64_t> Bytes, unsigned Alignment,
                         Use How) {
  if (Bytes == 0U)
    return nullptr;
  use(Address, Id);
  if (Log && !IsSkipping)
    logAccess(Id, Bytes ? Address : Datum::vague(Address.Object),
              Bytes.value_or(1), Alignment, How);
  if (How != Use::Read && !Sweep)
    Self->LastWrite = eventOf(*Self, Id);
  Result.WritesGlobalMemory |= How != Use::Read &&
                               Address.Object != AnyObject &&
                               Objects[Address.Object].In == Space::Global;
  Object *Target = Address.IsKnown ? &Objects[Address.Object] : nullptr;
  bool IsInside = Target && Bytes && isInside(*Target, Address.Bits, *Bytes);
  bool IsProved = IsInside && Target->Bytes;
  if (!IsProved)
    Result.Unproved.set(Id);
  bool IsPlain = IsProved && Target->In != Space::DynamicShared &&
                 Address.Bits % Alignment == 0;
  if (Target && Bytes && !Sweep && !IsPlain) {
    Fault Found{.What = Fault::Kind::OutOfBounds,
                .First = eventOf(*Self, Id),
                .Object = Address.Object - 1,
                .Offset = int64_t(Address.Bits),
                .Bytes = *Bytes,
                .Writes = How != Use::Read};
    if (Address.Object != NoObject) {
      checkPlace(*Target, Found, Alignment);
    } else {
      Found.What = Fault::Kind::WildAddress;
      Found.Object.reset();
      if (Address.Bits >= NullPage)
        Found.Doubt = Approximation::Kind::FixedAddress;
      report(Found);
    }
  }
  if (IsInside && Target->HoldsValues &&
      valuesOf(*Target).fits(Address.Bits, *Bytes))
    return Target;
  // What lies past a shared array may be any other.
  if (Target && !IsInside && isShared(Target->In) && !Sweep)
    blurShared(How);
  blur(Address.Object, How);
  return nullptr;
}

void Machine::blur(ObjectId Id, Use How) {
  if (Id == AnyObject) {
    for (ObjectId Each = 1; Each <= Code.Objects.size(); ++Each)
      blur(Each, How);
    return;
  }
  Object &Target = Objects[Id];
  if (Target.In == Space::Local && How != Use::Read)
    valuesOf(Target).forget();
  if (!isShared(Target.In))
    return;
  MayRace = true;
  Target.MayBeReadAnywhere |= How != Use::Write;
  if (How == Use::Write)
    Target.FirstBlurredIn = std::min(Target.FirstBlurredIn, Interval);
  if (How != Use::Read)
    Target.LastBlurredIn = Interval;
}

void Machine::blurShared(Use How) {
  for (auto [Index, Each] : enumerate(Code.Objects))
    if (isShared(Each.In))
      blur(Index + 1, How);
}

Datum Machine::load(Reg Id, Object *Source, const Datum &Address,
                    uint64_t Bytes) {
  const KernelInstruction &Inst = Code[Id];
  Datum Value;
  if (Source && isShared(Source->In))
    Value = loadShared(Id, *Source, Address, Bytes);
  // A sweep does not keep the order of the stores in a loop.
  else if (Source && !(Sweep && Source->In == Space::Local))
    Value = valuesOf(*Source).load(Address.Bits, Bytes);
  else if (Address.Object != AnyObject &&
           Objects[Address.Object].In == Space::Global && !Inst.IsVolatile)
    Value = globalAt(Address, Bytes);
  if (Inst.IsRaw)
    Value.Undefined = 0;
  if (Value.isNumber() && Inst.Kind == Opcode::Load)
    Value.Bits &= maxUIntN(Inst.Bits);
  if (!Value.IsKnown && Value.Object == NoObject && HasStoredAddress &&
      Bytes >= 4)
    Value.Object = AnyObject;
  return Value;
}

void Machine::store(Reg Id, Object *Target, const Datum &Address,
                    uint64_t Bytes, Datum Value, Use How) {
  if (Value.Object == AnyObject || Objects[Value.Object].In != Space::Global)
    HasStoredAddress = true;
  if (!Target) {
    if (Address.Object != AnyObject &&
        Objects[Address.Object].In == Space::Global)
      use(Value, Id);
    return;
  }
  if (Sweep || How == Use::Atomic) {
    Value = {};
    Value.Undefined = Sweep ? Sweep->Undefined : 0;
  }
  if (isShared(Target->In))
    storeShared(Id, *Target, Address, Bytes, Value, How);
  else
    valuesOf(*Target).store(Address.Bits, Bytes, Value);
}

void Machine::copy(Reg Id) {
  const KernelInstruction &Inst = Code[Id];
  bool IsFill = Inst.Kind == Opcode::Fill;
  Datum To = at(Inst.Operands[0]), From = at(Inst.Operands[1]),
        Length = at(Inst.Operands[2]);
  std::optional<uint64_t> Bytes;
  if (Length.isNumber())
    Bytes = Length.Bits;
  Object *Source =
      IsFill ? nullptr : resolve(Id, From, Bytes, Inst.Number, Use::Read);
  Object *Target = resolve(Id, To, Bytes, Inst.Index, Use::Write);
  if (!Source && !Target)
    return;
  if (*Bytes > LongestCopy) {
    blur(IsFill ? NoObject : From.Object, Use::Read);
    return blur(To.Object, Use::Write);
  }
  // An address survives only in one piece.
  uint64_t Piece = MinAlign(*Bytes, IsFill || Inst.Index < 8 ? 4 : 8);
  Result.Steps += *Bytes / Piece;
  for (uint64_t Done = 0; Done != *Bytes; Done += Piece) {
    Datum Value;
    if (!IsFill)
      Value = load(Id, Source, From, Piece);
    else if (From.isNumber())
      Value = Datum::number(From.Bits * (maxUIntN(8 * Piece) / 0xFF));
    store(Id, Target, To, Piece, Value, Use::Write);
    To.Bits += Piece;
    From.Bits += IsFill ? 0 : Piece;
  }
}

void Machine::clobber(const KernelInstruction &Inst) {
  clobber(Inst, Use::Read);
  if (Inst.Index & MayWrite)
    clobber(Inst, Use::Write);
}

void Machine::clobber(const KernelInstruction &Inst, Use How) {
  bool NamesObject = false;
  for (Reg Operand : Inst.Operands) {
    ObjectId Id = at(Operand).Object;
    NamesObject |= Id == AnyObject || isShared(Objects[Id].In);
    // A local struct may hold more addresses.
    bool IsIndirect =
        HasStoredAddress && Id != AnyObject && Objects[Id].In == Space::Local;
    blur(IsIndirect ? AnyObject : Id, How);
  }
  if (Inst.Index & NamesShared && !NamesObject)
    blurShared(How);
}

} // namespace rure
