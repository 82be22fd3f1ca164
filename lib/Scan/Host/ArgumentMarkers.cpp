// The half of Arguments.h that writes the markers.

#include "Arguments.h"

#include "HostModule.h"
#include "Markers.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace rure {
namespace {

/// Each member that is followed slows the scan, and long arrays hold data.
constexpr size_t MostMembers = 64, LongestArray = 8;

ValueType valueTypeOf(const Type *Of) {
  return !Of                       ? ValueType::Other
         : Of->isIntegerTy()       ? ValueType::Signed
         : Of->isFloatingPointTy() ? ValueType::Real
         : Of->isPointerTy()       ? ValueType::Pointer
                                   : ValueType::Other;
}

class MarkerBuilder {
public:
  MarkerBuilder(CallBase &Before, int Elements)
      : Builder(&Before), Layout(Before.getDataLayout()) {
    addNumber(Elements);
  }

  void addElement(Type *Held) {
    addNumber(int(valueTypeOf(Held)));
    addNumber(Held ? Layout.getTypeAllocSize(Held).getFixedValue() : 0);
  }

  void addValue(ArgumentSlot Slot, Value *Passed) {
    addNumber(Slot.Position);
    addNumber(Slot.Offset);
    Operands.push_back(Passed);
  }

  /// The numbers and pointers in the \p Held at \p Start.
  void addContents(ArgumentSlot Slot, Value *Start, Type *Held) {
    auto At = [&](uint64_t Offset) {
      return ArgumentSlot{Slot.Position, unsigned(Slot.Offset + Offset)};
    };
    if (auto *Record = dyn_cast<StructType>(Held)) {
      for (auto [Index, Member] : enumerate(Record->elements()))
        addContents(At(Layout.getStructLayout(Record)->getElementOffset(Index)),
                    Start, Member);
    } else if (Held->isArrayTy()) {
      Type *Element = Held->getArrayElementType();
      // clang pads a struct with arrays of bytes.
      if (Held->getArrayNumElements() <= LongestArray &&
          !Element->isIntegerTy(8))
        for (uint64_t Index : seq(Held->getArrayNumElements()))
          addContents(At(Index * Layout.getTypeAllocSize(Element)), Start,
                      Element);
    } else if (Held->isIntOrPtrTy() && Members++ < MostMembers) {
      addValue(Slot, Builder.CreateLoad(
                         Held, Builder.CreateConstInBoundsGEP1_64(
                                   Builder.getInt8Ty(), Start, Slot.Offset)));
    }
  }

  void finish() {
    Builder.CreateCall(
        Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
            marker::Arguments,
            FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/true)),
        Operands);
  }

private:
  void addNumber(int Number) { Operands.push_back(Builder.getInt32(Number)); }

  IRBuilder<> Builder;
  const DataLayout &Layout;
  SmallVector<Value *> Operands;
  size_t Members = 0;
};

bool takesArgumentArray(const CallBase &Call, HostModule &Host) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee ? Host.libraryName(*Callee) : "";
  return (Name.consume_front("cuda") || Name.consume_front("cu")) &&
         (Name.starts_with("LaunchKernel") ||
          Name.starts_with("LaunchCooperativeKernel"));
}

/// Null behind a pointer or a reference.
Type *typeAt(Value *Address) {
  if (auto *Variable = dyn_cast<AllocaInst>(Address))
    return Variable->getAllocatedType();
  if (auto *Variable = dyn_cast<GlobalVariable>(Address))
    return Variable->getValueType()->isSized() ? Variable->getValueType()
                                               : nullptr;
  if (auto *Parameter = dyn_cast<Argument>(Address))
    return Parameter->getParamByValType();
  auto *Member = dyn_cast<GetElementPtrInst>(Address);
  return Member && Member->getSourceElementType()->isStructTy() &&
                 Member->getNumIndices() == 2
             ? Member->getResultElementType()
             : nullptr;
}

/// The one store to each element of \p Array, which nothing but launches reads.
/// Empty otherwise.
std::vector<StoreInst *> elementStores(AllocaInst &Array, HostModule &Host) {
  constexpr uint64_t PointerBytes = 8;
  std::vector<StoreInst *> Stores(
      Array.getAllocatedType()->getArrayNumElements());
  for (SmallVector<Value *> Addresses{&Array}; !Addresses.empty();) {
    Value *Address = Addresses.pop_back_val();
    APInt Offset(64, 0);
    if (Address->stripAndAccumulateConstantOffsets(Array.getDataLayout(),
                                                   Offset, true) != &Array)
      return {};
    uint64_t Index = Offset.getZExtValue() / PointerBytes;
    for (User *By : Address->users()) {
      auto *Store = dyn_cast<StoreInst>(By);
      auto *Call = dyn_cast<CallBase>(By);
      if (isa<GetElementPtrInst>(By))
        Addresses.push_back(By);
      else if (Store && Store->getPointerOperand() == Address &&
               Index < Stores.size() && !Stores[Index])
        Stores[Index] = Store;
      else if (!Call || Index != 0 ||
               !(Call->isLifetimeStartOrEnd() ||
                 takesArgumentArray(*Call, Host)))
        return {};
    }
  }
  return is_contained(Stores, nullptr) ? std::vector<StoreInst *>() : Stores;
}

void markArgumentArray(CallBase &Launch, AllocaInst &Array, HostModule &Host) {
  std::vector<StoreInst *> Stores = elementStores(Array, Host);
  DominatorTree Dominators(*Launch.getFunction());
  if (Stores.empty() || any_of(Stores, [&](const StoreInst *Store) {
        return !Dominators.dominates(Store, &Launch);
      }))
    return;
  MarkerBuilder Marker(Launch, Stores.size());
  for (StoreInst *Store : Stores)
    Marker.addElement(typeAt(Store->getValueOperand()));
  for (auto [Position, Store] : enumerate(Stores))
    if (Type *Held = typeAt(Store->getValueOperand()))
      Marker.addContents({unsigned(Position)}, Store->getValueOperand(), Held);
  Marker.finish();
}

} // namespace

void markStubArguments(CallBase &Stub) {
  MarkerBuilder Marker(Stub, -1);
  for (Use &Passed : Stub.args()) {
    unsigned Position = Passed.getOperandNo();
    if (Type *Held = Stub.getParamByValType(Position))
      Marker.addContents({Position}, Passed, Held);
    else
      Marker.addValue({Position}, Passed);
  }
  Marker.finish();
}

void markArgumentArrays(Function &Launcher, HostModule &Host) {
  for (Instruction &Inst : instructions(Launcher)) {
    auto *Call = dyn_cast<CallBase>(&Inst);
    if (!Call || !takesArgumentArray(*Call, Host))
      continue;
    // cuLaunchKernel ends with another array, of options and their values.
    bool HasOptions = Host.libraryName(*Call->getCalledFunction())
                          .starts_with("cuLaunchKernel");
    for (Value *Passed : drop_end(Call->args(), HasOptions))
      if (auto *Array = dyn_cast<AllocaInst>(Passed->stripPointerCasts());
          Array && Array->getAllocatedType()->isArrayTy() &&
          Array->getAllocatedType()->getArrayElementType()->isPointerTy())
        markArgumentArray(*Call, *Array, Host);
  }
}

} // namespace rure
