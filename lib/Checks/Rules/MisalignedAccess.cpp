#include "../Check.h"
#include "../KernelFaults.h"

using llvm::formatv;

namespace rure {

/// A load or a store of 2, 4, 8 or 16 bytes traps unless its address is a
/// multiple of that.
static void checkAlignment(LaunchOnArch &Launch, Findings &Out) {
  for (const LaunchFault *Found : faultsOf(Launch, Fault::Kind::Misaligned)) {
    std::string Name = objectName(Launch, *Found);
    reportFault(
        Launch, Out, *Found,
        {"offset " + Name,
         {"makes", "may make"},
         state("misaligned", "a misaligned access to '{0}'", Name),
         formatv("{0} {1} at byte {2}, and the type needs a multiple of {3}",
                 threadText(*Found, Found->First), verbOf(Found->Writes),
                 Found->Offset, Found->Number)});
  }
}

extern const Check MisalignedAccessCheck = {
    .Info = {.Name = "rure-misaligned-access",
             .Summary = "An access at an offset that its type does not allow"},
    .ReadsBodies = true,
    .OnViableLaunch = checkAlignment};

} // namespace rure
