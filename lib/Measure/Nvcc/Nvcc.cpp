#include "rure/Measure/Nvcc.h"

#include "Dependencies.h"
#include "FailedCompile.h"
#include "SourceMirror.h"
#include "rure/Commands/DependencyFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

#include <mutex>
#include <set>

using namespace llvm;

namespace rure {
namespace {

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::string computeName(Target Virtual) {
  return "compute_" + Virtual.name().substr(strlen("sm_"));
}

std::string nameOf(const Toolkit &Kit) {
  return "nvcc " + Kit.Version.getAsString();
}

class Nvcc {
public:
  Nvcc(const CompileJob &Job, const Toolkit &Kit, Target Virtual,
       const ProcessOptions &Limits)
      : Job(Job), Kit(Kit), Virtual(Virtual), Limits(Limits) {}

  /// With \p Trace, \p Read gets the run's dependencies, if they can be told.
  Expected<ProcessResult> run(ArrayRef<std::string> Phase,
                              const ScratchDir *Outputs = nullptr,
                              const SourceMirror &Mirror = {},
                              std::optional<Tracing> Trace = std::nullopt,
                              std::optional<Reads> *Read = nullptr) const {
    if (Kit.Nvcc.empty())
      return createStringError("the toolkit at '" + Kit.Root + "' has no nvcc");
    // nvcc pastes the name into shell commands, between double quotes.
    if (Job.File.find_first_of("$`\"") != std::string::npos)
      return createStringError(
          "nvcc cannot compile a file whose path has a '$', "
          "'`' or '\"' in it");
    std::vector<std::string> Command = {Kit.Nvcc};
    append_range(Command, Mirror.redirect(Job.NvccFlags));
    // nvcc makes PTX for one target at a time, and would list only that one.
    append_values(Command, "-Xcompiler", "-U__CUDA_ARCH_LIST__", "-Xcompiler",
                  "-D__CUDA_ARCH_LIST__=" + archList(), "-w",
                  "-Wno-deprecated-gpu-targets", "-x", "cu",
                  Mirror.path(Job.File));
    append_range(Command, Phase);

    ProcessOptions Options = Limits;
    Options.Directory = Job.Directory.empty() ? "" : Mirror.path(Job.Directory);
    // The job's flags hold the first two already. A shell would look at the two
    // directories, and a ccache would read its ever-changing statistics.
    Options.Environment = {"NVCC_PREPEND_FLAGS=", "NVCC_APPEND_FLAGS=", "PWD=",
                           "OLDPWD=", "CCACHE_DISABLE=1"};
    if (!Trace)
      return runProcess(Command, Options);
    std::optional<FileAccesses> Accesses;
    Expected<ProcessResult> Result =
        Trace->Child.runTraced(Command, Options, Accesses);
    if (Accesses)
      *Read = dependenciesOf(*Accesses, Job, *Outputs, Mirror, Trace->Disk);
    return Result;
  }

  Expected<std::vector<std::string>>
  inputs(ArrayRef<Target> Virtuals, std::optional<Tracing> Trace = std::nullopt,
         std::optional<Reads> *Read = nullptr) const {
    Expected<ScratchDir> Scratch = ScratchDir::create();
    if (!Scratch)
      return Scratch.takeError();
    std::vector<std::string> Phase = {"-M", "-MT", "object", "-o",
                                      Scratch->path("rule")};
    for (Target Each : Virtuals)
      Phase.push_back("-gencode=arch=" + computeName(Each) +
                      ",code=" + computeName(Each));
    Expected<ProcessResult> Run = run(Phase, &*Scratch, {}, Trace, Read);
    if (!Run)
      return Run.takeError();
    if (Run->Status != 0)
      return createStringError(StringRef(Run->Output).trim().split('\n').first);
    Expected<std::string> Rule = Scratch->read("rule");
    if (!Rule)
      return Rule.takeError();
    return prerequisitesIn(*Rule);
  }

  /// The paths by which the preprocessor reaches the user's headers.
  Expected<std::vector<std::string>> routes(ArrayRef<Overlay> Overlays) const {
    std::vector<std::string> Routes;
    if (all_of(Overlays, [&](const Overlay &O) { return O.File == Job.File; }))
      return Routes;
    Expected<std::vector<std::string>> Read = inputs(Virtual);
    if (!Read)
      return Read.takeError();
    for (const std::string &Word : *Read) {
      SmallString<128> Path(Word);
      sys::path::make_absolute(Job.Directory, Path);
      bool IsSystems = Path.starts_with("/usr/include/") ||
                       Path.starts_with("/usr/lib/") ||
                       Path.starts_with(Kit.Root + "/bin/");
      if (!IsSystems && sys::fs::is_regular_file(Path))
        Routes.emplace_back(Path);
    }
    return Routes;
  }

