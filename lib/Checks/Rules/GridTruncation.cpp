#include "../Check.h"

using llvm::formatv;

namespace rure {

/// Another launch from the same call is given the rest, or where it starts.
static bool tailIsLaunched(LaunchOnArch &Launch, const Term &Covered,
                           const Term &Rest, const Term &Truncates) {
  for (const rure::Launch &Other : Launch.Values.Within.Launches) {
    if (&Other == &Launch.Facts || Other.At.Callers != Launch.Facts.At.Callers)
      continue;
    std::vector<ValueId> Given{Other.Block[0], Other.Grid[0]};
    llvm::append_range(Given, llvm::make_second_range(Other.Arguments));
    for (ValueId Id : Given) {
      Term Value = Launch.Values.quantity(Id).Value;
      if (Launch.Here.possible(Truncates && ne(Value, Rest) &&
                               ne(Value, Covered)) != Answer::Yes)
        return true;
    }
  }
  return false;
}

/// A kernel that tests its index against a size expects a grid that is rounded
/// up. Rounded down, the last elements are never computed.
static void checkGridTruncation(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.body())
    return;
  for (const IndexLimit &Limit : Launch.body()->IndexLimits) {
    std::optional<Term> Argument = Launch.argument(Limit.Parameter);
    if (!Argument)
      continue;
    Term Size = resized(*Argument, 64);
    const Term &Block = Launch.Block[Limit.Axis].Value;
    Term Covered = Launch.Grid[Limit.Axis].Value * Block, Rest = Size - Covered;
    Term Ordinary = Launch.Here.ordinaryInputs(Rest) && slt(Size, 1 << 30) &&
                    sgt(Block, 0) && sle(Block, 1024);
    Term Truncates = Ordinary && sgt(Covered, 0) && sgt(Rest, 0);
    // Any other shortfall is some other scheme, such as a size for each launch.
    if (Launch.Here.possible(Ordinary && (slt(Rest, 0) || sge(Rest, Block))) ==
        Answer::Yes)
      continue;
    // With an unknown block that is never proved, only not refuted.
    Launch.Here.renewBudget();
    if (!Launch.Here.canHappen(Truncates) ||
        tailIsLaunched(Launch, Covered, Rest, Truncates))
      continue;

    const std::string &Name = Launch.body()->ParameterNames[Limit.Parameter];
    std::optional<uint64_t> Missed = constantOf(Rest);
    DraftDetails &Found = Out.warn(
        Launch, axisName(Limit.Axis),
        state("rounded-down", "the grid of {0} is rounded down in {1}",
              Launch.Kernel, axisName(Limit.Axis)),
        Missed
            ? formatv("the last {0} of '{1}' are never computed; round it up",
                      *Missed, Name)
                  .str()
            : formatv("the tail is never computed unless '{0}' is a multiple "
                      "of the block; round it up",
                      Name)
                  .str());
    Found.Notes.push_back(
        {Limit.Where, formatv("the kernel expects indexes past '{0}'", Name)});
    if (!Missed)
      noteWitness(Found, Launch.inputs(), Truncates);
    noteSource(Found, "the grid", Launch.Site.GridSource);
  }
}

extern const Check GridTruncationCheck = {
    .Info = {.Name = "rure-grid-truncation",
             .Summary = "A grid that is rounded down"},
    .ReadsBodies = true,
    .OnLaunch = checkGridTruncation};

} // namespace rure
