#include "RunTimeSizes.h"

using namespace llvm;

namespace rure {

const OptionInfo DeviceMemoryOption = {
    .Name = "rure-unbounded-grid.DeviceMemory",
    .Help = "In GiB. An input whose data need more is not reported, by any "
            "check of run-time sizes",
    .Default = 80,
    .Least = 1,
    .Most = 1 << 20};

/// A network's attention heads number tens or hundreds, whatever the data.
static bool isBeyondAnyModel(const Witness &From) {
  constexpr uint64_t MostHeads = 4096;
  StringRef Name = From.Input->Name->Text;
  return From.Value > MostHeads && Name.ends_with_insensitive("heads") &&
         !Name.contains_insensitive("batch");
}

bool fitsGpu(LaunchOnArch &Launch, const Witness &From, const Findings &Out,
             uint64_t Bytes, uint64_t Rest) {
  if (isBeyondAnyModel(From))
    return false;
  // Each thread has at least one element to work on, and so has each unit of
  // the input.
  constexpr uint64_t ElementBytes = 4;
  StepInputs &Inputs = Launch.inputs();
  uint64_t ForThreads = ElementBytes;
  for (const Quantity &Extent :
       concat<const Quantity>(Launch.Grid, Launch.Block))
    ForThreads = SaturatingMultiply(
        ForThreads,
        std::max<uint64_t>(1, Inputs.valueOf(Extent.Value, From, Rest)));
  Bytes = std::max({Bytes, ForThreads,
                    SaturatingMultiply(ElementBytes * From.Value,
                                       Inputs.elementsPerUnit(*From.Input))});
  for (ValueId Allocated : Launch.Values.Within.Allocations)
    if (Term Size = Launch.Values.term(Allocated);
        is_contained(Inputs.in(Size), From.Input))
      Bytes = std::max(Bytes, Inputs.valueOf(Size, From));
  return Bytes <= uint64_t(*Out.Options[DeviceMemoryOption]) << 30;
}

std::optional<Witness> leastPast(const SizeLimit &Limit, StepInputs &Inputs,
                                 PathCondition &Here) {
  const Term &Amount = Limit.Amount.Value;
  if (!Inputs.determine(Amount))
    return std::nullopt;
  std::optional<Witness> Least;
  for (const NamedInput *Input : Inputs.in(Amount))
    if (Input->isProblemSize())
      if (std::optional<Witness> Found =
              Inputs.threshold(*Input, Limit.query());
          Found && (!Least || Found->Value < Least->Value))
        Least = std::move(Found);
  if (!Least || !Here.mayBeReached())
    return std::nullopt;
  // A clamp or a guard that is too high keeps the amount near the limit.
  WitnessQuery Far = Limit.query();
  Far.Fails = ugt(Amount, 64 * Limit.Most);
  if (Here.above(Limit.Amount, Limit.Most) &&
      !Inputs.threshold(*Least->Input, Far))
    return std::nullopt;
  return Least;
}

Statement failsFrom(const std::optional<KernelOnArch> &Kernel,
                    const Witness &From) {
  return {{"input",
           {argumentOf(Kernel), argumentOf(From.Input->Name->Text),
            argumentOf(From.Value)}},
          formatv("{0} cannot launch {1}", textOf(Kernel), From.text())};
}

/// A guard must refuse nothing that works in another instantiation, after
/// another caller's opt-in, or on another GPU.
static bool holdsForWholeSite(LaunchOnArch &Own, const SizeLimit &Limit) {
  if (Limit.How != SizeLimit::Varies::ByKernel)
    return Limit.How == SizeLimit::Varies::Never;
  for (const Entry &Each : Own.Values.In.Host.Entries)
    for (const Launch &Other : Each.Launches)
      if (Other.Site == Own.Facts.Site && Each.Kind != Entry::Role::Shared &&
          (Other.Kernel != Own.Facts.Kernel ||
           Other.EarlierAttributeCalls.size() !=
               Own.Facts.EarlierAttributeCalls.size()))
        return false;
  return true;
}

void reportUnbounded(LaunchOnArch &Launch, Findings &Out, StringRef Cause,
                     const SizeLimit &Limit, const Witness &From,
                     StringRef Amount, std::optional<Claim> Claimed) {
  Statement Says = failsFrom(Launch.Kernel, From);
  if (Claimed)
    Says.What = std::move(*Claimed);
  DraftDetails &Found =
      Out.warnOnce(Launch, Cause, From, std::move(Says), Limit.Because);
  const std::optional<GuardSite> &Site = Launch.Site.Guard;
  if (!Site || Amount.empty() || !Launch.Kernel ||
      !holdsForWholeSite(Launch, Limit))
    return;
  std::string Message;
  raw_string_ostream(Message).write_escaped(From.Input->Name->Text +
                                            " is too large for this launch");
  Remedy &Proposal = Found.Proposal.emplace();
  Proposal.Change = Remedy::Kind::Guard;
  Proposal.Description = {Launch.Site.Where, "this test refuses such an input"};
  Proposal.Edits = {Site->Before.replacedBy(
      formatv(/*Validate=*/false, Site->Idiom.c_str(),
              Amount + " <= " + Twine(Limit.Most), Message)
          .str() +
      Site->LineStart)};
  if (Site->Include)
    Proposal.Edits.push_back(*Site->Include);
}

} // namespace rure