  /// Asked once for each set of flags, which most files of a project share.
  Expected<std::vector<std::string>> ptxasFlags() const {
    using Words = std::vector<std::string>;
    static std::mutex Lock;
    static std::map<Words, Words> Known;
    Words Key = {Kit.Nvcc, Virtual.name()};
    copy_if(Job.NvccFlags, std::back_inserter(Key),
            [](StringRef Flag) { return !Flag.starts_with("-I"); });
    std::lock_guard Guard(Lock);
    if (auto Found = Known.find(Key); Found != Known.end())
      return Found->second;
    Expected<Words> Flags = askForPtxasFlags();
    if (Flags)
      Known[Key] = *Flags;
    return Flags;
  }

private:
  /// nvcc's translation differs from one release to the next.
  Expected<std::vector<std::string>> askForPtxasFlags() const {
    Expected<ProcessResult> Steps =
        run({"-arch=" + Virtual.name(), "-cubin", "--dryrun"});
    if (!Steps)
      return Steps.takeError();
    StringRef Step =
        StringRef(Steps->Output).rsplit("#$ ptxas ").second.split('\n').first;
    std::vector<std::string> Flags = splitWords(Step);
    // It ends with "INPUT -o OUTPUT".
    if (Flags.size() < 3 || Flags[Flags.size() - 2] != "-o")
      return createStringError("nvcc does not show how it runs ptxas");
    Flags.resize(Flags.size() - 3);
    erase_if(Flags, [](StringRef Flag) {
      return Flag.starts_with("-arch=") || Flag == "-m64" || Flag == "-w";
    });
    return Flags;
  }

  std::string archList() const {
    std::set<unsigned> Versions{Virtual.Version};
    for (const BuildTarget &Built : Job.Targets)
      Versions.insert(Built.Virtual.Version);
    return join(map_range(Versions, [](unsigned V) { return utostr(V * 10); }),
                "\\,");
  }

  const CompileJob &Job;
  const Toolkit &Kit;
  Target Virtual;
  const ProcessOptions &Limits;
};

} // namespace

Expected<CompiledPtx> compileToPtxWithNvcc(const CompileJob &Job,
                                           const Toolkit &Kit, Target Virtual,
                                           ArrayRef<Overlay> Overlays,
                                           const ProcessOptions &Limits,
                                           std::optional<Tracing> Trace) {
  Expected<ScratchDir> Scratch = ScratchDir::create();
  if (!Scratch)
    return Scratch.takeError();
  Nvcc Compiler(Job, Kit, Virtual, Limits);
  Expected<std::vector<std::string>> Routes = Compiler.routes(Overlays);
  if (!Routes)
    return Routes.takeError();
  Expected<SourceMirror> Mirror =
      SourceMirror::create(*Scratch, Job, Overlays, *Routes);
  if (!Mirror)
    return Mirror.takeError();

  std::optional<Reads> Read;
  Expected<ProcessResult> Run = Compiler.run(
      {"-arch=" + computeName(Virtual), "-ptx", "-o", Scratch->path("out.ptx")},
      &*Scratch, *Mirror, Trace, &Read);
  if (!Run)
    return Run.takeError();
  if (Run->Status != 0)
    return readFailedCompile(nameOf(Kit), Mirror->restore(Run->Output),
                             Job.Directory);
  Expected<std::string> Ptx = Scratch->read("out.ptx");
  if (!Ptx)
    return Ptx.takeError();
  Expected<CompiledPtx> Compiled =
      compiledByBuild(Job, Kit, Virtual, Mirror->restore(*Ptx), Limits);
  if (Compiled)
    Compiled->Read = std::move(Read);
  return Compiled;
}

Expected<CompiledPtx> compiledByBuild(const CompileJob &Job, const Toolkit &Kit,
                                      Target Virtual, StringRef Ptx,
                                      const ProcessOptions &Limits) {
  Expected<std::vector<std::string>> Flags =
      Nvcc(Job, Kit, Virtual, Limits).ptxasFlags();
  if (!Flags)
    return Flags.takeError();
  return CompiledPtx{nameOf(Kit), Ptx.str(), std::move(*Flags), {}};
}

Expected<std::vector<std::string>>
listNvccInputs(const CompileJob &Job, const Toolkit &Kit,
               ArrayRef<Target> Virtuals, const ProcessOptions &Limits,
               std::optional<Tracing> Trace, std::optional<Reads> &Read) {
  return Nvcc(Job, Kit, Virtuals.front(), Limits)
      .inputs(Virtuals, Trace, &Read);
}

} // namespace rure
