#include "Compile.h"

#include "rure/Measure/Nvrtc.h"
#include "rure/Measure/Ptxas.h"
#include "rure/Measure/Symbols.h"
#include "rure/Program/Serialize.h"
#include "rure/Toolchain/ClangCommand.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {

RURE_MEMBERS(Recipe, Device, Arch, Virtual, CompiledByDriver)
RURE_MEMBERS(BuildTarget, Arch, Virtual, IsCubin)

namespace {

using Job = FrontendRequest::Job;

std::vector<Overlay> allOverlays(const Compilation &What) {
  std::vector<Overlay> All = What.Overlays;
  for (const Overlay &Buffer : What.From.Unsaved)
    if (!is_contained(map_range(All, std::mem_fn(&Overlay::File)), Buffer.File))
      All.push_back(Buffer);
  return All;
}

/// All that decides a compile's result, but for the headers.
auto keyOf(const Compilation &What, StringRef Step, const auto &...More) {
  const Source &From = What.From;
  const CompileJob &Job = From.Job;
  std::vector<std::pair<std::string, std::optional<Digest>>> Texts;
  if (From.Cache->isOn()) {
    FileStates &Disk = From.Cache->files();
    Texts.emplace_back(Job.File, Disk.look(Job.File, true).Contents);
    for (const Overlay &Each : allOverlays(What))
      Texts.emplace_back(Each.File,
                         FileStates().look(Each.Replacement, true).Contents);
  }
  return std::tuple(
      Step, Texts, What.From.Kit.Root, From.Kit.Release,
      expectedToOptional(clangCommand(Job, From.Kit, std::nullopt)),
      Job.Targets, More...);
}

Expected<FrontendAnswer> askClang(const Compilation &What, Job Wanted,
                                  std::optional<Target> Virtual,
                                  Lineage &Origin) {
  const Source &From = What.From;
  auto Command = clangCommand(From.Job, From.Kit, Virtual, allOverlays(What));
  if (!Command)
    return Command.takeError();
  Expected<FrontendAnswer> Answer = What.Options.Clang.ask(
      {Wanted, std::move(*Command), From.Preambles, From.Followed});
  if (Answer)
    Origin.Read = std::move(Answer->Read);
  return Answer;
}

Expected<CompiledPtx> compileToPtx(const Compilation &What, Target Virtual,
                                   CompilerKind Compiler,
                                   std::shared_ptr<const DeviceFacts> &Bodies,
                                   Lineage &Origin) {
  const Source &From = What.From;
  if (Compiler != CompilerKind::Clang) {
    Expected<CompiledPtx> Compiled =
        Compiler == CompilerKind::Nvrtc
            ? compileToPtxWithNvrtc(From.Job, From.Kit, Virtual,
                                    allOverlays(What), &What.Options.Clang)
            : compileToPtxWithNvcc(
                  From.Job, From.Kit, Virtual, allOverlays(What),
                  What.Options.Clang.Limits,
                  From.Cache->writableStore() ? &From.Cache->files() : nullptr);
    Origin.IsReusable = Compiled && Compiled->Read;
    if (Origin.IsReusable)
      Origin.Read = std::move(*Compiled->Read);
    return Compiled;
  }

  Expected<FrontendAnswer> Code = askClang(What, Job::Device, Virtual, Origin);
  if (!Code)
    return Code.takeError();
  Bodies = std::make_shared<DeviceFacts>(std::move(Code->Bodies));
  CompiledPtx Result{"clang " + std::to_string(LLVM_VERSION_MAJOR),
                     std::move(Code->Ptx),
                     From.Job.PtxasFlags,
                     {}};
  if (From.Job.Relocatable)
    Result.PtxasFlags.push_back("--compile-only");
  return Result;
}

/// A cubin's line table has paths, and some symbols have a hash of one.
bool dependsOnPath(const Image &Code, StringRef Ptx) {
  return (!Code.Cubin.empty() && Ptx.contains("\t.file")) ||
         any_of(Code.Kernels, [](const CompiledKernel &Each) {
           StringRef Symbol = Each.Symbol;
           return Symbol.contains("_GLOBAL__N__") ||
                  Symbol.contains("_INTERNAL_") ||
                  Symbol.starts_with("__nv_static_") ||
                  withoutUnitSuffix(Symbol) != Symbol;
         });
}

/// Many an edit leaves the PTX as it was.
Expected<Image> assemble(const Compilation &What, const CompiledPtx &Compiled,
                         Target Arch) {
  const Source &From = What.From;
  const RunOptions &Options = What.Options;
  return From.Cache->remember<Image>(
      From.Job.File,
      std::tie("ptxas", From.Kit.Root, From.Kit.Release, Compiled.Ptx, Arch,
               Compiled.PtxasFlags, Options.KeepsCubins),
      [&](Lineage &Origin) {
        Expected<Image> Code =
            assemblePtx(From.Kit, Compiled.Ptx, Arch, Compiled.PtxasFlags,
                        Options.Clang.Limits);
        if (Code && !Code->Relocatable && !Options.KeepsCubins)
          Code->Cubin = {};
        Origin.DependsOnPath = Code && dependsOnPath(*Code, Compiled.Ptx);
        return Code;
      });
}

/// A line table spells a header as its first #include did.
void resolveSpillLines(Image &Code, const CompileJob &Job) {
  for (CompiledKernel &Each : Code.Kernels)
    for (SpillLine &Line : Each.SpillLines) {
      SmallString<256> Spelled(Line.File), Real;
      sys::path::make_absolute(Job.Directory, Spelled);
      if (!sys::fs::real_path(Spelled, Real))
        Line.File = Real.str();
    }
}

Expected<std::vector<Build>>
compileBuilds(const Compilation &What, Target Virtual, ArrayRef<Recipe> Recipes,
              CompilerKind Compiler, Lineage &Origin) {
  std::shared_ptr<const DeviceFacts> Bodies;
  Expected<CompiledPtx> Compiled =
      compileToPtx(What, Virtual, Compiler, Bodies, Origin);
  if (!Compiled)
    return Compiled.takeError();

  std::vector<Build> Builds;
  std::map<Target, Image> Images;
  for (const Recipe &Wanted : Recipes) {
    auto [Assembled, IsNew] = Images.try_emplace(Wanted.Arch);
    Image &Code = Assembled->second;
    if (IsNew && Compiled->Refusals.empty())
      if (Error Failure = assemble(What, *Compiled, Wanted.Arch).moveInto(Code))
        return Failure;
    Code.Arch = Wanted.Arch;
    Code.Compiler = Compiled->Compiler;
    resolveSpillLines(Code, What.From.Job);
    if (What.From.Job.LinkTimeOptimized)
      for (CompiledKernel &Each : Code.Kernels) {
        Each.Uses.Registers.reset();
        Each.WhyUnknown = "link-time optimisation compiles it anew";
        Code.Relocatable = false;
      }
    if (!Code.Relocatable && !What.Options.KeepsCubins)
      Code.Cubin = {};
    Origin.DependsOnPath |= dependsOnPath(Code, Compiled->Ptx);

    Build &Built = Builds.emplace_back();
    Built.Device = Wanted.Device;
    Built.Virtual = Virtual;
    Built.CompiledByDriver = Wanted.CompiledByDriver;
    Built.Figures.Code = Code;
    Built.Bodies = Bodies;
    for (const PlacedRefusal &Refused : Compiled->Refusals)
      Built.Refused.push_back({Refused.Where, Refused.What});
  }
  return Builds;
}

} // namespace

