// Refuses a clang-tidy of another LLVM, which would crash on our classes.

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

/// Runs before our other initialisers, while our own LLVM is not yet among the
/// program's symbols.
__attribute__((constructor(101))) static void checkVersion() {
  auto *Version = reinterpret_cast<decltype(&LLVMGetVersion)>(
      dlsym(dlopen(nullptr, RTLD_LAZY), "LLVMGetVersion"));
  unsigned Major = 0;
  if (Version)
    Version(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "rure-tidy-plugin: this clang-tidy is not built on the shared "
               "libraries of LLVM %d; use clang-tidy-%d\n",
               LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
  std::_Exit(2);
}
