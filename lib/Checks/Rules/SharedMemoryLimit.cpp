#include "../BoundsRemedy.h"
#include "../Check.h"

#include "rure/Model/LaunchRules.h"

using llvm::formatv;

namespace rure {

/// "it has 32768 static bytes too (clang 22), and ", or nothing.
static std::string staticPart(const LaunchOnArch &Launch) {
  uint64_t Static = Launch.Kernel ? Launch.Kernel->staticShared() : 0;
  if (Static == 0)
    return "";
  return formatv("it has {0} static bytes too{1}, and ", Static,
                 Launch.Kernel->compilerText());
}

static Statement dynamicBytes(const Excess &Over) {
  return state("bytes", "with {0} bytes of dynamic shared memory", Over);
}

/// The kernel's own finding, from checkStaticSharedMemory, covers its launches.
static bool hasTooMuchStatic(const std::optional<KernelOnArch> &Kernel) {
  return Kernel &&
         (Kernel->compileError(CompileError::Limit::StaticShared) ||
          Kernel->staticShared() > Kernel->Arch.sharedPerBlockOptIn());
}

static std::optional<Remedy> proposeOptIn(LaunchOnArch &Launch) {
  const LaunchSite &Site = Launch.Site;
  if (!Site.BeforeStatement || Site.KernelText.empty() ||
      Site.SharedText.empty() || !Launch.Kernel->Source->IsDefined)
    return std::nullopt;
  Remedy Proposal;
  Proposal.Description = {Site.Where, "this call opts in"};
  Proposal.Edits = {Site.BeforeStatement->replacedBy(
      formatv("cudaFuncSetAttribute({0}, "
              "cudaFuncAttributeMaxDynamicSharedMemorySize, {1});{2}",
              Site.KernelText, Site.SharedText, Site.LineStart))};
  const LaunchCensus &Census = Launch.Census.of(*Launch.Kernel);
  Proposal.Change = Remedy::Kind::OptIn;
  if (Census.SitesWithoutOptIn.contains(Site.Where) &&
      !(Census.AllKnown && Census.SitesWithoutOptIn.size() == 1))
    Proposal.Risk = "with a small size the call lowers the limit for the "
                    "kernel's other launches";
  return Proposal;
}

/// No GPU that is known has room for more than the largest does.
static FailsOn scopeOf(const Excess &Over) {
  return llvm::all_of(architectures(),
                      [&](const Architecture &Each) {
                        return Over.Value > Each.sharedPerBlockOptIn();
                      })
             ? FailsOn::EveryDevice
             : FailsOn::SomeDevices;
}

static void checkOptIn(LaunchOnArch &Launch, uint64_t Most, Findings &Out) {
  auto [Allowed, Call, Refused, IsCertain, MayBeSetElsewhere] =
      Launch.allowedSharedBytes();
  // A launch from the device needs an opt-in, but is not held to its value.
  if (Call && Launch.Facts.Form == LaunchForm::Device)
    return;
  const Quantity &Bytes = Launch.SharedBytes;
  std::optional<Excess> Over = Launch.Here.above(
      {Bytes.Value, Bytes.FromConstants && Allowed.FromConstants},
      Allowed.Value, ule(Bytes.Value, Most));
  if (!Over)
    return;

  bool FailsAnywhere =
      !Call && !Refused && Over->Value > Launch.Arch.DefaultSharedPerBlock;
  Failure Why = failureOf(*Over,
                          FailsAnywhere     ? FailsOn::EveryDevice
                          : Call || Refused ? FailsOn::SomeDevices
                                            : scopeOfDeviceCode(Launch),
                          dynamicBytes(*Over), "", Launch.newerAttributes());
  bool IsPortable = Launch.Here.alwaysHolds(
      Launch.asks(Launch.Facts.Attributes.SharedMode, Portability::Required));
  if (IsPortable)
    Why.Because = formatv(
        "{0}a block gets {1} in all under cudaSharedMemoryModeRequirePortable",
        staticPart(Launch), Launch.Arch.DefaultSharedPerBlock);
  else if (!Call)
    Why.Because =
        formatv("{0}a block gets {1} in all without an opt-in",
                staticPart(Launch), Launch.Arch.DefaultSharedPerBlock);
  else if (std::optional<uint64_t> Fixed =
               Launch.Here.fixedValue(Allowed.Value))
    Why.Because = formatv("its opt-in allows {0}", *Fixed);
  else
    Why.Because = "its opt-in allows fewer";
  if (MayBeSetElsewhere)
    Why.Assumed.push_back({Approximation::Kind::ExternalOptIn});

  DraftDetails &Found = Out.refuse(Launch, "opt-in", std::move(Why));
  if (Refused && Refused->At.Where.Line != 0)
    Found.Notes.push_back(
        {Refused->At.Where,
         formatv("this opt-in fails, since there is room for only {0}", Most)});
  if (!Call && !IsPortable)
    Found.Proposal = proposeOptIn(Launch);
  else if (Call && Call->At.Where.Line != 0)
    Found.Notes.push_back({Call->At.Where, "the opt-in is here"});
  noteSource(Found, "the size", Launch.Site.SharedSource);
}

/// Static and dynamic shared memory must fit the architecture and the opt-in.
static void checkSharedMemoryLimit(LaunchOnArch &Launch, Findings &Out) {
  uint64_t Static = Launch.Kernel ? Launch.Kernel->staticShared() : 0;
  if (constantOf(Launch.SharedBytes.Value) == 0 ||
      hasTooMuchStatic(Launch.Kernel))
    return;
  unsigned Limit = Launch.Arch.sharedPerBlockOptIn();
  std::optional<Excess> Over = Launch.Here.above(
      Launch.SharedBytes, mostDynamicShared(Launch.Arch, Static));
  if (Over) {
    DraftDetails &Found = Out.refuse(
        Launch, "architecture",
        failureOf(*Over, scopeOf(*Over), dynamicBytes(*Over),
                  formatv("{0}a block gets at most {1}, even with an opt-in",
                          staticPart(Launch), Limit),
                  Launch.newerAttributes()));
    noteSource(Found, "the size", Launch.Site.SharedSource);
    for (unsigned Index : Launch.Facts.EarlierAttributeCalls)
      if (const AttributeCall &Call =
              Launch.Values.Within.AttributeCalls[Index];
          Call.Attribute == FuncAttribute::MaxDynamicShared &&
          Call.Kernel == Launch.Facts.Kernel && Call.At.Where.Line != 0)
        Found.Notes.push_back({Call.At.Where, "the opt-in is here"});
  }
  if (Launch.Kernel && (!Over || Over->How == Certainty::Sometimes))
    checkOptIn(Launch, mostDynamicShared(Launch.Arch, Static), Out);
}

static bool lacksSharedMemory(LaunchOnArch &Launch, uint64_t Most) {
  Term Allowed = Launch.allowedSharedBytes().Best.Value;
  return Launch.Here.above(Launch.SharedBytes, Most) ||
         Launch.Here.alwaysHolds(ugt(Launch.SharedBytes.Value, Allowed));
}

/// An opt-in for more than the architecture has fails itself.
static void checkSharedMemoryOptIn(AttributeCallOnArch &Call, Findings &Out) {
  auto &[Values, Facts, Kernel, Here] = Call;
  if (Facts.Attribute != FuncAttribute::MaxDynamicShared)
    return;
  uint64_t Static = Kernel ? Kernel->staticShared() : 0;
  uint64_t Most = mostDynamicShared(Values.On.Arch, Static);
  std::optional<Excess> Over = Here.above(Values.quantity(Facts.Value), Most);
  if (!Over || hasTooMuchStatic(Kernel))
    return;

  for (const Launch &Step : Values.Within.Launches) {
    if (!llvm::is_contained(Step.EarlierAttributeCalls,
                            &Facts - Values.Within.AttributeCalls.data()))
      continue;
    LaunchOnArch Later(Values, Step);
    if (Later.Here.isPlainlyDead())
      continue;
    // The call was a probe, or else the launch's own finding covers it.
    if (Facts.At.Handling != OnFailure::Fails ||
        (Kernel && Step.Kernel == Facts.Kernel &&
         lacksSharedMemory(Later, Most)))
      return;
  }
  Out.refuse(
      Call, "call",
      failureOf(
          *Over, scopeOf(*Over),
          state("opt-in", "to {0} bytes of dynamic shared memory", *Over),
          Static
              ? formatv("beside its {0} static bytes{1} there is room for {2}",
                        Static, Kernel->compilerText(), Most)
                    .str()
              : formatv("a block gets at most {0}", Most).str()),
      {"cannot opt in", "may fail to opt in"});
}

/// No opt-in lets a kernel have more static shared memory.
static void checkStaticSharedMemory(const KernelOnArch &Kernel, Findings &Out) {
  if (const CompileError *Refused =
          Kernel.compileError(CompileError::Limit::StaticShared))
    Out.reject(
        Kernel, "static", state("static", "{0} does not compile", Kernel),
        formatv("its {0} bytes of static shared memory{1} are {2} over the "
                "limit of {3}; more must be dynamic, with an opt-in",
                Refused->Used, Kernel.compilerText(),
                Refused->Used - Refused->Allowed, Refused->Allowed));
}

extern const Check SharedMemoryLimitCheck = {
    .Info = {.Name = "rure-shared-memory-limit",
             .Summary =
                 "Shared memory above 48 KiB, the opt-in or the architecture"},
    .NeedsLimits = true,
    .OnLaunch = checkSharedMemoryLimit,
    .OnKernel = checkStaticSharedMemory,
    .OnAttributeCall = checkSharedMemoryOptIn};

} // namespace rure
