// What the host side of one file does with kernels.

#ifndef RURE_PROGRAM_HOSTFACTS_H
#define RURE_PROGRAM_HOSTFACTS_H

#include "rure/Program/Inputs.h"
#include "rure/Program/Kernel.h"

#include <array>

namespace rure {

using Dims = std::array<ValueId, 3>;

/// A variable or macro that supplies an argument of a launch.
struct ValueSource {
  std::string Name;
  Location Where;
};

/// What it takes to write a test of a launch's sizes in front of it.
struct GuardSite {
  /// It may be in the argument of a macro.
  Span Before;
  /// The line break and indentation that start the statement's line.
  std::string LineStart;
  /// Each is an operand of a comparison; empty where it has no text that can
  /// be evaluated twice.
  std::array<std::string, 3> Grid, Block;
  std::string SharedBytes;
  /// The file's own way to test a condition, with {0} for that and {1} for a
  /// message.
  std::string Idiom;
  /// The header that Idiom needs, where the file does not use it yet.
  std::optional<Edit> Include;
};

/// A launch as it is written, for all instantiations and callers.
struct LaunchSite {
  Location Where;
  /// Inside the macro, where Where is a macro's use.
  std::optional<ValueSource> Macro;
  /// Of the block size, where the launch spells one.
  std::optional<Location> BlockArgument;
  std::optional<ValueSource> GridSource, BlockSource, SharedSource;
  /// Where a fix can put a statement in front of the launch.
  std::optional<Span> BeforeStatement;
  /// As the launch spells them; empty unless they can be evaluated twice.
  std::string KernelText, SharedText;
  /// The line break and indentation that start the statement's line.
  std::string LineStart;
  std::optional<GuardSite> Guard;
  std::optional<SizeText> SharedSize;
  /// The variable that SharedSource was computed from, if that is a static
  /// local and the kernel is given this one anew on each call.
  std::string StaleShared;
};

/// A number in the source that gives some launches an extent of their block.
struct BlockConstant {
  Span Text;
  Location Where;
  uint64_t Value = 0;
  /// Where a grid repeats it to round up, and whether that is one less.
  std::vector<std::pair<Span, bool>> Repeats;
  /// Each launch whose grid or block is computed from it, by LaunchSite::Where,
  /// with a bit for each axis of the block that it gives.
  std::map<Location, unsigned> Launches;
  /// Those of them whose grid is computed from it.
  std::vector<Location> Grids;
  /// The kernels that spell blockDim with it, with a bit for each such axis.
  std::map<Location, unsigned> Kernels;
  /// Where it has some other effect on the program.
  std::optional<Location> OtherUse;
};

/// A call on the way to a step.
struct Caller {
  std::string Callee;
  Location Where;

