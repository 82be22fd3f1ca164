#include "Calls.h"

#include "DeviceMarkers.h"
#include "PtxInstructions.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace rure {
namespace {

constexpr unsigned WarpSize = 32;

/// An intrinsic of NVVM is named after its PTX instruction.
std::vector<PtxInstruction> ptxOf(const CallBase &Call) {
  if (StringRef Name = Call.getCalledOperand()->getName();
      Name.consume_front("llvm.nvvm."))
    return {{Name, {}, false}};
  return splitAssembly(assemblyOf(&Call));
}

bool isOneInstruction(StringRef MathsFunction) {
  return any_of(
      ArrayRef<StringRef>({"fma", "fmin", "fabs", "_as_", "fadd", "fmul"}),
      [&](StringRef Part) { return MathsFunction.contains(Part); });
}

class CallReader {
public:
  CallReader(CallBase &Call, CodeBuilder &Out)
      : Call(Call), Out(Out), Bits(Out.bitsOf(Call)),
        Name(Call.getCalledOperand()->getName()) {}

  Reg read() {
    if (Name == marker::TrapIf)
      return Out.add({Opcode::Trap, 0, numberAt(1), 0, {argument(0)}});
    if (Name == marker::Collective)
      return Out.add({Opcode::Collective, 0, numberAt(0)});
    if (auto *Memory = dyn_cast<MemIntrinsic>(&Call))
      return readMemory(*Memory);
    if (std::optional<Reg> Exact =
            Call.getType()->isIntegerTy() &&
                    Call.getType()->getIntegerBitWidth() <= 64
                ? readIntegerFunction()
                : std::nullopt)
      return *Exact;
    std::vector<PtxInstruction> Ptx = ptxOf(Call);
    if (Ptx.size() == 1 && !Ptx.front().IsPredicated)
      if (std::optional<Reg> Exact = readPtx(Ptx.front()))
        return *Exact;
    return Call.isInlineAsm() || !Ptx.empty() ? approximate(Ptx)
                                              : readOtherCall();
  }

private:
  Reg argument(unsigned Index) { return Out.valueOf(Call.getOperand(Index)); }
  unsigned numberAt(unsigned Index) {
    return cast<ConstantInt>(Call.getOperand(Index))->getZExtValue();
  }
  std::vector<Reg> arguments() {
    std::vector<Reg> All;
    for (Value *Each : Call.args())
      if (!Each->getType()->isMetadataTy())
        All.push_back(Out.valueOf(Each));
    return All;
  }

  Reg readMemory(MemIntrinsic &Memory) {
    auto *Transfer = dyn_cast<MemTransferInst>(&Memory);
    return Out.add(
        {.Kind = Transfer ? Opcode::Copy : Opcode::Fill,
         .Index = unsigned(Memory.getDestAlign().valueOrOne().value()),
         .Number =
             Transfer ? Transfer->getSourceAlign().valueOrOne().value() : 0,
         .Operands = {argument(0), argument(1), argument(2)},
         .IsRaw = true});
  }

  Reg choose(CmpInst::Predicate Test, Reg A, Reg B) {
    return Out.arithmetic(Op::Select, Bits, {Out.compare(Test, A, B), A, B});
  }
  Reg function(IntegerFunction Which, std::vector<Reg> Operands) {
    return Out.add(
        {Opcode::Function, Bits, unsigned(Which), 0, std::move(Operands)});
  }
  /// The low 24 bits of an operand of __mul24.
  Reg narrowFactor(unsigned Index, Op Widen) {
    return Out.arithmetic(Widen, Bits,
                          {Out.arithmetic(Op::Trunc, 24, {argument(Index)})});
  }

