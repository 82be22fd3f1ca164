#include "Places.h"

#include "rure/Toolkit/Toolkit.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <glob.h>

using namespace llvm;
using sys::path::parent_path;

namespace rure {
namespace {

std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

std::string userPrefix() {
  SmallString<128> Home;
  return sys::path::home_directory(Home) ? (Home + "/.local").str() : "";
}

/// For a rure-tidy that is in no environment of pip or conda.
std::string dataDirectory() {
  std::string Data = variable("XDG_DATA_HOME");
  return (Data.empty() ? userPrefix() + "/share" : Data) + "/rure-tidy/cuda";
}

/// conda's toolkit is the prefix itself. NVIDIA's wheels are in nvidia/cu13, or
/// for CUDA 12 in nvidia/cuda_nvcc.
void addEnvironment(const std::string &Prefix,
                    std::vector<std::string> &Roots) {
  if (Prefix.empty())
    return;
  Roots.push_back(Prefix);
  std::string Pattern =
      Regex::escape(Prefix) + "{/lib*/python3*/*-packages,}/nvidia/cu*";
  glob_t Found{};
  glob(Pattern.c_str(), GLOB_BRACE, nullptr, &Found);
  append_range(Roots, ArrayRef(Found.gl_pathv, Found.gl_pathc));
  globfree(&Found);
}

std::string shellWord(std::string Text) {
  if (Regex("^[-+./_[:alnum:]]+$").match(Text))
    return Text;
  return "'" + join(split(Text, '\''), "'\\''") + "'";
}

} // namespace

std::string ownPrefix() {
  static int Anchor;
  std::string Self = sys::fs::getMainExecutable("", &Anchor);
  return parent_path(parent_path(Self)).str();
}

std::vector<std::string> usualRoots() {
  std::vector<std::string> Roots;
  for (StringRef Name : {"nvcc", "ptxas"})
    if (ErrorOr<std::string> Program = sys::findProgramByName(Name))
      Roots.push_back(toolkitRootOf(*Program));
  std::string Own = ownPrefix();
  // What was installed along with rure-tidy was meant for it.
  if (Own != "/usr")
    addEnvironment(Own, Roots);
  append_values(Roots, "/usr/local/cuda", "/opt/cuda", "/usr");
  // scripts/setup installs into the checkout, which holds the build directory.
  for (StringRef Up = Own; !Up.empty(); Up = parent_path(Up))
    if (sys::fs::exists(Up + "/scripts/setup"))
      Roots.push_back((Up + "/.deps/cuda").str());
  return Roots;
}

std::vector<std::string> rootsInOtherEnvironments() {
  std::vector<std::string> Roots;
  for (StringRef Name : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    addEnvironment(variable(Name), Roots);
  if (ErrorOr<std::string> Python = sys::findProgramByName("python3"))
    addEnvironment(parent_path(parent_path(*Python)).str(), Roots);
  for (const std::string &Prefix :
       {userPrefix(), std::string("/usr/local"), dataDirectory()})
    addEnvironment(Prefix, Roots);
  return Roots;
}

std::string commandToGetToolkit() {
  // ptxas reads no PTX of a later release, so all parts are of one.
  std::string Wheels;
  for (StringRef Part : {"cuda-nvcc", "cuda-runtime", "cuda-crt", "cuda-cccl",
                         "cuda-nvrtc", "nvvm"})
    Wheels += (" nvidia-" + Part + "~=13.0.0").str();
  std::string Own = ownPrefix();
  if (sys::fs::exists(Own + "/pyvenv.cfg"))
    return shellWord(Own + "/bin/python") + " -m pip install" + Wheels;

  bool IsInConda = sys::fs::exists(Own + "/conda-meta");
  for (StringRef Conda : {"micromamba", "mamba", "conda"})
    if (sys::findProgramByName(Conda))
      return formatv("{0} {1} -y -p {2} --override-channels -c conda-forge "
                     "cuda-nvcc cuda-nvrtc",
                     Conda, IsInConda ? "install" : "create",
                     shellWord(IsInConda ? Own : dataDirectory()));
  return "python3 -m pip install --target " + shellWord(dataDirectory()) +
         Wheels;
}

} // namespace rure