  auto operator<=>(const Caller &) const = default;
};

/// What the program does when a call fails.
enum class OnFailure {
  /// It ignores the failure, reports it, passes it on or ends.
  Fails,
  /// It does work that only a failure leads to.
  MayRecover,
  /// It launches in another way.
  Recovers,
};

/// Something that an entry does, along one chain of callers.
struct Step {
  Location Where;
  /// Innermost first.
  std::vector<Caller> Callers;
  /// Holds whenever the step is reached. In a loop it may also hold for values
  /// that the loop skips, so it cannot show that the step is reached.
  ValueId Guard = 0;
  /// The guard in the first iteration of each loop around the step, which can.
  ValueId FirstGuard = 0;
  OnFailure Handling = OnFailure::Fails;
  /// Earlier calls such as "requireGpu(9, 0)", into code that the scan did not
  /// see, which may be there to turn some devices away.
  std::vector<Approximation> MayStopIn = {};
  /// Where it happens, if Where is the user's call of a library.
  std::optional<Location> InLibrary = std::nullopt;
  /// For its sizes and arguments. The first name of a value is the best.
  std::vector<ValueName> Names = {};
  /// The inputs that its guard tests through code that was not followed, or
  /// that an assertion would test without NDEBUG.
  std::vector<ValueId> TestedElsewhere = {};
};

/// The integers that a call passes, and the pointers that a guard may test.
using ArgumentValues = std::vector<std::pair<ArgumentSlot, ValueId>>;

enum class Allocator {
  Unknown,
  /// The runtime's. Managed and pinned memory count, as a GPU reaches them.
  Device,
  /// The heap or the stack.
  Host,
};

/// A pointer that a call passes, as an offset from where it came from.
struct PassedPointer {
  ArgumentSlot Slot;
  Allocator Into = Allocator::Unknown;
  /// Equal for the pointers of an entry that start from the same one.
  unsigned Identity = 0;
  /// In bytes.
  ValueId Offset = 0;
  /// The size of the allocation, and where that is made.
  std::optional<ValueId> Bytes;
  Location Where;
  /// It starts from this parameter of the entry.
  std::optional<unsigned> FromParameter;
};

inline std::vector<ValueId>
passedValues(const ArgumentValues &Arguments,
             llvm::ArrayRef<PassedPointer> Pointers) {
  std::vector<ValueId> All;
  for (const auto &Each : Arguments)
    All.push_back(Each.second);
  for (const PassedPointer &Each : Pointers)
    All.insert(All.end(), {Each.Offset, Each.Bytes.value_or(Each.Offset)});
  return All;
}

/// What an element of an array of arguments points to.
struct ArrayElement {
  /// An integer counts as signed.
  ValueType Type = ValueType::Other;
  /// 0 where that is unknown.
  uint64_t Bytes = 0;
};

enum class LaunchForm { Host, GraphNode, Driver, Device };

/// The values of cudaSharedMemoryMode and
/// cudaLaunchAttributePortableClusterMode.
enum class Portability { AsOptedIn, Required, Waived };

/// What cudaLaunchKernelEx adds to a launch. Zero means that it is not given.
struct LaunchAttributes {
  Dims Cluster{}, PreferredCluster{};
  ValueId Cooperative = 0;
  /// Each is a Portability.
  ValueId ClusterMode = 0, SharedMode = 0;
  /// Programmatic stream serialization: the grid may start before the one ahead
  /// of it has ended.
  ValueId StartsEarly = 0;
  /// The number of an attribute that rure-tidy does not know.
  ValueId Newer = 0;

  /// In the order above, which is also that of the runtime model's marker.
  std::vector<ValueId *> values() {
    std::vector<ValueId *> All;
    for (Dims *Extents : {&Cluster, &PreferredCluster})
      for (ValueId &Extent : *Extents)
        All.push_back(&Extent);
    All.insert(All.end(),
               {&Cooperative, &ClusterMode, &SharedMode, &StartsEarly, &Newer});
    return All;
  }
};

/// Whether a graph node runs with the parameters that a call gives it. The call
/// itself is refused if they break a limit, whatever happens later.
enum class Execution { Runs, MayBeReplaced, Replaced };

struct Launch {
  Step At;
  /// Indexes HostFacts::Sites.
  unsigned Site = 0;
  LaunchForm Form = LaunchForm::Host;
  /// Indexes HostFacts::Kernels; nothing behind a pointer that was not
  /// followed.
  std::optional<unsigned> Kernel;
  Dims Grid{}, Block{};
  ValueId SharedBytes = 0;
  LaunchAttributes Attributes;
  Execution Executes = Execution::Runs;
  bool OnDefaultStream = false;
  /// Something after it reads the status of the launch.
  bool StatusRead = true;
  /// The entry's result depends on that status.
  bool StatusReturned = false;
  /// By the kernel's parameters.
  ArgumentValues Arguments;
  std::vector<PassedPointer> Pointers;
  /// Where the launch takes an array of arguments, and all of that is in sight.
  std::optional<std::vector<ArrayElement>> ArgumentArray;
  /// Those that the grid is computed from.
  std::vector<RoundUp> RoundUps;
  /// Indexes of Entry::AttributeCalls: those that can run before the launch.
  std::vector<unsigned> EarlierAttributeCalls;
  /// Those of them that run at most once, in this order, with nothing else that
  /// could set an attribute between them and the launch.
  std::vector<unsigned> LatestAttributeCalls;

