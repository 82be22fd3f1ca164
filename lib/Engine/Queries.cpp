#include "Queries.h"

#include "KnownKernels.h"
#include "Reuse.h"
#include "Scheduler.h"
#include "rure/Dialect/ClangCommand.h"
#include "rure/Measure/Nvrtc.h"
#include "rure/Measure/Ptxas.h"
#include "rure/Measure/Symbols.h"
#include "rure/Program/Serialize.h"
#include "rure/Support/Paths.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TypeName.h"

using namespace llvm;

namespace rure {

RURE_MEMBERS(BuildTarget, Arch, Virtual, IsCubin)
RURE_MEMBERS(CompileJob, File, Directory, BuiltBy, ToolkitRoot, Targets,
             LacksNativeGpu, BuiltinFlags, ClangFlags, NvccFlags, PtxasFlags,
             NvrtcFlags, DeviceByDefault, Relocatable, LinkTimeOptimized,
             ObjectFile, FlagFiles, HostOnly, IgnoredOptions, Remarks,
             BorrowedFrom)
RURE_MEMBERS(DeviceCode, Builds, Bodies, Instructions, LeftOut)

/// A cubin's line table has paths, and some symbols have a hash of one.
static bool dependsOnPath(const Image &Code, StringRef Ptx) {
  return (!Code.Cubin.empty() && Ptx.contains("\t.file")) ||
         any_of(Code.Kernels, [](const CompiledKernel &Each) {
           return symbolDependsOnPath(Each.Symbol);
         });
}

/// A line table spells a header as its first #include did.
static void resolveSpillLines(Image &Code, const CompileJob &Job) {
  for (CompiledKernel &Each : Code.Kernels)
    for (SpillLine &Line : Each.SpillLines) {
      SmallString<256> Spelled(Line.File);
      sys::path::make_absolute(Job.Directory, Spelled);
      Line.File = existingRealPath(Spelled).value_or(Line.File);
    }
}

/// Drops the register counts if the build will not ship them.
static void forgetUnshippedRegisters(Image &Code, const CompileJob &Job) {
  if (!Job.LinkTimeOptimized && Job.IgnoredOptions.empty())
    return;
  for (CompiledKernel &Each : Code.Kernels) {
    Each.Uses.Registers.reset();
    Each.WhyUnknown =
        Job.IgnoredOptions.empty()
            ? "link-time optimisation compiles it anew"
            : "the installed compiler lacks '" + Job.IgnoredOptions[0] + "'";
    Code.Relocatable = false;
  }
}

/// Computes one answer, and records in Deps what it depends on.
class QueryRun {
public:
  QueryRun(const SourceQueries &Of, Dependencies &Deps,
           const BuildRecord *Record = nullptr)
      : Of(Of), Job(Of.Job), Deps(Deps), Record(Record) {}

  Expected<HostFacts> compute(const HostFactsQuery &Asked) {
    StepClock::Scope Timed = time("host scan");
    Expected<CompilerReply> Reply =
        askClang(Pass::Host, std::nullopt, {}, Asked);
    if (!Reply)
      return Reply.takeError();
    HostFacts &Host = Reply->Host;
    if (Job.HostOnly) {
      Host.Constants.clear();
      for (Kernel &Each : Host.Kernels)
        Each.IsDefined = false;
    }
    return std::move(Host);
  }

  Expected<BodiesQuery::Result> compute(const BodiesQuery &Asked) {
    StepClock::Scope Timed = time("bodies for " + Asked.Virtual.name());
    KnownKernels Earlier = knownKernels(Asked.Virtual);
    KernelChoice Choice = Earlier.choice();
    Choice.Only = Asked.WithStack;
    Expected<CompilerReply> Reply =
        askClang(Pass::Bodies, Asked.Virtual, Choice);
    if (!Reply)
      return Reply.takeError();
    Images None;
    Earlier.exchange(Reply->Kernels, None);
    DeviceCode Result;
    takeBodies(*Reply, Result);
    return Result;
  }

  Expected<DeviceCode> compute(const ImagesQuery &Asked) {
    if (Asked.WithLines) {
      Job.ClangFlags.emplace_back("-gline-directives-only");
      Job.NvccFlags.emplace_back("-lineinfo");
      Job.NvrtcFlags.emplace_back("-lineinfo");
    }
    if (!Asked.Assembles)
      return compile(
          Asked,
          {.UsesKeys = false, .Known = {}, .Only = std::vector<std::string>()});
    if (Asked.Compiler != CompilerKind::Clang || Asked.KeepsCubins ||
        Job.Relocatable)
      return compile(Asked, {});
    KnownKernels Earlier =
        knownKernels(std::tie(Asked.Recipes, Asked.WithLines));
    KernelChoice Choice = Earlier.choice();
    Choice.Only = Asked.Only;
    return compile(Asked, Choice, &Earlier);
  }