  std::optional<Reg> readIntegerFunction() {
    if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call))
      return choose(Extreme->getPredicate(), argument(0), argument(1));
    switch (Intrinsic::ID Id = Call.getIntrinsicID()) {
    case Intrinsic::ssa_copy:
    case Intrinsic::expect:
      return argument(0);
    case Intrinsic::abs:
      return choose(
          CmpInst::ICMP_SGT, argument(0),
          Out.arithmetic(Op::Sub, Bits, {Out.constant(Bits, 0), argument(0)}));
    case Intrinsic::ctpop:
      return function(IntegerFunction::Ones, {argument(0)});
    case Intrinsic::ctlz:
      return function(IntegerFunction::LeadingZeros, {argument(0)});
    case Intrinsic::cttz:
      return function(IntegerFunction::TrailingZeros, {argument(0)});
    case Intrinsic::bitreverse:
      return function(IntegerFunction::Reverse, {argument(0)});
    case Intrinsic::nvvm_mulhi_ui:
      return function(IntegerFunction::High, arguments());
    case Intrinsic::nvvm_mul24_i:
    case Intrinsic::nvvm_mul24_ui: {
      Op Widen = Id == Intrinsic::nvvm_mul24_i ? Op::SExt : Op::ZExt;
      return Out.arithmetic(Op::Mul, Bits,
                            {narrowFactor(0, Widen), narrowFactor(1, Widen)});
    }
    default:
      return std::nullopt;
    }
  }

  std::optional<Reg> readRegister(StringRef Register) {
    using enum SpecialRegister;
    if (Bits != 32)
      return std::nullopt;
    if (Register == "warpsize" || Register == "WARP_SZ")
      return Out.constant(32, WarpSize);
    if (Register.consume_front("lanemask")) {
      Reg One = Out.constant(32, 1);
      Reg Own = Out.arithmetic(Op::Shl, 32, {One, Out.special(Lane)});
      Reg Below = Out.arithmetic(Op::Sub, 32, {Own, One});
      StringRef Test = Register.drop_front();
      if (Test == "le" || Test == "gt")
        Below = Out.arithmetic(Op::Or, 32, {Below, Own});
      return Test == "eq" ? Own
             : Test[0] == 'l'
                 ? Below
                 : Out.arithmetic(Op::Xor, 32, {Below, Out.constant(32, -1)});
    }
    auto [Base, Axis] = Register.split('.');
    auto Read = StringSwitch<std::optional<SpecialRegister>>(Base)
                    .Case("tid", ThreadIndex)
                    .Case("laneid", Lane)
                    .Case("ctaid", BlockIndex)
                    .Case("ntid", BlockDim)
                    .Case("nctaid", GridDim)
                    .Case("dynamic_smem_size", DynamicSharedBytes)
                    .StartsWith("envreg", Cooperative)
                    .Default(std::nullopt);
    if (!Read || Axis == "w")
      return std::nullopt;
    return Out.special(*Read, Axis.empty() ? 0 : Axis[0] - 'x');
  }

  /// A number, or "$1", in assembly that has no result.
  std::optional<Reg> readOperand(StringRef Text) {
    bool IsArgument = Text.consume_front("$");
    unsigned Number = 0;
    if (Text.getAsInteger(0, Number) || !Call.getType()->isVoidTy())
      return std::nullopt;
    return IsArgument ? argument(Number) : Out.constant(32, Number);
  }

  std::optional<Reg> readBarrier(const PtxInstruction &Ptx) {
    std::vector<Reg> Operands;
    for (StringRef Text : Ptx.Operands)
      if (std::optional<Reg> Given = readOperand(Text))
        Operands.push_back(*Given);
      else
        return std::nullopt;
    if (!Call.isInlineAsm()) {
      Operands = arguments();
      Operands.resize(Ptx.has("count") ? 2 : 1);
    }
    BarrierKind Kind = Ptx.has("arrive") ? BarrierKind::Arrive
                       : Ptx.has("aligned") || Ptx.base() == "bar"
                           ? BarrierKind::Aligned
                           : BarrierKind::Unaligned;
    return Out.add({Opcode::Barrier, Bits, unsigned(Kind), 0, Operands});
  }

  std::optional<Reg> readWarpIntrinsic(const PtxInstruction &Ptx) {
    using enum WarpOperation;
    auto Which = StringSwitch<std::optional<WarpOperation>>(Ptx.Name)
                     .Case("bar.warp.sync", Sync)
                     .Case("vote.ballot.sync", Ballot)
                     .Case("vote.any.sync", Any)
                     .Case("vote.all.sync", All)
                     .EndsWith("32p", Other)
                     .StartsWith("shfl.sync.idx", ShuffleIndex)
                     .StartsWith("shfl.sync.up", ShuffleUp)
                     .StartsWith("shfl.sync.down", ShuffleDown)
                     .StartsWith("shfl.sync.bfly", ShuffleXor)
                     .StartsWith("match.", Other)
                     .StartsWith("redux.sync", Other)
                     .Default(std::nullopt);
    if (!Which || !Ptx.has("sync"))
      return std::nullopt;
    std::vector<Reg> Operands = arguments();
    if (Ptx.base() == "redux")
      std::swap(Operands[0], Operands[1]);
    return Out.add({Opcode::Warp, Bits, unsigned(*Which), 0, Operands});
  }

  std::optional<Reg> readPtx(const PtxInstruction &Ptx) {
    if (StringRef Register = Ptx.Name; Register.consume_front("read.ptx.sreg."))
      return readRegister(Register);
    if (Ptx.base() == "mov" && Ptx.Operands.size() == 2 && Call.arg_empty())
      return readRegister(Ptx.Operands[1].ltrim('%'));
    if (Ptx.Name == "griddepcontrol.wait")
      return Out.add({Opcode::WaitForGrid});
    if (Ptx.isBlockBarrier())
      return readBarrier(Ptx);
    return Call.isInlineAsm() ? std::nullopt : readWarpIntrinsic(Ptx);
  }

  Reg opaque() {
    StringRef Text = Call.isInlineAsm() ? assemblyOf(&Call) : Name;
    // Assembly may leave an operand unused, and an integer function some bits.
    return Out.add(
        {.Kind = Opcode::Opaque,
         .Bits = Bits,
         .Index = Name.starts_with("__nv_") && !isOneInstruction(Name),
         .Number = xxh3_64bits(Text),
         .Operands = arguments(),
         .IsRaw = Call.isInlineAsm() || Call.getType()->isIntegerTy()});
  }
  Reg unknown() { return Out.add({Opcode::Unknown, Bits, 0, 0, arguments()}); }
  void clobber(unsigned Flags) {
    Out.add({Opcode::Clobber, 0, Flags, 0, arguments()});
  }

  Reg approximate(ArrayRef<PtxInstruction> Ptx) {
    PtxEffects Effects = effectsOf(Ptx);
    bool TakesAddress = any_of(Call.args(), [](const Value *Each) {
      return Each->getType()->isPointerTy();
    });
    if (!Call.isInlineAsm() && TakesAddress && !Call.doesNotAccessMemory())
      Effects.Memory |= Call.onlyReadsMemory() ? MayRead : MayRead | MayWrite;
    // An operand such as "=m"(Local).
    for (unsigned Index = 0; Index != Call.arg_size(); ++Index)
      if (Call.getParamElementType(Index))
        Effects.Memory |= MayRead | MayWrite;
    if (Effects.Memory)
      clobber(Effects.Memory);
    for (Opcode Kind : Effects.Others)
      Out.add({Kind, 0, unsigned(WarpOperation::Other)});
    if (is_contained(Effects.Others, Opcode::Warp))
      return Out.add({Opcode::Unknown, Bits, 1});
    // In assembly, '%' starts the name of a register such as %tid.
    bool IsPure = !Effects.Memory && !Call.arg_empty() &&
                  (Call.isInlineAsm() ? !assemblyOf(&Call).contains('%')
                                      : Call.doesNotAccessMemory());
    return IsPure ? opaque() : unknown();
  }

  Reg readOtherCall() {
    if (Name.starts_with("__nv_") || Name.starts_with("llvm.")) {
      if (any_of(Call.args(), [](const Value *Each) {
            return Each->getType()->isPointerTy();
          }))
        clobber(MayRead | MayWrite | IsMaths);
      return Call.arg_empty() && Call.mayHaveSideEffects() ? unknown()
                                                           : opaque();
    }
    // The device runtime's functions wait for no other thread.
    bool IsRuntime = is_contained({"malloc", "free"}, Name) ||
                     Name.ltrim('_').starts_with("cuda");
    clobber(Name == "vprintf" ? MayRead : MayRead | MayWrite);
    if (!IsRuntime && Name != "vprintf")
      Out.add({Opcode::Unfollowed});
    return unknown();
  }

  CallBase &Call;
  CodeBuilder &Out;
  unsigned Bits;
  StringRef Name;
};

} // namespace

Reg lowerCall(CallBase &Call, CodeBuilder &Out) {
  return CallReader(Call, Out).read();
}

bool isFence(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  return isa<FenceInst>(Inst) ||
         (Call && any_of(ptxOf(*Call), [](const PtxInstruction &Ptx) {
            return Ptx.base() == "membar" || Ptx.base() == "fence";
          }));
}

bool readsAtomically(const CallBase &Call) {
  return any_of(ptxOf(Call), [](const PtxInstruction &Ptx) {
    return Ptx.base().starts_with("atom") ||
           (Ptx.base() == "ld" && !Ptx.has("nc"));
  });
}

} // namespace rure
