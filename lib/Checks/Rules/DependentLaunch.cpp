#include "../Check.h"
#include "../KernelFaults.h"

#include "rure/Analysis/Indexing.h"

using namespace llvm;

namespace rure {
namespace {

/// The first architecture on which a grid can start early.
constexpr unsigned FirstWithOverlap = 90;

ArgumentSlot slotOf(const KernelInstruction &Parameter) {
  return {Parameter.Index, unsigned(Parameter.Number)};
}

/// The reads through a parameter that no wait may come before.
std::vector<std::pair<Reg, ArgumentSlot>> earlyReads(const KernelCode &Code) {
  std::vector<std::pair<Reg, ArgumentSlot>> Reads;
  for (Reg Id : seq(Code.firstUniform())) {
    const KernelInstruction &Inst = Code[Id];
    // Blocks are in reverse post-order, so what follows a wait comes after it.
    if (Inst.Kind == Opcode::WaitForGrid || Inst.Kind == Opcode::Unfollowed)
      break;
    if (Inst.Kind == Opcode::Load || Inst.Kind == Opcode::Copy)
      if (const KernelInstruction *From =
              parameterAt(Code, Inst.Operands[Inst.Kind == Opcode::Copy]))
        Reads.emplace_back(Id, slotOf(*From));
  }
  return Reads;
}

/// The identities of the pointers that \p Before writes through.
std::set<unsigned> writtenBy(LaunchOnArch &Before) {
  std::set<unsigned> Written;
  for (const KernelInstruction &Inst : Before.code()->Instructions)
    if (Inst.writesMemory())
      if (const KernelInstruction *To =
              parameterAt(*Before.code(), Inst.Operands[0]))
        for (const PassedPointer &Each : Before.Facts.Pointers)
          if (Each.Slot == slotOf(*To))
            Written.insert(Each.Identity);
  return Written;
}

/// Weights may be read early on purpose, but not what the grid ahead writes.
std::set<unsigned> writtenAhead(LaunchOnArch &Own) {
  for (const Launch *Earlier = &Own.Facts;
       Earlier-- != Own.Values.Within.Launches.data();)
    if (LaunchOnArch Before(Own.Values, *Earlier); !Before.Here.isPlainlyDead())
      return Before.code() && Earlier->Kernel != Own.Facts.Kernel
                 ? writtenBy(Before)
                 : std::set<unsigned>();
  return {};
}

} // namespace

static void checkDependentLaunch(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.code() || Launch.Device.Version < FirstWithOverlap)
    return;
  Quantity StartsEarly =
      Launch.Values.quantity(Launch.Facts.Attributes.StartsEarly);
  // The attributes themselves may be unknown.
  if (!Launch.Here.canHappen(ne(StartsEarly.Value, 0)) ||
      !(StartsEarly.FromConstants.isTrue() ||
        Launch.inputs().determine(StartsEarly.Value)))
    return;
  bool Waits = Launch.code()->has(Opcode::WaitForGrid) ||
               Launch.code()->has(Opcode::Unfollowed);
  std::set<unsigned> Written;
  if (Waits)
    Written = writtenAhead(Launch);
  for (auto [Read, Slot] : earlyReads(*Launch.code())) {
    if (Waits && none_of(Launch.Facts.Pointers, [&](const PassedPointer &Each) {
          return Each.Slot == Slot && Written.contains(Each.Identity);
        }))
      continue;
    DraftDetails &Draft = Out.warn(
        Launch, "early",
        state("early",
              "{0} may read '{1}' before the grid ahead has written it",
              Launch.Kernel, Launch.parameterName(Slot.Position)),
        formatv("the launch lets it start early, and it {0}",
                Waits ? "calls cudaGridDependencySynchronize() only later"
                      : "never calls cudaGridDependencySynchronize()"));
    return noteAt(Draft, Launch, Read, "the read is here");
  }
}

extern const Check DependentLaunchCheck = {
    .Info = {.Name = "rure-dependent-launch",
             .Summary = "A kernel that may start early, and reads its input "
                        "before it waits"},
    .ReadsBodies = true,
    .OnViableLaunch = checkDependentLaunch};

} // namespace rure
