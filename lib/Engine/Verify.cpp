#include "Verify.h"

#include "Recompile.h"

using namespace llvm;

namespace rure {
namespace {

/// One remedy, with all the drafts that propose it.
struct Candidate {
  std::vector<std::pair<const Input *, const Draft *>> Drafts;
  bool Holds = true;
  /// For the note: the figures, and the devices that have them.
  std::vector<std::pair<std::string, std::set<Target>>> Figures;

  const Draft &first() const { return *Drafts.front().second; }
  const Remedy &remedy() const { return *first().Proposal; }
  const Place &kernelPlace() const { return (*first().Kernel)->Where; }

  bool isAbout(KernelRef Kernel, std::optional<Target> Device) const {
    return any_of(make_second_range(Drafts), [&](const Draft *Found) {
      return (*Found->Kernel)->Symbol == Kernel->Symbol &&
             Found->Device == Device.value_or(Found->Device);
    });
  }

  void addFigures(const std::string &Text, Target Device) {
    auto Same =
        find_if(Figures, [&](auto &Known) { return Known.first == Text; });
    (Same == Figures.end() ? Figures.emplace_back(Text, std::set<Target>())
                           : *Same)
        .second.insert(Device);
  }

  Fix fix() const {
    Fix Result{remedy().Description, true, remedy().Edits, kernelPlace()};
    for (const Draft *Found : make_second_range(Drafts))
      Result.Safe &= Found->Proposal->Safe;
    constexpr size_t MostShown = 12;
    ListSeparator Separator("; ");
    std::string Text;
    for (const auto &[Each, Devices] : ArrayRef(Figures).take_front(MostShown))
      Text += StringRef(Separator).str() + Each +
              (Figures.size() > 1 ? " on " + namesOf(Devices) : "");
    if (!Text.empty())
      Result.Description.Message += ": " + Text;
    if (!Result.Safe)
      Result.Description.Message +=
          "; it needs --fix-unsafe, since it could break another launch";
    return Result;
  }
};

/// Remedies for different kernels, which one compile can try together.
using Batch = std::vector<Candidate *>;

std::vector<Batch> makeBatches(ArrayRef<Candidate *> Candidates) {
  std::vector<Batch> Batches;
  for (Candidate *Next : Candidates) {
    auto Fits = [&](const Batch &Members) {
      return none_of(Members, [&](const Candidate *Member) {
        const std::vector<Edit> &Edits = Member->remedy().Edits;
        return Member->kernelPlace() == Next->kernelPlace() ||
               conflicts(Next->remedy().Edits, {Edits.begin(), Edits.end()});
      });
    };
    auto Found = find_if(Batches, Fits);
    (Found == Batches.end() ? Batches.emplace_back() : *Found).push_back(Next);
  }
  return Batches;
}

/// What one candidate gave in one compile.
struct Evidence {
  Candidate *Tried;
  bool Holds;
  std::vector<std::pair<std::string, Target>> Figures = {};
};

class Verifier {
public:
  Verifier(const Recompiler &Again, const WholeProgram &Program)
      : Again(Again), Program(Program) {}

  /// If the batch does not compile, finds out whose edits are to blame.
  std::vector<Evidence> tryOnDevice(const Input &File, Target Virtual,
                                    ArrayRef<Candidate *> Members) const {
    std::set<Edit> Edits;
    for (const Candidate *Member : Members)
      Edits.insert(Member->remedy().Edits.begin(),
                   Member->remedy().Edits.end());
    std::optional<std::vector<Build>> After =
        Again.device(File, Virtual, Edits);
    std::vector<Evidence> Found;
    if (After) {
      for (Candidate *Member : Members)
        Found.push_back(compare(*Member, File.Facts, *After));
    } else if (Members.size() == 1) {
      Found.push_back({Members.front(), false});
    } else {
      size_t Half = Members.size() / 2;
      Found = tryOnDevice(File, Virtual, Members.take_front(Half));
      append_range(Found, tryOnDevice(File, Virtual, Members.drop_front(Half)));
    }
    return Found;
  }

