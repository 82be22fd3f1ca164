#include "Arguments.h"

#include "Markers.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace rure {

static bool isOnHostHeap(Value *Start) {
  return any_of(ArrayRef<StringRef>{"malloc", "calloc", "aligned_alloc",
                                    "_Znwm", "_Znam"},
                [&](StringRef Name) { return asCallOf(Start, Name); });
}

/// Such a program may map any of its memory into the device.
static bool registersHostMemory(const Module &Code) {
  return any_of(Code, [](const Function &Each) {
    return Each.getName().contains("HostRegister");
  });
}

PassedPointer ArgumentReader::pointerOf(Value *Address) {
  ValueGraph &Graph = Reader.graph();
  const Function &Within = *Reader.blocks().front()->getParent();
  PassedPointer Found;
  SmallMapVector<Value *, APInt, 4> Indexes;
  APInt Fixed(64, 0);
  for (; auto *Element = dyn_cast<GEPOperator>(Address);
       Address = Element->getPointerOperand())
    Element->collectOffset(Within.getDataLayout(), 64, Indexes, Fixed);
  Found.Offset = Graph.constant(64, Fixed.getZExtValue());
  for (auto &[Index, Stride] : Indexes) {
    ValueId Position = Reader.readAs(Index, 64);
    ValueId Bytes =
        Graph.add({Op::Mul,
                   64,
                   0,
                   {Position, Graph.constant(64, Stride.getZExtValue())}});
    Found.Offset = Graph.add({Op::Add, 64, 0, {Found.Offset, Bytes}});
  }
  Found.Identity =
      Identities.try_emplace(Address, Identities.size()).first->second;

  if (auto *Parameter = dyn_cast<Argument>(Address)) {
    Found.FromParameter = Parameter->getArgNo();
  } else if (CallBase *Call = asCallOf(Address, marker::Pointer)) {
    Found.Into = Allocator::Device;
    Found.Bytes = Reader.read(Call->getArgOperand(0));
  } else if ((isOnHostHeap(Address) || isa<AllocaInst>(Address)) &&
             !registersHostMemory(*Within.getParent())) {
    Found.Into = Allocator::Host;
  }
  if (Found.Into != Allocator::Unknown)
    Found.Where = Reader.locationOf(*Address);
  return Found;
}

void ArgumentReader::add(ArgumentSlot Slot, Value *Passed,
                         ArgumentValues &Numbers,
                         std::vector<PassedPointer> &Pointers) {
  if (!ValueReader::canRead(Passed) || isa<UndefValue>(Passed))
    return;
  bool IsNumber =
      Passed->getType()->isIntegerTy() || isa<ConstantPointerNull>(Passed);
  if (IsNumber || Reader.valueIfRead(Passed))
    Numbers.emplace_back(Slot, Reader.read(Passed));
  if (!IsNumber)
    Pointers.emplace_back(pointerOf(Passed)).Slot = Slot;
}

void ArgumentReader::read(CallBase &Marker, Launch &Into) {
  Use *Next = Marker.arg_begin();
  auto Number = [&] { return int(cast<ConstantInt>(Next++)->getSExtValue()); };
  if (int Elements = Number(); Elements >= 0)
    for (ArrayElement &Each : Into.ArgumentArray.emplace(Elements))
      Each = {ValueType(Number()), uint64_t(Number())};
  while (Next != Marker.arg_end()) {
    ArgumentSlot Slot{unsigned(Number()), unsigned(Number())};
    add(Slot, *Next++, Into.Arguments, Into.Pointers);
  }
}

void ArgumentReader::read(CallBase &Call, OutsideCall &Into) {
  for (Use &Passed : Call.args())
    if (!Call.isByValArgument(Passed.getOperandNo()))
      add({Passed.getOperandNo()}, Passed, Into.Arguments, Into.Pointers);
}

void matchParameters(const Kernel &Launched, Launch &Found) {
  if (Found.ArgumentArray)
    return;
  auto IsLost = [&](ArgumentSlot Slot) {
    return Slot.Position >= Launched.HostArguments.size() ||
           !Launched.HostArguments[Slot.Position];
  };
  auto Match = [&](ArgumentSlot &Slot) {
    ArgumentSlot Part = *Launched.HostArguments[Slot.Position];
    Slot = {Part.Position, Part.Offset + Slot.Offset};
  };
  erase_if(Found.Arguments, [&](auto &Each) { return IsLost(Each.first); });
  erase_if(Found.Pointers, [&](auto &Each) { return IsLost(Each.Slot); });
  for_each(make_first_range(Found.Arguments), Match);
  for (PassedPointer &Each : Found.Pointers)
    Match(Each.Slot);
}

} // namespace rure
