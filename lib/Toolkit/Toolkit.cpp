#include "rure/Toolkit/Toolkit.h"

#include "Places.h"
#include "rure/Support/Paths.h"
#include "rure/Toolkit/Question.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <map>
#include <mutex>
#include <set>

using namespace llvm;
using sys::path::parent_path;

namespace rure {
namespace {

std::string firstExisting(StringRef Root, ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (sys::fs::exists(Root + "/" + Name))
      return (Root + "/" + Name).str();
  return "";
}

Triple host() { return Triple(sys::getProcessTriple()); }

/// Where NVIDIA and conda keep what depends on the host's processor.
std::string hostDirectory() {
  return host().isAArch64() ? "targets/sbsa-linux" : "targets/x86_64-linux";
}

/// Build systems also name conda's host directory, or one of Debian's two, as
/// the toolkit. The programs are two levels above those.
std::string normalizeRoot(StringRef Directory) {
  std::string Root = realPath(Directory);
  for (const std::string &Inner :
       {"/" + hostDirectory(), std::string("/lib/cuda"),
        std::string("/lib/nvidia-cuda-toolkit")})
    if (Root.ends_with(Inner) && !sys::fs::exists(Root + "/bin/ptxas"))
      return Root.substr(0, Root.size() - Inner.size());
  return Root;
}

/// The part of a toolkit that needs no program to be run.
Expected<Toolkit> locateFiles(const std::string &Root) {
  Toolkit Kit;
  Kit.Root = Root;
  Kit.Ptxas = firstExisting(Root, {"bin/ptxas"});
  if (Kit.Ptxas.empty())
    return createStringError("it has no bin/ptxas");
  // Each of CUDA 12's wheels has a directory of its own.
  bool IsInParts = sys::path::filename(Root) == "cuda_nvcc";
  std::string Header =
      IsInParts
          ? firstExisting(parent_path(Root),
                          {"cuda_runtime/include/cuda_runtime.h"})
          : firstExisting(Root, {"include/cuda_runtime.h",
                                 hostDirectory() + "/include/cuda_runtime.h"});
  if (Header.empty())
    return createStringError("it has no include/cuda_runtime.h");
  Kit.LibDevice = firstExisting(
      Root, {"nvvm/libdevice/libdevice.10.bc",
             "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"});
  if (Kit.LibDevice.empty())
    return createStringError("it has no nvvm/libdevice/libdevice.10.bc");

  Kit.IncludeDirs = {parent_path(Header).str()};
  if (IsInParts)
    Kit.IncludeDirs.push_back(Root + "/include");
  std::string Cccl =
      IsInParts ? firstExisting(parent_path(Root), {"cuda_cccl/include"})
                : firstExisting(Kit.IncludeDirs[0], {"cccl"});
  if (!Cccl.empty())
    Kit.IncludeDirs.push_back(Cccl);
  Kit.Nvcc = firstExisting(Root, {"bin/nvcc"});
  Kit.Nvlink = firstExisting(Root, {"bin/nvlink"});
  return Kit;
}

bool isToolkit(const std::string &Root) {
  return !Root.empty() && !errorToBool(locateFiles(Root).takeError());
}

Expected<std::string> askPtxas(const Toolkit &Kit, const char *Option) {
  ProcessResult Answer = ask({{Kit.Ptxas, Option}});
  if (Answer.Status != 0)
    return createStringError("its ptxas fails: " +
                             StringRef(Answer.Output).split('\n').first);
  return std::move(Answer.Output);
}

Error readVersion(Toolkit &Kit) {
  Expected<std::string> Text = askPtxas(Kit, "--version");
  if (!Text)
    return Text.takeError();
  Kit.Release = *Text;
  if (Kit.Version.tryParse(
          StringRef(*Text).split("release ").second.split(',').first))
    return createStringError("its ptxas does not tell its version");
  return Error::success();
}

/// Known toolkits follow a pattern, and most of them lack --list-version.
Error readPtxVersion(Toolkit &Kit) {
  if (Kit.Version <= NewestTestedCuda) {
    unsigned Major = Kit.Version.getMajor(),
             Minor = Kit.Version.getMinor().value_or(0);
    // CUDA 12.6 brought no new PTX, so the later 12.x are one behind.
    Kit.PtxVersion = (Major - 4) * 10 + Minor - (Major == 12 && Minor >= 6);
    return Error::success();
  }
  Expected<std::string> List = askPtxas(Kit, "--list-version");
  if (!List)
    return List.takeError();
  VersionTuple Newest;
  if (Newest.tryParse(StringRef(*List).trim().rsplit('\n').second))
    return createStringError("its ptxas does not list its PTX versions");
  Kit.PtxVersion = Newest.getMajor() * 10 + Newest.getMinor().value_or(0);
  return Error::success();
}

Error readTargets(Toolkit &Kit) {
  Expected<std::string> Help = askPtxas(Kit, "--help");
  if (!Help)
    return Help.takeError();
  auto [Allowed, Default] = StringRef(*Help)
                                .split("\n--gpu-name")
                                .second.split("Allowed values")
                                .second.split("Default value");
  std::set<Target> Targets;
  for (StringRef Word : split(Allowed, '\''))
    if (std::optional<Target> Arch = parseTarget(Word))
      Targets.insert(*Arch);
  std::optional<Target> Arch =
      parseTarget(Default.split('\'').second.split('\'').first);
  if (!Arch || Targets.empty())
    return createStringError("its ptxas does not list its architectures");
  Kit.Targets.assign(Targets.begin(), Targets.end());
  Kit.DefaultTarget = *Arch;
  return Error::success();
}

Expected<Toolkit> examine(StringRef Directory) {
  static std::mutex Lock;
  static std::map<std::string, Toolkit> Known;
  if (!sys::fs::exists(Directory))
    return createStringError("no such directory");
  std::string Root = normalizeRoot(Directory);
  std::lock_guard Guard(Lock);
  if (auto Found = Known.find(Root); Found != Known.end())
    return Found->second;

  Expected<Toolkit> Kit = locateFiles(Root);
  if (!Kit)
    return Kit.takeError();
  if (Error Failure = readVersion(*Kit))
    return Failure;
  if (Error Failure = readPtxVersion(*Kit))
    return Failure;
  if (Error Failure = readTargets(*Kit))
    return Failure;
  std::string Nvrtc = "/libnvrtc.so." + utostr(Kit->Version.getMajor());
  Kit->NvrtcLibrary = firstExisting(
      Root, {hostDirectory() + "/lib" + Nvrtc, "lib64" + Nvrtc, "lib" + Nvrtc,
             "lib/" + host().getArchName().str() + "-linux-gnu" + Nvrtc,
             "../cuda_nvrtc/lib" + Nvrtc});
  return Known[Root] = *Kit;
}

Expected<Toolkit> toolkitAt(StringRef Directory, const Twine &NamedBy = "") {
  Expected<Toolkit> Kit = examine(Directory);
  if (Kit)
    return Kit;
  return createStringError("no CUDA toolkit at '" + Directory + "'" + NamedBy +
                           ": " + toString(Kit.takeError()));
}

} // namespace

std::string toolkitRootOf(StringRef Program) {
  std::string Root = normalizeRoot(parent_path(parent_path(realPath(Program))));
  return sys::fs::exists(Program) && isToolkit(Root) ? Root : "";
}

Expected<Toolkit> findToolkit(StringRef Root) {
  if (!Root.empty())
    return toolkitAt(Root);
  for (StringRef Name : {"CUDA_PATH", "CUDA_HOME"}) {
    std::string Value = sys::Process::GetEnv(Name).value_or("");
    if (!Value.empty())
      return toolkitAt(Value, ", which " + Name + " names");
  }
  for (auto Roots : {usualRoots, rootsInOtherEnvironments})
    for (const std::string &Candidate : Roots())
      if (isToolkit(Candidate))
        return toolkitAt(Candidate);
  return createStringError("no CUDA toolkit found; set CUDA_PATH to one, or "
                           "get one with: " +
                           commandToGetToolkit());
}

} // namespace rure
