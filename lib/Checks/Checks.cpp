#include "rure/Checks/Checks.h"

#include "Check.h"
#include "Invariants.h"
#include "rure/Analysis/CostRuns.h"
#include "rure/Analysis/LaunchCensus.h"
#include "rure/Analysis/SizeLimits.h"
#include "rure/Program/Print.h"

namespace rure {

#define RURE_CHECK(Name) extern const Check Name;
#include "Rules.inc"
#undef RURE_CHECK

namespace {

const Check *const Registered[] = {
#define RURE_CHECK(Name) &Name,
#include "Rules.inc"
#undef RURE_CHECK
};

/// Constant, one of several constants, or bounded above by the code.
bool hasKnownBlock(LaunchOnArch &Launch) {
  constexpr int NoBoundIsThisHigh = 16384;
  return llvm::all_of(Launch.Block, [&](const Quantity &Extent) {
    return Launch.Here.possible(
               Launch.Here.ordinaryInputs(Extent.Value) &&
               sgt(resized(Extent.Value, 32), NoBoundIsThisHigh)) == Answer::No;
  });
}

BlockKnowledge knowledgeOfBlock(LaunchOnArch &Launch) {
  if (hasKnownBlock(Launch))
    return BlockKnowledge::Known;
  return Launch.inputs().determine(Launch.Threads.Value)
             ? BlockKnowledge::FromInputs
             : BlockKnowledge::Unknown;
}

/// The user cannot edit a library's kernel, or put a NOLINT there, but chooses
/// what it is instantiated with. \p Drafts from \p First on are about it.
void moveToUsersCall(const KernelOnArch &Kernel, std::vector<Draft> &Drafts,
                     size_t First) {
  Drafts.erase(std::remove_if(Drafts.begin() + First, Drafts.end(),
                              [](const Draft &Found) {
                                return Found.Proposal &&
                                       Found.Proposal->Required;
                              }),
               Drafts.end());
  std::vector<LaunchRef> Launches = Kernel.Program.launchesOf(Kernel.Source);
  for (Draft &Found : llvm::drop_begin(Drafts, First)) {
    Found.Proposal.reset();
    if (Launches.empty())
      continue;
    Found.Launched = Found.Where;
    Found.Route.push_back({Found.Where, "in the library, here"});
    Found.Where = Launches.front().What->At.Where;
  }
}

std::optional<std::string> whyNoUsage(const LaunchOnArch &Launch) {
  if (!Launch.Kernel)
    return "the kernel of this launch is behind a pointer";
  const KernelOnArch &Kernel = *Launch.Kernel;
  if (!Kernel.Source->IsDefined)
    return Launch.name() + " has no single definition in the analysed files";
  // A compile that failed or was refused has been reported already.
  if (!Kernel.Built || !Kernel.Built->Refused.empty() ||
      !Kernel.Built->Measured.Code.CompileErrors.empty())
    return std::nullopt;
  if (!Kernel.Compiled)
    return Launch.name() + " was not found in the device code";
  if (!Kernel.Compiled->Uses.Registers && Launch.hasLimits())
    return Launch.name() +
           " has no register count: " + Kernel.Compiled->WhyUnknown;
  return std::nullopt;
}

/// The launches that were not checked in full.
struct Shortfalls {
  /// With the first check whose query it was.
  std::map<Location, llvm::StringRef> InSolver;
  std::set<Location> InKernel;

  void describe(std::vector<Note> &Remarks) const {
    auto Others = [](size_t Count) {
      return Count == 1 ? ""
                        : llvm::formatv(", and of {0} more", Count - 1).str();
    };
    if (!InSolver.empty())
      Remarks.push_back({InSolver.begin()->first,
                         "not checked in full for " +
                             InSolver.begin()->second.str() +
                             ": the solver gave up on a value of this launch" +
                             Others(InSolver.size())});
    if (!InKernel.empty())
      Remarks.push_back(
          {*InKernel.begin(),
           "not checked in full: it takes too long to follow the kernel of "
           "this launch" +
               Others(InKernel.size())});
  }
};

class UnitChecker {
public:
  UnitChecker(const Setup &On, const CheckOptions &Options, const Unit &Checked,
              UnitResult &Result, Shortfalls &GaveUpOn)
      : On(On), Options(Options), Checked(Checked), Result(Result),
        GaveUpOn(GaveUpOn) {}

