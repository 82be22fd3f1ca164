#include "../Check.h"
#include "../KernelFaults.h"

using llvm::formatv;

namespace rure {

/// What the thread does that does not wait, and the note for where it does so.
static std::pair<const char *, const char *> otherWayOf(Fault::Kind What) {
  switch (What) {
  case Fault::Kind::SkipsBarrier:
    return {"has gone on to a later barrier", "the other thread waits here"};
  case Fault::Kind::SplitsWarp:
    return {"of the same warp waits at another", "the other thread waits here"};
  case Fault::Kind::PassesBarrier:
    return {"goes round it and works on", "the other thread gets here"};
  default:
    return {"has left the loop", "this test differs between the threads"};
  }
}

static void checkBarriers(LaunchOnArch &Launch, Findings &Out) {
  using enum Fault::Kind;
  // After the first, the threads are out of step at every barrier.
  for (const LaunchFault *Found :
       llvm::ArrayRef(faultsOf(Launch, {SkipsBarrier, SplitsWarp, PassesBarrier,
                                        EndsLoopEarly}))
           .take_front()
           .vec()) {
    auto [Does, Note] = otherWayOf(Found->What);
    Event Other = *Found->Second;
    Other.Iteration = 0;
    DraftDetails &Draft = reportFault(
        Launch, Out, *Found,
        {"barrier",
         {"has", "may have"},
         state("divergent", "a barrier that not all threads reach"),
         formatv("{0} waits here while {1} {2}",
                 threadText(*Found, Found->First),
                 threadText(*Found, Other, /*WithBlock=*/false), Does)});
    noteAt(Draft, Launch, Other.At, Note);
  }
}

extern const Check BarrierDivergenceCheck = {
    .Info = {.Name = "rure-barrier-divergence",
             .Summary =
                 "A barrier that some threads of the block do not reach"},
    .ReadsBodies = true,
    .OnViableLaunch = checkBarriers};

} // namespace rure
