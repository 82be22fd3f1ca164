#include "../Check.h"
#include "../KernelFaults.h"

using namespace llvm;

namespace rure {
namespace {

uint64_t sizeOf(const LaunchOnArch &Launch, const LaunchFault &Found) {
  const MemoryObject *Variable = variableOf(Launch, Found);
  return Variable
             ? *Variable->Bytes
             : *Found.In.Buffers[*Found.Object - Launch.code()->Objects.size()]
                    .Bytes;
}

/// The parameter that counts the elements of the allocation.
std::optional<unsigned> countOf(LaunchOnArch &Launch,
                                const LaunchFault &Found) {
  for (const KnownArgument &Each : Found.In.Arguments) {
    const auto &Parameters = Launch.Kernel->Source->Parameters;
    unsigned Position = Each.Slot.Position;
    if (Position < Parameters.size() && !Parameters[Position].Name.empty() &&
        Parameters[Position].Type <= ValueType::Unsigned && Each.Value &&
        *Each.Value * Found.Bytes == sizeOf(Launch, Found))
      return Position;
  }
  return std::nullopt;
}

void proposeTailGuard(LaunchOnArch &Launch, const LaunchFault &Found,
                      DraftDetails &Draft) {
  const std::optional<IndexVariable> &Index = Launch.body()->Text.GlobalIndex;
  std::optional<unsigned> Count = countOf(Launch, Found);
  // The threads that return would be missed at a barrier or a shuffle.
  if (!Index || !Count || !mayEditKernel(Launch) ||
      Launch.code()->has(Opcode::Barrier) || Launch.code()->has(Opcode::Warp))
    return;
  Remedy &Proposal = Draft.Proposal.emplace();
  Proposal.Change = Remedy::Kind::TailGuard;
  Proposal.ChangesKernelCode = true;
  Proposal.Description = {Index->Where, "this stops the threads past the end"};
  Proposal.Edits = {Index->After.replacedBy(formatv(
      "{0}if ({1} >= {2}){0}{3}return;", Index->LineStart, Index->Name,
      Launch.parameterName(*Count), Index->LineStart == " " ? "" : "  "))};
}

void describeAllocation(LaunchOnArch &Launch, const LaunchFault &Found,
                        const PassedPointer &Passed, DraftDetails &Draft) {
  uint64_t Bytes = sizeOf(Launch, Found);
  if (Passed.Where.Line != 0)
    Draft.Notes.push_back(
        {Passed.Where, formatv("{0} bytes are allocated here", Bytes)});
  // Threads past a count go less than a block beyond it.
  proposeTailGuard(Launch, Found, Draft);
  const auto &Sizes = Launch.Values.In.Host.AllocationSizes;
  auto Written = Sizes.find(Passed.Where);
  bool CountsElements =
      any_of(Found.In.Arguments,
             [&](const KnownArgument &Each) {
               return !Each.Into && Each.Value == Bytes;
             }) ||
      (Found.In.threads() && Found.In.Grid[0] &&
       uint64_t(*Found.In.threads()) * *Found.In.Grid[0] == Bytes);
  if (!Draft.Proposal && Written != Sizes.end() && CountsElements &&
      Found.Bytes != 1)
    proposeElementSize(Draft, Passed.Where, Written->second,
                       Written->second.Element);
}

void reportOverrun(LaunchOnArch &Launch, const LaunchFault &Found,
                   Findings &Out) {
  const MemoryObject *Variable = variableOf(Launch, Found);
  if (Variable && Variable->In == Space::DynamicShared)
    return;
  uint64_t Bytes = sizeOf(Launch, Found);
  std::string Place = placeText(Launch, Found),
              Size =
                  formatv("it has {0} byte{1}", Bytes, Bytes == 1 ? "" : "s");
  if (Place.front() == '\'' && !Variable->Strides.empty() && Bytes != 0)
    Size = "its last element is '" + elementName(*Variable, Bytes - 1) + "'";
  std::string Name = objectName(Launch, Found);
  DraftDetails &Draft = reportFault(
      Launch, Out, Found,
      {"overrun " + Name,
       {"goes", "may go"},
       Found.Offset < 0 ? state("underrun", "before the start of '{0}'", Name)
                        : state("overrun", "past the end of '{0}'", Name),
       formatv("{0} {1} {2}, and {3}", threadText(Found, Found.First),
               verbOf(Found.Writes), Place, Size)});
  if (const PassedPointer *Passed = pointerOf(Launch, Found))
    describeAllocation(Launch, Found, *Passed, Draft);
}

void reportWildAddress(LaunchOnArch &Launch, const LaunchFault &Found,
                       Findings &Out) {
  reportFault(Launch, Out, Found,
              {"address",
               {"uses", "may use"},
               Found.Doubt
                   ? state("fixed", "an address that is in no allocation")
                   : state("null", "a null pointer"),
               formatv("{0} {1} {2} bytes at address {3:x}",
                       threadText(Found, Found.First), verbOf(Found.Writes),
                       Found.Bytes, uint64_t(Found.Offset))});
}

} // namespace

static void checkOutOfBounds(LaunchOnArch &Launch, Findings &Out) {
  using enum Fault::Kind;
  for (const LaunchFault *Found : faultsOf(Launch, {OutOfBounds, WildAddress}))
    (Found->What == OutOfBounds ? reportOverrun
                                : reportWildAddress)(Launch, *Found, Out);
}

extern const Check OutOfBoundsCheck = {
    .Info = {.Name = "rure-out-of-bounds",
             .Summary = "An access past an allocation or an array"},
    .ReadsBodies = true,
    .OnViableLaunch = checkOutOfBounds};

} // namespace rure
