#include "../Check.h"
#include "../KernelFaults.h"

namespace rure {

/// A kernel that is empty on every architecture is meant to be.
static void checkEmptyKernel(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.code() || !Launch.body()->Text.IsConditional ||
      llvm::any_of(Launch.code()->Instructions,
                   [](const KernelInstruction &Inst) {
                     return Inst.Kind >= Opcode::Unknown;
                   }) ||
      !Launch.Here.mayBeReached() || mayBeKeptFromDevice(Launch))
    return;
  Out.warn(Launch, "empty", state("empty", "{0} does nothing", Launch.Kernel),
           "its body is compiled out, and the launch still succeeds")
      .Notes.push_back(
          {Launch.Kernel->Source->Where, "the kernel is defined here"});
}

extern const Check EmptyKernelCheck = {
    .Info = {.Name = "rure-empty-kernel",
             .Summary = "A kernel whose body is compiled out for this "
                        "architecture"},
    .ReadsBodies = true,
    .OnViableLaunch = checkEmptyKernel};

} // namespace rure
