#include "InputReader.h"

#include "HostModule.h"
#include "HostValueReader.h"
#include "Markers.h"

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
  if (!Paths)
    Paths.emplace(Code, Reader.module());
  return *Paths;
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
  if (!Tensor) {
    ValueId Id = Reader.unknownFrom(*Handle, Query, Bits);
    if (IsSize)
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
  if (!V.getType()->isIntegerTy() ||
      V.getType()->getIntegerBitWidth() != Graph[Id].Bits)
    return;
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  HostModule &Host = Reader.module();
  std::optional<unsigned> Path;
  if (!Call) {
    Path = paths().of(&V, Likeness::Everything);
  } else if (Callee && Host.isStandard(*Callee)) {
    // atoi of an argument, and the like.
    if (!Why && !Host.modelOf(*Callee))
      Path = paths().part(0, -1, &V);
  } else if (!Callee || !(isModel(*Callee) || Host.isCuda(*Callee))) {
    Calls[Id] = Call;
    // "int64_t rows(const Tensor *)", in a file that is not in sight.
    if (Callee && Host.isExternal(*Callee) && Graph[Id].Bits == 64 &&
        Call->arg_size() == 1 && Callee->getArg(0)->getType()->isPointerTy())
      if (auto Object = paths().of(Call->getArgOperand(0), Likeness::Shape))
        Path = Paths->part(*Object, 0, Callee);
  }
  if (Path)
    add(V, {Id, InputKind::Number, Paths->part(*Path, Graph[Id].Bits, this)});
}

std::vector<ValueId> InputReader::testedElsewhere(ValueId Guard) {
  if (Calls.empty() || Found.empty())
    return {};
  std::vector<ValueId> Passed;
  for (ValueId Id : Reader.graph().slice(Guard))
    if (CallBase *Call = Calls.lookup(Id))
      for (Value *Each : Call->args())
        if (Each->getType()->isIntegerTy() && ValueReader::canRead(Each))
          Passed.push_back(Reader.read(Each));
  std::vector<ValueId> Tested = Reader.graph().slice(Passed);
  erase_if(Tested, [&](ValueId Id) { return !Sources.contains(Id); });
  return Tested;
}

} // namespace rure
