#include "Objects.h"

#include "Reachability.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <set>

using namespace llvm;

namespace rure {

/// An object that is larger holds data, and no sizes.
constexpr int64_t LargestCopy = 1 << 16;

static StringRef calleeName(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call ? Call->getCalledOperand()->getName() : "";
}

/// malloc, or an operator new that is no placement new.
static bool isAllocation(const Value &V) {
  StringRef Name = calleeName(V);
  return (Name == "malloc" || Name.starts_with("_Zn")) &&
         cast<CallBase>(V).returnDoesNotAlias();
}

static bool isDeallocation(const Value &V) {
  StringRef Name = calleeName(V);
  return Name == "free" || Name.starts_with("_ZdlPv") ||
         Name.starts_with("_ZdaPv");
}

/// Of an object that a trusted function is given and does not keep; else 0.
static uint64_t sizeOfBorrowed(const Use &Passed) {
  const auto *Call = dyn_cast<CallBase>(Passed.getUser());
  unsigned Index = Passed.getOperandNo();
  return Call && Call->isArgOperand(&Passed) && Call->getCalledFunction() &&
                 Call->getCalledFunction()->isDeclaration() &&
                 Call->getCaptureInfo(Index).isRetOnly()
             ? Call->getParamDereferenceableBytes(Index)
             : 0;
}

/// The object of this function that \p Stored is put into, or null.
static Value *localHolderOf(const Use &Stored) {
  auto *Store = dyn_cast<StoreInst>(Stored.getUser());
  Value *Holder = Store && Store->isSimple() && isa<Instruction>(Stored.get())
                      ? getUnderlyingObject(Store->getPointerOperand())
                      : nullptr;
  return Holder && Holder != getUnderlyingObject(Stored.get()) &&
                 (isa<AllocaInst>(Holder) || isAllocation(*Holder))
             ? Holder
             : nullptr;
}

/// Whatever may get at a pointer that \p Holder holds.
static SmallVector<Instruction *> readersOf(Value &Holder) {
  SmallVector<Instruction *> Readers;
  for (SmallVector<Value *> Addresses{&Holder}; !Addresses.empty();) {
    Value *Address = Addresses.pop_back_val();
    for (User *By : Address->users())
      if (auto *Store = dyn_cast<StoreInst>(By); isa<GetElementPtrInst>(By))
        Addresses.push_back(By);
      else if (!Store || Store->getValueOperand() == Address)
        Readers.push_back(cast<Instruction>(By));
  }
  return Readers;
}

/// Unoptimised code keeps each parameter in a variable.
static void promoteVariables(Function &Code) {
  std::vector<AllocaInst *> Variables;
  for (Instruction &Inst : Code.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&Inst);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Dominators(Code);
  PromoteMemToReg(Variables, Dominators);
}

const ObjectForwarder::Accesses *
ObjectForwarder::accessesByCallee(CallBase &Call, unsigned Argument) {
  constexpr unsigned DeepestCall = 16;
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Callee == Call.getFunction() || Argument >= Callee->arg_size() ||
      Depth == DeepestCall)
    return nullptr;
  auto [Summary, IsNew] = Summaries.try_emplace(Callee->getArg(Argument));
  if (IsNew) {
    if (Promoted.insert(Callee).second)
      promoteVariables(*Callee);
    SaveAndRestore Deeper(Depth, Depth + 1);
    Summary->second = accessesThrough(*Callee->getArg(Argument));
  }
  return Summary->second ? &*Summary->second : nullptr;
}

