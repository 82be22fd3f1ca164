#include "../Check.h"

using llvm::formatv;

namespace rure {

static std::optional<Failure> breaksAxis(LaunchOnArch &Launch, unsigned Axis) {
  // As the launch gives it: no limit is documented for clusters times blocks.
  Quantity Extent = Launch.Values.quantity(Launch.Facts.Grid[Axis]);
  std::optional<Certainty> Empty = Launch.Here.zero(Extent);
  if (Empty != Certainty::Always)
    if (auto Over = Launch.Here.above(Extent, Launch.Arch.MaxGridDims[Axis]))
      return Failure{
          Over->How,
          FailsOn::EveryDevice,
          state("extent", "with {0} blocks in {1}", *Over, axisName(Axis)),
          formatv("a grid's {0} extent stops at {1}", axisName(Axis),
                  Launch.Arch.MaxGridDims[Axis]),
          {},
          Over->When};
  if (!Empty)
    return std::nullopt;
  return Failure{*Empty,
                 FailsOn::EveryDevice,
                 state("empty", "with an empty grid"),
                 formatv("its {0} extent {1} 0", axisName(Axis),
                         Empty == Certainty::Always ? "is" : "can be"),
                 {},
                 eq(Extent.Value, 0)};
}

/// Each extent of a grid is at least 1 and within its own limit.
static void checkGridSize(LaunchOnArch &Launch, Findings &Out) {
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    if (std::optional<Failure> Why = breaksAxis(Launch, Axis))
      noteSource(Out.refuse(Launch, axisName(Axis), *Why), "the grid",
                 Launch.Site.GridSource);
}

extern const Check GridSizeCheck = {
    .Info = {.Name = "rure-grid-size",
             .Summary = "A grid that is empty or too large"},
    .OnLaunch = checkGridSize};

} // namespace rure
