#include "rure/Program/Verify.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

static bool isWellFormed(const ValueGraph &Graph, ValueId Id, size_t Kernels) {
  const ValueNode &Node = Graph[Id];
  if (Node.Bits == 0 || Node.Bits > 64 ||
      any_of(Node.Operands, [&](ValueId Operand) { return Operand >= Id; }))
    return false;
  std::vector<unsigned> Widths;
  for (ValueId Operand : Node.Operands)
    Widths.push_back(Graph[Operand].Bits);
  switch (Node.Kind) {
  case Op::Unknown:
    return Widths.empty() && Node.Number <= Graph.Approximations.size();
  case Op::Kernel:
    return Widths.empty() && Node.Number < Kernels;
  case Op::KernelAttribute:
    return Widths.size() == 3;
  case Op::Incidental:
    return Widths == std::vector{Node.Bits};
  case Op::ZExt:
  case Op::SExt:
    return Widths.size() == 1 && Widths[0] < Node.Bits;
  case Op::Trunc:
    return Widths.size() == 1 && Widths[0] > Node.Bits;
  case Op::Select:
    return Widths == std::vector{1U, Node.Bits, Node.Bits};
  default:
    if (Node.Kind < Op::Add)
      return Widths.empty();
    return Widths.size() == 2 && Widths[0] == Widths[1] &&
           Node.Bits == (isComparison(Node.Kind) ? 1 : Widths[0]);
  }
}

static Error verifyGraph(const ValueGraph &Graph, size_t Kernels,
                         StringRef Owner) {
  for (ValueId Id = 0; Id != Graph.Nodes.size(); ++Id)
    if (!isWellFormed(Graph, Id, Kernels))
      return createStringError("value %" + Twine(Id) + " of '" + Owner +
                               "' is malformed");
  return Error::success();
}

static bool hasWidth(const ValueGraph &Graph, ArrayRef<ValueId> Ids,
                     std::optional<unsigned> Bits = std::nullopt) {
  return all_of(Ids, [&](ValueId Id) {
    return Id < Graph.Nodes.size() && (!Bits || Graph[Id].Bits == Bits);
  });
}

static bool hasWellFormedSteps(const HostFacts &Host, const Entry &Within) {
  const ValueGraph &Graph = Within.Values;
  auto IsStep = [&](const Step &At) {
    return hasWidth(Graph, {At.Guard, At.FirstGuard}, 1) &&
           hasWidth(Graph, At.TestedElsewhere) &&
           all_of(At.Names, [&](const ValueName &Name) {
             return hasWidth(Graph, Name.Value);
           });
  };
  auto IsKernel = [&](std::optional<unsigned> Index) {
    return !Index || *Index < Host.Kernels.size();
  };
  auto IsLaunch = [&](const Launch &Each) {
    return IsStep(Each.At) && IsKernel(Each.Kernel) &&
           Each.Site < Host.Sites.size() && hasWidth(Graph, Each.passed()) &&
           hasWidth(Graph, Each.configuration()) &&
           all_of(
               Each.RoundUps,
               [&](const RoundUp &Rounded) {
                 return hasWidth(Graph, Rounded.Sum, 32);
               }) &&
           hasWidth(Graph, Each.Grid, 32) && hasWidth(Graph, Each.Block, 32) &&
           all_of(
               concat<const unsigned>(Each.EarlierAttributeCalls,
                                      Each.LatestAttributeCalls),
               [&](unsigned Index) {
                 return Index < Within.AttributeCalls.size();
               });
  };
  return all_of(Within.Launches, IsLaunch) &&
         hasWidth(Graph, Within.Allocations, 64) &&
         all_of(Within.Inputs,
                [&](const EntryInput &Each) {
                  return hasWidth(Graph, Each.Value) &&
                         Graph[Each.Value].Operands.empty();
                }) &&
         all_of(Within.AttributeCalls,
                [&](const AttributeCall &Call) {
                  return IsStep(Call.At) && IsKernel(Call.Kernel) &&
                         hasWidth(Graph, Call.Value, 32);
                }) &&
         all_of(Within.Calls, [&](const OutsideCall &Call) {
           return IsStep(Call.At) &&
                  hasWidth(Graph, passedValues(Call.Arguments, Call.Pointers));
         });
}

Error verifyFacts(const HostFacts &Host) {
  for (const Entry &Within : Host.Entries) {
    if (Error Fault =
            verifyGraph(Within.Values, Host.Kernels.size(), Within.Name))
      return Fault;
    if (!hasWellFormedSteps(Host, Within))
      return createStringError("a step of '" + Within.Name + "' is malformed");
  }
  return Error::success();
}

static bool isWellFormed(const KernelCode &Code,
                         const KernelInstruction &Inst) {
  size_t Operands = Inst.Operands.size();
  if (Inst.Bits > 64 || Inst.Site >= Code.Sites.size() ||
      any_of(Inst.Operands,
             [&](Reg Id) { return Id >= Code.Instructions.size(); }))
    return false;
  switch (Inst.Kind) {
  case Opcode::Address:
    return Inst.Index < Code.Objects.size();
  case Opcode::Collective:
    return Inst.Index < Code.Collectives.size();
  case Opcode::Offset:
  case Opcode::Store:
    return Operands == 2;
  case Opcode::Copy:
  case Opcode::Fill:
    return Operands == 3;
  case Opcode::Arithmetic:
  case Opcode::Function:
  case Opcode::Load:
  case Opcode::Atomic:
  case Opcode::Barrier:
  case Opcode::Trap:
    return Operands != 0;
  default:
    return true;
  }
}

static bool isWellFormed(const KernelCode &Code) {
  Reg Next = 0;
  auto IsBlock = [&](const KernelBlock &Block) {
    return Block.Begin == std::exchange(Next, Block.End) &&
           Block.Begin <= Block.Body && Block.Body <= Block.End &&
           Block.End <= Code.Instructions.size() &&
           Block.Successors.size() <= 2 &&
           all_of(concat<const BlockId>(Block.Predecessors, Block.Successors),
                  [&](BlockId Id) { return Id < Code.Blocks.size(); }) &&
           all_of(seq(Block.Begin, Block.Body), [&](Reg Phi) {
             return Code[Phi].Operands.size() == Block.Predecessors.size();
           });
  };
  return !Code.Blocks.empty() && all_of(Code.Blocks, IsBlock) &&
         all_of(Code.Instructions, [&](const KernelInstruction &Inst) {
           return isWellFormed(Code, Inst);
         });
}

Error verifyFacts(const DeviceFacts &Device) {
  for (const KernelBody &Body : Device.Kernels)
    if (Body.Code && !isWellFormed(*Body.Code))
      return createStringError("the body of '" + Body.Symbol +
                               "' is malformed");
  return Error::success();
}

} // namespace rure
