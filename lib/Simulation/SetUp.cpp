// Lays out the values, the objects and the threads of a block.

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

/// For the saved values of all threads, and for one local array.
constexpr uint64_t MostSavedBytes = 96 << 20, LargestLocal = 2048;
/// More than any GPU gives a block.
constexpr uint64_t LargestShared = 1 << 19;

Machine::Machine(const KernelCode &Code, const Scenario &Launch,
                 const Coordinates &Block, bool TrustsShared)
    : Code(Code), Launch(Launch), BlockIndex(Block), TrustsShared(TrustsShared),
      Scratch(Code.Instructions.size()), Order(Launch.threads().value_or(1)),
      IsAlone(!Launch.threads()), SweptIn(Code.Blocks.size()) {
  Result.Unproved.resize(Code.Instructions.size());
  assignSlots();
  uint64_t Count = Launch.threads().value_or(1);
  if (Count * SlotCount * sizeof(Datum) > MostSavedBytes ||
      Code.Objects.size() + Launch.Buffers.size() >= AnyObject / 2) {
    Result.RanOut = HasStopped = true;
    return;
  }
  makeObjects();
  makeThreads();
  Self = &Threads.front();
  for (Reg Id : seq<Reg>(Code.firstUniform(), Code.Instructions.size()))
    execute(Id);
}

void Machine::assignSlots() {
  Slots.assign(Code.Instructions.size(), NoSlot);
  auto Save = [&](Reg Id) {
    if (Id < Code.firstUniform() && Slots[Id] == NoSlot)
      Slots[Id] = SlotCount++;
  };
  for (const KernelBlock &Block : Code.Blocks) {
    for (Reg Phi : seq(Block.Begin, Block.Body)) {
      Save(Phi);
      for_each(Code[Phi].Operands, Save);
    }
    Reg TurnStart = Block.Body;
    for (Reg Id : seq(Block.Body, Block.End)) {
      for (Reg Operand : Code[Id].Operands)
        if (Operand < TurnStart || Operand > Id)
          Save(Operand);
      if (Code[Id].Kind == Opcode::Barrier || Code[Id].Kind == Opcode::Warp) {
        Save(Id);
        TurnStart = Id + 1;
      }
    }
    if (Block.Successors.size() == 2 && Block.Condition < TurnStart)
      Save(Block.Condition);
  }
}

void Machine::chooseCellSizes() {
  auto Narrow = [&](Reg Address, uint64_t Bytes) {
    std::optional<Reg> Base = Code.baseOf(Address);
    if (Base && Code[*Base].Kind == Opcode::Parameter)
      return;
    MutableArrayRef<Object> Affected = Objects;
    if (Base && Code[*Base].Kind == Opcode::Address)
      Affected = Objects[Code[*Base].Index + 1];
    for (Object &Each : Affected)
      Each.Values.CellBytes = MinAlign(Each.Values.CellBytes, Bytes);
  };
  for (Object &Each : Objects)
    Each.Values.CellBytes = 4;
  for (const KernelInstruction &Inst : Code.Instructions) {
    if (!Inst.accessesMemory())
      continue;
    uint64_t Bytes = Inst.Number;
    if (Inst.Kind == Opcode::Copy || Inst.Kind == Opcode::Fill)
      Bytes = Code[Inst.Operands[2]].Kind == Opcode::Constant
                  ? Code[Inst.Operands[2]].Number
                  : Inst.Index;
    if (Bytes % 4 == 0)
      continue;
    Narrow(Inst.Operands[0], Bytes);
    if (Inst.Kind == Opcode::Copy)
      Narrow(Inst.Operands[1], Bytes);
  }
}

void Machine::fillParameter(unsigned Position, uint64_t Bytes, Contents &Into) {
  Into.store(0, Bytes, Datum::hashed(uint64_t(Position + 1) << 32));
  for (const KnownArgument &Each : Launch.Arguments) {
    if (Each.Slot.Position != Position)
      continue;
    ObjectId Target = Each.Into ? Code.Objects.size() + 1 + *Each.Into : 0;
    if (Each.Slot.Offset + Each.Bytes <= Bytes)
      Into.store(Each.Slot.Offset, Each.Bytes,
                 Each.Value ? Datum::number(*Each.Value, Target)
                            : Datum::vague(Target));
  }
}

Datum Machine::parameter(const KernelInstruction &Inst) {
  uint64_t Bytes = divideCeil(Inst.Bits, 8);
  Contents Passed;
  fillParameter(Inst.Index, Inst.Number + 8, Passed);
  Datum Value = Passed.load(Inst.Number, Bytes);
  if (Value.isNumber())
    Value.Bits &= maxUIntN(Inst.Bits);
  if (Value.IsKnown || Value.Object != NoObject || !Inst.IsPointer)
    return Value;
  Objects.emplace_back();
  return Datum::number(0, Objects.size() - 1);
}

void Machine::makeObjects() {
  Objects.emplace_back();
  for (const MemoryObject &Each : Code.Objects)
    Objects.push_back(
        {Each.In,
         Each.In == Space::DynamicShared ? Launch.SharedBytes : Each.Bytes,
         Each.Alignment});
  chooseCellSizes();
  for (auto [Declared, Made] : zip(Code.Objects, drop_begin(Objects))) {
    if (Made.In == Space::Local) {
      Made.Local = LocalCount++;
      Made.HoldsValues = Made.Bytes <= LargestLocal;
    } else if (isShared(Made.In)) {
      Made.Bytes = std::min(Made.Bytes, std::optional(LargestShared));
      Made.HoldsValues = true;
    } else if (Made.In == Space::Parameter || !Declared.Contents.empty()) {
      Made.HoldsValues = true;
      Made.Values = Contents();
      if (Made.In == Space::Parameter)
        fillParameter(Declared.Parameter, *Made.Bytes, Made.Values);
      for (auto [Offset, Byte] : enumerate(Declared.Contents))
        Made.Values.store(Offset, 1, Datum::number(Byte));
    }
  }
  for (const Buffer &Each : Launch.Buffers)
    Objects.push_back(
        {Space::Global, Each.Bytes, Each.Alignment, Each.IsOnHost});
}

void Machine::makeThreads() {
  Thread Blank;
  Blank.Loops.resize(Code.Loops.size());
  for (const Object &Each : Objects)
    if (Each.In == Space::Local)
      Blank.Locals.emplace_back(Each.Values.CellBytes);
  Threads.assign(Launch.threads().value_or(1), Blank);
  AllSaved.resize(Threads.size() * SlotCount);
  for (auto [Rank, Each] : enumerate(Threads)) {
    Each.Rank = Rank;
    Each.Saved = AllSaved.data() + Rank * SlotCount;
  }
  LostWarps.resize(divideCeil(Threads.size(), WarpLanes));
}

} // namespace rure
