#include "rure/Program/KernelCode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace rure {

BlockId KernelCode::blockOf(Reg Id) const {
  return std::ranges::upper_bound(Blocks, Id, {}, &KernelBlock::End) -
         Blocks.begin();
}

bool KernelCode::isInLoop(BlockId Block, unsigned Loop) const {
  std::optional<unsigned> Around = Blocks[Block].Loop;
  while (Around && Around != Loop)
    Around = Loops[*Around].Parent;
  return Around.has_value();
}

bool KernelCode::dominates(BlockId Earlier, BlockId Later) const {
  while (Later > Earlier)
    Later = Blocks[Later].Dominator;
  return Later == Earlier;
}

bool KernelCode::postDominates(BlockId Later, BlockId Earlier) const {
  std::optional<BlockId> Next = Earlier;
  while (Next && Next != Later)
    Next = Blocks[*Next].Join;
  return Next.has_value();
}

Location KernelCode::locationOf(Reg Id) const {
  const SourceSite &Site = Sites[Instructions[Id].Site];
  return Site.Line ? Location{Files[Site.File], Site.Line, Site.Column}
                   : Location();
}

std::optional<Reg> KernelCode::baseOf(Reg Address) const {
  std::optional<Reg> Only;
  SmallSetVector<Reg, 8> Reached;
  Reached.insert(Address);
  for (size_t I = 0; I != Reached.size(); ++I) {
    const KernelInstruction &Step = Instructions[Reached[I]];
    if (Step.Kind == Opcode::Offset)
      Reached.insert(Step.Operands.front());
    else if (Step.Kind == Opcode::Phi)
      Reached.insert_range(Step.Operands);
    else if (Step.is(Op::Select))
      Reached.insert_range(drop_begin(Step.Operands));
    else if (std::exchange(Only, Reached[I]))
      return std::nullopt;
  }
  return Only;
}

bool KernelCode::has(Opcode Kind) const {
  return is_contained(
      map_range(Instructions, std::mem_fn(&KernelInstruction::Kind)), Kind);
}

bool KernelCode::reads(SpecialRegister Register,
                       std::optional<unsigned> Axis) const {
  return any_of(Instructions, [&](const KernelInstruction &Inst) {
    return Inst.is(Register, Axis.value_or(Inst.Number));
  });
}

bool KernelCode::usesSharedMemory() const {
  return any_of(Objects,
                [](const MemoryObject &Each) { return isShared(Each.In); });
}

std::string elementName(const MemoryObject &Array, int64_t Offset) {
  std::string Name = Array.Name;
  for (int64_t Stride : Array.Strides) {
    int64_t Index = divideFloorSigned(Offset, Stride);
    Name += "[" + std::to_string(Index) + "]";
    Offset -= Index * Stride;
  }
  return Name;
}

} // namespace rure
