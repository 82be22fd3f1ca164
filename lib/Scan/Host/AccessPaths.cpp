#include "AccessPaths.h"

#include "HostModule.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace rure {

static std::pair<Value *, int64_t> baseOf(Value *Address,
                                          const DataLayout &Layout) {
  APInt Offset(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
  Value *Base = Address->stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  return {Base, Offset.getSExtValue()};
}

AccessPaths::AccessPaths(Function &Code, HostModule &Host)
    : Host(Host), Layout(Code.getDataLayout()) {
  constexpr uint64_t AnySize = INT32_MAX;
  auto Add = [&](Instruction &By, Value *Address, uint64_t Size) {
    auto [Base, Offset] = baseOf(Address, Layout);
    Writes[Base].push_back({&By, Offset, Size});
  };
  for (Instruction &Inst : instructions(Code))
    if (auto *Store = dyn_cast<StoreInst>(&Inst)) {
      // A handle that is moved from is left with a constant.
      Value *Stored = Store->getValueOperand();
      if (!isa<Constant>(Stored) || !Stored->getType()->isPointerTy())
        Add(Inst, Store->getPointerOperand(),
            Layout.getTypeStoreSize(Stored->getType()));
    } else if (auto *Fill = dyn_cast<MemIntrinsic>(&Inst)) {
      std::optional<APInt> Size = Fill->getLengthInBytes();
      Add(Inst, Fill->getRawDest(), Size ? Size->getZExtValue() : AnySize);
    } else if (auto *Call = dyn_cast<CallBase>(&Inst);
               Call && Call->hasStructRetAttr()) {
      Add(Inst, Call->getArgOperand(0), AnySize);
    }
}

unsigned AccessPaths::part(unsigned Whole, int64_t Which, const void *By) {
  return Numbers.try_emplace({Whole, Which, By}, Numbers.size() + 1)
      .first->second;
}

std::optional<unsigned> AccessPaths::of(Value *V, Likeness Kept) {
  if (auto *Parameter = dyn_cast<Argument>(V)) {
    // A callback gets what the program passes it.
    const Function &Code = *Parameter->getParent();
    if (Code.getName() == "main" ||
        (!Code.use_empty() && Code.isDiscardableIfUnused()))
      return std::nullopt;
    return part(0, Parameter->getArgNo());
  }
  if (auto *Load = dyn_cast<LoadInst>(V))
    return contents(Load->getPointerOperand(), 0, Kept);
  if (isa<PtrToIntInst, IntToPtrInst>(V))
    return of(cast<CastInst>(V)->getOperand(0), Kept);
  auto *Element = dyn_cast<GEPOperator>(V);
  std::optional<unsigned> Array =
      Element ? of(Element->getPointerOperand(), Kept) : std::nullopt;
  if (Array)
    for (Value *Index : Element->indices())
      Array = part(*Array, 0, Index);
  return Array;
}

std::optional<unsigned> AccessPaths::writtenBy(const Write &Source,
                                               int64_t Offset, Likeness Kept) {
  if (auto *Copy = dyn_cast<MemTransferInst>(Source.By))
    return contents(Copy->getRawSource(), Offset - Source.Offset, Kept);
  if (Offset != Source.Offset)
    return std::nullopt;
  if (auto *Store = dyn_cast<StoreInst>(Source.By))
    return of(Store->getValueOperand(), Kept);
  auto *Call = cast<CallBase>(Source.By);
  const Function *Callee = Call->getCalledFunction();
  using enum FunctionModel::Role;
  if (Callee && Call->arg_size() > 1 &&
      Call->getArgOperand(1)->getType()->isPointerTy() &&
      (Host.hasRole(*Callee, Copies) ||
       (Kept == Likeness::Shape && Host.hasRole(*Callee, SameShape))))
    return contents(Call->getArgOperand(1), 0, Kept);
  return std::nullopt;
}

std::optional<unsigned> AccessPaths::contents(Value *Address, int64_t Further,
                                              Likeness Kept) {
  auto [Base, Offset] = baseOf(Address, Layout);
  Offset += Further;
  // The entry ends the cycle of "x = x.contiguous()", with what x starts as.
  auto [Known, IsNew] = Contents.try_emplace({Base, Offset, Kept});
  std::optional<unsigned> &Only = Known->second;
  if (!IsNew)
    return Only;
  if (!isa<AllocaInst>(Base)) {
    std::optional<unsigned> Object = of(Base, Kept);
    if (!Object)
      return std::nullopt;
    Only = part(*Object, Offset, this);
  }
  for (const Write &Each : Writes.lookup(Base)) {
    if (Offset < Each.Offset || uint64_t(Offset - Each.Offset) >= Each.Size)
      continue;
    std::optional<unsigned> Written = writtenBy(Each, Offset, Kept);
    if (!Written || Only.value_or(*Written) != Written)
      return Only = std::nullopt;
    Only = Written;
  }
  return Only;
}

} // namespace rure
