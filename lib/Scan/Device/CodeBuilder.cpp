#include "CodeBuilder.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace rure {
namespace {

/// Marks the number of a uniform instruction until their count is known.
constexpr Reg UniformBit = 1U << 31;

constexpr uint64_t LargestTable = 1024;
/// ptxas starts dynamic shared memory at such a multiple, whatever its type.
constexpr unsigned DynamicSharedAlignment = 16;

bool variesByThread(const KernelInstruction &Made) {
  return Made.Kind > Opcode::Opaque ||
         (Made.Kind == Opcode::Special &&
          SpecialRegister(Made.Index) < SpecialRegister::BlockIndex) ||
         any_of(Made.Operands, [](Reg Id) { return !(Id & UniformBit); });
}

bool needsSite(const KernelInstruction &Made) {
  return Made.Kind >= Opcode::Load || Made.is(Op::Mul) || Made.Bits == 1;
}

bool isDynamicShared(const Value &Variable) {
  const auto *Global = dyn_cast<GlobalVariable>(&Variable);
  return Global && Global->isDeclaration() &&
         Global->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
}

/// "Tile", for "kernel<16>(float *)::Tile" and for the inlined "Tile.i".
std::string plainName(const Value &Variable) {
  StringRef Symbol = Variable.getName();
  // clang keeps the initialiser of a local array in "__const.kernel.Name".
  if (Symbol.starts_with("__const."))
    return Symbol.rsplit('.').second.str();
  std::string Name = demangle(Symbol.split('.').first);
  size_t Scope = Name.rfind("::");
  return Scope == std::string::npos ? Name : Name.substr(Scope + 2);
}

std::vector<uint8_t> contentsOf(GlobalVariable &Table, uint64_t Bytes) {
  if (!Table.isConstant() || !Table.hasDefinitiveInitializer() ||
      Bytes > LargestTable)
    return {};
  std::vector<uint8_t> Contents;
  for (uint64_t Offset = 0; Offset != Bytes; ++Offset) {
    auto *Byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        Table.getInitializer(), Type::getInt8Ty(Table.getContext()),
        APInt(64, Offset), Table.getDataLayout()));
    if (!Byte)
      return {};
    Contents.push_back(Byte->getZExtValue());
  }
  return Contents;
}

} // namespace

CodeBuilder::CodeBuilder(Function &Kernel, Locator &Where)
    : Layout(Kernel.getDataLayout()), Where(Where) {
  Code.Sites.emplace_back();
}

unsigned CodeBuilder::currentSite() {
  const DILocation *Loc = Current ? Current->getDebugLoc().get() : nullptr;
  // A library's kernel has no frame in the user's code.
  const DILocation *Frame = Where.userFrame(Loc);
  Frame = Frame ? Frame : Loc;
  if (!Frame || Frame->getLine() == 0)
    return 0;
  Location At = Where.of(*Frame);
  if (!is_contained(Code.Files, At.File))
    Code.Files.push_back(At.File);
  while (Loc->getInlinedAt())
    Loc = Loc->getInlinedAt();
  SourceSite Site{unsigned(find(Code.Files, At.File) - Code.Files.begin()),
                  At.Line, At.Column, Loc->getLine(), Loc->getColumn()};
  auto [Known, IsNew] = Sites.try_emplace(Site, Code.Sites.size());
  if (IsNew)
    Code.Sites.push_back(Site);
  return Known->second;
}

Reg CodeBuilder::add(KernelInstruction Made) {
  if (needsSite(Made))
    Made.Site = currentSite();
  if (variesByThread(Made)) {
    Code.Instructions.push_back(std::move(Made));
    return Code.Instructions.size() - 1;
  }
  auto [Known, IsNew] = UniformIndex.try_emplace(
      {Made.Kind, Made.Bits, Made.Index, Made.Number, Made.Operands},
      Uniform.size() | UniformBit);
  if (IsNew)
    Uniform.push_back(std::move(Made));
  return Known->second;
}

Reg CodeBuilder::constant(unsigned Bits, uint64_t Number) {
  return add({Opcode::Constant, Bits, 0, Number & maxUIntN(Bits)});
}

Reg CodeBuilder::arithmetic(Op Kind, unsigned Bits, std::vector<Reg> Operands) {
  return add(
      {Opcode::Arithmetic, Bits, unsigned(Kind), 0, std::move(Operands)});
}

Reg CodeBuilder::special(SpecialRegister Read, unsigned Axis) {
  return add({Opcode::Special, 32, unsigned(Read), Axis});
}

Reg CodeBuilder::compare(CmpInst::Predicate Predicate, Reg A, Reg B) {
  bool IsNegated = Predicate == CmpInst::ICMP_NE || ICmpInst::isGE(Predicate) ||
                   ICmpInst::isLE(Predicate);
  if (IsNegated)
    Predicate = CmpInst::getInversePredicate(Predicate);
  if (ICmpInst::isGT(Predicate))
    std::swap(A, B);
  Op Kind = Predicate == CmpInst::ICMP_EQ  ? Op::Equal
            : CmpInst::isSigned(Predicate) ? Op::SLess
                                           : Op::ULess;
  return add({Opcode::Arithmetic, 1, unsigned(Kind), IsNegated, {A, B}});
}

