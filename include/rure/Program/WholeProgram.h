// Joins the files of a run, so that a kernel is one thing wherever it is named.

#ifndef RURE_PROGRAM_WHOLEPROGRAM_H
#define RURE_PROGRAM_WHOLEPROGRAM_H

#include "rure/Program/Unit.h"

namespace rure {

/// A kernel as one unit knows it.
struct KernelRef {
  const Unit *In = nullptr;
  unsigned Index = 0;

  const Kernel &operator*() const { return In->Host.Kernels[Index]; }
  const Kernel *operator->() const { return &**this; }
};

template <typename StepType> struct StepRef {
  const Unit *In;
  const Entry *Within;
  const StepType *What;
};
using LaunchRef = StepRef<Launch>;
using AttributeCallRef = StepRef<AttributeCall>;

/// Refers to the units, whose host facts must stay as they are. Thread-safe.
class WholeProgram {
public:
  /// \p IsComplete says that no file of the project is missing from \p Units.
  WholeProgram(std::vector<const Unit *> Units, bool IsComplete);

  const std::vector<const Unit *> &units() const { return Units; }
  bool isComplete() const { return IsComplete; }

  /// Nothing if no unit defines it, or several do and \p Named's does not.
  std::optional<KernelRef> definitionOf(KernelRef Named) const;

  /// The cudaFuncSetAttribute calls that name the kernel, or that may.
  std::vector<AttributeCallRef> attributeCallsOf(KernelRef Named) const;
  bool maySetExternally(KernelRef Named) const;
  /// Whether functions can have callers that no unit shows.
  bool mayCallExternalCode() const { return !IsClosed; }

  /// Every unit's view of every instantiation that is written at \p Where.
  std::vector<KernelRef> kernelsAt(const Location &Where) const;
  std::vector<LaunchRef> launchesOf(KernelRef Named) const;
  bool mayLaunchExternally(KernelRef Named) const;

  /// The units that a question above about a kernel of \p Member can have an
  /// answer in, and theirs in turn. In the order of units().
  const std::vector<const Unit *> &groupOf(const Unit &Member) const {
    return Groups.at(Leaders.at(&Member));
  }

private:
  /// What the units say of one kernel.
  struct Uses {
    std::vector<KernelRef> Views;
    std::vector<LaunchRef> Launches;
    std::vector<AttributeCallRef> AttributeCalls;
    bool Escapes = false;
  };
  using Key = std::pair<std::string, const Unit *>;

  static Key keyOf(KernelRef Named);
  const Uses &usesOf(KernelRef Named) const { return All.at(keyOf(Named)); }
  void addUnit(const Unit &Added);
  void makeGroups();

  std::vector<const Unit *> Units;
  bool IsComplete;
  /// Some unit has main, and every function that one needs, another defines.
  bool IsClosed;
  std::map<Key, Uses> All;
  std::map<Location, std::vector<KernelRef>> Definitions;
  std::vector<AttributeCallRef> AttributeCallsOfAnyKernel;
  std::map<const Unit *, const Unit *> Leaders;
  std::map<const Unit *, std::vector<const Unit *>> Groups;
};

} // namespace rure

#endif // RURE_PROGRAM_WHOLEPROGRAM_H