  Expected<InputsQuery::Result> compute(const InputsQuery &Asked) {
    StepClock::Scope Timed = time("list of headers");
    // nvcc lists its own, since clang may take another branch of an #if.
    if (Asked.Compiler == CompilerKind::Nvcc) {
      std::optional<Reads> Read;
      Expected<InputsQuery::Result> Listed = listNvccInputs(
          Job, Of.Kit, Asked.Virtuals, Of.Child.Limits, tracing(), Read);
      addReads(Asked.Compiler, std::move(Read));
      return Listed;
    }
    std::vector<std::optional<Target>> Sides = {std::nullopt};
    append_range(Sides, Asked.Virtuals);
    for (std::optional<Target> Side : Sides)
      if (Error Failure = askClang(Pass::Inputs, Side).takeError())
        return Failure;
    InputsQuery::Result Files;
    for (const FileState &Seen : Deps.Read)
      if (Seen.Found == FileState::Type::File && Seen.Contents)
        Files.push_back(Seen.Path);
    return Files;
  }

private:
  using Pass = CompilerRequest::Job;

  StepClock::Scope time(const std::string &Step) const {
    return {Of.Clock, Job.File, Of.IsTrial ? Step + ", for fixes" : Step};
  }

  KnownKernels knownKernels(const auto &Asked) const {
    Reads Inputs = filesNamedBy(Job.PtxasFlags, Job, Of.Cache.files());
    addPtxas(Inputs);
    return {Of.Cache,
            digestOf(serialize(std::tie(Of.CommandKey, Asked, Inputs)))};
  }

  Expected<DeviceCode> compile(const ImagesQuery &Asked,
                               const KernelChoice &Choice,
                               const KnownKernels *Earlier = nullptr) {
    DeviceCode Result;
    KernelOutcomes Kernels;
    Target Virtual = Asked.Recipes.front().Virtual;
    Expected<CompiledPtx> Compiled =
        Asked.Compiler == CompilerKind::Clang
            ? compileWithClang(Virtual, Choice, Result, Kernels)
            : compileWithNvidia(Asked.Compiler, Virtual);
    if (!Compiled)
      return Compiled.takeError();
    // Without the line that names the target.
    if (StringRef Code = StringRef(Compiled->Ptx)
                             .split("\n.target ")
                             .second.split('\n')
                             .second;
        !Code.empty() && Asked.Compiler != CompilerKind::Clang)
      Result.Instructions = digestOf(Anchor(Job.File).portable(Code));

    Images Made;
    for (const Recipe &Wanted : Asked.Recipes) {
      auto [Known, IsNew] = Made.try_emplace(Wanted.Arch);
      if (!Asked.Assembles)
        Known->second = unassembledImage(Compiled->Ptx, Wanted.Arch);
      else if (IsNew && Compiled->CompileErrors.empty())
        if (Error Failure = assemble(*Compiled, Wanted, Asked.KeepsCubins)
                                .moveInto(Known->second))
          return Failure;
    }
    if (Earlier && !Earlier->exchange(Kernels, Made))
      return compile(Asked, {});
    for (const Recipe &Wanted : Asked.Recipes)
      Result.Builds.push_back(
          buildOf(Wanted, Made[Wanted.Arch], *Compiled, Asked.KeepsCubins));
    return Result;
  }

  Build buildOf(const Recipe &Wanted, Image Code, const CompiledPtx &Compiled,
                bool KeepsCubin) {
    Code.Arch = Wanted.Arch;
    Code.Compiler = Compiled.Compiler;
    resolveSpillLines(Code, Job);
    forgetUnshippedRegisters(Code, Job);
    if (!Code.Relocatable && !KeepsCubin)
      Code.Cubin = {};
    Deps.DependsOnPath |= dependsOnPath(Code, Compiled.Ptx);

    Build Built;
    Built.Device = Wanted.Device;
    Built.Virtual = Wanted.Virtual;
    Built.CompiledByDriver = Wanted.CompiledByDriver;
    Built.Measured.Code = std::move(Code);
    for (const LocatedError &Refused : Compiled.CompileErrors)
      Built.Refused.push_back({Refused.Where, Refused.What});
    return Built;
  }

  /// \p Read is nothing if it is unknown what the compiler read.
  void addReads(CompilerKind Compiler, std::optional<Reads> Read) {
    Deps.IsReusable &= Read.has_value();
    if (!Read)
      return;
    append_range(Deps.Read, *Read);
    if (Of.Cache.writableStore())
      limitReuse(Job, Of.Overlays, Compiler, Of.Cache.files(), Deps);
  }

  /// Nothing where no answer would be kept.
  std::optional<Tracing> tracing() const {
    if (!Of.Cache.writableStore())
      return std::nullopt;
    return Tracing{Of.Child, Of.Cache.files()};
  }

