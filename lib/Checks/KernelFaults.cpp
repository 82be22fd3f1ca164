#include "KernelFaults.h"

#include "rure/Analysis/Indexing.h"

using namespace llvm;

namespace rure {

std::vector<const LaunchFault *> faultsOf(LaunchOnArch &Launch,
                                          ArrayRef<Fault::Kind> Kinds) {
  std::vector<const LaunchFault *> Found;
  if (Launch.code())
    for (const LaunchFault &Each : Launch.runs().Faults)
      if (is_contained(Kinds, Each.What) && Launch.Here.mayBeReached())
        Found.push_back(&Each);
  return Found;
}

const MemoryObject *variableOf(const LaunchOnArch &Launch, const Fault &Found) {
  const std::vector<MemoryObject> &Variables = Launch.code()->Objects;
  return Found.Object && Found.Object < Variables.size()
             ? &Variables[*Found.Object]
             : nullptr;
}

const PassedPointer *pointerOf(const LaunchOnArch &Launch, const Fault &Found) {
  if (!Found.Object || variableOf(Launch, Found))
    return nullptr;
  size_t Index = *Found.Object - Launch.code()->Objects.size();
  return Index < Launch.Facts.Pointers.size() ? &Launch.Facts.Pointers[Index]
                                              : nullptr;
}

std::string objectName(const LaunchOnArch &Launch, const Fault &Found) {
  return objectName(Launch, Found.Object, Found.First.At, Found.Writes);
}

/// "7", or "(7, 2)", for as many axes as \p Sizes may use.
static std::string indexText(std::array<uint32_t, 3> Index,
                             const Coordinates &Sizes) {
  size_t Axes = Sizes[2].value_or(1) != 1   ? 3
                : Sizes[1].value_or(1) != 1 ? 2
                                            : 1;
  return Axes == 1 ? utostr(Index[0])
                   : formatv("({0})",
                             make_range(Index.begin(), Index.begin() + Axes));
}

std::string rankText(const Scenario &In, unsigned Rank) {
  uint32_t Width = In.Block[0].value_or(1), Height = In.Block[1].value_or(1);
  return indexText({Rank % Width, Rank / Width % Height, Rank / Width / Height},
                   In.Block);
}

std::string threadText(const LaunchFault &Found, const Event &By,
                       bool WithBlock) {
  std::string Text = "thread " + rankText(Found.In, By.Thread);
  if (WithBlock && Found.In.Grid != Coordinates{1, 1, 1})
    Text += " of block " +
            indexText({*Found.Block[0], *Found.Block[1], *Found.Block[2]},
                      Found.In.Grid);
  if (By.Iteration != 0)
    Text += formatv(", in iteration {0},", By.Iteration + 1);
  return Text;
}

std::string placeText(const LaunchOnArch &Launch, const Fault &Found) {
  const MemoryObject *Variable = variableOf(Launch, Found);
  // Dynamic shared memory is mostly bytes that are cast to other types.
  if (Variable && (Variable->Strides.empty()
                       ? Found.Offset == 0 && Variable->Bytes == Found.Bytes
                       : Variable->Strides.back() >= Found.Bytes))
    return "'" + elementName(*Variable, Found.Offset) + "'";
  return formatv("{0} byte{1} at byte {2}", Found.Bytes,
                 Found.Bytes == 1 ? "" : "s", Found.Offset);
}

std::string blockText(const Scenario &In) {
  std::string Text = utostr(*In.Block[0]);
  for (unsigned Axis : {1, 2})
    if (In.Block[Axis] != 1U || In.Block[2] != 1U)
      Text += " by " + utostr(*In.Block[Axis]);
  return Text + (In.threads() == 1U ? " thread" : " threads");
}

DraftDetails &reportFault(LaunchOnArch &Launch, Findings &Out,
                          const LaunchFault &Found, FaultReport Said) {
  Location InKernel = Launch.code()->locationOf(Found.First.At);
  Failure Why{Found.How, scopeOfDeviceCode(Launch), std::move(Said.With),
              std::move(Said.Detail)};
  if (Found.Doubt)
    Why.Assumed.push_back({*Found.Doubt, InKernel});
  DraftDetails &Draft =
      Out.fault(Launch, Said.Cause, std::move(Why), Said.Words);
  if (Found.From)
    Draft.Notes.push_back(
        {Found.From->Input->Name->Where,
         (Found.IsInEverySample
              ? "it happens for each input that was tried, as "
              : "it happens ") +
             Found.From->text()});
  if (!Said.NoteInKernel.empty() || InKernel.Line == 0 ||
      Launch.Kernel->Source->InLibrary) {
    noteAt(Draft, Launch, Found.First.At,
           Said.NoteInKernel.empty() ? "in the kernel, here"
                                     : Said.NoteInKernel);
    return Draft;
  }
  Draft.Route.insert(
      Draft.Route.begin(),
      {std::exchange(Draft.Where, InKernel),
       "launched here" +
           (Found.In.threads() ? " with " + blockText(Found.In) : "")});
  return Draft;
}

void noteAt(DraftDetails &Draft, const LaunchOnArch &Launch, Reg At,
            std::string Message) {
  if (Location Where = Launch.code()->locationOf(At); Where.Line != 0)
    Draft.Notes.push_back({std::move(Where), std::move(Message)});
}

bool mayBeKeptFromDevice(LaunchOnArch &Launch) {
  return scopeOfDeviceCode(Launch) == FailsOn::SomeDevices &&
         any_of(Launch.approximations(), [](const Approximation &Each) {
           return Each.What != Approximation::Kind::MayNotReturn ||
                  !Each.Symbols.empty();
         });
}

void proposeElementSize(DraftDetails &Draft, const Location &Where,
                        const SizeText &Size, const std::string &Element) {
  const auto &[File, Offset, Length] = Size.Whole;
  Remedy &Proposal = Draft.Proposal.emplace();
  Proposal.Change = Remedy::Kind::ElementSize;
  Proposal.Description = {Where, "this counts bytes instead of elements"};
  if (!Size.IsOperand)
    Proposal.Edits.push_back({File, Offset, 0, "("});
  Proposal.Edits.push_back(
      {File, Offset + Length, 0,
       (Size.IsOperand ? " * sizeof(" : ") * sizeof(") + Element + ")"});
}

} // namespace rure
