#include "rure/Analysis/Indexing.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace rure {
namespace {

using RegSet = SmallSetVector<Reg, 16>;

/// \p Root and its operands, as far as \p Follows and a budget go.
RegSet sliceOf(const KernelCode &Code, Reg Root,
               function_ref<bool(const KernelInstruction &)> Follows) {
  constexpr size_t MostValues = 96;
  RegSet Slice;
  Slice.insert(Root);
  for (size_t I = 0; I != std::min(Slice.size(), MostValues); ++I)
    if (Follows(Code[Slice[I]]))
      Slice.insert_range(Code[Slice[I]].Operands);
  return Slice;
}

bool isSumOrProduct(const KernelInstruction &Inst) {
  return Inst.is(Op::Add) || Inst.is(Op::Sub) || Inst.is(Op::Or) ||
         Inst.is(Op::Mul) || Inst.is(Op::Shl);
}

bool isExtension(const KernelInstruction &Inst) {
  return Inst.is(Op::ZExt) || Inst.is(Op::SExt);
}

bool isBlockIndex(const KernelInstruction &Inst) {
  return Inst.is(SpecialRegister::BlockIndex, Inst.Number);
}

bool isParameter(const KernelInstruction &Inst) {
  return Inst.Kind == Opcode::Parameter;
}

bool holds(const KernelCode &Code, const RegSet &Slice,
           function_ref<bool(const KernelInstruction &)> Wanted) {
  return any_of(Slice, [&](Reg Id) { return Wanted(Code[Id]); });
}

/// The outermost, where products nest.
std::optional<Reg> productIn(const KernelCode &Code, Reg Offset) {
  for (Reg Part : sliceOf(Code, Offset, isSumOrProduct)) {
    if (!Code[Part].is(Op::Mul) || any_of(Code[Part].Operands, [&](Reg Id) {
          return Code[Id].Kind == Opcode::Constant;
        }))
      continue;
    RegSet Factors = sliceOf(Code, Part, [](const KernelInstruction &Inst) {
      return isSumOrProduct(Inst) || Inst.is(Op::Trunc);
    });
    if (holds(Code, Factors, isBlockIndex) && holds(Code, Factors, isParameter))
      return Part;
  }
  return std::nullopt;
}

void addOffsets(const KernelCode &Code, Reg Index, StridedOffset Found,
                std::vector<StridedOffset> &All) {
  auto IsWideSum = [](const KernelInstruction &Inst) {
    return Inst.Bits == 64 && Inst.is(Op::Add);
  };
  for (Reg Part : sliceOf(Code, Index, IsWideSum)) {
    Found.IsSigned = !Code[Part].is(Op::ZExt);
    Found.Offset = isExtension(Code[Part]) ? Code[Part].Operands[0] : Part;
    std::optional<Reg> Product = Code[Found.Offset].Bits == 32
                                     ? productIn(Code, Found.Offset)
                                     : std::nullopt;
    if (!Product || !Code[*Product].Site ||
        any_of(All, [&](const StridedOffset &Known) {
          return Known.Product == Product;
        }))
      continue;
    Found.Product = *Product;
    All.push_back(Found);
  }
}

/// "Index < Bound" or "Index <= Bound", if that is what \p Holds means. Both
/// count as the first, since the second is often a slip.
std::optional<IndexLimit> limitIn(const KernelCode &Code, Reg Test, bool Holds,
                                  unsigned Axis) {
  const KernelInstruction &Compare = Code[Test];
  if (!Compare.is(Op::ULess) && !Compare.is(Op::SLess))
    return std::nullopt;
  bool IsInclusive = Holds == bool(Compare.Number);
  IndexLimit Found{Test, Compare.Operands[IsInclusive],
                   Compare.Operands[!IsInclusive]};
  auto IsComputed = [](const KernelInstruction &Inst) {
    return Inst.Kind == Opcode::Arithmetic;
  };
  RegSet OfIndex = sliceOf(Code, Found.Index, IsComputed),
         OfBound = sliceOf(Code, Found.Bound, IsComputed);
  auto IsOwnBlock = [&](const KernelInstruction &Inst) {
    return Inst.is(SpecialRegister::BlockIndex, Axis);
  };
  auto IsUnclear = [&](const KernelInstruction &Inst) {
    return Inst.Kind > Opcode::Arithmetic ||
           (isBlockIndex(Inst) && !IsOwnBlock(Inst));
  };
  const auto *Parameter =
      find_if(OfBound, [&](Reg Id) { return isParameter(Code[Id]); });
  if (Parameter == OfBound.end() || Found.Bound < Code.firstUniform() ||
      holds(Code, OfBound, isBlockIndex) || !holds(Code, OfIndex, IsOwnBlock) ||
      holds(Code, OfIndex, IsUnclear))
    return std::nullopt;
  Found.Parameter = Code[*Parameter].Index;
  return Found;
}

} // namespace

std::vector<std::pair<Reg, bool>> testsBefore(const KernelCode &Code,
                                              BlockId Block) {
  std::vector<std::pair<Reg, bool>> Tests;
  for (; Block != 0; Block = Code.Blocks[Block].Dominator) {
    const KernelBlock &Fork = Code.Blocks[Code.Blocks[Block].Dominator];
    // The way out of a loop is not taken in its first iteration.
    if (Code.Blocks[Block].Predecessors.size() == 1 &&
        Fork.Successors.size() == 2 &&
        (!Fork.Loop || Code.isInLoop(Block, *Fork.Loop)))
      Tests.emplace_back(Fork.Condition, Fork.Successors[0] == Block);
  }
  return Tests;
}