  Expected<CompilerReply> askClang(Pass Wanted, std::optional<Target> Virtual,
                                   const KernelChoice &Kernels = {},
                                   const HostFactsQuery &Host = {}) {
    auto Command = clangCommand(Job, Of.Kit, Virtual, Of.Overlays);
    if (!Command)
      return Command.takeError();
    Expected<CompilerReply> Reply =
        Of.Child.ask({Wanted, std::move(*Command),
                      Wanted == Pass::Inputs ? PreambleOptions() : Of.Preambles,
                      Host.Followed, Host.Model, Kernels});
    if (Reply) {
      Deps.IsReusable &= !Reply->ReadsClock;
      addReads(CompilerKind::Clang, std::move(Reply->Read));
    }
    return Reply;
  }

  static void takeBodies(CompilerReply &Reply, DeviceCode &Into) {
    Into.Bodies = std::make_shared<DeviceFacts>(std::move(Reply.Bodies));
    Into.LeftOut = std::move(Reply.LeftOut);
  }

  Expected<CompiledPtx> compileWithNvidia(CompilerKind Compiler,
                                          Target Virtual) {
    if (Record)
      return compiledByBuild(Job, Of.Kit, Virtual, Record->Ptx.at(Virtual),
                             Of.Child.Limits);
    bool IsNvrtc = Compiler == CompilerKind::Nvrtc;
    StepClock::Scope Timed =
        time((IsNvrtc ? "NVRTC for " : "nvcc for ") + Virtual.name());
    std::optional<Tracing> Trace = tracing();
    Expected<CompiledPtx> Compiled =
        IsNvrtc
            ? compileToPtxWithNvrtc(Job, Of.Kit, Virtual, Of.Overlays,
                                    &Of.Child, Trace ? &Trace->Disk : nullptr)
            : compileToPtxWithNvcc(Job, Of.Kit, Virtual, Of.Overlays,
                                   Of.Child.Limits, Trace);
    if (Compiled)
      addReads(Compiler, std::move(Compiled->Read));
    return Compiled;
  }

  Expected<CompiledPtx> compileWithClang(Target Virtual,
                                         const KernelChoice &Choice,
                                         DeviceCode &Into,
                                         KernelOutcomes &Kernels) {
    StepClock::Scope Timed = time("clang for " + Virtual.name());
    Expected<CompilerReply> Reply = askClang(Pass::Device, Virtual, Choice);
    if (!Reply)
      return Reply.takeError();
    takeBodies(*Reply, Into);
    Kernels = std::move(Reply->Kernels);
    CompiledPtx Result{"clang " + std::to_string(LLVM_VERSION_MAJOR),
                       std::move(Reply->Ptx),
                       Job.PtxasFlags,
                       {}};
    if (Job.Relocatable)
      Result.PtxasFlags.emplace_back("--compile-only");
    return Result;
  }

  void addPtxas(Reads &Inputs) const {
    if (Of.Cache.isOn())
      Inputs.push_back(
          Of.Cache.files().look(Of.Kit.Ptxas, /*AtContents=*/true));
  }

  /// Cached on its own, since many edits leave the PTX as it was.
  Expected<Image> assemble(const CompiledPtx &Compiled, const Recipe &Wanted,
                           bool KeepsCubin) {
    Target Arch = Wanted.Arch;
    StepClock::Scope Timed = time("ptxas for " + Arch.name());
    ProcessOptions Limits = Of.Child.Limits;
    Reads Inputs = filesNamedBy(Compiled.PtxasFlags, Job, Of.Cache.files());
    if (!Inputs.empty()) {
      Limits.Directory = Job.Directory;
      Deps.DependsOnPath = true;
    }
    addPtxas(Inputs);
    append_range(Deps.Read, Inputs);
    auto Assemble = [&](StringRef Ptx) {
      return Of.Cache.remember<Image>(
          Job.File,
          std::tie("ptxas", Of.Kit.Release, Inputs, Ptx, Arch,
                   Compiled.PtxasFlags, KeepsCubin),
          [&](Dependencies &Own) {
            Expected<Image> Code =
                assemblePtx(Of.Kit, Ptx, Arch, Compiled.PtxasFlags, Limits);
            if (Code && !Code->Relocatable && !KeepsCubin)
              Code->Cubin = {};
            Own.DependsOnPath = Code && dependsOnPath(*Code, Ptx);
            return Code;
          });
    };
    if (KeepsCubin || Job.Relocatable)
      return Assemble(Compiled.Ptx);
    if (Record && !Wanted.CompiledByDriver && Record->Cubins.contains(Arch))
      if (std::optional<Image> Built =
              imageOfBuild(Compiled.Ptx, Record->Cubins.at(Arch), Assemble))
        return std::move(*Built);
    // Parts cost a little more, and pay where the file will be edited or cores
    // are idle.
    if (Of.Preambles.WholePrefix)
      if (std::optional<Image> Joined = assembleInParts(
              Compiled.Ptx, Assemble,
              [&](size_t Count, function_ref<void(size_t)> Work) {
                Of.Threads.share(Count, Work);
              }))
        return std::move(*Joined);
    return Assemble(Compiled.Ptx);
  }

