#include "HostValueReader.h"

#include "HostModule.h"
#include "Markers.h"
#include "rure/Program/DeviceAttribute.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace rure {

static std::optional<uint64_t> numberAt(CallBase &Call, unsigned Index) {
  if (auto *Number = dyn_cast<ConstantInt>(Call.getArgOperand(Index)))
    return Number->getZExtValue();
  return std::nullopt;
}

Location HostValueReader::locationOf(const Value &V) {
  const auto *Inst = dyn_cast<Instruction>(&V);
  const DILocation *Frame =
      Inst ? File.Where.userFrame(Inst->getDebugLoc()) : nullptr;
  return Frame ? File.Where.of(*Frame) : Location();
}

bool HostValueReader::isUserCode(const Instruction &Inst) {
  const DILocation *Loc = Inst.getDebugLoc();
  return Loc && File.Where.userFrame(Loc) == Loc;
}

ValueId HostValueReader::unknown(Value &V, unsigned Bits,
                                 std::optional<Approximation::Kind> Why) {
  if (Why)
    return record(V, Bits, {Approximation{*Why}, {}});
  ValueId Id = record(V, Bits, File.Sources.of(&V));
  Inputs.note(V, Id);
  return Id;
}

ValueId HostValueReader::unknownFrom(Value &Source, Value &V, unsigned Bits) {
  return record(V, Bits, {File.Sources.of(&Source).Why, {}});
}

ValueId HostValueReader::record(Value &V, unsigned Bits,
                                ValueSources::Origin From) {
  if (From.Why)
    From.Why->Where = locationOf(V);
  ValueId Id = Graph.unknown(Bits, From.Why);
  if (!From.Why || From.Why->onlyHidesDevice())
    Origins[Id] = {&V, std::move(From.Integers)};
  return Id;
}

void HostValueReader::markRelatedValues(ValueId Guard) {
  std::vector<ValueId> Slice = Graph.slice(Guard);
  DenseSet<ValueId> Tested(from_range, Slice);
  DenseSet<const Value *> Taken;
  for (ValueId Id : Slice) {
    auto Found = Origins.find(Id);
    if (Found == Origins.end())
      continue;
    const auto &[Unknown, Integers] = Found->second;
    for (const Value *Source : Integers)
      if (std::optional<ValueId> Own = valueIfRead(Source);
          !Taken.insert(Source).second ||
          (Own && Own != Id && Tested.contains(*Own) &&
           !Graph.constantAt(*Own)))
        Graph.approximate(
            Id, {Approximation::Kind::LostValue, locationOf(*Unknown)});
  }
}

ValueId HostValueReader::decidedByDevice(ValueId Condition) {
  ValueId Decided = Graph.truth(true);
  for (ValueId Part : Graph.conjuncts(Condition))
    if (!Graph.dependsOn(Part, {Op::Unknown, Op::Parameter}))
      Decided = Graph.both(Decided, Part);
  return Decided;
}

ValueId HostValueReader::naturalNumber(unsigned Bits) {
  return Graph.add({Op::And,
                    Bits,
                    0,
                    {Graph.input(Bits), Graph.constant(Bits, maxIntN(Bits))}});
}

