// One launch, along one chain of callers, on one device.

#ifndef RURE_ANALYSIS_LAUNCHONARCH_H
#define RURE_ANALYSIS_LAUNCHONARCH_H

#include "rure/Analysis/KernelRuns.h"
#include "rure/Analysis/Samples.h"

namespace rure {

using Quantities = std::array<Quantity, 3>;

/// What a kernel's attribute may have been set to when the launch runs.
struct AttributeValue {
  /// The largest that is possible.
  Quantity Best;
  /// The last call that counted; null where none can apply.
  const AttributeCall *From = nullptr;
  /// One that asked for too much, and so left the attribute as it was.
  const AttributeCall *Refused = nullptr;
  /// It is Best, and no less.
  bool IsCertain = false;
  /// Code that was not analysed may set it, with no call in sight after that.
  bool MayBeSetElsewhere = false;
};

struct LaunchOnArch : Setup {
  LaunchOnArch(EntryOnArch &Values, const Launch &Facts);

  EntryOnArch &Values;
  const Launch &Facts;
  const LaunchSite &Site;
  /// Nothing behind a pointer that was not followed.
  std::optional<KernelOnArch> Kernel;
  PathCondition Here;

  Quantities Grid, Block;
  /// Products, which stop short of overflow.
  Quantity Blocks, Threads;
  Quantity SharedBytes;
  /// What the checks have reported of it so far.
  std::optional<Certainty> Refused;
  /// A run for its costs was cut short, or left out, for its steps.
  bool CostsRanOut = false;
  /// Its site has had its share of samples, so it got none.
  bool LacksSamples = false;

  Term number(uint64_t Value) const { return Terms.number(Value); }
  /// "'saxpy'", or "the kernel".
  std::string name() const;
  /// Null where the kernel or its resource usage is unknown.
  const CompiledKernel *compiled() const {
    return Kernel ? Kernel->Compiled : nullptr;
  }
  /// Null also for a graph node that never runs with these parameters.
  const KernelBody *body() const {
    return Kernel && Facts.Executes != Execution::Replaced ? Kernel->Body
                                                           : nullptr;
  }
  /// Null also where the kernel is too large to read.
  const KernelCode *code() const {
    return body() && body()->Code ? &*body()->Code : nullptr;
  }
  Term isCooperative() {
    return ne(Values.term(Facts.Attributes.Cooperative), 0);
  }
  /// That the launch asks for this of its shared memory, or of its cluster.
  Term asks(ValueId Mode, Portability Wanted) {
    return eq(Values.term(Mode), static_cast<unsigned>(Wanted));
  }

  /// The number of \p Bits that the launch passes there.
  std::optional<Term> argument(ArgumentSlot Slot, unsigned Bits);
  /// "#2" for one without a name. Needs the kernel.
  std::string parameterName(unsigned Position) const;
  /// Whether the block is computed from what the runtime says of a kernel, and
  /// so follows its registers.
  bool asksKernelForBlock() const;
  /// \p Default holds unless a call sets the attribute, to \p Most or less.
  /// Needs the kernel.
  AttributeValue attribute(FuncAttribute Which, uint64_t Default,
                           uint64_t Most = UINT64_MAX);
  /// The most dynamic shared memory that the opt-in, or the launch's own shared
  /// memory mode, lets it have. Needs the kernel.
  AttributeValue allowedSharedBytes();
  /// Attributes that are newer than rure-tidy, and so may lift a limit on
  /// shared memory, clusters or cooperative grids.
  std::vector<Approximation> newerAttributes();
  /// The guesses behind the claim that some run gets to this launch.
  std::vector<Approximation> approximations();
  /// Whether a size of the launch is computed from a query of the device.
  bool variesByDevice() const;
  /// Those of its sizes and arguments.
  StepInputs &inputs();
  Sampler &sampler();
  const std::vector<Sample> &samples();
  /// Needs the code.
  const KernelRuns &runs();
  /// Null unless a check has asked for them.
  const KernelRuns *runsIfMade() const { return Made ? &*Made : nullptr; }

private:
  std::optional<StepInputs> Inputs;
  std::optional<Sampler> Picker;
  std::optional<std::vector<Sample>> Samples;
  std::optional<KernelRuns> Made;
};

Quantities quantitiesOf(Translator &Values, const Dims &Extents);
Quantity volumeOf(const Quantities &Extents);

} // namespace rure

#endif // RURE_ANALYSIS_LAUNCHONARCH_H