  const SourceQueries &Of;
  /// A copy, to which a query may add flags.
  CompileJob Job;
  Dependencies &Deps;
  const BuildRecord *Record;
};

SourceQueries::SourceQueries(const Source &From, const CompilerProcess &Child,
                             ArrayRef<Overlay> Edited)
    : Job(From.Job), Kit(From.Kit), Overlays(Edited), Child(Child),
      Preambles(From.Preambles), Cache(*From.Cache), Clock(From.Clock),
      Threads(*From.Threads), IsTrial(!Edited.empty()) {
  for (const Overlay &Buffer : From.Unsaved)
    if (!is_contained(map_range(Edited, std::mem_fn(&Overlay::File)),
                      Buffer.File))
      Overlays.push_back(Buffer);
  if (!Cache.isOn())
    return;
  // Headers are not in the key: an entry lists those that were read.
  std::vector<std::pair<std::string, std::optional<Digest>>> Texts = {
      {Job.File, Cache.files().look(Job.File, /*AtContents=*/true).Contents}};
  for (const Overlay &Each : Overlays)
    Texts.emplace_back(
        Each.File,
        FileStates().look(Each.Replacement, /*AtContents=*/true).Contents);
  // The command adds what clang takes from this machine.
  auto Command = expectedToOptional(clangCommand(Job, Kit, std::nullopt));
  CommandKey = digestOf(serialize(std::tie(Job, Kit.Release, Command)));
  SourceKey = Anchor(Job.File).digest(
      std::tie(Job, Kit.Root, Kit.Release, Command, Texts));
}

template <typename Query>
Expected<typename Query::Result> SourceQueries::run(const Query &Asked) const {
  // As a digest, since paths in the environment do not move with a checkout.
  Digest Environment = digestOf(environmentOf(Asked.Compiler));
  return Cache.remember<typename Query::Result>(
      Job.File, std::tuple(getTypeName<Query>(), Asked, SourceKey, Environment),
      [&](Dependencies &Deps) { return QueryRun(*this, Deps).compute(Asked); });
}

Expected<DeviceCode> SourceQueries::run(const ImagesQuery &Asked,
                                        const BuildRecord &Built) const {
  Digest Contents = digestOf(serialize(std::tie(Built.Ptx, Built.Cubins)));
  return Cache.remember<DeviceCode>(
      Job.File, std::tuple("recorded", Asked, CommandKey, Contents),
      [&](Dependencies &Deps) {
        return QueryRun(*this, Deps, &Built).compute(Asked);
      });
}

template Expected<HostFacts> SourceQueries::run(const HostFactsQuery &) const;
template Expected<DeviceCode> SourceQueries::run(const ImagesQuery &) const;
template Expected<BodiesQuery::Result>
SourceQueries::run(const BodiesQuery &) const;
template Expected<InputsQuery::Result>
SourceQueries::run(const InputsQuery &) const;

ImagesQuery imagesOf(const Source &From, Target Virtual,
                     const RunOptions &Options) {
  ImagesQuery Query{From.Compiler, From.Recipes, Options.KeepsCubins};
  if (!Options.WantsUsage) {
    Query.Compiler = CompilerKind::Clang;
    Query.Assembles = false;
  }
  erase_if(Query.Recipes,
           [&](const Recipe &Each) { return Each.Virtual != Virtual; });
  return Query;
}

std::vector<Target> virtualTargets(const Source &From) {
  std::set<Target> Distinct;
  for (const Recipe &Wanted : From.Recipes)
    Distinct.insert(Wanted.Virtual);
  return {Distinct.begin(), Distinct.end()};
}

void matchSymbols(const HostFacts &Host, Measurement &Measured) {
  std::vector<std::string> Scanned, Compiled;
  for (const Kernel &Each : Host.Kernels)
    if (Each.IsDefined)
      Scanned.push_back(Each.Symbol);
  for (const CompiledKernel &Each : Measured.Code.Kernels)
    Compiled.push_back(withoutUnitSuffix(Each.Symbol).str());
  std::map<std::string, std::string> InImage;
  for (auto [Plain, Each] : zip(Compiled, Measured.Code.Kernels))
    InImage[Plain] = Each.Symbol;

  Measured.Symbols.clear();
  for (const auto &[Symbol, Match] : pairSymbols(Scanned, Compiled))
    if (InImage[Match] != Symbol)
      Measured.Symbols[Symbol] = InImage[Match];
}

} // namespace rure
