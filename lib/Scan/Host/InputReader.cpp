#include "InputReader.h"

#include "HostModule.h"
#include "HostValueReader.h"
#include "Markers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rure {

/// No GPU addresses more, and so a size is never negative.
constexpr unsigned SizeBits = 48;

static uint64_t numberAt(CallBase &Call, unsigned Index) {
  return cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue();
}

static ValueId resized(ValueGraph &Graph, ValueId Id, unsigned Bits) {
  unsigned Own = Graph[Id].Bits;
  return Own == Bits
             ? Id
             : Graph.add({Own < Bits ? Op::ZExt : Op::Trunc, Bits, 0, {Id}});
}

AccessPaths &InputReader::paths() {
  if (!Paths) {
    Paths.emplace(Code, Reader.module());
    findReshaping();
  }
  return *Paths;
}

static bool hasRunTimeIndex(const User *Element) {
  const auto *Address = dyn_cast<GetElementPtrInst>(Element);
  return Address && (!Address->hasAllConstantIndices() ||
                     any_of(Address->users(), hasRunTimeIndex));
}

void InputReader::findReshaping() {
  for (Instruction &Inst : instructions(Code)) {
    auto *Call = dyn_cast<CallBase>(&Inst);
    if (!Call || !Call->getCalledFunction())
      continue;
    if (Reader.module().hasRole(*Call->getCalledFunction(),
                                FunctionModel::Role::Resizes)) {
      if (auto Tensor =
              Paths->contents(Call->getArgOperand(0), 0, Likeness::Shape))
        Resized.insert(*Tensor);
    } else if ((asCallOf(Call, marker::Shape) &&
                any_of(Call->users(), hasRunTimeIndex)) ||
               (asCallOf(Call, marker::Tensor) &&
                numberAt(*Call, 2) == marker::AnyExtent &&
                !isa<Constant>(Call->getArgOperand(3)) &&
                any_of(Call->users(), IsaPred<ICmpInst>))) {
      if (auto Tensor = Paths->of(Call->getArgOperand(0), Likeness::Shape))
        IndexedFreely.insert(*Tensor);
    }
  }
}

void InputReader::add(Value &V, EntryInput Input) {
  if (Sources.try_emplace(Input.Value, &V).second)
    Found.push_back(Input);
}

std::optional<int64_t> InputReader::rankOf(unsigned Tensor) {
  std::optional<int64_t> Only;
  for (CallBase *Query :
       callsOf(*Code.getParent()->getFunction(marker::Tensor)))
    if (Query->getFunction() == &Code && numberAt(*Query, 2) == marker::Rank &&
        paths().of(Query->getArgOperand(0), Likeness::Shape) == Tensor)
      for (User *By : Query->users()) {
        CmpPredicate Test;
        uint64_t Rank = 0;
        if (!match(By, m_ICmp(Test, m_Value(), m_ConstantInt(Rank))) ||
            !ICmpInst::isEquality(Test))
          continue;
        if (Only.value_or(Rank) != int64_t(Rank))
          return std::nullopt;
        Only = Rank;
      }
  return Only;
}

ValueId InputReader::readTensor(Value &Query, Value *Handle, InputKind Kind,
                                unsigned Number, Value *Axis) {
  ValueGraph &Graph = Reader.graph();
  bool IsSize = Kind != InputKind::Property;
  unsigned Bits = IsSize ? SizeBits : 64;
  std::optional<unsigned> Tensor = paths().of(
      Handle, IsSize || Number == marker::Rank ? Likeness::Shape
                                               : Likeness::Everything);
  if (!Tensor || Resized.contains(*Tensor)) {
    ValueId Id = Reader.unknownFrom(*Handle, Query, Bits);
    if (IsSize && !Tensor)
      Found.push_back({Id, InputKind::Derived, Paths->part(0, -1, &Query)});
    return resized(Graph, Id, 64);
  }

  auto *Fixed = dyn_cast<ConstantInt>(Axis);
  int64_t Which = Fixed ? Fixed->getSExtValue() : 0;
  if (Which < 0 && Number == marker::AnyExtent)
    Which += rankOf(*Tensor).value_or(0);
  unsigned OfKind = Paths->part(*Tensor, Number, &Code);
  ValueId Id = Graph.input(Bits);
  add(Query, {Id, Kind, Paths->part(OfKind, Which, Fixed ? nullptr : Axis),
              IsSize ? *Tensor : 0});
  return resized(Graph, Id, 64);
}

/// The size, or whether that is 0.
ValueId InputReader::readContainer(CallBase &Query) {
  ValueGraph &Graph = Reader.graph();
  Value *Object = Query.getArgOperand(0);
  // The two words are the ends of its elements, and neither may be written.
  std::optional<unsigned> End = paths().contents(Object, 8, Likeness::Shape);
  ValueId Size = 0;
  if (End && Paths->contents(Object, 0, Likeness::Shape)) {
    Size = Graph.input(SizeBits);
    add(Query, {Size, InputKind::Count, Paths->part(*End, 0, &Code), *End});
  } else {
    Size = Graph.unknown(SizeBits, Approximation{Approximation::Kind::LostValue,
                                                 Reader.locationOf(Query)});
  }
  return Query.getType()->isIntegerTy(1)
             ? Graph.equal(Size, Graph.constant(SizeBits, 0))
             : resized(Graph, Size, Query.getType()->getIntegerBitWidth());
}

