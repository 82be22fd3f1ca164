#include "Verify.h"

#include "Recompile.h"
#include "rure/Preamble/IncludeGraph.h"

using namespace llvm;

namespace rure {
namespace {

/// One remedy, with all the drafts that propose it.
struct Candidate {
  std::vector<std::pair<const Input *, const Draft *>> Drafts;
  /// Which of a draft's remedies it is.
  std::optional<Remedy> DraftDetails::*Which = nullptr;
  bool Holds = true, AddsSpills = false;
  /// Why it may change a result; else empty.
  Note Obstacle;
  /// An architecture that the build has and that the edits were not tried on.
  std::optional<Target> Untried;
  /// For the note: each resource usage, and the devices that have it.
  std::vector<std::pair<std::string, std::set<Target>>> Usages;

  const Draft &first() const { return *Drafts.front().second; }
  const Remedy &remedy() const { return *(first().*Which); }
  const Location &kernelLocation() const { return (*first().Kernel)->Where; }
  /// The kernel, or for an edit to host code the launch.
  const Location &subject() const {
    return remedy().Aim ? kernelLocation() : remedy().Description.Where;
  }

  bool isAbout(KernelRef Kernel, std::optional<Target> Device) const {
    return any_of(make_second_range(Drafts), [&](const Draft *Found) {
      return (*Found->Kernel)->Symbol == Kernel->Symbol &&
             Found->Device == Device.value_or(Found->Device);
    });
  }

  void addUsage(const std::string &Text, Target Device) {
    auto Same =
        find_if(Usages, [&](auto &Known) { return Known.first == Text; });
    (Same == Usages.end() ? Usages.emplace_back(Text, std::set<Target>())
                          : *Same)
        .second.insert(Device);
  }

  /// What is said of a remedy that was tried, and did not hold.
  std::optional<VerifiedFix> refusal() const {
    if (!remedy().Keeps)
      return std::nullopt;
    Note Said = remedy().Description;
    Note Why = Obstacle.Message.empty()
                   ? Note{Said.Where, "a trial of the edit failed"}
                   : Obstacle;
    if (remedy().Change == Remedy::Kind::Resize)
      Said = {Why.Where, "the block has to stay, since " + Why.Message};
    else
      Said.Message += "; no fix is offered, since " + Why.Message;
    return VerifiedFix{{Said, false, {}}};
  }

  VerifiedFix fix(const EditScope &Scope, const FixSafety &Safety) const {
    VerifiedFix Result{{remedy().Description, true, remedy().Edits, subject()},
                       AddsSpills};
    constexpr size_t MaxShown = 12;
    ListSeparator Separator("; ");
    std::string Text;
    for (const auto &[Each, Devices] : ArrayRef(Usages).take_front(MaxShown))
      Text += StringRef(Separator).str() + Each +
              (Usages.size() > 1 ? " on " + namesOf(Devices) : "");
    if (!Text.empty())
      Result.Description.Message += ": " + Text;

    for (auto [File, Found] : Drafts)
      for (const Edit &Change : remedy().Edits)
        if (std::string Why = Scope.whyNot(Change.File, File->Config);
            !Why.empty()) {
          Result.Description.Message +=
              formatv("; no fix is offered, since {0} {1}",
                      sys::path::filename(Change.File), Why);
          Result.Edits.clear();
          return Result;
        }
    std::string Why;
    for (const Draft *Found : make_second_range(Drafts))
      if (Why.empty())
        Why = Safety.whyUnsafe(*(Found->*Which), *Found->Kernel);
    if (Why.empty() && AddsSpills &&
        none_of(make_second_range(Drafts), [](const Draft *Found) {
          return Found->Level == Severity::Error;
        }))
      Why = "it trades a warning for new spills";
    if (Why.empty() && Untried && remedy().Change != Remedy::Kind::Cast)
      Why = "the build also targets " + Untried->name() +
            ", which this run left out";
    Result.Safe = Why.empty();
    if (!Result.Safe)
      Result.Description.Message += "; it needs --fix-unsafe, since " + Why;
    return Result;
  }
};

/// Remedies for different subjects, which one compile can try together.
using Batch = std::vector<Candidate *>;

std::vector<Batch> makeBatches(std::vector<Candidate *> Left) {
  std::vector<Batch> Batches;
  while (!Left.empty()) {
    Batch &Members = Batches.emplace_back();
    std::set<Edit> Edits;
    std::set<Location> Subjects;
    erase_if(Left, [&](Candidate *Next) {
      const std::vector<Edit> &Own = Next->remedy().Edits;
      if (conflicts(Own, Edits) || !Subjects.insert(Next->subject()).second)
        return false;
      Edits.insert(Own.begin(), Own.end());
      Members.push_back(Next);
      return true;
    });
  }
  return Batches;
}

/// What one candidate gave in one compile.
struct Evidence {
  Candidate *Tried;
  bool Holds;
  std::vector<std::pair<std::string, Target>> Usages = {};
  bool AddsSpills = false;
  Note Obstacle = {};
};

using Attempt = std::optional<std::vector<Evidence>>;

/// Tries the members' edits in one compile, and bisects if that fails.
std::vector<Evidence> tryTogether(
    ArrayRef<Candidate *> Members,
    function_ref<Attempt(ArrayRef<Candidate *>, const std::set<Edit> &)> Try) {
  std::set<Edit> Edits;
  for (const Candidate *Member : Members)
    Edits.insert(Member->remedy().Edits.begin(), Member->remedy().Edits.end());
  if (Attempt Found = Try(Members, Edits))
    return std::move(*Found);
  if (Members.size() == 1)
    return {{Members.front(), false}};
  size_t Half = Members.size() / 2;
  std::vector<Evidence> Found = tryTogether(Members.take_front(Half), Try);
  append_range(Found, tryTogether(Members.drop_front(Half), Try));
  return Found;
}

/// A new block must give none of these more to report.
constexpr std::array<StringLiteral, 2> LimitChecks = {"rure-block-size",
                                                      "rure-grid-size"};

class Verifier {
public:
  Verifier(const Recompiler &Again, const WholeProgram &Program)
      : Again(Again), Program(Program) {}

