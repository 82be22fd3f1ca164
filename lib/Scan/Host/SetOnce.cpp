#include "SetOnce.h"

#include "HostValueReader.h"

#include "llvm/Analysis/ConstantFolding.h"

using namespace llvm;

namespace rure {

static std::optional<uint64_t> firstValue(GlobalVariable &Variable,
                                          uint64_t Offset, uint64_t Size) {
  auto *Number = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
      Variable.getInitializer(),
      Type::getIntNTy(Variable.getContext(), 8 * Size), APInt(64, Offset),
      Variable.getDataLayout()));
  return Number ? std::optional(Number->getZExtValue()) : std::nullopt;
}

void SetOnceVariables::readStores(GlobalVariable &Variable,
                                  ArrayRef<VariableStore> Stores, Field &Into) {
  // Each takes a reader of its function, and inlining can make thousands.
  constexpr size_t MostStores = 16;
  ValueId MayRun = Values.truth(false);
  bool IsInitialised = false, IsChosenElsewhere = false;
  std::optional<ValueId> Only;
  for (auto [Store, Offset, Size] : Stores) {
    Value *Given = Store->getValueOperand();
    if (Stores.size() > MostStores || Offset != Into.Offset ||
        Size != Into.Size || Size > 8 ||
        !Given->getType()->isIntegerTy(8 * Size))
      return;
    HostValueReader Reader(*Store->getFunction(), Values, File);
    if (!is_contained(Reader.blocks(), Store->getParent()))
      continue;
    ValueId Stored = Reader.read(Given),
            Guard = Reader.guard(Store->getParent());
    if (Values.dependsOn(Stored, {Op::Unknown, Op::Parameter}) ||
        Only.value_or(Stored) != Stored)
      return;
    Only = Stored;
    IsInitialised |= isInitialisation(Variable, *Store);
    MayRun = Values.either(MayRun, Reader.decidedByDevice(Guard));
    IsChosenElsewhere |= any_of(Values.slice(Guard), [&](ValueId Id) {
      return Values.approximationOf(Values[Id]) ||
             Values[Id].Kind == Op::Parameter;
    });
  }
  Into.Stored = Only;
  if (!Only || IsInitialised)
    return;
  Into.MayBeSet = MayRun;
  if (!Values.constantAt(*Only))
    return;
  // Whoever decides on that store may know that the value suits the device.
  if (IsChosenElsewhere)
    Into.Stored = Values.incidental(*Only);
  // The program decides whether the store runs first, and it may never.
  Into.WhyUnknown = Approximation::Kind::LostValue;
}

std::optional<std::vector<SetOnceVariables::Field>>
SetOnceVariables::findFields(GlobalVariable &Variable) {
  std::optional<std::vector<VariableStore>> Stores = storesTo(Variable);
  if (!Stores)
    return std::nullopt;
  sort(*Stores, [](auto &A, auto &B) { return A.Offset < B.Offset; });
  std::vector<Field> Fields;
  for (ArrayRef<VariableStore> Rest = *Stores; !Rest.empty();) {
    Field &Found = Fields.emplace_back(Field{Rest.front().Offset, 0});
    ArrayRef<VariableStore> Overlapping = Rest.take_while([&](auto &Each) {
      if (Found.Size != 0 && Each.Offset >= Found.Offset + Found.Size)
        return false;
      Found.Size = std::max(Found.Size, Each.Offset + Each.Size - Found.Offset);
      return true;
    });
    readStores(Variable, Overlapping, Found);
    Rest = Rest.drop_front(Overlapping.size());
  }
  return Fields;
}

std::optional<ValueId> SetOnceVariables::read(LoadInst &Load,
                                              const Location &Where,
                                              ValueGraph &Into) {
  auto [Variable, Begin] =
      variableAt(Load.getPointerOperand()).value_or(std::pair(nullptr, 0));
  if (!Variable || Load.isVolatile() || !Load.getType()->isIntegerTy() ||
      Load.getType()->getIntegerBitWidth() % 8 != 0)
    return std::nullopt;
  // The empty entry ends a cycle of variables that are set from one another.
  auto [Entry, IsNew] = Known.try_emplace(Variable);
  if (IsNew)
    Entry->second = findFields(*Variable);
  if (!Entry->second)
    return std::nullopt;

  unsigned Bits = Load.getType()->getIntegerBitWidth();
  uint64_t End = Begin + Bits / 8;
  if (std::optional<uint64_t> Period = periodOf(*Variable);
      Period && End > *Period)
    return std::nullopt;
  std::optional<uint64_t> Unwritten = firstValue(*Variable, Begin, End - Begin);
  if (!Unwritten)
    return std::nullopt;
  auto Copy = [&](ValueId Id) {
    return &Into == &Values ? Id : Into.import(Values, Id);
  };
  std::vector<ValueId> Parts;
  for (const Field &Each : *Entry->second) {
    if (Each.Offset >= End || Each.Offset + Each.Size <= Begin)
      continue;
    if (!Each.Stored)
      return std::nullopt;
    ValueId Part = Copy(*Each.Stored);
    if (Each.MayBeSet) {
      std::optional<uint64_t> First =
          firstValue(*Variable, Each.Offset, Each.Size);
      if (!First)
        return std::nullopt;
      ValueId IsSet = Into.unknown(1, Approximation{Each.WhyUnknown, Where});
      IsSet = Into.both(IsSet, Copy(*Each.MayBeSet));
      Part = Into.select(IsSet, Part,
                         Into.incidental(Into.constant(8 * Each.Size, *First)));
    }
    // Line the field's bytes up with the load's.
    auto Shift = [&](Op Kind, uint64_t Bytes) {
      unsigned Width = Into[Part].Bits;
      if (Bytes != 0)
        Part =
            Into.add({Kind, Width, 0, {Part, Into.constant(Width, 8 * Bytes)}});
    };
    uint64_t From = std::max(Begin, Each.Offset),
             To = std::min(End, Each.Offset + Each.Size);
    Shift(Op::LShr, From - Each.Offset);
    if (unsigned Width = Into[Part].Bits; Width != Bits)
      Part = Into.add({Width < Bits ? Op::ZExt : Op::Trunc, Bits, 0, {Part}});
    Shift(Op::Shl, From - Begin);
    Parts.push_back(Part);
    *Unwritten &= ~(maxUIntN(8 * (To - From)) << 8 * (From - Begin));
  }
  if (*Unwritten != 0 || Parts.empty())
    Parts.push_back(Into.constant(Bits, *Unwritten));
  ValueId Whole = Parts.front();
  for (ValueId Part : drop_begin(Parts))
    Whole = Into.add({Op::Or, Bits, 0, {Whole, Part}});
  return Whole;
}

} // namespace rure