std::optional<ValueId> HostValueReader::readSpecial(Value *V) {
  if (std::optional<unsigned> Index = kernelAt(V))
    return Graph.add({Op::Kernel, 64, *Index, {}});
  if (CallBase *Query = asCallOf(V, marker::Device))
    if (std::optional<uint64_t> Attribute = numberAt(*Query, 0))
      return Graph.add({Op::DeviceAttribute, 32, *Attribute, {}});
  if (CallBase *Query = asCallOf(V, marker::KernelQuery)) {
    ValueNode Node{Op::KernelAttribute, 32, *numberAt(*Query, 0), {}};
    for (Value *Operand : drop_begin(Query->args()))
      Node.Operands.push_back(read(Operand));
    return Graph.add(std::move(Node));
  }
  if (CallBase *Call = asCallOf(V, marker::AttributeCall))
    return attributeCallStatus(*Call);
  if (isParameterOfMain(V))
    return V->getType()->isPointerTy() ? Graph.input(64) : naturalNumber(32);
  if (auto *Parameter = dyn_cast<Argument>(V);
      Parameter && V->getType()->isIntegerTy()) {
    ValueId Id = Graph.add({Op::Parameter,
                            V->getType()->getIntegerBitWidth(),
                            Parameter->getArgNo(),
                            {}});
    Inputs.note(*V, Id);
    return Id;
  }
  if (std::optional<ValueId> Size = Inputs.readQuery(V))
    return Size;
  // A query succeeds, since the GPU being judged is there.
  for (StringRef Query : {"cudaGetDevice", "cudaGetDeviceProperties",
                          "cudaGetDeviceProperties_v2"})
    if (asCallOf(V, Query))
      return Graph.constant(32, 0);
  if (asCallOf(V, "rand"))
    return naturalNumber(32);
  if (auto *Load = dyn_cast<LoadInst>(V);
      Load && Load->getType()->isIntegerTy())
    return File.Variables.read(*Load, locationOf(*Load), Graph);
  return std::nullopt;
}

std::optional<unsigned> HostValueReader::kernelAt(Value *Address) {
  if (auto *Stub = dyn_cast<Function>(Address))
    if (const clang::FunctionDecl *Declaration = File.Host.kernelOf(*Stub))
      return File.Known.kernel(*Declaration);
  StringRef Symbol;
  if (CallBase *Lookup = asCallOf(Address, marker::KernelNamed))
    if (getConstantStringInfo(Lookup->getArgOperand(0), Symbol))
      return File.Known.kernelNamed(Symbol);
  if (auto *Load = dyn_cast<LoadInst>(Address);
      Load && Load->getType()->isPointerTy())
    return kernelKeptIn(Load->getPointerOperand());
  return std::nullopt;
}

/// A private variable that starts out null and is only ever given one kernel.
std::optional<unsigned> HostValueReader::kernelKeptIn(Value *Variable) {
  auto *Global = dyn_cast<GlobalVariable>(Variable);
  if (!Global || !Global->hasLocalLinkage() ||
      !Global->getInitializer()->isNullValue())
    return std::nullopt;
  std::optional<unsigned> Only;
  for (User *By : Global->users()) {
    if (isa<LoadInst>(By))
      continue;
    auto *Store = dyn_cast<StoreInst>(By);
    if (!Store || isa<LoadInst>(Store->getValueOperand()))
      return std::nullopt;
    std::optional<unsigned> Stored = kernelAt(Store->getValueOperand());
    if (!Stored || (Only && Only != Stored))
      return std::nullopt;
    Only = Stored;
  }
  return Only;
}

/// Code may try an opt-in to learn whether the device has room.
ValueId HostValueReader::attributeCallStatus(CallBase &Call) {
  if (numberAt(Call, 1) !=
      static_cast<uint64_t>(FuncAttribute::MaxDynamicShared))
    return unknown(Call, 32, Approximation::Kind::DeviceState);
  ValueId None = Graph.constant(64, 0);
  ValueId Static = Graph.add({Op::KernelAttribute,
                              32,
                              static_cast<uint64_t>(KernelQuery::StaticShared),
                              {read(Call.getArgOperand(0)), None, None}});
  ValueId Most =
      Graph.add({Op::DeviceAttribute,
                 32,
                 static_cast<uint64_t>(DeviceAttribute::SharedPerBlockOptIn),
                 {}});
  ValueId Room = Graph.add({Op::Sub, 32, 0, {Most, Static}});
  ValueId TooMuch =
      Graph.add({Op::ULess, 1, 0, {Room, read(Call.getArgOperand(2))}});
  // 1 is cudaErrorInvalidValue.
  return Graph.add({Op::ZExt, 32, 0, {TooMuch}});
}

} // namespace rure
