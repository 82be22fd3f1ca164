#include "Doctor.h"

#include "rure/Toolkit/Toolkit.h"

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace rure {
namespace {

constexpr StringLiteral GetHostCompiler =
    "if the C++ library or compiler is what it lacks, install g++";

/// That of the library which is loaded.
std::string llvmVersion() {
  unsigned Major = 0, Minor = 0, Patch = 0;
  LLVMGetVersion(&Major, &Minor, &Patch);
  return VersionTuple(Major, Minor, Patch).getAsString();
}

std::string describe(const Toolkit &Kit) {
  return "CUDA " + Kit.Version.getAsString() + " at " + Kit.Root;
}

constexpr StringLiteral TrialKernel =
    "__global__ void __launch_bounds__(64) trial(int *P) { *P = 1; }\n";
/// It fails only by the kernel's bounds, so both sides must be read to tell.
constexpr StringLiteral TrialLaunch =
    "#include <vector>\n"
    "void run(std::vector<int *> &P) { trial<<<1, 128>>>(P[0]); }\n";
constexpr StringLiteral TrialLibraries = "#include <cooperative_groups.h>\n"
                                         "#include <cuda/std/type_traits>\n"
                                         "#include <cuda_fp16.h>\n";

/// Only a whole run shows that the headers and the programs go together.
Expected<std::string> tryCompiler(RunOptions Options, const Toolkit &Kit,
                                  CompilerKind Compiler,
                                  StringRef Includes = "") {
  // NVRTC compiles no host code.
  bool Launches = Compiler != CompilerKind::Nvrtc;
  Expected<ScratchDir> Directory = ScratchDir::create();
  if (!Directory)
    return Directory.takeError();
  Expected<std::string> File = Directory->write(
      "trial.cu",
      (Includes + TrialKernel + (Launches ? TrialLaunch : "")).str());
  if (!File)
    return File.takeError();
  Options.Files = {*File};
  Options.Archs = {Kit.DefaultTarget};
  Options.Compiler = Compiler;
  Options.ToolkitRoot = Kit.Root;
  Options.Config.Config = "{Checks: '-*,rure-block-size'}";
  Expected<RunResult> Run = analyse(Options);
  if (!Run)
    return Run.takeError();
  if (!Run->Problems.empty())
    return createStringError(Run->Problems.front().Message);
  if (Launches && Run->Findings.empty())
    return createStringError("a launch that fails was not found");
  return join(Run->Compilers, " and ") + " compiles a kernel" +
         (Launches ? ", and its launch is checked" : "");
}

Expected<std::string> partOfToolkit(const std::string &Path) {
  if (Path.empty())
    return createStringError("the toolkit has none");
  return Path;
}

/// Debian's names carry the version.
Expected<std::string> findLlvmProgram(const std::string &Name) {
  for (const std::string &Each :
       {Name + "-" + utostr(LLVM_VERSION_MAJOR), Name})
    if (ErrorOr<std::string> Path = sys::findProgramByName(Each))
      return *Path;
  return createStringError("it is not on PATH");
}

class Checkup {
public:
  explicit Checkup(raw_ostream &OS) : OS(OS) {}

  /// Returns whether it is there.
  bool need(StringRef Name, Expected<std::string> Found, const Twine &Cure) {
    return print(Name, std::move(Found), "missing", Cure);
  }
  void want(StringRef Name, Expected<std::string> Found, StringRef Use,
            const Twine &Cure) {
    print(Name, std::move(Found), "optional", "only for " + Use + "; " + Cure);
  }

private:
  bool print(StringRef Name, Expected<std::string> Found, StringRef Lack,
             const Twine &Cure) {
    bool IsThere = static_cast<bool>(Found);
    OS << formatv("{0,-9} {1,-16} {2}\n", IsThere ? "ok" : Lack, Name,
                  IsThere ? *Found : toString(Found.takeError()));
    if (!IsThere && !Cure.str().empty())
      OS << formatv("{0,-26} {1}\n", "", Cure.str());
    return IsThere;
  }

  raw_ostream &OS;
};

bool checkToolkit(const RunOptions &Asked, bool HasHeaders, Checkup &List) {
  Expected<Toolkit> Kit = findToolkit(Asked.ToolkitRoot);
  if (!Kit) {
    // The command goes on a line of its own, to be copied.
    std::string Command = commandToGetToolkit();
    std::string Cause = toString(Kit.takeError());
    StringRef Said = Cause;
    bool IsAbsent = Said.consume_back(" " + Command);
    return List.need("toolkit", createStringError(Said),
                     IsAbsent ? Command
                              : "correct that setting, or leave it out");
  }
  List.need("toolkit", describe(*Kit), "");
  if (!HasHeaders)
    return false;

  RunOptions Options;
  Options.Clang = Asked.Clang;
  // A cached result would say nothing of the machine as it is now.
  Options.Cache.Directory.clear();
  bool Works =
      List.need("clang", tryCompiler(Options, *Kit, CompilerKind::Clang),
                GetHostCompiler);
  if (Works)
    List.want("CUDA libraries",
              tryCompiler(Options, *Kit, CompilerKind::Clang, TrialLibraries),
              "code with fp16, cooperative groups or libcu++",
              "conda-forge has them in cuda-cccl and cuda-cudart-dev");
  constexpr StringLiteral NvccUse = "the resource usage of builds that use it";
  if (Kit->Nvcc.empty())
    List.want("nvcc", partOfToolkit(Kit->Nvcc), NvccUse,
              "conda-forge has it in cuda-nvcc");
  else
    List.want("nvcc", tryCompiler(Options, *Kit, CompilerKind::Nvcc), NvccUse,
              GetHostCompiler);
  List.want("nvlink", partOfToolkit(Kit->Nvlink), "code built with -rdc",
            "conda-forge has it in cuda-nvcc");
  List.want("NVRTC",
            Kit->NvrtcLibrary.empty()
                ? partOfToolkit(Kit->NvrtcLibrary)
                : tryCompiler(Options, *Kit, CompilerKind::Nvrtc),
            "--compiler=nvrtc", "conda-forge has it in cuda-nvrtc");
  return Works;
}

} // namespace

void printVersion(StringRef ToolkitRoot, raw_ostream &OS) {
  OS << "rure-tidy " RURE_VERSION ", with LLVM " << llvmVersion() << '\n';
  if (std::optional<Toolkit> Kit = expectedToOptional(findToolkit(ToolkitRoot)))
    OS << describe(*Kit) << '\n';
  else if (Error Failure = checkTemporaryDirectory())
    OS << toString(std::move(Failure)) << '\n';
  else
    OS << "no CUDA toolkit found; see --doctor\n";
}

bool runDoctor(const RunOptions &Options, raw_ostream &OS) {
  std::string Major = utostr(LLVM_VERSION_MAJOR);
  Checkup List(OS);
  List.need("LLVM", llvmVersion(), "");
  bool HasHeaders = List.need("clang's headers", findClangResourceDir(), "");
  bool IsReady = checkToolkit(Options, HasHeaders, List);
  List.want("clangd", findLlvmProgram("clangd"), "rure-clangd",
            "Debian has it in clangd-" + Major +
                ", conda-forge in clang-tools");
  List.want("clang-tidy", findLlvmProgram("clang-tidy"), "the plugin",
            "Debian has it in clang-tidy-" + Major +
                ", conda-forge in clang-tools");
  OS << (IsReady ? "rure-tidy is ready.\n"
                 : "rure-tidy cannot analyse sources yet.\n");
  return IsReady;
}

} // namespace rure
