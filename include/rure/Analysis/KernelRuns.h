// What a kernel does under one launch, from runs of some of its blocks.
//
// The first runs know only what holds for every input, so their faults are
// certain. Further runs give the inputs sample values, and a fault of theirs
// comes with the least inputs for which it was seen.

#ifndef RURE_ANALYSIS_KERNELRUNS_H
#define RURE_ANALYSIS_KERNELRUNS_H

#include "rure/Analysis/RunArchive.h"
#include "rure/Analysis/Witness.h"

namespace rure {

struct LaunchOnArch;

struct LaunchFault : Fault {
  Certainty How = Certainty::Always;
  Scenario In = {};
  /// As Trace::DynamicSharedUsed.
  uint64_t DynamicSharedUsed = 0;
  std::optional<Witness> From = std::nullopt;
  /// It was seen with every sample.
  bool IsInEverySample = false;
};

struct KernelRuns {
  std::vector<LaunchFault> Faults;
  /// These two hold for every input and every block. See Trace.
  llvm::BitVector Unproved;
  bool IsFreeOfRaces = false;
  /// Some run was cut short, or left out, for the steps that it would take.
  bool RanOut = false;
};

/// Launches repeat across callers and devices.
struct RunCache {
  explicit RunCache(RunArchive &Archive) : Archive(Archive) {}

  RunArchive &Archive;
  std::map<std::tuple<uint64_t, Scenario, Coordinates>, Trace> Traces;
  /// The steps of all instantiations of a kernel.
  std::map<std::pair<Location, Target>, uint64_t> Spent;
  /// The same for the runs that are made for their costs.
  std::map<std::tuple<uint64_t, Scenario, Coordinates>, BlockCosts> Costs;
  std::map<std::pair<Location, Target>, uint64_t> SpentOnCosts;
  /// How many instantiations and callers of a launch site have had samples.
  std::map<std::pair<Location, Target>, unsigned> Sampled;
  /// The runs that each count of steps includes.
  std::set<std::pair<const uint64_t *, const void *>> Charged;
};

/// The launch must have code.
KernelRuns runKernel(LaunchOnArch &Launch);

/// The variable that an access uses, or the parameter that holds its pointer.
/// \p Object is as in Fault.
std::string objectName(const LaunchOnArch &Launch,
                       std::optional<unsigned> Object, Reg At, bool Writes);

} // namespace rure

#endif // RURE_ANALYSIS_KERNELRUNS_H
