// Finds the headers that belong to the clang in this program.

#include "Places.h"
#include "rure/Support/Paths.h"
#include "rure/Toolkit/Toolkit.h"

#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;
using sys::path::parent_path;

namespace rure {
namespace {

/// Of a self-contained build, from its prefix. Otherwise empty.
constexpr StringLiteral PrivateDir = RURE_PRIVATE_DIR;

std::string libraryDirectory() {
  if (!PrivateDir.empty())
    return ownPrefix() + "/" + PrivateDir.str();
  Dl_info Library{};
  dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Library);
  return parent_path(realPath(Library.dli_fname)).str();
}

} // namespace

Expected<std::string> findClangResourceDir() {
  std::string Libraries = libraryDirectory();
  std::string Own = "clang/" CLANG_VERSION_MAJOR_STRING;
  // Beside the library, or where Debian and Fedora put them.
  for (const std::string &Directory :
       {Own, "../llvm-" CLANG_VERSION_MAJOR_STRING "/lib/" + Own,
        "../lib/" + Own}) {
    std::string Dir = realPath((Twine(Libraries) + "/" + Directory).str());
    if (sys::fs::exists(Dir + "/include/__clang_cuda_runtime_wrapper.h"))
      return Dir;
  }
  return createStringError(
      "clang's own headers are not in '" + Libraries + "'; install " +
      (PrivateDir.empty() ? "libclang-common-" CLANG_VERSION_MAJOR_STRING "-dev"
                          : "rure-tidy again"));
}

} // namespace rure
