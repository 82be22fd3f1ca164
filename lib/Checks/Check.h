// What a check is. To add one, write Rules/TinyGrid.cpp:
//
//   static void check(LaunchOnArch &Launch, Findings &Out) {
//     if (constantOf(Launch.Blocks.Value) == 1)
//       Out.warn(Launch, "tiny", state("one-block", "{0} has one block",
//                                      Launch.Kernel),
//                "it uses one multiprocessor");
//   }
//
//   extern const Check TinyGridCheck = {
//       .Info = {.Name = "rure-tiny-grid", .Summary = "A grid of one block"},
//       .OnLaunch = check};
//
// The build finds it by the name of the file. Each hook is called once for each
// device and subject. A hook reads facts and asks the solver, and nothing else,
// which is what lets its findings be cached. For an option, define an
// OptionInfo, list it in Info.Options, and read it as Out.Options[TheOption].

#ifndef RURE_LIB_CHECKS_CHECK_H
#define RURE_LIB_CHECKS_CHECK_H

#include "Findings.h"

namespace rure {

struct Check {
  CheckInfo Info;
  /// It needs the bodies of kernels, which may cost a compile of their own.
  bool ReadsBodies = false;
  /// It needs launch bounds that only PTX has, and an object file lacks.
  bool ReadsPtx = false;
  /// It reads an architecture's limits, and is skipped where they are unknown.
  bool NeedsLimits = false;
  /// For each launch, along each chain of callers.
  void (*OnLaunch)(LaunchOnArch &, Findings &) = nullptr;
  /// The same, after those of all checks, unless the launch is always refused.
  void (*OnViableLaunch)(LaunchOnArch &, Findings &) = nullptr;
  /// For each instantiation that the file defines.
  void (*OnKernel)(const KernelOnArch &, Findings &) = nullptr;
  /// For each call of cudaFuncSetAttribute or its kin.
  void (*OnAttributeCall)(AttributeCallOnArch &, Findings &) = nullptr;
  void (*OnFile)(const Setup &, const Unit &, Findings &) = nullptr;
};

} // namespace rure

#endif // RURE_LIB_CHECKS_CHECK_H