std::optional<ValueId> InputReader::readQuery(Value *V) {
  if (CallBase *Query = asCallOf(V, marker::Tensor))
    return readTensor(*V, Query->getArgOperand(0),
                      InputKind(numberAt(*Query, 1)), numberAt(*Query, 2),
                      Query->getArgOperand(3));
  if (auto *Call = dyn_cast<CallBase>(V);
      Call && Call->getCalledFunction() && V->getType()->isIntegerTy() &&
      Reader.module().hasRole(*Call->getCalledFunction(),
                              FunctionModel::Role::Container))
    return readContainer(*Call);
  auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->getType()->isIntegerTy(64))
    return std::nullopt;
  APInt Offset(64, 0);
  CallBase *Shape =
      asCallOf(Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
                   Code.getDataLayout(), Offset, /*AllowNonInbounds=*/true),
               marker::Shape);
  if (!Shape)
    return std::nullopt;
  return readTensor(*V, Shape->getArgOperand(0), InputKind::Extent,
                    marker::AnyExtent,
                    ConstantInt::get(V->getType(), Offset.sdiv(8)));
}

void InputReader::note(Value &V, ValueId Id) {
  const ValueGraph &Graph = Reader.graph();
  const Approximation *Why = Graph.approximationOf(Graph[Id]);
  auto *Call = dyn_cast<CallBase>(&V);
  if (isa<LoadInst>(V) && V.getType()->isPointerTy())
    Pointers[Id] = &V;
  if (!V.getType()->isIntegerTy() ||
      V.getType()->getIntegerBitWidth() != Graph[Id].Bits)
    return;
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  HostModule &Host = Reader.module();
  std::optional<unsigned> Path;
  if (isa<CmpInst, FPToSIInst, FPToUIInst>(V)) {
    Unfollowed[Id] = cast<Instruction>(&V);
  } else if (!Call) {
    Path = paths().of(&V, Likeness::Everything);
  } else if (Callee && Host.isStandard(*Callee)) {
    // atoi of an argument, and the like.
    if (Host.modelOf(*Callee))
      Unfollowed[Id] = Call;
    else if (!Why)
      Path = paths().part(0, -1, &V);
  } else if (!Callee || !(isModel(*Callee) || Host.isCuda(*Callee))) {
    Unfollowed[Id] = Call;
    // "int64_t rows(const Tensor *)", in a file that is not in sight.
    if (Callee && Host.isExternal(*Callee) && Graph[Id].Bits == 64 &&
        Call->arg_size() == 1 && Callee->getArg(0)->getType()->isPointerTy())
      if (auto Object = paths().of(Call->getArgOperand(0), Likeness::Shape))
        Path = Paths->part(*Object, 0, Callee);
  }
  if (Path)
    add(V, {Id, InputKind::Number, Paths->part(*Path, Graph[Id].Bits, this)});
}

void InputReader::findOperands(Instruction &From, std::vector<ValueId> &Numbers,
                               DenseSet<unsigned> &Tensors) {
  SetVector<Value *> Operands(from_range, From.operand_values());
  SmallVector<unsigned> Objects;
  for (size_t I = 0; I != Operands.size(); ++I) {
    Value *Each = Operands[I];
    auto *Inst = dyn_cast<Instruction>(Each);
    if (Each->getType()->isIntegerTy() && ValueReader::canRead(Each))
      Numbers.push_back(Reader.read(Each));
    else if (Inst && Each->getType()->isFloatingPointTy())
      Operands.insert_range(Inst->operand_values());
    else if (Each->getType()->isPointerTy())
      if (auto Object = paths().contents(Each, 0, Likeness::Shape))
        Objects.push_back(*Object);
  }
  // Two tensors are compared.
  if (Objects.size() == 2)
    Tensors.insert_range(Objects);
}

std::vector<ValueId> InputReader::testedElsewhere(ValueId Guard) {
  if (Found.empty())
    return {};
  const ValueGraph &Graph = Reader.graph();
  auto IsProperty = [&](ValueId Id) {
    return any_of(
        Found, [Source = copiedFrom(Graph, Id)](const EntryInput &Each) {
          return Each.Kind == InputKind::Property && Each.Value == Source;
        });
  };
  std::vector<ValueId> Numbers;
  DenseSet<unsigned> Tensors = IndexedFreely;
  for (ValueId Id : Graph.slice(Guard))
    if (Instruction *From = Unfollowed.lookup(Id))
      findOperands(*From, Numbers, Tensors);
    // The two ends of a container.
    else if (Graph[Id].Kind == Op::Equal &&
             all_of(Graph[Id].Operands,
                    [&](ValueId Side) { return Pointers.contains(Side); }))
      for (ValueId Side : Graph[Id].Operands)
        Tensors.insert(paths().of(Pointers[Side], Likeness::Shape).value_or(0));
    // An element's size is tied to no type.
    else if (Graph[Id].Kind == Op::KernelAttribute ||
             (Graph[Id].Kind == Op::Mul &&
              any_of(Graph[Id].Operands, IsProperty)))
      Numbers.push_back(Id);
  std::vector<ValueId> Tested = Graph.slice(Numbers);
  erase_if(Tested, [&](ValueId Id) { return !Sources.contains(Id); });
  for (const EntryInput &Each : Found)
    if (Each.Tensor != 0 && Tensors.contains(Each.Tensor))
      Tested.push_back(Each.Value);
  return Tested;
}

} // namespace rure
