#include "rure/Analysis/BlockIndependence.h"

#include "IndexPolynomial.h"
#include "rure/Analysis/Indexing.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {
namespace {

using Polynomial = IndexPolynomial;

/// What lets threads meet, or tell where they run.
StringRef obstacleIn(const KernelInstruction &Inst) {
  switch (Inst.Kind) {
  case Opcode::Barrier:
  case Opcode::Collective:
    return "has a barrier";
  case Opcode::Warp:
    return "exchanges values within a warp";
  case Opcode::Atomic:
  case Opcode::Handshake:
    return "has atomic operations, whose order could change";
  case Opcode::Special:
    return Inst.is(SpecialRegister::Lane, 0) ? "reads its lane" : "";
  case Opcode::Clobber:
    if (Inst.Index & IsMaths)
      return "";
    [[fallthrough]];
  case Opcode::Unknown:
  case Opcode::Unfollowed:
  case Opcode::MayExit:
    return "has assembly or a call that was not followed";
  default:
    return Inst.IsVolatile ? "has volatile accesses" : "";
  }
}

class Prover {
public:
  Prover(const KernelCode &Code, unsigned Axis, uint64_t Extent)
      : Code(Code), Axis(Axis), Extent(Extent),
        IsFixed(Code.Instructions.size()) {}

  BlockIndependence prove() {
    if (Code.usesSharedMemory())
      return {"uses shared memory"};
    for (Reg Id : Code.all())
      if (StringRef Why = obstacleIn(Code[Id]); !Why.empty())
        return {Why.str(), Code.locationOf(Id)};
    // Operands come first in this order, but for those of a phi.
    for (Reg Id : concat<const Reg>(
             to_vector(seq<Reg>(Code.firstUniform(), Code.Instructions.size())),
             to_vector(seq(Code.firstUniform()))))
      read(Id);
    for (Reg Id : seq(Code.firstUniform()))
      if (Code[Id].Kind == Opcode::Phi && !readStride(Id))
        for (Reg Incoming : Code[Id].Operands)
          use(Incoming, Id);
    Result.Strides = !StrideLoops.empty();
    if (Result.Strides && GlobalIndexUse)
      refuse("uses its first index or its stride outside its loop's counter",
             *GlobalIndexUse);
    for (Reg Id : seq(Code.firstUniform()))
      if (hasEffect(Code[Id]))
        addEffect(Id);
    if (Result.Strides) {
      checkLocals();
      Result.Strides = iterationsAreApart();
    }
    return std::move(Result);
  }

private:
  void refuse(const Twine &Why, Reg At) {
    if (!Result.Obstacle.empty())
      return;
    Result.Obstacle = Why.str();
    Result.Where = Code.locationOf(At);
  }

  Polynomial valueOf(Reg Id) const {
    if (auto Known = Indexes.find(Id); Known != Indexes.end())
      return Known->second;
    return Code[Id].Kind == Opcode::Constant
               ? Polynomial::number(
                     SignExtend64(Code[Id].Number, Code[Id].Bits))
               : Polynomial::factor(Id);
  }

  std::optional<Polynomial> special(const KernelInstruction &Inst) const {
    using enum SpecialRegister;
    for (auto [Register, Factor] : {std::pair(ThreadIndex, Polynomial::Thread),
                                    {BlockIndex, Polynomial::Block},
                                    {BlockDim, Polynomial::BlockSize},
                                    {GridDim, Polynomial::GridSize}})
      if (Inst.is(Register, Axis))
        return Polynomial::factor(Factor);
    return std::nullopt;
  }

