// Runs one thread's instructions until it has to wait.

#include "Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

/// For the whole block: some hundredths of a second.
constexpr uint64_t MostSteps = 4'000'000;

Datum Machine::arithmetic(const KernelInstruction &Inst) {
  Op Kind = Op(Inst.Index);
  const Datum *A = &at(Inst.Operands.front()), *B = &at(Inst.Operands.back());
  if (Kind == Op::Select) {
    const Datum &Then = at(Inst.Operands[1]);
    return A->isNumber() ? *(A->Bits ? &Then : B)
                         : join(Then, *B, A->Undefined);
  }
  unsigned From = Code[Inst.Operands.front()].Bits;
  Datum Value;
  if (A->isNumber() && B->isNumber()) {
    std::optional<uint64_t> Number = compute(Kind, From, A->Bits, B->Bits);
    if (!Number)
      return {};
    Value = Datum::number(*Number & maxUIntN(Inst.Bits));
    Value.IsExchanged = A->IsExchanged || B->IsExchanged;
  } else {
    if (A->Object == NoObject &&
        (Kind == Op::Add || Kind == Op::Equal || Kind == Op::And))
      std::swap(A, B);
    Value = computeInPart(Kind, From, *A, *B,
                          A->IsKnown ? Objects[A->Object].Alignment : 0);
  }
  Value.Bits ^= Inst.Number;
  return Value;
}

Datum Machine::offset(const KernelInstruction &Inst) {
  const Datum &Base = at(Inst.Operands[0]), &Index = at(Inst.Operands[1]);
  if (Base.IsKnown && Index.isNumber())
    return Datum::number(
        Base.Bits +
            SignExtend64(Index.Bits, Code[Inst.Operands[1]].Bits) * Inst.Number,
        Base.Object);
  Datum Address = mix(Base, Index, Inst.Number);
  if (!Base.isNumber())
    Address.Object = Base.Object;
  return Address;
}

Datum Machine::special(const KernelInstruction &Inst) const {
  auto IfKnown = [&](std::optional<uint64_t> Value) {
    return Value
               ? Datum::number(*Value)
               : Datum::hashed(uint64_t(Inst.Index) << 48 | Inst.Number << 40);
  };
  switch (SpecialRegister(Inst.Index)) {
  case SpecialRegister::ThreadIndex: {
    unsigned Rest = Self->Rank;
    for (unsigned Axis = 0; Axis != Inst.Number; ++Axis)
      Rest /= Launch.Block[Axis].value_or(1);
    return Datum::number(Rest % Launch.Block[Inst.Number].value_or(1));
  }
  case SpecialRegister::Lane:
    return Datum::number(Self->lane());
  case SpecialRegister::BlockIndex:
    return IfKnown(BlockIndex[Inst.Number]);
  case SpecialRegister::BlockDim:
    return IfKnown(Launch.Block[Inst.Number]);
  case SpecialRegister::GridDim:
    return IfKnown(Launch.Grid[Inst.Number]);
  case SpecialRegister::DynamicSharedBytes:
    return IfKnown(Launch.SharedBytes);
  case SpecialRegister::Cooperative:
    return Launch.MayBeCooperative ? Datum() : Datum::number(0);
  }
  llvm_unreachable("not a special register");
}

Datum Machine::opaque(const KernelInstruction &Inst) {
  Datum Value = Datum::hashed(Inst.Number);
  for (Reg Operand : Inst.Operands)
    Value = mix(Value, at(Operand), 0);
  if (Inst.IsRaw || Inst.Kind == Opcode::Unknown)
    Value.Undefined = 0;
  if (Inst.Kind == Opcode::Unknown) {
    Value.IsVague = true;
    // It follows a warp operation in assembly.
    Value.IsExchanged |= Inst.Index != 0;
  }
  return Value;
}

void Machine::checkCollective(Reg Id) {
  const Collective &Class = Code.Collectives[Code[Id].Index];
  bool IsShort = Launch.threads() && Threads.size() < Class.Threads;
  if (Sweep || (Self->Rank < Class.Threads && (!IsShort || Class.TakesCount)))
    return;
  Fault Found{.What = Fault::Kind::OtherBlockSize,
              .First = eventOf(*Self, Id),
              .Number = Class.Threads};
  // The prefix of a scan is right for the threads that there are.
  if (!Class.UsesShared || (IsShort && Class.Name != "cub::BlockReduce"))
    Found.Doubt = Approximation::Kind::PartlyUsed;
  // Whatever else has gone wrong in it, or will, follows from this.
  erase_if(Result.Faults, [&](const Fault &Each) {
    return Code[Each.First.At].Site == Code[Id].Site;
  });
  report(Found);
  HasStopped = true;
}

void Machine::trap(Reg Id) {
  const Datum &Condition = at(Code[Id].Operands[0]);
  if (!Condition.isNumber() || !Condition.Bits)
    return;
  Fault Found{.What = Fault::Kind::Trap, .First = eventOf(*Self, Id)};
  if (!Sweep) {
    report(Found);
    HasStopped = true;
  } else if (TrapKind(Code[Id].Index) == TrapKind::GridBarrier) {
    Found.Doubt = Approximation::Kind::UnreadGuard;
    report(Found);
  }
}

