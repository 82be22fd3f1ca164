#include "PtxInstructions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rure {

bool PtxInstruction::has(StringRef Modifier) const {
  return any_of(split(Name, '.'), [&](StringRef Part) {
    return Part.split("::").first == Modifier;
  });
}

bool PtxInstruction::isBlockBarrier() const {
  return (base() == "bar" || base() == "barrier") && !has("warp") &&
         !has("cluster");
}

std::vector<PtxInstruction> splitAssembly(StringRef Text) {
  constexpr StringLiteral Blanks = " \t\r\n{}";
  std::vector<PtxInstruction> Code;
  for (StringRef Rest : split(Text, ';')) {
    PtxInstruction Found;
    for (;;) {
      Rest = Rest.ltrim(Blanks);
      if (Rest.starts_with("//") || Rest.starts_with("/*")) {
        Rest = Rest.split(Rest[1] == '/' ? "\n" : "*/").second;
        continue;
      }
      std::tie(Found.Name, Rest) = getToken(Rest, " \t\r\n");
      if (!Found.Name.starts_with("@") && !Found.Name.ends_with(":"))
        break;
      Found.IsPredicated = true;
    }
    if (Found.Name.empty() || Found.Name.starts_with("."))
      continue;
    for (StringRef Operand : split(Rest, ','))
      Found.Operands.push_back(Operand.trim(Blanks));
    Code.push_back(std::move(Found));
  }
  return Code;
}

static unsigned memoryEffectOf(const PtxInstruction &Ptx) {
  StringRef Base = Ptx.base();
  bool IsWaiting = Ptx.Name.contains("commit") || Ptx.Name.contains("wait");
  unsigned Flags = 0;
  if (is_contained({"st", "stmatrix", "atom", "red", "cp", "multimem",
                    "tensormap", "tcgen05", "clusterlaunchcontrol", "sust",
                    "sured"},
                   Base) ||
      Ptx.has("store"))
    Flags = IsWaiting ? 0 : MayRead | MayWrite;
  else if (is_contained({"ld", "ldmatrix", "wgmma"}, Base) || Ptx.has("load"))
    Flags = IsWaiting ? 0 : MayRead;
  bool IsShared = Ptx.has("shared") || Base.ends_with("matrix") ||
                  Base == "wgmma" || Base == "tcgen05";
  return Flags && IsShared ? Flags | NamesShared : Flags;
}

static std::optional<Opcode> orderingOf(const PtxInstruction &Ptx) {
  StringRef Base = Ptx.base();
  if (Base == "exit")
    return Opcode::MayExit;
  if (Ptx.Name == "griddepcontrol.wait")
    return Opcode::WaitForGrid;
  // Other blocks of a cluster reach into this one's shared memory.
  if (Ptx.isBlockBarrier() || Base == "call" || Base == "mapa" ||
      (Base == "barrier" && Ptx.has("cluster")))
    return Opcode::Unfollowed;
  if (Ptx.Name.contains("mbarrier"))
    return Opcode::Handshake;
  if (Ptx.has("sync") || Ptx.has("aligned") ||
      is_contained({"shfl", "vote", "wmma", "mma", "ldmatrix", "stmatrix"},
                   Base))
    return Opcode::Warp;
  return std::nullopt;
}

PtxEffects effectsOf(ArrayRef<PtxInstruction> Code) {
  PtxEffects All;
  for (const PtxInstruction &Ptx : Code) {
    All.Memory |= memoryEffectOf(Ptx);
    if (std::optional<Opcode> Kind = orderingOf(Ptx);
        Kind && !is_contained(All.Others, *Kind))
      All.Others.push_back(*Kind);
  }
  return All;
}

} // namespace rure
