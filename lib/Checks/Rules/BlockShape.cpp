#include "../Check.h"
#include "../KernelFaults.h"

using llvm::formatv;

namespace rure {

static void reportCollective(LaunchOnArch &Launch, const LaunchFault &Found,
                             Findings &Out) {
  const KernelCode &Code = *Launch.code();
  const Collective &Class = Code.Collectives[Code[Found.First.At].Index];
  noteSource(reportFault(Launch, Out, Found,
                         {"collective",
                          {"is written", "may be written"},
                          state("collective", "for blocks of {0} threads",
                                Found.Number),
                          "the launch has " + blockText(Found.In),
                          formatv("'{0}' is instantiated for {1} threads",
                                  Class.Name, Found.Number)}),
             "the block size", Launch.Site.BlockSource);
}

static void reportUnread(LaunchOnArch &Launch, LaunchFault Found,
                         Findings &Out) {
  // Nothing is undefined here, though the result is likely wrong.
  Found.How = Certainty::Sometimes;
  const MemoryObject &Array = *variableOf(Launch, Found);
  Found.Bytes =
      Array.Strides.empty() ? 4 : std::max<uint64_t>(Array.Strides.back(), 2);
  noteSource(reportFault(
                 Launch, Out, Found,
                 {"unread",
                  {"loses", "may lose"},
                  state("unread", "a partial result in '{0}'", Array.Name),
                  formatv("with {0} nothing reads {1}, and with {2} every such "
                          "result is read",
                          blockText(Found.In), placeText(Launch, Found),
                          llvm::bit_floor(*Found.In.threads())),
                  threadText(Found, Found.First) + " writes it here"}),
             "the block size", Launch.Site.BlockSource);
}

static void reportLanes(LaunchOnArch &Launch, const LaunchFault &Found,
                        Findings &Out) {
  std::string Own = threadText(Found, Found.First);
  if (Found.What == Fault::Kind::AbsentLane) {
    noteAt(reportFault(Launch, Out, Found,
                       {"lane",
                        {"shuffles", "may shuffle"},
                        state("lane", "from a lane that takes no part"),
                        formatv("{0} reads lane {1} of its warp, and gets an "
                                "undefined value",
                                Own, Found.Number)}),
           Launch, Found.Second->At, "the value is used here");
    return;
  }
  DraftDetails &Draft = reportFault(
      Launch, Out, Found,
      {"mask",
       {"has", "may have"},
       state("mask", "a mask that does not match the lanes that run"),
       formatv("{0} passes the mask {1:x8}, which {2}", Own, Found.Number,
               Found.Second ? "names " + threadText(Found, *Found.Second, false)
                            : "lacks its own lane")});
  if (Found.Second)
    noteAt(Draft, Launch, Found.Second->At, "that thread waits here instead");
}

static void checkBlockShape(LaunchOnArch &Launch, Findings &Out) {
  using enum Fault::Kind;
  for (const LaunchFault *Found : faultsOf(Launch, OtherBlockSize))
    return reportCollective(Launch, *Found, Out);
  // A reduction has a shuffle for each step, and one tells of them all.
  for (const LaunchFault *Found :
       faultsOf(Launch, {AbsentLane, NotInMask, MaskNamesOther}))
    return reportLanes(Launch, *Found, Out);
  for (const LaunchFault *Found : faultsOf(Launch, Unread))
    return reportUnread(Launch, *Found, Out);
}

extern const Check BlockShapeCheck = {
    .Info = {.Name = "rure-block-shape",
             .Summary = "A block other than the kernel is written for"},
    .ReadsBodies = true,
    .OnViableLaunch = checkBlockShape};

} // namespace rure
