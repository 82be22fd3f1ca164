#include "../Check.h"
#include "../RunTimeSizes.h"

namespace rure {

/// "block.x * block.y", or empty.
static std::string threadsText(LaunchOnArch &Launch) {
  std::vector<std::string> Factors;
  for (unsigned Axis = 0; Launch.Site.Guard && Axis != 3; ++Axis)
    if (constantOf(Launch.Block[Axis].Value) != 1)
      Factors.push_back(Launch.Site.Guard->Block[Axis]);
  return llvm::is_contained(Factors, "") ? "" : llvm::join(Factors, " * ");
}

/// A block that grows with an input works until it passes its limit.
static void checkUnboundedBlock(LaunchOnArch &Launch, Findings &Out) {
  if (Launch.Threads.FromConstants.isTrue() ||
      Launch.Here.restsOnExternalNumber(Launch.Threads))
    return;
  auto [Threads, Depth] = blockLimits(Launch);
  if (auto From = leastPast(Threads, Launch.inputs(), Launch.Here);
      From && fitsGpu(Launch, *From, Out))
    reportUnbounded(Launch, Out, "threads", Threads, *From,
                    threadsText(Launch));
  if (auto From = leastPast(Depth, Launch.inputs(), Launch.Here);
      From && fitsGpu(Launch, *From, Out))
    reportUnbounded(Launch, Out, "z", Depth, *From,
                    Launch.Site.Guard ? Launch.Site.Guard->Block[2] : "");
}

extern const Check UnboundedBlockCheck = {
    .Info = {.Name = "rure-unbounded-block",
             .Summary = "The input from which a block is too large"},
    .OnViableLaunch = checkUnboundedBlock};

} // namespace rure
