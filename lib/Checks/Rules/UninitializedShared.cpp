#include "../Check.h"
#include "../KernelFaults.h"

using llvm::formatv;

namespace rure {

/// Shared memory holds whatever an earlier block left there.
static void checkUninitialized(LaunchOnArch &Launch, Findings &Out) {
  for (const LaunchFault *Found :
       faultsOf(Launch, Fault::Kind::Uninitialized)) {
    std::string Name = objectName(Launch, *Found);
    DraftDetails &Draft = reportFault(
        Launch, Out, *Found,
        {"unwritten " + Name,
         {"uses", "may use"},
         state("unwritten", "a part of '{0}' that nothing wrote", Name),
         formatv("{0} reads {1}", threadText(*Found, Found->First),
                 placeText(Launch, *Found))});
    noteAt(Draft, Launch, Found->Second->At, "the value is used here");
  }
}

extern const Check UninitializedSharedCheck = {
    .Info = {.Name = "rure-uninitialized-shared",
             .Summary = "Shared memory that is used and that no thread wrote"},
    .ReadsBodies = true,
    .OnViableLaunch = checkUninitialized};

} // namespace rure