unsigned CodeBuilder::bitsOf(const Value &V) const {
  Type *Of = V.getType();
  return Of->isIntegerTy() || Of->isFloatingPointTy()
             ? std::min(64U, Of->getScalarSizeInBits())
             : 64;
}

MemoryObject CodeBuilder::describe(Value &Variable) const {
  MemoryObject Found{
      .Name = plainName(Variable),
      .Bytes = std::nullopt,
      .Alignment = unsigned(Variable.getPointerAlignment(Layout).value())};
  auto *Global = dyn_cast<GlobalVariable>(&Variable);
  Type *Held = nullptr;
  if (auto *Parameter = dyn_cast<Argument>(&Variable)) {
    Held = Parameter->getParamByValType();
    Found.In = Space::Parameter;
    Found.Parameter = Parameter->getArgNo();
  } else if (Global) {
    Held = Global->getValueType();
    if (Global->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
      Found.In =
          isDynamicShared(Variable) ? Space::DynamicShared : Space::Shared;
  } else {
    Held = cast<AllocaInst>(Variable).getAllocatedType();
    Found.In = Space::Local;
  }
  if (Found.In == Space::DynamicShared)
    Found.Alignment = std::max(Found.Alignment, DynamicSharedAlignment);
  else if (Held->isSized() && !(Global && Global->isDeclaration()))
    Found.Bytes = Layout.getTypeAllocSize(Held);
  if (Global && Found.Bytes && Found.In == Space::Global)
    Found.Contents = contentsOf(*Global, *Found.Bytes);
  while (Held->isArrayTy()) {
    Held = Held->getArrayElementType();
    Found.Strides.push_back(
        std::max<uint64_t>(1, Layout.getTypeAllocSize(Held)));
  }
  return Found;
}

Reg CodeBuilder::addressOf(Value &Variable, int64_t Offset) {
  auto [Known, IsNew] = Objects.try_emplace(
      isDynamicShared(Variable) ? nullptr : &Variable, Code.Objects.size());
  if (IsNew)
    Code.Objects.push_back(describe(Variable));
  Reg Start = add({Opcode::Address, 64, Known->second});
  return Offset ? add({Opcode::Offset, 64, 0, 1, {Start, constant(64, Offset)}})
                : Start;
}

Reg CodeBuilder::translate(Value *V) {
  Type *Of = V->getType();
  if (auto *Number = dyn_cast<ConstantInt>(V);
      Number && Of->isIntegerTy() && Number->getBitWidth() <= 64)
    return constant(bitsOf(*V), Number->getZExtValue());
  if (auto *Real = dyn_cast<ConstantFP>(V);
      Real && Of->isFloatingPointTy() && Of->getScalarSizeInBits() <= 64)
    return constant(bitsOf(*V),
                    Real->getValue().bitcastToAPInt().getZExtValue());
  if (isa<ConstantPointerNull>(V))
    return constant(64, 0);
  if (auto *Parameter = dyn_cast<Argument>(V);
      Parameter && !Parameter->hasByValAttr() &&
      (Of->isIntOrPtrTy() || Of->isFloatingPointTy()) &&
      Of->getScalarSizeInBits() <= 64)
    return add({.Kind = Opcode::Parameter,
                .Bits = bitsOf(*V),
                .Index = Parameter->getArgNo(),
                .IsPointer = Of->isPointerTy()});
  if (Of->isPointerTy()) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Of), 0);
    Value *Base = V->stripAndAccumulateConstantOffsets(Layout, Offset, true);
    if (isa<GlobalVariable, Argument, AllocaInst>(Base))
      return addressOf(*Base, Offset.getSExtValue());
  }
  // An expression such as the difference of two addresses may still point into
  // what its operands do.
  KernelInstruction Made{.Kind = Opcode::Opaque,
                         .Bits = bitsOf(*V),
                         .Number = Values.size(),
                         .IsRaw = true};
  if (auto *Expression = dyn_cast<ConstantExpr>(V)) {
    if (Expression->isCast() && bitsOf(*V) == 64)
      return valueOf(Expression->getOperand(0));
    for (Value *Operand : Expression->operand_values())
      Made.Operands.push_back(valueOf(Operand));
  }
  return add(std::move(Made));
}

Reg CodeBuilder::valueOf(Value *V) {
  if (auto Known = Values.find(V); Known != Values.end())
    return Known->second;
  Reg Id = translate(V);
  return Values[V] = Id;
}

KernelCode CodeBuilder::finish() {
  Reg First = Code.Instructions.size();
  auto Settle = [&](Reg &Id) {
    if (Id & UniformBit)
      Id = First + (Id & ~UniformBit);
  };
  std::ranges::move(Uniform, std::back_inserter(Code.Instructions));
  for (KernelInstruction &Each : Code.Instructions)
    for_each(Each.Operands, Settle);
  for (KernelBlock &Each : Code.Blocks)
    Settle(Each.Condition);
  return std::move(Code);
}

} // namespace rure
