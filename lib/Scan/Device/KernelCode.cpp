#include "KernelCode.h"

#include "DeviceValueReader.h"
#include "StridedOffsets.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rure {
namespace {

/// An unrolled kernel has thousands, and the first ones tell as much.
constexpr size_t MostSharedAccesses = 24, MostStridedOffsets = 6;
constexpr unsigned SharedAddressSpace = 3;

/// The trap that a grid barrier runs into when the launch was not cooperative.
bool isGridBarrier(const Instruction &Inst) {
  if (!match(&Inst, m_Intrinsic<Intrinsic::trap>()))
    return false;
  for (const DILocation *Loc = Inst.getDebugLoc(); Loc;
       Loc = Loc->getInlinedAt())
    if (StringRef Name = Loc->getScope()->getSubprogram()->getName();
        (Name == "sync" || Name == "barrier_arrive") &&
        Loc->getFilename().ends_with("/cooperative_groups.h"))
      return true;
  return false;
}

bool isRegister(const Value *V, Op Kind, unsigned Axis) {
  while (isa<ZExtInst, SExtInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  std::optional<ValueNode> Register = gridRegister(V);
  return Register && Register->Kind == Kind && Register->Number == Axis;
}

/// blockIdx * blockDim, in any order and width.
bool isBlockOffset(Value *V, unsigned Axis) {
  Value *A = nullptr, *B = nullptr;
  return match(V, m_ZExtOrSExtOrSelf(m_Mul(m_Value(A), m_Value(B)))) &&
         ((isRegister(A, Op::BlockIndex, Axis) &&
           isRegister(B, Op::BlockDim, Axis)) ||
          (isRegister(B, Op::BlockIndex, Axis) &&
           isRegister(A, Op::BlockDim, Axis)));
}

/// The same, plus threadIdx.
bool isGlobalIndex(Value *V, unsigned Axis) {
  Value *A = nullptr, *B = nullptr;
  return match(V, m_ZExtOrSExtOrSelf(m_Add(m_Value(A), m_Value(B)))) &&
         ((isBlockOffset(A, Axis) && isRegister(B, Op::ThreadIndex, Axis)) ||
          (isBlockOffset(B, Axis) && isRegister(A, Op::ThreadIndex, Axis)));
}

class KernelReader {
public:
  KernelReader(Function &Code, Locator &Where, KernelBody &Body)
      : Code(Code), Where(Where), Body(Body), Reader(Code, Body.Values) {}

  void read() {
    for (const Argument &Parameter : Code.args())
      Body.ParameterNames.push_back(Parameter.getName().str());
    for (BasicBlock *Block : Reader.blocks())
      for (Instruction &Inst : *Block) {
        if (Value *Address = getLoadStorePointerOperand(&Inst))
          readAccess(Inst, Address, getLoadStoreType(&Inst));
        else if (auto *Atomic = dyn_cast<AtomicRMWInst>(&Inst))
          readAccess(Inst, Atomic->getPointerOperand(), Atomic->getType());
        else if (auto *Compare = dyn_cast<ICmpInst>(&Inst))
          readLimit(*Compare);
        else if (isGridBarrier(Inst))
          readBarrier(Inst);
        else if (auto *Element = dyn_cast<GetElementPtrInst>(&Inst))
          readOffsets(*Element);
        for (unsigned Axis = 0; Axis != 3; ++Axis)
          Body.IndexesByBlockSize |= isBlockOffset(&Inst, Axis);
        if (assemblyOf(&Inst).contains("exit;"))
          Running = Body.Values.input(1);
      }
  }

private:
  ValueId guardOf(Instruction &Inst) {
    ValueId Guard = Reader.guard(Inst.getParent());
    return Running ? Body.Values.both(*Running, Guard) : Guard;
  }

  std::optional<Location> locationOf(const Instruction &Inst) {
    if (const DILocation *Frame = Where.userFrame(Inst.getDebugLoc()))
      return Where.of(*Frame);
    // A library's kernel has no such frame.
    if (const DILocation *Loc = Inst.getDebugLoc(); Loc && Loc->getLine() != 0)
      return Where.of(*Loc);
    return std::nullopt;
  }

  void readAccess(Instruction &Inst, Value *Address, Type *Accessed) {
    const DataLayout &Layout = Code.getDataLayout();
    SmallVector<GEPOperator *> Steps;
    for (Address = Address->stripPointerCasts();
         auto *Step = dyn_cast<GEPOperator>(Address);
         Address = Step->getPointerOperand()->stripPointerCasts())
      Steps.push_back(Step);
    auto *Array = dyn_cast<GlobalVariable>(Address);
    if (!Array || !Array->isDeclaration() ||
        Array->getAddressSpace() != SharedAddressSpace ||
        Layout.getTypeAllocSize(Array->getValueType()) != 0 ||
        Body.SharedAccesses.size() == MostSharedAccesses)
      return;
    std::optional<Location> At = locationOf(Inst);
    std::optional<ValueId> Offset = At ? offsetOf(Steps) : std::nullopt;
    if (Offset)
      Body.SharedAccesses.push_back(
          {demangle(Array->getName()), *At, guardOf(Inst), *Offset,
           static_cast<unsigned>(Layout.getTypeStoreSize(Accessed))});
  }

  std::optional<ValueId> offsetOf(ArrayRef<GEPOperator *> Steps) {
    const DataLayout &Layout = Code.getDataLayout();
    ValueGraph &Graph = Body.Values;
    ValueId Sum = Graph.constant(64, 0);
    auto Add = [&](ValueId Term) {
      Sum = Graph.add({Op::Add, 64, 0, {Sum, Term}});
    };
    for (GEPOperator *Step : Steps) {
      SmallMapVector<Value *, APInt, 4> Indexes;
      APInt Fixed(Layout.getIndexTypeSizeInBits(Step->getType()), 0);
      if (!Step->collectOffset(Layout, Fixed.getBitWidth(), Indexes, Fixed))
        return std::nullopt;
      Add(Graph.constant(64, Fixed.getSExtValue()));
      for (auto &[Index, Stride] : Indexes) {
        ValueId Position = Reader.readAs(Index, 64);
        ValueId Scale = Graph.constant(64, Stride.getSExtValue());
        Add(Graph.add({Op::Mul, 64, 0, {Position, Scale}}));
      }
    }
    return Sum;
  }

  void readOffsets(GetElementPtrInst &Address) {
    if (Products.size() == MostStridedOffsets)
      return;
    for (const NarrowOffset &Found : stridedOffsetsOf(Address)) {
      std::optional<Location> At = locationOf(*Found.Product);
      if (!At || Products.size() == MostStridedOffsets ||
          !Products.insert(Found.Product).second)
        continue;
      ValueId Offset = Reader.read(Found.Offset);
      // What a loop adds is small beside the product.
      if (Body.Values.dependsOn(Offset, Op::Unknown))
        Offset = Reader.read(Found.Product);
      Body.StridedOffsets.push_back({*At, guardOf(Address), Offset,
                                     Found.IsSigned,
                                     unsigned(Found.ElementBytes)});
    }
  }

  void readBarrier(Instruction &Inst) {
    std::optional<Location> At = locationOf(Inst);
    if (At && none_of(Body.GridBarriers, [&](const GridBarrier &Known) {
          return Known.Where == *At;
        }))
      Body.GridBarriers.push_back({*At, guardOf(Inst)});
  }

  /// Calls that were not inlined may step by the size of the grid too.
  bool mayStride(unsigned Axis) {
    return any_of(instructions(Code), [&](Instruction &Inst) {
      auto *Call = dyn_cast<CallBase>(&Inst);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      return isRegister(&Inst, Op::GridDim, Axis) ||
             (Callee && !Callee->isDeclaration()) ||
             (isa<PHINode>(Inst) &&
              any_of(Inst.operand_values(),
                     [&](Value *Start) { return isGlobalIndex(Start, Axis); }));
    });
  }

  void readLimit(ICmpInst &Compare) {
    if (Compare.isEquality())
      return;
    for (unsigned Side = 0; Side != 2; ++Side) {
      Value *Bound = nullptr;
      match(Compare.getOperand(1 - Side), m_ZExtOrSExtOrSelf(m_Value(Bound)));
      auto *Parameter = dyn_cast<Argument>(Bound);
      std::optional<Location> At =
          Parameter ? locationOf(Compare) : std::nullopt;
      for (unsigned Axis = 0; At && Axis != 3; ++Axis)
        if (isGlobalIndex(Compare.getOperand(Side), Axis) && !mayStride(Axis))
          Body.IndexLimits.push_back({*At, Axis, Parameter->getArgNo()});
    }
  }

  Function &Code;
  Locator &Where;
  KernelBody &Body;
  DeviceValueReader Reader;
  SmallPtrSet<const Instruction *, 8> Products;
  /// After assembly that may end the thread: that it has not.
  std::optional<ValueId> Running;
};

} // namespace

void readKernelCode(Function &Code, Locator &Where, KernelBody &Body) {
  KernelReader(Code, Where, Body).read();
}

} // namespace rure
