#include "Hoisting.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace rure {

static bool isInvariant(const KernelCode &Code, Reg Id, unsigned Loop,
                        unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  if (Id >= Code.firstUniform() || !Code.isInLoop(Code.blockOf(Id), Loop))
    return true;
  return Depth != Deepest && Code[Id].Kind < Opcode::Phi &&
         all_of(
             Code[Id].Operands,
             [&](Reg From) {
               return isInvariant(Code, From, Loop, Depth + 1);
             });
}

/// The variable that \p Address points into. Any two pointers may alias.
static std::optional<Reg> variableAt(const KernelCode &Code, Reg Address) {
  std::optional<Reg> Base = Code.baseOf(Address);
  return Base && Code[*Base].Kind == Opcode::Address ? Base : std::nullopt;
}

std::vector<std::optional<unsigned>> findHoistedLoads(const KernelCode &Code) {
  struct Effects {
    std::set<std::optional<Reg>> Written;
    bool MayWriteAnything = false;
  };
  std::vector<Effects> InLoop(Code.Loops.size());
  for (const KernelBlock &Block : Code.Blocks)
    for (std::optional<unsigned> Loop = Block.Loop; Loop;
         Loop = Code.Loops[*Loop].Parent)
      for (Reg Id : seq(Block.Body, Block.End)) {
        if (Code[Id].writesMemory())
          InLoop[*Loop].Written.insert(variableAt(Code, Code[Id].Operands[0]));
        InLoop[*Loop].MayWriteAnything |= Code[Id].Kind >= Opcode::Clobber;
      }

  std::vector<std::optional<unsigned>> Hoisted(Code.Instructions.size());
  for (const KernelBlock &Block : Code.Blocks)
    for (Reg Id : seq(Block.Body, Block.End)) {
      const KernelInstruction &Load = Code[Id];
      if (Load.Kind != Opcode::Load || Load.IsVolatile)
        continue;
      for (std::optional<unsigned> Loop = Block.Loop;
           Loop && !InLoop[*Loop].MayWriteAnything &&
           isInvariant(Code, Load.Operands[0], *Loop) &&
           !InLoop[*Loop].Written.contains(variableAt(Code, Load.Operands[0]));
           Loop = Code.Loops[*Loop].Parent)
        Hoisted[Id] = Loop;
    }
  return Hoisted;
}

} // namespace rure