  std::vector<Evidence> tryOnDevice(const Input &File, Target Virtual,
                                    const Batch &All) const {
    return tryTogether(All, [&](auto Members, auto &Edits) -> Attempt {
      std::optional<std::vector<Build>> After =
          Again.device(File, Virtual, Edits);
      if (!After)
        return std::nullopt;
      std::vector<Evidence> Found;
      for (Candidate *Member : Members)
        Found.push_back(compare(*Member, File.Facts, *After));
      return Found;
    });
  }

  /// The file must still compile, and give each remedy's check less to
  /// report at the location of its finding.
  std::vector<Evidence> tryOnHost(const Input &File, const Batch &All) const {
    Recompiler::Question Asked;
    for (const Candidate *Member : All) {
      Asked.Checks.push_back(Member->first().Check);
      if (Member->remedy().Keeps)
        Asked.Observes.push_back(invariantIn(File, *Member));
      if (Member->remedy().Change == Remedy::Kind::Resize)
        append_range(Asked.Checks, LimitChecks);
    }
    std::optional<Recompiler::Analysis> Before = Again.analyse(File, Asked);
    return tryTogether(All, [&](auto Members, auto &Edits) -> Attempt {
      if (!Before)
        return std::nullopt;
      std::optional<Recompiler::Analysis> After = Again.analyse(
          File, Asked, Edits, any_of(Members, [](const Candidate *Member) {
            return Member->remedy().ChangesKernelCode;
          }));
      auto Grows = [&](StringRef Check) {
        return After->count(Check) > Before->count(Check);
      };
      if (!After || any_of(LimitChecks, Grows))
        return std::nullopt;
      std::vector<Evidence> Found;
      for (Candidate *Member : Members) {
        const Draft &Was = Member->first();
        Location Now = locationAfter(Was.Where, Edits, Again.Originals);
        Evidence &Own = Found.emplace_back(
            Member, After->Counts[{Was.Check, Now}] <
                        Before->Counts[{Was.Check, Was.Where}]);
        if (!Member->remedy().Keeps)
          continue;
        size_t Index =
            std::count_if(All.begin(), find(All, Member), [](auto *Each) {
              return Each->remedy().Keeps.has_value();
            });
        Own.Obstacle = difference(*Before, *After, Index, Was.Where);
        Own.Holds &= Own.Obstacle.Message.empty();
      }
      return Found;
    });
  }