  void run() {
    apply(&Check::OnFile, On, Checked);
    if (llvm::is_contained(Checked.WithoutImage, On.Device))
      return;
    for (auto [Index, Source] : llvm::enumerate(Checked.Host.Kernels))
      if (Source.IsDefined) {
        On.Terms.reuseUnknowns();
        KernelOnArch Kernel(On, {&Checked, static_cast<unsigned>(Index)});
        size_t Earlier = Result.Drafts.size();
        apply(&Check::OnKernel, Kernel);
        if (Source.InLibrary)
          moveToUsersCall(Kernel, Result.Drafts, Earlier);
      }
    for (const Entry &Within : Checked.Host.Entries)
      if (Within.Kind != Entry::Role::Shared)
        checkEntry(Within);
  }

private:
  template <typename Hook, typename... Subject>
  void apply(Hook Check::*Which, Subject &&...What) {
    for (const Check *Each : Registered)
      if (Each->*Which && (!Each->NeedsLimits || On.hasLimits()) &&
          Options.Enabled.contains(Each->Info.Name)) {
        On.Terms.chargeTo(Each->Info.Name);
        Findings Out(Each->Info.Name, Options, Result.Drafts);
        (Each->*Which)(What..., Out);
        noteGivingUp(Each->Info.Name, What...);
      }
  }

  void noteGivingUp(llvm::StringRef Name, LaunchOnArch &Launch) {
    if (Launch.Here.renewBudget())
      GaveUpOn.InSolver.try_emplace(Launch.Site.Where, Name);
  }
  void noteGivingUp(llvm::StringRef, const auto &...) {}

  void checkEntry(const Entry &Within) {
    On.Terms.reuseUnknowns();
    EntryOnArch Values(On, Checked, Within);
    for (const AttributeCall &Facts : Within.AttributeCalls)
      if (AttributeCallOnArch Call(Values, Facts);
          Facts.At.Where.Line != 0 && !Call.Here.isPlainlyDead()) {
        log("set", Facts.At);
        apply(&Check::OnAttributeCall, Call);
      }
    for (const Launch &Facts : Within.Launches) {
      LaunchOnArch Launch(Values, Facts);
      if (Launch.Here.isPlainlyDead())
        continue;
      log("launch", Facts.At);
      size_t Earlier = Result.Drafts.size();
      apply(&Check::OnLaunch, Launch);
      if (Launch.Refused != Certainty::Always &&
          Facts.At.Handling != OnFailure::Recovers)
        apply(&Check::OnViableLaunch, Launch);
      record(Launch, llvm::ArrayRef(Result.Drafts).drop_front(Earlier));
    }
  }

  void log(llvm::StringRef What, const Step &At) {
    if (On.Terms.Log)
      *On.Terms.Log << What << ' ' << briefLocation(At.Where) << " on "
                    << On.Device.name() << '\n';
  }

  void noteNewerAttributes(LaunchOnArch &Launch) {
    auto Note = [&](const Location &Where, uint64_t Number) {
      Result.Unchecked.push_back(
          {Where, llvm::formatv("attribute {0} is newer than rure-tidy, so its "
                                "effect on the launch was not checked",
                                Number)});
    };
    if (uint64_t Number =
            constantOf(Launch.Values.term(Launch.Facts.Attributes.Newer))
                .value_or(0))
      Note(Launch.Site.Where, Number);
    for (unsigned Index : Launch.Facts.EarlierAttributeCalls)
      if (const AttributeCall &Call =
              Launch.Values.Within.AttributeCalls[Index];
          Call.Attribute > FuncAttribute::Newest && Call.At.Where.Line != 0)
        Note(Call.At.Where, static_cast<unsigned>(*Call.Attribute));
  }

  void recordRuns(LaunchOnArch &Launch) {
    const KernelRuns *Runs = Launch.runsIfMade();
    if (Launch.CostsRanOut || Launch.LacksSamples ||
        (Runs ? Runs->RanOut
              : Launch.body() && !Launch.code() && needsKernelBodies(Options)))
      GaveUpOn.InKernel.insert(Launch.Site.Where);
    if (!Runs || Launch.Kernel->Source->InLibrary)
      return;
    const KernelCode &Code = *Launch.code();
    if (Code.usesSharedMemory())
      Proofs::add(Result.Proved.FreeOfRaces, Launch.Kernel->Source->Where,
                  Runs->IsFreeOfRaces);
    std::map<unsigned, std::pair<Reg, bool>> BySite;
    for (Reg Id : Code.all())
      if (Code[Id].accessesMemory() && Code[Id].Site)
        BySite.try_emplace(Code[Id].Site, Id, true).first->second.second &=
            !Runs->Unproved[Id];
    for (auto [Id, IsProved] : llvm::make_second_range(BySite))
      Proofs::add(Result.Proved.InBounds, Code.locationOf(Id), IsProved);
  }