  /// Nothing where the instruction is no sum or product.
  std::optional<Polynomial> combine(const KernelInstruction &Inst) const {
    Polynomial A = valueOf(Inst.Operands.front()),
               B = valueOf(Inst.Operands.back());
    const KernelInstruction &Right = Code[Inst.Operands.back()];
    if (Inst.Bits < 32)
      return std::nullopt;
    if (Inst.Kind == Opcode::Offset &&
        (Right.Bits == 64 || !Indexes.contains(Inst.Operands[1]) ||
         B.cannotWrap()))
      return A + B.times(Polynomial::number(Inst.Number), Extent);
    if (Inst.is(Op::Add))
      return A + B;
    if (Inst.is(Op::Sub))
      return A - B;
    if (Inst.is(Op::Mul) &&
        !(A.has(Polynomial::Thread) && B.has(Polynomial::Thread)))
      return A.times(B, Extent);
    if (Inst.is(Op::Shl) && Right.Kind == Opcode::Constant && Right.Number < 31)
      return A.times(Polynomial::number(1 << Right.Number), Extent);
    if (Inst.is(Op::Trunc) ||
        ((Inst.is(Op::ZExt) || Inst.is(Op::SExt)) && A.cannotWrap()))
      return A;
    return std::nullopt;
  }

  void read(Reg Id) {
    constexpr size_t MostTerms = 12;
    const KernelInstruction &Inst = Code[Id];
    IsFixed[Id] =
        Inst.Kind <= Opcode::Opaque && Inst.Kind != Opcode::Special &&
        all_of(Inst.Operands, [&](Reg From) { return IsFixed[From]; });
    std::optional<Polynomial> Value = special(Inst);
    if (Inst.Kind != Opcode::Phi && any_of(Inst.Operands, [&](Reg From) {
          return Indexes.contains(From);
        })) {
      Value = combine(Inst);
      if (!Value || Value->size() > MostTerms) {
        for (Reg Operand : Inst.Operands)
          use(Operand, Id);
        return;
      }
    }
    if (Value)
      Indexes.emplace(Id, std::move(*Value));
  }

  /// \p By does something with the value that no polynomial describes.
  void use(Reg Id, Reg By) {
    auto Known = Indexes.find(Id);
    if (Known == Indexes.end())
      return;
    const Polynomial &Value = Known->second;
    if (Value.needsOnlyGlobalIndex(Extent)) {
      if (Value.has(Polynomial::Thread))
        GlobalIndexUse = GlobalIndexUse.value_or(By);
      return;
    }
    StringRef Name = Value.has(Polynomial::GridSize)    ? "gridDim"
                     : Value.has(Polynomial::BlockSize) ? "blockDim"
                     : Value.has(Polynomial::Thread)    ? "threadIdx"
                                                        : "blockIdx";
    refuse("uses '" + Name + "." + Twine("xyz"[Axis]) +
               "' apart from the global index",
           By);
  }

  /// For "for (I = Global; I < Bound; I += Threads)", where nothing else is
  /// carried from one iteration to the next, or out of the last.
  bool readStride(Reg Phi) {
    const KernelBlock &Header = Code.Blocks[Code.blockOf(Phi)];
    if (!Header.Loop)
      return false;
    const KernelLoop &Loop = Code.Loops[*Header.Loop];
    const auto Counter =
        std::ranges::find(Loop.Recurrences, Phi, &Recurrence::Phi);
    if (Counter == Loop.Recurrences.end())
      return false;
    const std::vector<Reg> &Incoming = Code[Phi].Operands;
    std::optional<uint64_t> Scale =
        valueOf(Incoming[Incoming[0] == Counter->Next])
            .scaleOfGlobalIndex(Extent);
    if (!Scale || valueOf(Counter->Next) - Polynomial::factor(Phi) !=
                      Polynomial::factor(Polynomial::GridSize)
                          .times(Polynomial::number(*Scale * Extent), Extent))
      return false;
    bool StaysIfTrue = Code.isInLoop(Header.Successors.front(), *Header.Loop);
    const KernelBlock &Exit =
        Code.Blocks[StaysIfTrue ? Header.Successors.back()
                                : Header.Successors.front()];
    std::optional<std::pair<Reg, IndexTest>> Test =
        Loop.Bound ? comparisonIn(Header.Condition, StaysIfTrue) : std::nullopt;
    if (Header.Body - Header.Begin != 1 || Exit.Body != Exit.Begin)
      refuse("carries a value from one element of a thread to its next",
             Header.Condition);
    else if (strideLoopAround(Phi))
      refuse("has a grid-stride loop inside another", Header.Condition);
    else if (!Test || Test->second.Bound != *Loop.Bound)
      refuse("may leave its grid-stride loop early", Header.Condition);
    else
      StrideLoops.emplace(*Header.Loop, Test->second);
    return true;
  }

