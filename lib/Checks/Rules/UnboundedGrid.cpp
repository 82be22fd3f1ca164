#include "../Check.h"
#include "../RunTimeSizes.h"

namespace rure {

/// It counts tiles of a run-time size.
static bool isTiled(LaunchOnArch &Launch, unsigned Axis) {
  return !Launch.inputs().in(Launch.Grid[Axis].Value).empty() &&
         Launch.Values.Graph.dependsOn(
             Launch.Facts.Grid[Axis], {Op::UDiv, Op::SDiv, Op::LShr, Op::AShr});
}

/// A grid that tiles two run-time sizes covers a matrix or an image, whose
/// sides grow together.
static uint64_t matrixBytes(LaunchOnArch &Launch, unsigned Axis,
                            const Witness &From) {
  bool IsMatrix = isTiled(Launch, Axis) && (isTiled(Launch, (Axis + 1) % 3) ||
                                            isTiled(Launch, (Axis + 2) % 3));
  return IsMatrix ? llvm::SaturatingMultiply(From.Value, From.Value) : 0;
}

/// A run-time size in y or z works until an input passes 65,535.
static void checkUnboundedGrid(LaunchOnArch &Launch, Findings &Out) {
  for (unsigned Axis = 0; Axis != 3; ++Axis) {
    SizeLimit Limit = gridLimit(Launch, Axis);
    // The data of 2^31 whole warps fit no GPU.
    if (Limit.Amount.FromConstants.isTrue() ||
        (Axis == 0 && constantOf(Launch.Threads.Value).value_or(UINT_MAX) >=
                          Launch.Arch.WarpSize))
      continue;
    if (std::optional<Witness> From =
            leastPast(Limit, Launch.inputs(), Launch.Here);
        From && fitsGpu(Launch, *From, Out, matrixBytes(Launch, Axis, *From)))
      reportUnbounded(
          Launch, Out, axisName(Axis), Limit, *From,
          Launch.Site.Guard ? Launch.Site.Guard->Grid[Axis] : "",
          Claim{"unbounded",
                {argumentOf(axisName(Axis)), argumentOf(Launch.Kernel)}});
  }
}

extern const Check UnboundedGridCheck = {
    .Info = {.Name = "rure-unbounded-grid",
             .Summary = "The input from which a grid is too large",
             .Options = DeviceMemoryOption},
    .OnViableLaunch = checkUnboundedGrid};

} // namespace rure
