#include "rure/Program/Print.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace rure {

static std::string nameOf(const KernelCode &Code, Reg Id) {
  const KernelInstruction &Inst = Code[Id];
  if (Inst.Kind == Opcode::Address)
    return "@" + Code.Objects[Inst.Index].Name;
  return Inst.Kind == Opcode::Constant ? utostr(Inst.Number) : "%" + utostr(Id);
}

static std::string operationOf(const KernelInstruction &Inst) {
  static constexpr StringRef Opcodes[] = {
      "constant", "address",       "parameter",  "special", "arithmetic",
      "function", "offset",        "opaque",     "phi",     "unknown",
      "load",     "store",         "atomic",     "copy",    "fill",
      "clobber",  "handshake",     "barrier",    "warp",    "collective",
      "trap",     "wait-for-grid", "unfollowed", "may-exit"};
  static_assert(std::size(Opcodes) == size_t(Opcode::MayExit) + 1);
  static constexpr StringRef Registers[] = {
      "thread-index", "lane",     "block-index",
      "block-dim",    "grid-dim", "dynamic-shared-bytes",
      "cooperative"};
  StringRef Name = Opcodes[size_t(Inst.Kind)];
  switch (Inst.Kind) {
  case Opcode::Arithmetic:
    return ((Inst.Number ? "not " : "") + nameOf(Op(Inst.Index))).str();
  case Opcode::Special:
    return formatv("{0} #{1}", Registers[Inst.Index], Inst.Number);
  case Opcode::Parameter:
    return formatv("parameter #{0}+{1}", Inst.Index, Inst.Number);
  case Opcode::Offset:
    return formatv("offset by {0} bytes", Inst.Number);
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::Atomic:
    return formatv("{0} {1} bytes", Name, Inst.Number);
  default:
    return Inst.Index ? formatv("{0} #{1}", Name, Inst.Index) : Name.str();
  }
}

static void printInstructions(raw_ostream &OS, const KernelCode &Code,
                              Reg Begin, Reg End) {
  for (Reg Id : seq(Begin, End)) {
    const KernelInstruction &Inst = Code[Id];
    if (Inst.Kind <= Opcode::Address)
      continue;
    OS << "    %" << Id << " = " << operationOf(Inst);
    ListSeparator Comma(",");
    for (Reg Operand : Inst.Operands)
      OS << Comma << ' ' << nameOf(Code, Operand);
    if (Inst.Kind >= Opcode::Load && Inst.Site)
      OS << " at " << briefLocation(Code.locationOf(Id));
    OS << '\n';
  }
}

void printCode(raw_ostream &OS, const KernelCode &Code) {
  constexpr StringRef Spaces[] = {"global", "shared", "dynamic shared", "local",
                                  "parameter"};
  for (const MemoryObject &Each : Code.Objects)
    OS << formatv("  {0} @{1} of {2} bytes\n", Spaces[size_t(Each.In)],
                  Each.Name, Each.Bytes ? utostr(*Each.Bytes) : "?");
  OS << "  uniform\n";
  printInstructions(OS, Code, Code.firstUniform(), Code.Instructions.size());
  for (auto [Id, Block] : enumerate(Code.Blocks)) {
    OS << "  block " << Id << '\n';
    printInstructions(OS, Code, Block.Begin, Block.End);
    if (Block.Successors.size() == 2)
      OS << formatv("    if {0} to {1} else {2}\n",
                    nameOf(Code, Block.Condition), Block.Successors[0],
                    Block.Successors[1]);
    else if (!Block.Successors.empty())
      OS << "    to " << Block.Successors[0] << '\n';
  }
  for (const KernelLoop &Loop : Code.Loops) {
    OS << "  loop at block " << Loop.Header;
    for (const Recurrence &Each : Loop.Recurrences)
      OS << formatv(", %{0} {1} {2}", Each.Phi, operationOf(Code[Each.Next]),
                    nameOf(Code, Each.Step));
    OS << (Loop.Bound ? ", until " + nameOf(Code, *Loop.Bound) : "") << '\n';
  }
}

} // namespace rure