ObjectForwarder::Accesses ObjectForwarder::accessesThrough(Value &Pointer) {
  Accesses Found;
  SmallVector<std::pair<Value *, std::optional<int64_t>>> Pending{
      {&Pointer, 0}};
  while (!Pending.empty()) {
    auto [Address, Offset] = Pending.pop_back_val();
    auto Bytes = [Offset](int64_t Begin, uint64_t Size) {
      return Offset && Begin != INT64_MIN && Size <= LargestCopy
                 ? Range{*Offset + Begin, *Offset + Begin + int64_t(Size)}
                 : Range();
    };
    auto Write = [&](Instruction *By, Range Written) {
      (Written.isKnown() ? Found.Stores : Found.Clobbers)
          .push_back({By, Written});
    };
    for (Use &Each : Address->uses()) {
      auto *By = cast<Instruction>(Each.getUser());
      const DataLayout &Layout = By->getDataLayout();
      auto *Call = dyn_cast<CallBase>(By);
      if (auto *Step = dyn_cast<GetElementPtrInst>(By)) {
        APInt Further(64, Offset.value_or(0));
        bool IsKnown = Offset &&
                       Step->accumulateConstantOffset(Layout, Further) &&
                       Further.ule(LargestCopy);
        Pending.emplace_back(Step, IsKnown
                                       ? std::optional(Further.getSExtValue())
                                       : std::nullopt);
      } else if (auto *Load = dyn_cast<LoadInst>(By)) {
        if (Range Read = Bytes(0, Layout.getTypeStoreSize(Load->getType()));
            Read.isKnown() && Load->isSimple())
          Found.Loads.push_back({Load, Read});
      } else if (auto *Store = dyn_cast<StoreInst>(By);
                 Store && Store->isSimple() &&
                 Store->getValueOperand() != Address) {
        Write(By, Bytes(0, Layout.getTypeStoreSize(Store->getAccessType())));
      } else if (Value *Holder = localHolderOf(Each)) {
        for (Instruction *Reader : readersOf(*Holder))
          Found.Clobbers.push_back({Reader, {}});
      } else if (auto *Fill = dyn_cast<MemIntrinsic>(By)) {
        std::optional<APInt> Size = Fill->getLengthInBytes();
        if (&Each == &Fill->getRawDestUse())
          Write(By, Size ? Bytes(0, Size->getZExtValue()) : Range());
      } else if (isa<ReturnInst>(By)) {
        Found.IsReturned = true;
      } else if (isa<ICmpInst, LifetimeIntrinsic>(By) || isDeallocation(*By)) {
        continue;
      } else if (const Accesses *Inside =
                     Call && Call->isArgOperand(&Each)
                         ? accessesByCallee(*Call, Each.getOperandNo())
                         : nullptr) {
        std::set<std::pair<int64_t, int64_t>> Distinct;
        for (const auto &[Gone, Part] :
             concat<const Access>(Inside->Stores, Inside->Clobbers))
          if (Distinct.emplace(Part.Begin, Part.End).second)
            Found.Clobbers.push_back(
                {By, Bytes(Part.Begin, uint64_t(Part.End) - Part.Begin)});
        if (Inside->IsReturned && Call->getType()->isPointerTy())
          Pending.emplace_back(Call, std::nullopt);
        else if (Inside->IsReturned)
          Found.Clobbers.push_back({By, {}});
      } else if (uint64_t Size = sizeOfBorrowed(Each)) {
        if (!Call->onlyReadsMemory(Each.getOperandNo()))
          Found.Clobbers.push_back({By, Bytes(0, Size)});
        if (Call->getType()->isPointerTy())
          Pending.emplace_back(Call, std::nullopt);
      } else {
        Found.Clobbers.push_back({By, {}});
      }
    }
  }
  return Found;
}

bool expandCopiesTo(Value &Object) {
  constexpr uint64_t MostElements = 16;
  bool Changed = false;
  for (User *By : to_vector(Object.users())) {
    auto *Copy = dyn_cast<MemTransferInst>(By);
    if (!Copy || !isAllocation(Object) || Copy->getRawDest() != &Object ||
        Copy->getRawSource() == &Object || !Copy->getLengthInBytes())
      continue;
    uint64_t Size = Copy->getLengthInBytes()->getZExtValue();
    uint64_t Width = Copy->getSourceAlign().valueOrOne() >= Align(8) ? 8 : 4;
    if (Size % Width != 0 || Size / Width > MostElements)
      continue;
    IRBuilder<> Builder(Copy);
    Type *Element = Builder.getIntNTy(8 * Width);
    SmallVector<Value *> Loaded;
    for (uint64_t I = 0; I != Size / Width; ++I)
      Loaded.push_back(Builder.CreateLoad(
          Element,
          Builder.CreateConstGEP1_64(Element, Copy->getRawSource(), I)));
    for (auto [I, Each] : enumerate(Loaded))
      Builder.CreateStore(Each,
                          Builder.CreateConstGEP1_64(Element, &Object, I));
    Copy->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

bool ObjectForwarder::forward(Value &Object) {
  if (!isa<AllocaInst>(Object) && !isAllocation(Object))
    return false;
  Function &Code = *cast<Instruction>(Object).getFunction();
  // A callee that calls back must not rewrite this function while it is read.
  Promoted.insert(&Code);
  Accesses All = accessesThrough(Object);
  Precedence Order;
  erase_if(All.Loads, [&](const Access &Load) {
    auto Overlaps = [&](const Access &A) {
      return A.Bytes.overlaps(Load.Bytes);
    };
    return none_of(All.Stores, Overlaps) ||
           any_of(All.Clobbers, [&](const Access &Clobber) {
             return Overlaps(Clobber) &&
                    Order.mayPrecede(*Clobber.By, *Load.By);
           });
  });
  if (All.Loads.empty())
    return false;

  IRBuilder<> Builder(&Code.getEntryBlock().front());
  Value *Copy = Builder.CreateAlloca(
      ArrayType::get(Builder.getInt8Ty(), 2 * LargestCopy));
  auto InCopy = [&](const Access &Original) {
    Builder.SetInsertPoint(Original.By);
    return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Copy,
                                      Original.Bytes.Begin);
  };
  for (const Access &Store : All.Stores) {
    Instruction *Again = Store.By->clone();
    Again->setOperand(isa<StoreInst>(Again) ? 1 : 0, InCopy(Store));
    Again->insertBefore(Store.By->getIterator());
  }
  for (const Access &Load : All.Loads)
    Load.By->setOperand(0, InCopy(Load));
  return true;
}

} // namespace rure