void Machine::execute(Reg Id) {
  const KernelInstruction &Inst = Code[Id];
  switch (Inst.Kind) {
  case Opcode::Constant:
    at(Id) = Datum::number(Inst.Number);
    return;
  case Opcode::Address:
    at(Id) = Datum::number(0, Inst.Index + 1);
    return;
  case Opcode::Parameter:
    at(Id) = parameter(Inst);
    return;
  case Opcode::Special:
    at(Id) = special(Inst);
    return;
  case Opcode::Arithmetic:
    at(Id) = arithmetic(Inst);
    return;
  case Opcode::Function: {
    const Datum &A = at(Inst.Operands.front()), &B = at(Inst.Operands.back());
    at(Id) = A.isNumber() && B.isNumber()
                 ? Datum::number(compute(IntegerFunction(Inst.Index), Inst.Bits,
                                         A.Bits, B.Bits))
                 : mix(A, B, Inst.Index);
    return;
  }
  case Opcode::Offset:
    at(Id) = offset(Inst);
    return;
  case Opcode::Opaque:
  case Opcode::Unknown:
    at(Id) = opaque(Inst);
    return;
  case Opcode::Load: {
    const Datum &Address = at(Inst.Operands[0]);
    at(Id) = load(Id, resolve(Id, Address, Inst.Number, Inst.Index, Use::Read),
                  Address, Inst.Number);
    return;
  }
  case Opcode::Store:
  case Opcode::Atomic: {
    const Datum &Address = at(Inst.Operands[0]);
    Use How = Inst.Kind == Opcode::Store ? Use::Write : Use::Atomic;
    store(Id, resolve(Id, Address, Inst.Number, Inst.Index, How), Address,
          Inst.Number, at(Inst.Operands.back()), How);
    // An update of what nothing set leaves it undefined, unlike an exchange.
    if (How == Use::Atomic && Inst.IsRaw)
      blur(Address.Object, Use::Write);
    at(Id) = {};
    return;
  }
  case Opcode::Copy:
  case Opcode::Fill:
    return copy(Id);
  case Opcode::Clobber:
    return clobber(Inst);
  case Opcode::Handshake:
    if (!std::exchange(HasHandshake, true))
      blurShared(Use::Write);
    return;
  case Opcode::Barrier:
    return wait(Id, Status::AtBarrier);
  case Opcode::Warp:
    return wait(Id, Status::AtWarpOperation);
  case Opcode::Collective:
    return checkCollective(Id);
  case Opcode::Trap:
    return trap(Id);
  case Opcode::Unfollowed:
    return separateThreads();
  case Opcode::MayExit:
    separateThreads();
    if (!Sweep)
      sweep(std::nullopt, /*FromStart=*/true, 0);
    return;
  case Opcode::Phi:
  case Opcode::WaitForGrid:
    return;
  }
}

void Machine::jump(BlockId To) {
  const KernelBlock &From = Code.Blocks[Self->Block], &Next = Code.Blocks[To];
  if (Next.Body != Next.Begin) {
    size_t Edge =
        find(Next.Predecessors, Self->Block) - Next.Predecessors.begin();
    // One phi may read another.
    Self->Operands.clear();
    for (Reg Phi : seq(Next.Begin, Next.Body))
      Self->Operands.push_back(at(Code[Phi].Operands[Edge]));
    for (auto [Index, Value] : enumerate(Self->Operands))
      at(Next.Begin + Index) = Value;
  }
  if (From.Loop && Code.Loops[*From.Loop].HasBarrier &&
      !Code.isInLoop(To, *From.Loop))
    Self->LeftLoopAt = Self->Block;
  if (From.Successors.size() == 2)
    Self->LastBranch = Self->Block;
  bool GoesBack = To <= Self->Block;
  Self->Block = To;
  Self->Next = Next.Body;
  if (!Next.Loop || Code.Loops[*Next.Loop].Header != To)
    return;
  if (GoesBack)
    enterIteration(*Next.Loop);
  else
    Self->Loops[*Next.Loop] = {
        0, Code.Loops[*Next.Loop].HasBarrier ? StepsAtBarrier : Self->Steps,
        Log ? Log->ByThread[Self->Rank].size() : 0, Self->Operations};
}

void Machine::leaveBlock() {
  const KernelBlock &Block = Code.Blocks[Self->Block];
  uint64_t Steps = Block.End - Block.Begin + 1;
  Self->Steps += Steps;
  Result.Steps += Steps;
  if (Log)
    Self->Operations += BlockOperations[Self->Block];
  if (Result.Steps > MostSteps)
    Result.RanOut = HasStopped = true;
  else if (Block.Successors.empty())
    Self->State = Status::Ended;
  else if (Block.Successors.size() == 1)
    jump(Block.Successors[0]);
  else if (const Datum &Condition = at(Block.Condition); Condition.isNumber())
    jump(Block.Successors[!Condition.Bits]);
  else
    sweep(Block.Join, /*FromStart=*/false, Condition.Undefined);
}

void Machine::resume(Thread &Next) {
  Self = &Next;
  while (Next.State == Status::Running && !HasStopped)
    if (Next.Next == Code.Blocks[Next.Block].End)
      leaveBlock();
    else
      execute(Next.Next++);
}

} // namespace rure