bool isUniform(const KernelCode &Code, BlockId Block) {
  BitVector Varies(Code.Instructions.size()), IsDivergent(Code.Blocks.size()),
      IsJoin(Code.Blocks.size());
  auto Diverge = [&](const KernelBlock &Fork) {
    SmallSetVector<BlockId, 16> Region(from_range, Fork.Successors);
    for (size_t I = 0; I != Region.size(); ++I) {
      IsJoin.set(Region[I]);
      if (Region[I] != Fork.Join) {
        IsDivergent.set(Region[I]);
        Region.insert_range(Code.Blocks[Region[I]].Successors);
      }
    }
  };
  for (size_t Known = -1; std::exchange(Known, Varies.count()) != Known;)
    for (auto [Id, Each] : enumerate(Code.Blocks)) {
      for (Reg Own : seq(Each.Begin, Each.End))
        if (Opcode Kind = Code[Own].Kind;
            Kind == Opcode::Special || Kind > Opcode::Phi ||
            (Kind == Opcode::Phi && IsJoin[Id]) ||
            any_of(Code[Own].Operands, [&](Reg From) { return Varies[From]; }))
          Varies.set(Own);
      if (Each.Successors.size() == 2 && Varies[Each.Condition])
        Diverge(Each);
    }
  return !IsDivergent[Block];
}

const KernelInstruction *parameterAt(const KernelCode &Code, Reg Address) {
  std::optional<Reg> Base = Code.baseOf(Address);
  return Base && isParameter(Code[*Base]) ? &Code[*Base] : nullptr;
}

bool indexesByBlockSize(const KernelCode &Code) {
  auto Factor = [&](const KernelInstruction &Product, unsigned Side) {
    const KernelInstruction *Inst = &Code[Product.Operands[Side]];
    return isExtension(*Inst) ? &Code[Inst->Operands[0]] : Inst;
  };
  return any_of(Code.Instructions, [&](const KernelInstruction &Inst) {
    return Inst.is(Op::Mul) && any_of(seq(2), [&](unsigned Side) {
             return isBlockIndex(*Factor(Inst, Side)) &&
                    Factor(Inst, 1 - Side)
                        ->is(SpecialRegister::BlockDim,
                             Factor(Inst, Side)->Number);
           });
  });
}

bool stridesOverGrid(const KernelCode &Code) {
  auto IsStride = [&](const Recurrence &Counter) {
    auto IsProduct = [](const KernelInstruction &Inst) {
      return Inst.is(Op::Mul) || Inst.is(Op::Shl) || isExtension(Inst);
    };
    return holds(Code, sliceOf(Code, Counter.Step, IsProduct),
                 [](const KernelInstruction &Inst) {
                   return Inst.is(SpecialRegister::GridDim, 0);
                 });
  };
  return !Code.reads(SpecialRegister::BlockIndex, 1) &&
         !Code.reads(SpecialRegister::BlockIndex, 2) &&
         any_of(Code.Loops, [&](const KernelLoop &Loop) {
           return any_of(Loop.Recurrences, IsStride);
         });
}

std::vector<StridedOffset> stridedOffsetsOf(const KernelCode &Code) {
  // The first ones tell as much as the rest.
  constexpr size_t MostOffsets = 6;
  std::vector<StridedOffset> All;
  for (Reg Id : seq(Code.firstUniform())) {
    const KernelInstruction &Access = Code[Id];
    if (!Access.accessesMemory() || All.size() >= MostOffsets)
      continue;
    for (Reg Address : Access.addresses()) {
      std::optional<Reg> Base = Code.baseOf(Address);
      if (!Base || Code[*Base].Kind == Opcode::Address)
        continue;
      for (; Code[Address].Kind == Opcode::Offset;
           Address = Code[Address].Operands[0])
        addOffsets(
            Code, Code[Address].Operands[1],
            {.Block = Code.blockOf(Id), .ElementBytes = Code[Address].Number},
            All);
    }
  }
  return All;
}

std::optional<IndexLimit> indexLimitOf(const KernelCode &Code, unsigned Axis) {
  if (Code.has(Opcode::Unfollowed) ||
      Code.reads(SpecialRegister::GridDim, Axis))
    return std::nullopt;
  std::optional<IndexLimit> Found;
  for (Reg Id = 0; Id != Code.firstUniform() && !Found; ++Id)
    if (Code[Id].writesMemory() && parameterAt(Code, Code[Id].Operands[0]))
      for (auto [Test, Holds] : testsBefore(Code, Code.blockOf(Id)))
        if (std::optional<IndexLimit> Limit =
                limitIn(Code, Test, Holds, Axis)) {
          Found = Limit;
          Found->Block = Code.blockOf(Id);
        }
  if (!Found)
    return std::nullopt;
  for (Reg Id : Code.all()) {
    // A loop that starts from the index may take the rest.
    if (Code[Id].Kind == Opcode::Phi &&
        is_contained(Code[Id].Operands, Found->Index))
      return std::nullopt;
    for (bool Holds : {true, false})
      if (std::optional<IndexLimit> Other = limitIn(Code, Id, Holds, Axis))
        Found->IsOnlyTest &=
            Other->Index == Found->Index && Other->Bound == Found->Bound;
  }
  return Found;
}

} // namespace rure
