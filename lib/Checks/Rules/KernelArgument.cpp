#include "../Check.h"
#include "../KernelFaults.h"

using namespace llvm;

namespace rure {

/// The runtime copies as many bytes from each element as the parameter has.
static void checkArgumentArray(LaunchOnArch &Launch, Findings &Out) {
  const Kernel &Launched = *Launch.Kernel->Source;
  ArrayRef<ArrayElement> Given = *Launch.Facts.ArgumentArray;
  auto Report = [&](Certainty How, Statement With, std::string Detail) {
    Out.fault(Launch, "array",
              {How, FailsOn::EveryDevice, std::move(With), std::move(Detail)},
              {"gets", "may get"})
        .Notes.push_back({Launched.Where, "the kernel is declared here"});
  };
  if (Given.size() < Launched.Parameters.size())
    return Report(Certainty::Always, state("count", "too few arguments"),
                  formatv("the array has {0}, and it takes {1}", Given.size(),
                          Launched.Parameters.size()));
  for (auto [Index, Parameter] : enumerate(Launched.Parameters)) {
    auto [Type, Bytes] = Given[Index];
    // A struct may be given by its first member.
    if (Bytes == 0 || Parameter.Type == ValueType::Other)
      continue;
    Statement Wrong =
        state("type", "a wrong '{0}'", Launch.parameterName(Index));
    if (Bytes < Parameter.Bytes)
      return Report(Certainty::Always, Wrong,
                    formatv("element {0} of the array points to {1} bytes, and "
                            "{2} are read",
                            Index, Bytes, Parameter.Bytes));
    bool IsReal = Type == ValueType::Real;
    if (Type != ValueType::Other &&
        (IsReal != (Parameter.Type == ValueType::Real) ||
         (IsReal && Bytes != Parameter.Bytes)))
      return Report(Certainty::Sometimes, Wrong,
                    formatv("element {0} of the array points to {1} of {2} "
                            "bytes, which is not converted",
                            Index,
                            IsReal ? "a floating-point number" : "an integer",
                            Bytes));
  }
}

static void checkKernelArguments(LaunchOnArch &Launch, Findings &Out) {
  if (Launch.Kernel && Launch.Facts.ArgumentArray && Launch.Here.mayBeReached())
    checkArgumentArray(Launch, Out);
  for (const LaunchFault *Found : faultsOf(Launch, Fault::Kind::HostMemory)) {
    std::string Name = objectName(Launch, *Found);
    DraftDetails &Draft =
        reportFault(Launch, Out, *Found,
                    {"host " + Name,
                     {"gets", "may get"},
                     state("host", "a pointer to host memory for '{0}'", Name),
                     "the memory is neither pinned nor managed",
                     formatv("the kernel {0} it here", verbOf(Found->Writes))});
    if (const Location &Made = pointerOf(Launch, *Found)->Where; Made.Line != 0)
      Draft.Notes.push_back({Made, "it is allocated here"});
  }
}

extern const Check KernelArgumentCheck = {
    .Info = {.Name = "rure-kernel-argument",
             .Summary = "A host pointer, or an array of arguments with the "
                        "wrong count or types"},
    .ReadsBodies = true,
    .OnViableLaunch = checkKernelArguments};

} // namespace rure
