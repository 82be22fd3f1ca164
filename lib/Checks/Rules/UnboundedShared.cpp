#include "../Check.h"
#include "../RunTimeSizes.h"

namespace rure {

/// A program that opts in to what it needs takes all that the GPU has. That is
/// a fault only if it is too little for a row or a tile of a usual size.
static bool isUsualSize(const Witness &From) {
  constexpr uint64_t LongestRow = 16384;
  return From.Value <= LongestRow;
}

/// Dynamic shared memory that grows with an input works until it passes what
/// the kernel may have.
static void checkLaunch(LaunchOnArch &Launch, Findings &Out) {
  if (Launch.SharedBytes.FromConstants.isTrue() ||
      Launch.Here.restsOnExternalNumber(Launch.SharedBytes))
    return;
  SizeLimit Limit = sharedLimit(Launch);
  std::optional<Witness> From = leastPast(Limit, Launch.inputs(), Launch.Here);
  if (!From || !fitsGpu(Launch, *From, Out) ||
      (Launch.Kernel && !isUsualSize(*From) &&
       !constantOf(Launch.allowedSharedBytes().Best.Value)))
    return;
  // A number that is passed on as it is was meant as the size.
  const ValueGraph &Graph = Launch.Values.Graph;
  if (!From->Input->isSizeOfData() &&
      Graph[copiedFrom(Graph, Launch.Facts.SharedBytes)].Operands.empty())
    return;
  // Where the block grows too, it may pass its own limit first.
  if (Launch.inputs().valueOf(Launch.Threads.Value, *From) >
      blockLimits(Launch).front().Most)
    return;
  reportUnbounded(Launch, Out, "launch", Limit, *From,
                  Launch.Site.Guard ? Launch.Site.Guard->SharedBytes : "");
}

/// A program that returns when its opt-in fails never gets to the launch.
static void checkOptIn(AttributeCallOnArch &Call, Findings &Out) {
  const AttributeCall &Facts = Call.Facts;
  if (Facts.Attribute != FuncAttribute::MaxDynamicShared ||
      Facts.At.Handling != OnFailure::Fails)
    return;
  SizeLimit Limit = optInLimit(Call);
  if (Limit.Amount.FromConstants.isTrue() ||
      Call.Here.restsOnExternalNumber(Limit.Amount))
    return;
  StepInputs Inputs(Call.Values, Facts.At, Call.Here, Facts.Value);
  if (std::optional<Witness> From = leastPast(Limit, Inputs, Call.Here);
      From && isUsualSize(*From))
    Out.warnOnce(Call, "call", *From, failsFrom(Call.Kernel, *From),
                 Limit.Because);
}

extern const Check UnboundedSharedCheck = {
    .Info = {.Name = "rure-unbounded-shared",
             .Summary = "The input from which shared memory is too large"},
    .NeedsLimits = true,
    .OnViableLaunch = checkLaunch,
    .OnAttributeCall = checkOptIn};

} // namespace rure