  /// The side that is less, with the test.
  std::optional<std::pair<Reg, IndexTest>> comparisonIn(Reg Test,
                                                        bool Holds) const {
    const KernelInstruction &Compare = Code[Test];
    if (!Compare.is(Op::ULess) && !Compare.is(Op::SLess))
      return std::nullopt;
    bool IsInclusive = Holds == bool(Compare.Number);
    return std::pair(Compare.Operands[IsInclusive],
                     IndexTest{Test, Compare.Operands[!IsInclusive], Holds});
  }

  void addTests(Reg Test, bool Holds, std::vector<IndexTest> &Found) const {
    const KernelInstruction &Inst = Code[Test];
    auto Is = [&](unsigned Operand, bool Value) {
      const KernelInstruction &Given = Code[Inst.Operands[Operand]];
      return Given.Kind == Opcode::Constant && Given.Number == Value;
    };
    if (Inst.is(Holds ? Op::And : Op::Or)) {
      for (Reg Part : Inst.Operands)
        addTests(Part, Holds, Found);
    } else if (Inst.is(Op::Select) && Is(Holds ? 2 : 1, !Holds)) {
      addTests(Inst.Operands[0], Holds, Found);
      addTests(Inst.Operands[Holds ? 1 : 2], Holds, Found);
    } else if (auto Less = comparisonIn(Test, Holds);
               Less && IsFixed[Less->second.Bound] &&
               valueOf(Less->first).scaleOfGlobalIndex(Extent)) {
      Found.push_back(Less->second);
    }
  }

  /// The local variable that \p Address points into.
  std::optional<unsigned> localAt(Reg Address) const {
    std::optional<Reg> Base = Code.baseOf(Address);
    if (!Base || Code[*Base].Kind != Opcode::Address ||
        Code.Objects[Code[*Base].Index].In != Space::Local)
      return std::nullopt;
    return Code[*Base].Index;
  }

  /// A load counts, as it may fault.
  bool hasEffect(const KernelInstruction &Inst) const {
    if (Inst.Kind == Opcode::Clobber)
      return true;
    if (Inst.Kind == Opcode::Trap)
      return !IsFixed[Inst.Operands[0]];
    return Inst.accessesMemory() &&
           any_of(enumerate(Inst.addresses()), [&](const auto &Each) {
             auto [Position, Address] = Each;
             bool Writes = Position == 0 && Inst.writesMemory();
             return !localAt(Address) && (Writes || !IsFixed[Address]);
           });
  }

  std::optional<unsigned> strideLoopAround(Reg Id) const {
    for (unsigned Loop : make_first_range(StrideLoops))
      if (Code.isInLoop(Code.blockOf(Id), Loop))
        return Loop;
    return std::nullopt;
  }

  void addEffect(Reg Id) {
    std::vector<IndexTest> Tests;
    if (!Result.Strides)
      for (auto [Test, Holds] : testsBefore(Code, Code.blockOf(Id)))
        addTests(Test, Holds, Tests);
    else if (std::optional<unsigned> Loop = strideLoopAround(Id))
      Tests.push_back(StrideLoops.at(*Loop));
    else if (Code[Id].Kind == Opcode::Load)
      // Every thread reads the same there.
      return;
    else
      refuse("has work outside its grid-stride loop", Id);
    Result.Guards.insert(std::move(Tests));
  }

  /// A local array that a stride loop writes may be used nowhere else.
  void checkLocals() {
    struct Uses {
      std::set<std::optional<unsigned>> Loops;
      std::optional<Reg> WriteInLoop;
    };
    std::map<unsigned, Uses> Locals;
    for (Reg Id : seq(Code.firstUniform())) {
      const KernelInstruction &Inst = Code[Id];
      if (Inst.accessesMemory() || Inst.Kind == Opcode::Clobber)
        for (Reg Operand : Inst.Operands)
          if (std::optional<unsigned> Local = localAt(Operand)) {
            Locals[*Local].Loops.insert(strideLoopAround(Id));
            if (Inst.Kind != Opcode::Load && strideLoopAround(Id))
              Locals[*Local].WriteInLoop = Id;
          }
    }
    for (const Uses &Each : make_second_range(Locals))
      if (Each.WriteInLoop && Each.Loops.size() > 1)
        refuse("carries a value from one element of a thread to its next",
               *Each.WriteInLoop);
  }

