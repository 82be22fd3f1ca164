#include "../Check.h"
#include "../KernelFaults.h"

#include "rure/Analysis/Indexing.h"

using namespace llvm;

namespace rure {
namespace {

/// From this architecture on, the lanes of a warp need not run in step.
constexpr unsigned IndependentLanes = 70;

using Position = std::pair<unsigned, unsigned>;

Position positionOf(const KernelCode &Code, Reg At) {
  const SourceSite &Site = Code.Sites[Code[At].Site];
  return {Site.KernelLine, Site.KernelColumn};
}

bool holds(const KernelStatement &Statement, Position At) {
  return Statement.Begin <= At && At <= Statement.End;
}

/// The block that runs whenever \p Statement does, which holds \p Inside.
BlockId startOf(const KernelCode &Code, const KernelStatement &Statement,
                Reg Inside) {
  BlockId Start = Code.blockOf(Inside);
  for (BlockId Above = Start; Above != 0;) {
    Above = Code.Blocks[Above].Dominator;
    const KernelBlock &Fork = Code.Blocks[Above];
    if (Fork.Successors.size() == 2 &&
        holds(Statement, positionOf(Code, Fork.Condition)))
      Start = Above;
  }
  // A loop's header runs more often than the loop starts.
  std::optional<unsigned> Loop = Code.Blocks[Start].Loop;
  return Loop && Code.Loops[*Loop].Header == Start &&
                 Start != Code.blockOf(Inside)
             ? Code.Blocks[Start].Dominator
             : Start;
}

/// Before the outermost statement that holds the later access alone.
void proposeBarrier(LaunchOnArch &Launch, const LaunchFault &Found,
                    DraftDetails &Draft) {
  const KernelCode &Code = *Launch.code();
  Event Earlier = Found.First, Later = *Found.Second;
  if (std::tie(Later.Rounds, Later.At) < std::tie(Earlier.Rounds, Earlier.At))
    std::swap(Earlier, Later);
  const KernelStatement *Next = nullptr;
  for (const KernelStatement &Each : Launch.body()->Text.Statements)
    if (holds(Each, positionOf(Code, Later.At)) &&
        !holds(Each, positionOf(Code, Earlier.At)) &&
        (!Next || Each.Begin < Next->Begin))
      Next = &Each;
  if (!Next || !mayEditKernel(Launch) ||
      !isUniform(Code, startOf(Code, *Next, Later.At)))
    return;
  Remedy &Proposal = Draft.Proposal.emplace();
  Proposal.Change = Remedy::Kind::Barrier;
  Proposal.ChangesKernelCode = true;
  Proposal.Description = {
      {Next->Before.File, Next->Begin.first, Next->Begin.second},
      "a barrier here orders them"};
  Proposal.Edits = {
      Next->Before.replacedBy("__syncthreads();" + Next->LineStart)};
}

} // namespace

static void checkSharedRace(LaunchOnArch &Launch, Findings &Out) {
  using enum Fault::Kind;
  std::vector<const LaunchFault *> Races = faultsOf(Launch, {Race, RaceInWarp});
  for (const LaunchFault *Found : Races) {
    // One missing barrier mostly makes both.
    if (Found->What == RaceInWarp &&
        (Launch.Device.Version < IndependentLanes ||
         any_of(
             Races,
             [&](const LaunchFault *Other) {
               return Other->What == Race && Other->Object == Found->Object;
             })))
      continue;
    std::string Name = objectName(Launch, *Found);
    DraftDetails &Draft = reportFault(
        Launch, Out, *Found,
        {"race " + Name,
         {"has", "may have"},
         Found->What == Race
             ? state("race", "a race in '{0}'", Name)
             : state("in-warp", "a race in '{0}' within a warp", Name),
         formatv("{0} writes {1} here and {2} {3} it, with no {4} between them",
                 threadText(*Found, Found->First), placeText(Launch, *Found),
                 threadText(*Found, *Found->Second, /*WithBlock=*/false),
                 verbOf(Found->SecondWrites),
                 Found->What == Race ? "barrier" : "'__syncwarp()'")});
    if (Found->Second->At != Found->First.At)
      noteAt(Draft, Launch, Found->Second->At,
             Found->SecondWrites ? "the other write is here"
                                 : "the read is here");
    proposeBarrier(Launch, *Found, Draft);
  }
}

extern const Check SharedRaceCheck = {
    .Info = {.Name = "rure-shared-race",
             .Summary = "Two threads use one shared address with no barrier "
                        "between, and one writes"},
    .ReadsBodies = true,
    .OnViableLaunch = checkSharedRace};

} // namespace rure