Expected<HostFacts> Compilation::scanHost(Reads *Read) const {
  return From.Cache->remember<HostFacts>(
      From.Job.File, keyOf(*this, "host", From.Followed),
      [&](Lineage &Origin) -> Expected<HostFacts> {
        Expected<FrontendAnswer> Answer =
            askClang(*this, Job::Host, std::nullopt, Origin);
        if (!Answer)
          return Answer.takeError();
        HostFacts &Host = Answer->Host;
        if (From.Job.HostOnly) {
          Host.Constants.clear();
          for (Kernel &Each : Host.Kernels)
            Each.IsDefined = false;
        }
        return std::move(Host);
      },
      Read);
}

Expected<DeviceFacts> Compilation::readBodies(Target Virtual) const {
  return From.Cache->remember<DeviceFacts>(
      From.Job.File, keyOf(*this, "bodies", Virtual),
      [&](Lineage &Origin) -> Expected<DeviceFacts> {
        Expected<FrontendAnswer> Answer =
            askClang(*this, Job::Bodies, Virtual, Origin);
        if (!Answer)
          return Answer.takeError();
        return std::move(Answer->Bodies);
      });
}

Expected<std::vector<Build>> Compilation::measure(Target Virtual,
                                                  CompilerKind Compiler) const {
  std::vector<Recipe> Recipes = From.Recipes;
  erase_if(Recipes,
           [&](const Recipe &Each) { return Each.Virtual != Virtual; });
  std::vector<std::optional<Digest>> Programs;
  if (Compiler == CompilerKind::Nvcc && From.Cache->isOn())
    for (const std::string &Path : {From.Kit.Nvcc, nvccHostCompiler(From.Job)})
      Programs.push_back(From.Cache->files().look(Path, true).Contents);
  const CompileJob &Job = From.Job;
  return From.Cache->remember<std::vector<Build>>(
      Job.File,
      keyOf(*this, "measure", Compiler, Programs, Recipes, Job.NvccFlags,
            Job.PtxasFlags, Job.Relocatable, Job.LinkTimeOptimized,
            Options.KeepsCubins),
      [&](Lineage &Origin) {
        return compileBuilds(*this, Virtual, Recipes, Compiler, Origin);
      });
}

std::vector<Target> virtualTargets(const Source &From) {
  std::set<Target> Distinct;
  for (const Recipe &Wanted : From.Recipes)
    Distinct.insert(Wanted.Virtual);
  return {Distinct.begin(), Distinct.end()};
}

void matchSymbols(const HostFacts &Host, Measurement &Figures) {
  std::vector<std::string> Scanned, Compiled;
  for (const Kernel &Each : Host.Kernels)
    if (Each.IsDefined)
      Scanned.push_back(Each.Symbol);
  for (const CompiledKernel &Each : Figures.Code.Kernels)
    Compiled.push_back(withoutUnitSuffix(Each.Symbol).str());
  std::map<std::string, std::string> InImage;
  for (auto [Plain, Each] : zip(Compiled, Figures.Code.Kernels))
    InImage[Plain] = Each.Symbol;

  Figures.Symbols.clear();
  for (const auto &[Symbol, Match] : pairSymbols(Scanned, Compiled))
    if (InImage[Match] != Symbol)
      Figures.Symbols[Symbol] = InImage[Match];
}

} // namespace rure
