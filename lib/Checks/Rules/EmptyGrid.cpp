#include "../Check.h"
#include "../RunTimeSizes.h"

using llvm::formatv;

namespace rure {

static const OptionInfo PlainIntegers = {
    .Name = "rure-empty-grid.PlainIntegers",
    .Help = "Also report a parameter or a member that may be 0, and is no "
            "extent of a tensor or a container",
    .Kind = OptionInfo::Type::Flag,
    .Default = 0,
    .Most = 1};

/// With no elements there is nothing to do, so the launch can be left out.
static std::optional<Remedy> proposeSkip(LaunchOnArch &Launch, unsigned Axis) {
  const std::optional<GuardSite> &Site = Launch.Site.Guard;
  if (!Site || Site->Grid[Axis].empty() || !Launch.Kernel)
    return std::nullopt;
  Remedy Proposal;
  Proposal.Change = Remedy::Kind::Guard;
  Proposal.Description = {Launch.Site.Where, "this test skips the launch"};
  Proposal.Edits = {Site->Before.replacedBy(
      formatv("if ({0} != 0){1}{2}", Site->Grid[Axis], Site->LineStart,
              Site->LineStart == " " ? "" : "  "))};
  return Proposal;
}

/// The driver refuses a grid of no blocks, which an empty tensor gives.
static void checkEmptyGrid(LaunchOnArch &Launch, Findings &Out) {
  // A failure with real data is the one to fix first.
  if (Launch.Refused)
    return;
  for (auto [Axis, Extent] : llvm::enumerate(Launch.Grid)) {
    if (Extent.FromConstants.isTrue() ||
        !Launch.inputs().determine(Extent.Value))
      continue;
    for (const NamedInput *Input : Launch.inputs().in(Extent.Value)) {
      if (!Input->isProblemSize() ||
          !(Input->isSizeOfData() || *Out.Options[PlainIntegers]))
        continue;
      std::optional<Witness> From =
          Launch.inputs().atZero(*Input, eq(Extent.Value, 0));
      if (!From || !Launch.Here.mayBeReached())
        continue;
      Out.warnOnce(Launch, "empty", *From, failsFrom(Launch.Kernel, *From),
                   formatv("gridDim.{0} is then 0, and must be at least 1",
                           axisName(Axis)))
          .Proposal = proposeSkip(Launch, Axis);
      return;
    }
  }
}

extern const Check EmptyGridCheck = {
    .Info = {.Name = "rure-empty-grid",
             .Summary = "An empty tensor or container that gives no blocks",
             .Options = PlainIntegers},
    .OnViableLaunch = checkEmptyGrid};

} // namespace rure