  /// With the counter of \p Loop as the thread's index, and that of any other
  /// loop inside it as the block's. Nothing unless it is a polynomial of those.
  std::optional<Polynomial> inIteration(Reg Id, unsigned Loop,
                                        unsigned &Budget) const {
    const KernelInstruction &Inst = Code[Id];
    if (Id >= Code.firstUniform() || !Code.isInLoop(Code.blockOf(Id), Loop))
      return valueOf(Id);
    if (Inst.Kind == Opcode::Phi) {
      const KernelBlock &Own = Code.Blocks[Code.blockOf(Id)];
      if (Code.Loops[*Own.Loop].Header != Code.blockOf(Id))
        return std::nullopt;
      return Polynomial::factor(Own.Loop == Loop ? Polynomial::Thread
                                                 : Polynomial::Block);
    }
    if (Budget == 0 || Inst.Operands.empty() || Inst.Operands.size() > 2)
      return std::nullopt;
    --Budget;
    std::optional<Polynomial> A =
        inIteration(Inst.Operands.front(), Loop, Budget);
    if (Inst.is(Op::ZExt) || Inst.is(Op::SExt))
      return A;
    std::optional<Polynomial> B =
        inIteration(Inst.Operands.back(), Loop, Budget);
    if (!A || !B)
      return std::nullopt;
    if (Inst.Kind == Opcode::Offset)
      return *A + B->times(Polynomial::number(Inst.Number), 0);
    if (Inst.is(Op::Add) || Inst.is(Op::Sub))
      return Inst.is(Op::Add) ? *A + *B : *A - *B;
    return Inst.is(Op::Mul) ? std::optional(A->times(*B, 0)) : std::nullopt;
  }

  /// Whether all uses of what is written have one address, but for a constant
  /// within an element, which moves with the counter. Else two iterations may
  /// meet, and rely on being in one thread.
  bool iterationsAreApart() const {
    struct Uses {
      std::vector<std::optional<Polynomial>> Addresses;
      bool Write = false;
    };
    std::map<std::optional<Reg>, Uses> ByBase;
    for (Reg Id : seq(Code.firstUniform()))
      if (std::optional<unsigned> Loop =
              Code[Id].accessesMemory() ? strideLoopAround(Id) : std::nullopt)
        for (auto [Position, Address] : enumerate(Code[Id].addresses())) {
          if (localAt(Address))
            continue;
          unsigned Budget = 64;
          Uses &Of = ByBase[Code.baseOf(Address)];
          Of.Addresses.push_back(inIteration(Address, *Loop, Budget));
          Of.Write |= Position == 0 && Code[Id].writesMemory();
        }
    return all_of(make_second_range(ByBase), [](const Uses &Each) {
      const std::optional<Polynomial> &First = Each.Addresses.front();
      return !Each.Write ||
             all_of(Each.Addresses, [&](const std::optional<Polynomial> &Own) {
               return First && Own && Own->has(Polynomial::Thread) &&
                      Own->isInElementOf(*First);
             });
    });
  }

  const KernelCode &Code;
  unsigned Axis;
  uint64_t Extent;
  /// The values that are polynomials in the indexes of the axis.
  std::map<Reg, Polynomial> Indexes;
  /// Those that the kernel's arguments alone decide.
  std::vector<bool> IsFixed;
  std::optional<Reg> GlobalIndexUse;
  std::map<unsigned, IndexTest> StrideLoops;
  BlockIndependence Result;
};

} // namespace

BlockIndependence proveIndependence(const KernelCode &Code, unsigned Axis,
                                    uint64_t Extent) {
  return Prover(Code, Axis, Extent).prove();
}

} // namespace rure