  void record(LaunchOnArch &Launch, llvm::ArrayRef<Draft> Found) {
    On.Terms.chargeTo("plan");
    noteNewerAttributes(Launch);
    std::optional<LaunchCosts> Costs =
        Options.WantsCosts ? costsOf(Launch) : std::nullopt;
    recordRuns(Launch);
    if (BlockKnowledge &Least = Result.Sites[Launch.Site.Where];
        Least != BlockKnowledge::Unknown)
      Least = std::min(Least, knowledgeOfBlock(Launch));
    if (std::optional<std::string> Why = whyNoUsage(Launch))
      Result.Unchecked.push_back(
          {Launch.Site.Where,
           *Why + ", so the launch was judged on its own values only"});
    std::optional<ProvedError> Failure;
    for (const Draft &Each : Found)
      if (Each.Level == Severity::Error &&
          (!Failure ||
           (Failure->Starts && Each.Stops != Draft::Reach::Nothing)))
        Failure = Each.asProvedError();
    if (Launch.Kernel && Launch.Kernel->Source->IsDefined)
      Result.Launches.push_back(
          {Launch.Kernel->Source, On.Device, Launch.Site.Where,
           Launch.Here.fixedValue(Launch.Threads.Value),
           Launch.Here.fixedValue(Launch.SharedBytes.Value),
           Options.WantsContracts ? contractOf(Launch) : Contract(),
           std::move(Costs), std::move(Failure)});
  }

  const Setup &On;
  const CheckOptions &Options;
  const Unit &Checked;
  UnitResult &Result;
  Shortfalls &GaveUpOn;
};

} // namespace

std::vector<CheckInfo> allChecks() {
  std::vector<CheckInfo> All;
  for (const Check *Each : Registered)
    All.push_back(Each->Info);
  std::ranges::sort(All, {}, &CheckInfo::Name);
  return All;
}

bool needsKernelBodies(const CheckOptions &Options) {
  return llvm::any_of(Registered, [&](const Check *Each) {
    return Each->ReadsBodies && Options.Enabled.contains(Each->Info.Name);
  });
}

std::vector<llvm::StringRef>
checksThatNeedCompiles(const CheckOptions &Options) {
  std::vector<llvm::StringRef> Names;
  for (const Check *Each : Registered)
    if ((Each->ReadsBodies || Each->ReadsPtx) &&
        Options.Enabled.contains(Each->Info.Name))
      Names.push_back(Each->Info.Name);
  return Names;
}

UnitResult checkUnit(const WholeProgram &Program, const Unit &Checked,
                     const CheckOptions &Options, RunArchive &Archive) {
  UnitResult Result;
  for (const LaunchSite &Site : Checked.Host.Sites)
    Result.Sites[Site.Where] = BlockKnowledge::Known;
  Result.Observed.resize(Options.Observes.size());
  Solver Terms;
  llvm::raw_string_ostream Log(Result.Queries);
  Terms.Log = Options.LogsQueries ? &Log : nullptr;
  CensusCache Census;
  RunCache Runs(Archive);
  Shortfalls GaveUpOn;
  for (Target Device : Checked.Devices) {
    Architecture Unknown{};
    Unknown.Version = Device.Version;
    const Architecture *Limits = findArchitecture(Device);
    size_t Earlier = Result.Drafts.size();
    Setup On{Program, Options[MultiprocessorsOption], Terms, Census, Runs,
             Device,  Limits ? *Limits : Unknown};
    UnitChecker(On, Options, Checked, Result, GaveUpOn).run();
    // A remedy cannot be verified without limits.
    if (!Limits)
      for (Draft &Found : llvm::drop_begin(Result.Drafts, Earlier))
        Found.Proposal = Found.Resize = std::nullopt;
    for (auto [Kept, Seen] : llvm::zip_equal(Options.Observes, Result.Observed))
      observe(On, Checked, Kept, Seen);
  }
  GaveUpOn.describe(Result.Unchecked);
  if (!Terms.error().empty()) {
    Result.Drafts.clear();
    Result.Error = "the solver failed: " + Terms.error().str();
  }
  return Result;
}

} // namespace rure
