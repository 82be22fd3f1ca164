#include "../BoundsRemedy.h"
#include "../Check.h"
#include "../ResizeRemedy.h"

using llvm::formatv;

namespace rure {

/// \p Other is the second compiler's resource usage, if it was asked.
static std::string explain(const KernelOnArch &Kernel, unsigned Allowed,
                           const std::optional<KernelUsage> &Other) {
  std::string Limit =
      formatv("so a block may have at most {0} threads", Allowed);
  if (!Other)
    return formatv("it uses {0}, {1}", Kernel.registersText(), Limit);
  const std::string &Second = Kernel.Built->SecondOpinion->Code.Compiler;
  if (Other->Registers == Kernel.Compiled->Uses.Registers)
    return formatv("it uses {0} registers per thread ({1} and {2}), {3}",
                   Other->Registers, Kernel.Built->Measured.Code.Compiler,
                   Second, Limit);
  return formatv("it uses {0}, {1}; with {2} it uses {3}, for at most {4}",
                 Kernel.registersText(), Limit, Second, Other->Registers,
                 largestBlock(*Other));
}

/// A block's warps must fit the register file together.
static void checkRegisterLimit(LaunchOnArch &Launch, Findings &Out) {
  std::optional<KernelUsage> Usage =
      Launch.Kernel ? Launch.Kernel->usage() : std::nullopt;
  if (!Usage)
    return;
  const KernelOnArch &Kernel = *Launch.Kernel;
  unsigned Allowed = largestBlockForRegisters(Usage->Registers, Launch.Arch);
  // A block that fails whatever the registers belongs to rure-block-size.
  unsigned Valid =
      std::min(Usage->MaxThreads.value_or(Launch.Arch.MaxThreadsPerBlock),
               Launch.Arch.MaxThreadsPerBlock);
  if (Allowed >= Valid)
    return;
  std::optional<Excess> Over =
      Launch.Here.above(Launch.Threads, Launch.number(Allowed),
                        ule(Launch.Threads.Value, Launch.number(Valid)));
  if (!Over)
    return;

  std::optional<KernelUsage> Other = Kernel.usageOf(Kernel.SecondOpinion);
  Failure Why = failureOf(*Over, FailsOn::SomeDevices,
                          state("threads", "with {0} threads", *Over),
                          explain(Kernel, Allowed, Other));
  if (Kernel.Built->CompiledByDriver)
    Why.Assumed.push_back({Approximation::Kind::DriverCompiles});
  if (Other && largestBlock(*Other) >= Over->Value)
    Why.Assumed.push_back({Approximation::Kind::CompilersDisagree});

  DraftDetails &Found = Out.refuse(Launch, "registers", std::move(Why));
  Found.WantsSecondOpinion = true;
  Found.Proposal = proposeFittingBounds(Kernel);
  offerResize(Launch, Found);
  Found.Notes.push_back(
      {Launch.Site.BlockArgument.value_or(Found.Where),
       formatv("a block of at most {0} threads fits as the kernel is",
               Allowed)});
  noteSource(Found, "the block size", Launch.Site.BlockSource);
}

extern const Check RegisterLimitCheck = {
    .Info = {.Name = "rure-register-limit",
             .Summary = "A block whose registers exceed the register file"},
    .NeedsLimits = true,
    .OnLaunch = checkRegisterLimit};

} // namespace rure