  /// All that decides whether it fails: the sizes and the attributes.
  std::vector<ValueId *> configuration() {
    std::vector<ValueId *> All = Attributes.values();
    for (Dims *Extents : {&Grid, &Block})
      for (ValueId &Extent : *Extents)
        All.push_back(&Extent);
    All.push_back(&SharedBytes);
    return All;
  }
  std::vector<ValueId> configuration() const {
    std::vector<ValueId> All;
    for (ValueId *Id : const_cast<Launch *>(this)->configuration())
      All.push_back(*Id);
    return All;
  }
  /// The arguments, and the offsets and allocations of the pointers.
  std::vector<ValueId> passed() const {
    return passedValues(Arguments, Pointers);
  }
};

/// The values of cudaFuncAttribute that bear on whether a launch works.
enum class FuncAttribute {
  MaxDynamicShared = 8,
  Carveout = 9,
  ClusterMustBeSet = 10,
  /// The height and the depth follow.
  ClusterWidth = 11,
  NonPortableCluster = 14,
  /// The highest that CUDA 13.2 has.
  Newest = 15,
};

/// A call of cudaFuncSetAttribute or its kin.
struct AttributeCall {
  Step At;
  /// Nothing where it is not known which: it may be any.
  std::optional<unsigned> Kernel;
  std::optional<FuncAttribute> Attribute;
  ValueId Value = 0;
};

/// A call of a function that another file defines.
struct OutsideCall {
  Step At;
  std::string Callee;
  ArgumentValues Arguments;
  std::vector<PassedPointer> Pointers;
};

/// A function with all that it calls in this file folded in.
struct Entry {
  enum class Role {
    /// main: nothing runs before it but initialisers.
    Main,
    /// No caller of it is in sight.
    Root,
    /// Other files could call it too. Its calls in this file are in other
    /// entries, and only those are judged.
    Shared,
  };

  /// Empty unless other files call this very copy of the function.
  std::string Symbol;
  std::string Name;
  Role Kind = Role::Root;
  ValueGraph Values;
  std::vector<Launch> Launches;
  std::vector<AttributeCall> AttributeCalls;
  std::vector<OutsideCall> Calls;
  std::vector<EntryInput> Inputs = {};
  /// The bytes of each allocation of device memory.
  std::vector<ValueId> Allocations = {};
};

struct ConstantVariable {
  std::string Name;
  Location Where;
  uint64_t Bytes = 0;
};

struct HostFacts {
  std::vector<Kernel> Kernels;
  std::vector<ConstantVariable> Constants;
  std::vector<LaunchSite> Sites;
  std::vector<BlockConstant> BlockConstants;
  /// By PassedPointer::Where.
  std::map<Location, SizeText> AllocationSizes;
  std::vector<Entry> Entries;
  /// The functions that it gives to other files, and those that it needs from
  /// them; sorted. Libraries with system headers are left out.
  std::vector<std::string> Defines, Needs;
  /// Those of Defines that turn no device away; sorted.
  std::vector<std::string> ReturnOnAnyDevice;
  /// Its static initialisers that may end the program on some devices.
  std::vector<Approximation> StartUpGates;
  /// The variables that it defines for other files, and those of Defines that
  /// read no input. The program decides their values.
  std::vector<std::string> Determined;
  /// The variables with external linkage that the scan took no other file to
  /// write, and those that this file may write; sorted.
  std::vector<std::string> AssumedPrivate, Written;
  /// In templates of the main file, which nothing instantiates.
  unsigned UninstantiatedLaunches = 0;
  /// The user's code tests __CUDA_ARCH__.
  bool VariesByArch = false;
  /// The first compile error. The facts are then what could still be found.
  std::string Error;
  /// The functions that were left out, if every error is inside one.
  std::vector<std::string> LeftOut;
};

} // namespace rure

#endif // RURE_PROGRAM_HOSTFACTS_H