  std::vector<Evidence> tryOnIncluder(const Input &File,
                                      const Batch &All) const {
    return tryTogether(All, [&](auto, auto &Edits) -> Attempt {
      return Again.hostCompiles(File, Edits) ? Attempt(std::in_place)
                                             : std::nullopt;
    });
  }

private:
  /// Each file numbers its own launch sites.
  static Invariant invariantIn(const Input &File, const Candidate &Tried) {
    const auto Own = find_if(
        Tried.Drafts, [&](const auto &Each) { return Each.first == &File; });
    return *(Own->second->*Tried.Which)->Keeps;
  }

  /// What shows that the invariant \p Index is not kept; else empty.
  static Note difference(const Recompiler::Analysis &Before,
                         const Recompiler::Analysis &After, size_t Index,
                         const Location &Where) {
    const Observation &Old = Before.Observed[Index],
                      &New = After.Observed[Index];
    if (!Old.Obstacle.Message.empty())
      return Old.Obstacle;
    if (!New.Obstacle.Message.empty() || Old.Values != New.Values)
      return {Where, "the edit would change which elements are used"};
    return {};
  }

  Evidence compare(Candidate &Tried, const Unit &Facts,
                   ArrayRef<Build> After) const {
    Evidence Result{&Tried, true};
    for (KernelRef Kernel : Program.kernelsAt(Tried.kernelLocation()))
      for (const Build &New : After) {
        const Build *Old = Facts.buildFor(New.Device);
        const CompiledKernel *Was =
            Kernel.In == &Facts && Kernel->IsDefined && Old
                ? Old->Measured.find(Kernel->Symbol)
                : nullptr;
        if (!Was)
          continue;
        const CompiledKernel *Is = New.Measured.find(Kernel->Symbol);
        std::optional<std::string> Text;
        if (Is && Is->Uses.Registers && Was->Uses.Registers)
          Text = judge(*Tried.remedy().Aim,
                       {*findArchitecture(New.Device), *Was, *Is,
                        Tried.isAbout(Kernel, New.Device)});
        Result.Holds &= Text.has_value();
        Result.AddsSpills |=
            Text && Is->Uses.spillStores() > Was->Uses.spillStores();
        // Other instantiations are mentioned only if they spill more.
        if (Text && !Text->empty() && Tried.isAbout(Kernel, std::nullopt))
          Result.Usages.emplace_back(*Text, New.Device);
        else if (Text && Is->Uses.SpillStoreBytes > Was->Uses.SpillStoreBytes)
          Result.Usages.emplace_back(*Text + " for '" + Kernel->Name + "'",
                                     New.Device);
      }
    return Result;
  }

