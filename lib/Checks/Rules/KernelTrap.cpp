#include "../Check.h"
#include "../KernelFaults.h"

namespace rure {

static void checkTraps(LaunchOnArch &Launch, Findings &Out) {
  for (const LaunchFault *Found : faultsOf(Launch, Fault::Kind::Trap)) {
    auto Kind = TrapKind((*Launch.code())[Found->First.At].Index);
    if (Kind == TrapKind::GridBarrier || mayBeKeptFromDevice(Launch))
      continue;
    bool IsAssertion = Kind == TrapKind::Assertion;
    reportFault(Launch, Out, *Found,
                {"trap",
                 {"stops", "may stop"},
                 IsAssertion ? state("assertion", "at an assertion")
                             : state("trap", "at a trap"),
                 threadText(*Found, Found->First) + " gets there",
                 IsAssertion ? "this assertion fails" : "the trap is here"});
  }
}

extern const Check KernelTrapCheck = {
    .Info = {.Name = "rure-kernel-trap",
             .Summary = "A trap or an assertion that this launch reaches"},
    .ReadsBodies = true,
    .OnViableLaunch = checkTraps};

} // namespace rure