  /// The host code must still compile, and give the check less to report.
  Evidence tryOnHost(const Input &File, Candidate &Tried) const {
    const std::vector<Edit> &Edits = Tried.remedy().Edits;
    StringRef Check = Tried.first().Check;
    std::optional<size_t> Before = Again.countDrafts(File, Check, {});
    std::optional<size_t> After =
        Again.countDrafts(File, Check, {Edits.begin(), Edits.end()});
    return {&Tried, Before && After && *After < *Before};
  }

private:
  Evidence compare(Candidate &Tried, const Unit &Facts,
                   ArrayRef<Build> After) const {
    Evidence Result{&Tried, true};
    for (KernelRef Kernel : Program.kernelsAt(Tried.kernelPlace()))
      for (const Build &New : After) {
        const Build *Old = Facts.buildFor(New.Device);
        const CompiledKernel *Was =
            Kernel.In == &Facts && Kernel->IsDefined && Old
                ? Old->Figures.find(Kernel->Symbol)
                : nullptr;
        if (!Was)
          continue;
        const CompiledKernel *Is = New.Figures.find(Kernel->Symbol);
        std::optional<std::string> Text;
        if (Is && Is->Uses.Registers && Was->Uses.Registers)
          Text = judge(*Tried.remedy().Aim,
                       {*findArchitecture(New.Device), *Was, *Is,
                        Tried.isAbout(Kernel, New.Device)});
        Result.Holds &= Text.has_value();
        // The others matter where they pay for it.
        if (Text && !Text->empty() && Tried.isAbout(Kernel, std::nullopt))
          Result.Figures.emplace_back(*Text, New.Device);
        else if (Text && Is->Uses.SpillStoreBytes > Was->Uses.SpillStoreBytes)
          Result.Figures.emplace_back(*Text + " for '" + Kernel->Name + "'",
                                      New.Device);
      }
    return Result;
  }

  const Recompiler &Again;
  const WholeProgram &Program;
};

} // namespace

VerifiedFixes verifyRemedies(const Inputs &Run, const WholeProgram &Program,
                             const RunOptions &Options, Scheduler &Pool,
                             FileTexts &Originals) {
  std::map<RemedyKey, Candidate> Candidates;
  for (const Input &File : Run.All)
    for (const Draft &Found : File.Checked.Drafts)
      if (Found.Proposal && (Options.WantsFixes || Found.Proposal->Required))
        Candidates[remedyKey(Found)].Drafts.emplace_back(&File, &Found);

  std::map<const Unit *, std::vector<Candidate *>> OnDevice, OnHost;
  for (Candidate &Each : make_second_range(Candidates)) {
    for (const Edit &Change : Each.remedy().Edits)
      if (!Originals.contains(Change.File))
        if (std::optional<std::string> Text = readSource(Change.File, Options))
          Originals[Change.File] = std::move(*Text);
    std::set<const Unit *> Affected;
    if (Each.remedy().Aim) {
      for (KernelRef Kernel : Program.kernelsAt(Each.kernelPlace()))
        if (Kernel->IsDefined)
          Affected.insert(Kernel.In);
    } else {
      for (const Input *File : make_first_range(Each.Drafts))
        Affected.insert(&File->Facts);
    }
    for (const Unit *Facts : Affected)
      (Each.remedy().Aim ? OnDevice : OnHost)[Facts].push_back(&Each);
  }

  Pool.begin("verifying fixes");
  Recompiler Again{Run, Program, Options, Originals};
  Verifier Trials(Again, Program);
  std::vector<std::shared_future<std::vector<Evidence>>> Results;
  for (const Input &File : Run.All) {
    for (const Batch &Members : makeBatches(OnDevice[&File.Facts]))
      for (Target Virtual : virtualTargets(*File.From))
        Results.push_back(Pool.async([&, Members, Virtual] {
          return Trials.tryOnDevice(File, Virtual, Members);
        }));
    for (Candidate *Tried : OnHost[&File.Facts])
      Results.push_back(Pool.async(
          [&, Tried] { return std::vector{Trials.tryOnHost(File, *Tried)}; }));
  }
  Pool.wait();

  for (const auto &Result : Results)
    for (const Evidence &Found : Result.get()) {
      Found.Tried->Holds &= Found.Holds;
      for (const auto &[Text, Device] : Found.Figures)
        Found.Tried->addFigures(Text, Device);
    }
  VerifiedFixes Verified;
  for (const auto &[Key, Each] : Candidates)
    if (Each.Holds)
      Verified.emplace(Key, Each.fix());
  return Verified;
}

} // namespace rure