  const Recompiler &Again;
  const WholeProgram &Program;
};

/// The edits, other than to bounds, that \p File includes, and has no finding
/// about. There a name may mean another kernel, or a constant may have another
/// use.
std::vector<Candidate *> includedBy(const Input &File,
                                    std::map<RemedyKey, Candidate> &Candidates,
                                    IncludeGraph &Graph) {
  std::vector<Candidate *> Found;
  for (Candidate &Each : make_second_range(Candidates))
    if (Each.remedy().needsAnalysis() && File.From &&
        !is_contained(make_first_range(Each.Drafts), &File) &&
        any_of(Each.remedy().Edits, [&](const Edit &Change) {
          return Change.File != Each.Drafts.front().first->Facts.File &&
                 Graph.reaches(File.From->Job.File, Change.File,
                               searchPathOf(File.From->Job).usersOnly());
        }))
      Found.push_back(&Each);
  return Found;
}

} // namespace

VerifiedFixes FixVerifier::verify(InputGroup Group, Scheduler &Pool) {
  std::map<RemedyKey, Candidate> Candidates;
  FileTexts Texts;
  for (const Input &File : make_pointee_range(Group))
    for (const Draft &Found : File.Checked.Drafts)
      for (auto Which : {&DraftDetails::Proposal, &DraftDetails::Resize})
        if (const std::optional<Remedy> &Own = Found.*Which;
            Own && !Own->Edits.empty() &&
            (Options.WantsFixes || Own->Required)) {
          Candidate &Shared = Candidates[remedyKey(Found, *Own)];
          Shared.Which = Which;
          Shared.Drafts.emplace_back(&File, &Found);
        }

  std::map<const Unit *, std::vector<Candidate *>> OnDevice, OnHost;
  for (Candidate &Each : make_second_range(Candidates)) {
    for (const Edit &Change : Each.remedy().Edits)
      if (!Texts.contains(Change.File))
        if (std::optional<std::string> Text = readSource(Change.File, Options))
          Texts[Change.File] = std::move(*Text);
    auto Add = [&](std::vector<Candidate *> &Of) {
      if (!is_contained(Of, &Each))
        Of.push_back(&Each);
    };
    if (Each.remedy().Aim)
      for (KernelRef Kernel : Program.kernelsAt(Each.kernelLocation()))
        if (Kernel->IsDefined)
          Add(OnDevice[Kernel.In]);
    if (Each.remedy().needsAnalysis())
      for (const Input *File : make_first_range(Each.Drafts))
        Add(OnHost[&File->Facts]);
  }
  if (Candidates.empty())
    return {};

  Pool.begin("verifying fixes");
  Recompiler Again{Group, Program, Options, Texts};
  Verifier Trials(Again, Program);
  std::vector<std::shared_future<std::vector<Evidence>>> Results;
  for (const Input &File : make_pointee_range(Group)) {
    for (Candidate *Each :
         concat<Candidate *>(OnDevice[&File.Facts], OnHost[&File.Facts]))
      for (const BuildTarget &Built : File.From->CommandTargets)
        if ((Each->remedy().Aim || Each->remedy().Keeps) &&
            !is_contained(virtualTargets(*File.From), Built.Virtual))
          Each->Untried = Built.Virtual;
    for (const Batch &Members : makeBatches(OnDevice[&File.Facts]))
      for (Target Virtual : virtualTargets(*File.From))
        Results.push_back(Pool.async([&, Members, Virtual] {
          return Trials.tryOnDevice(File, Virtual, Members);
        }));
    for (const Batch &Members : makeBatches(OnHost[&File.Facts]))
      Results.push_back(
          Pool.async([&, Members] { return Trials.tryOnHost(File, Members); }));
  }
  IncludeGraph Graph(*vfs::getRealFileSystem());
  for (const Input &File : Run.All)
    for (const Batch &Members :
         makeBatches(includedBy(File, Candidates, Graph)))
      Results.push_back(Pool.async(
          [&, Members] { return Trials.tryOnIncluder(File, Members); }));
  Pool.wait();

  for (const auto &Result : Results)
    for (const Evidence &Found : Result.get()) {
      Found.Tried->Holds &= Found.Holds;
      Found.Tried->AddsSpills |= Found.AddsSpills;
      if (!Found.Obstacle.Message.empty())
        Found.Tried->Obstacle = Found.Obstacle;
      for (const auto &[Text, Device] : Found.Usages)
        Found.Tried->addUsage(Text, Device);
    }

  std::lock_guard Guard(Lock);
  Originals.merge(Texts);
  VerifiedFixes Own;
  for (const auto &[Key, Each] : Candidates) {
    if (Each.Holds && !Safety) {
      std::vector<const CompileJob *> Jobs;
      for (const Input &File : Run.All)
        if (File.From)
          Jobs.push_back(&File.From->Job);
      Safety.emplace(Program, std::move(Jobs), [&](const std::string &File) {
        return readSource(File, Options);
      });
      Scope.emplace(Run, Options);
    }
    std::optional<VerifiedFix> Verdict =
        Each.Holds ? Each.fix(*Scope, *Safety) : Each.refusal();
    if (Verdict)
      Own.emplace(Key, *Verdict);
    add(Key, std::move(Verdict));
  }
  return Own;
}

void FixVerifier::add(const RemedyKey &Key,
                      std::optional<VerifiedFix> Verdict) {
  if (!Verdict || Failed.contains(Key)) {
    Failed.insert(Key);
    Verified.erase(Key);
    return;
  }
  // The text settles a tie, since the groups end in any order.
  auto Rank = [](const VerifiedFix &Each) {
    return std::tuple(!Each.Edits.empty(), Each.Safe, !Each.AddsSpills,
                      Each.Description.Message, Each.Description.Where);
  };
  auto [Known, IsNew] = Verified.try_emplace(Key, *Verdict);
  if (Rank(*Verdict) < Rank(Known->second))
    Known->second = std::move(*Verdict);
}

} // namespace rure
