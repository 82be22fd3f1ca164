#include "../Check.h"
#include "../KernelFaults.h"

#include "rure/Analysis/Indexing.h"
#include "rure/Analysis/ThreadOfLaunch.h"

using namespace llvm;

namespace rure {
namespace {

/// What the first block past the end of the grid would have done.
struct Shortfall {
  Shortfall(LaunchOnArch &Launch, const IndexLimit &Limit, unsigned Axis)
      : Next(firstThreadOf(Launch, Axis, 0)),
        Covered(Next.withoutWrapping(Limit.Index).simplified()),
        Step((firstThreadOf(Launch, Axis, 1).withoutWrapping(Limit.Index) -
              Covered)
                 .simplified()),
        Size(resized(Next.term(Limit.Bound), 64)), Rest(Size - Covered),
        Ordinary(Launch.Here.ordinaryInputs(Rest) && slt(Size, 1 << 30) &&
                 sgt(Step, 0) && sle(Step, 1 << 16)),
        Happens(Ordinary && sgt(Launch.Grid[Axis].Value, 0) && sgt(Rest, 0)) {}

  static ThreadOfLaunch firstThreadOf(LaunchOnArch &Launch, unsigned Axis,
                                      unsigned Beyond) {
    Term Zero = Launch.number(0);
    ThreadOfLaunch::Index Block{Zero, Zero, Zero};
    Block[Axis] = Launch.Grid[Axis].Value + Beyond;
    return {Launch, {Zero, Zero, Zero}, Block};
  }

  ThreadOfLaunch Next;
  /// In units of the kernel's index. Step is what one block takes.
  Term Covered, Step, Size, Rest;
  Term Ordinary, Happens;
};

auto launchesBeside(const LaunchOnArch &Own) {
  return make_filter_range(
      Own.Values.Within.Launches, [&](const Launch &Other) {
        return &Other != &Own.Facts && Other.At.Callers == Own.Facts.At.Callers;
      });
}

/// Another launch from the same call is given the rest, or where it starts.
bool tailIsLaunched(LaunchOnArch &Launch, const Shortfall &Lost) {
  for (const rure::Launch &Other : launchesBeside(Launch)) {
    std::vector<ValueId> Given{Other.Block[0], Other.Grid[0]};
    append_range(Given, make_second_range(Other.Arguments));
    for (ValueId Id : Given) {
      Term Value = Launch.Values.quantity(Id).Value;
      if (Launch.Here.possible(Lost.Happens && ne(Value, Lost.Rest) &&
                               ne(Value, Lost.Covered)) != Answer::Yes)
        return true;
    }
  }
  return false;
}

void checkRoundedDown(LaunchOnArch &Launch, const IndexLimit &Limit,
                      unsigned Axis, const Shortfall &Lost, Findings &Out) {
  // With an unknown block that is never proved, only not refuted.
  Launch.Here.renewBudget();
  if (!Launch.Here.canHappen(Lost.Happens) || tailIsLaunched(Launch, Lost))
    return;
  std::string Name = Launch.parameterName(Limit.Parameter);
  std::optional<uint64_t> Missed = constantOf(Lost.Rest);
  DraftDetails &Found = Out.warn(
      Launch, axisName(Axis),
      state("rounded-down", "the grid of {0} is rounded down in {1}",
            Launch.Kernel, axisName(Axis)),
      Missed ? formatv("the last {0} of '{1}' are never computed; round it up",
                       *Missed, Name)
                   .str()
             : formatv("the tail is never computed unless '{0}' is a multiple "
                       "of the block; round it up",
                       Name)
                   .str());
  noteAt(Found, Launch, Limit.Test,
         "the kernel expects indexes past '" + Name + "'");
  if (!Missed)
    noteWitness(Found, Launch.inputs(), Lost.Happens);
  noteSource(Found, "the grid", Launch.Site.GridSource);
}

/// Such a launch may be given the size of the whole.
bool takesPartOfData(LaunchOnArch &Launch) {
  return any_of(Launch.Facts.Pointers, [&](const PassedPointer &Each) {
    return constantOf(Launch.Values.term(Each.Offset)) != 0U;
  });
}

/// A grid that is clamped, or counted in other blocks or along another axis.
void checkTooSmall(LaunchOnArch &Launch, const IndexLimit &Limit, unsigned Axis,
                   Shortfall &Lost, Findings &Out) {
  // Code that takes a few elements at a time leaves odd sizes to its caller.
  constexpr unsigned WidestVector = 16;
  StepInputs &Inputs = Launch.inputs();
  Term Happens = Lost.Happens && Lost.Next.decidedGuard(Limit.Block);
  std::vector<const NamedInput *> OfGrid = Inputs.in(Launch.Blocks.Value);
  // A bound that the grid is not computed from is the caller's to match.
  if (!Limit.IsOnlyTest || !Inputs.determine(Happens) ||
      !all_of(Inputs.in(Lost.Size),
              [&](const NamedInput *Input) {
                return Input->isProblemSize() && is_contained(OfGrid, Input);
              }) ||
      !all_of(OfGrid, std::mem_fn(&NamedInput::isProblemSize)) ||
      (Lost.Size.simplified().isNumber() && !OfGrid.empty()) ||
      !Launch.Here.canHappen(Happens && (sge(Lost.Rest, Lost.Step) ||
                                         sge(Lost.Rest, WidestVector))) ||
      takesPartOfData(Launch) || tailIsLaunched(Launch, Lost))
    return;
  std::optional<Witness> From = Inputs.example(Happens);
  Assignment Chosen;
  if (!From && (!Inputs.in(Happens).empty() ||
                Launch.Here.findCase(Happens, Chosen) != Answer::Yes))
    return;
  auto ValueOf = [&](const Term &T) {
    return From ? Inputs.valueOf(T, *From)
                : constantOf(substitute(T, Chosen)).value_or(0);
  };
  if (ValueOf(Lost.Size) <= ValueOf(Lost.Covered))
    return;
  DraftDetails &Found = Out.warn(
      Launch, axisName(Axis),
      state("too-small", "the grid of {0} is too small in {1}", Launch.Kernel,
            axisName(Axis)),
      formatv("{0}it covers {1} of the {2} indexes that '{3}' asks for",
              From ? From->text() + ", " : "", ValueOf(Lost.Covered),
              ValueOf(Lost.Size), Launch.parameterName(Limit.Parameter)));
  noteAt(Found, Launch, Limit.Test, "the kernel tests its index here");
  noteSource(Found, "the grid", Launch.Site.GridSource);
}

} // namespace

/// A kernel that tests its index against a size, and has no loop to take the
/// rest, expects a grid that covers that size.
static void checkGridTruncation(LaunchOnArch &Launch, Findings &Out) {
  for (unsigned Axis = 0; Launch.code() && Axis != 3; ++Axis) {
    std::optional<IndexLimit> Limit = indexLimitOf(*Launch.code(), Axis);
    if (!Limit)
      continue;
    Shortfall Lost(Launch, *Limit, Axis);
    if (Launch.Here.possible(Lost.Ordinary && (slt(Lost.Rest, 0) ||
                                               sge(Lost.Rest, Lost.Step))) !=
        Answer::Yes)
      checkRoundedDown(Launch, *Limit, Axis, Lost, Out);
    else
      checkTooSmall(Launch, *Limit, Axis, Lost, Out);
  }
}

extern const Check GridTruncationCheck = {
    .Info = {.Name = "rure-grid-truncation",
             .Summary = "A grid that does not cover the kernel's own bound"},
    .ReadsBodies = true,
    .OnLaunch = checkGridTruncation};

} // namespace rure
