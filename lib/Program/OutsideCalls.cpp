#include "rure/Program/OutsideCalls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace rure {
namespace {

/// Past these, an entry is judged without its remaining callers.
constexpr unsigned DeepestChain = 4;
constexpr size_t MostCallers = 64;

/// Programs in one database may each have a function of the same name.
llvm::StringSet<> definedOnce(llvm::ArrayRef<const HostFacts *> Files) {
  llvm::StringMap<unsigned> Counts;
  for (const HostFacts *File : Files)
    for (const std::string &Symbol : File->Defines)
      ++Counts[Symbol];
  llvm::StringSet<> Once;
  for (const auto &[Symbol, Count] : Counts)
    if (Count == 1)
      Once.insert(Symbol);
  return Once;
}

/// False if there are none.
bool areAllIn(llvm::ArrayRef<std::string> Symbols,
              const llvm::StringSet<> &Set) {
  return !Symbols.empty() && llvm::all_of(Symbols, [&](llvm::StringRef Name) {
    return Set.contains(Name);
  });
}

/// In nodes: far more than the solver takes on.
constexpr size_t LongestCondition = 1000;

/// A condition that a device or a caller may settle is worth copying whatever
/// its size.
bool isWorthCopying(const ValueGraph &Graph, ValueId Condition) {
  return Graph.slice(Condition).size() <= LongestCondition ||
         Graph.dependsOn(Condition, {Op::Parameter, Op::DeviceAttribute,
                                     Op::KernelAttribute});
}

/// The conjuncts of a call's guard that the callee's entries get a copy of.
struct CopiedGuard {
  CopiedGuard(const ValueGraph &Graph, ValueId Guard) {
    for (ValueId Part : Graph.conjuncts(Guard))
      if (isWorthCopying(Graph, Part))
        Parts.push_back(Part);
      else
        IsWhole = false;
  }

  std::vector<ValueId> Parts;
  bool IsWhole = true;
};

struct CallSite {
  CallSite(const Entry &Within, const OutsideCall &Call)
      : Within(&Within), Call(&Call), Guard(Within.Values, Call.At.Guard),
        FirstGuard(Call.At.FirstGuard == Call.At.Guard
                       ? Guard
                       : CopiedGuard(Within.Values, Call.At.FirstGuard)) {}

  const Entry *Within;
  const OutsideCall *Call;
  CopiedGuard Guard, FirstGuard;
};

/// The inputs and allocations of both sides of a call. \p Outer and \p Inner
/// give each side's values in \p Result; of the caller's, only what \p Passed
/// is computed from is there.
void joinInputs(const Entry &Caller, llvm::ArrayRef<ValueId> Passed,
                llvm::ArrayRef<ValueId> Outer, const Entry &Callee,
                llvm::ArrayRef<ValueId> Inner, Entry &Result) {
  std::vector<ValueId> Copied = Caller.Values.slice(Passed);
  unsigned Highest = 0;
  for (EntryInput Each : Caller.Inputs)
    if (llvm::binary_search(Copied, Each.Value)) {
      Highest = std::max({Highest, Each.Identity, Each.Tensor});
      Each.Value = Outer[Each.Value];
      Result.Inputs.push_back(Each);
    }
  for (const EntryInput &Each : Callee.Inputs)
    if (Callee.Values[Each.Value].Kind != Op::Parameter)
      Result.Inputs.push_back({Inner[Each.Value], Each.Kind,
                               Each.Identity + Highest,
                               Each.Tensor ? Each.Tensor + Highest : 0});
  for (ValueId Bytes : Caller.Allocations)
    Result.Allocations.push_back(Outer[Bytes]);
  for (ValueId Bytes : Callee.Allocations)
    Result.Allocations.push_back(Inner[Bytes]);
}

/// A pointer that starts from a parameter starts where the caller's does.
void joinPointer(PassedPointer &Own, llvm::ArrayRef<ValueId> Inner,
                 llvm::ArrayRef<PassedPointer> OfCall,
                 llvm::ArrayRef<ValueId> Outer, ValueGraph &Graph) {
  // The two sides take turns, so that their identities stay apart.
  Own.Identity *= 2;
  Own.Offset = Inner[Own.Offset];
  if (Own.Bytes)
    Own.Bytes = Inner[*Own.Bytes];
  std::optional<unsigned> Position = std::exchange(Own.FromParameter, {});
  for (const PassedPointer &Given : OfCall)
    if (Given.Slot.Position == Position)
      Own = {Own.Slot,
             Given.Into,
             2 * Given.Identity + 1,
             Graph.add({Op::Add, 64, 0, {Outer[Given.Offset], Own.Offset}}),
             llvm::transformOptional(Given.Bytes,
                                     [&](ValueId Id) { return Outer[Id]; }),
             Given.Where,
             Given.FromParameter};
}

/// \p Callee as \p From calls it.
Entry calledFrom(const Entry &Callee, const CallSite &From) {
  Entry Result{From.Within->Symbol,
               From.Within->Name,
               From.Within->Kind == Entry::Role::Shared ? Entry::Role::Shared
                                                        : Entry::Role::Root,
               {},
               Callee.Launches,
               Callee.AttributeCalls,
               {}};
  ValueGraph &Graph = Result.Values;
  const Step &Call = From.Call->At;
  Approximation NotPassed{Approximation::Kind::Parameter, Call.Where};

  std::vector<ValueId> Passed = From.Guard.Parts;
  llvm::append_range(Passed, From.FirstGuard.Parts);
  llvm::append_range(Passed,
                     passedValues(From.Call->Arguments, From.Call->Pointers));
  llvm::append_range(Passed, Call.TestedElsewhere);
  llvm::append_range(Passed, From.Within->Allocations);
  for (const ValueName &Name : Call.Names)
    Passed.push_back(Name.Value);
  std::vector<ValueId> Outer = Graph.import(
      From.Within->Values,
      [&](const ValueNode &Leaf) -> std::optional<ValueId> {
        // The caller's file numbers its kernels in its own way.
        if (Leaf.Kind == Op::Kernel)
          return Graph.unknown(Leaf.Bits, NotPassed);
        return std::nullopt;
      },
      Passed);
  std::vector<ValueId> Inner = Graph.import(
      Callee.Values, [&](const ValueNode &Leaf) -> std::optional<ValueId> {
        if (Leaf.Kind != Op::Parameter)
          return std::nullopt;
        for (auto [Slot, Value] : From.Call->Arguments)
          if (Slot.Position == Leaf.Number &&
              Graph[Outer[Value]].Bits == Leaf.Bits)
            return Outer[Value];
        return Graph.unknown(Leaf.Bits, NotPassed);
      });

  joinInputs(*From.Within, Passed, Outer, Callee, Inner, Result);

  auto Copy = [&](const CopiedGuard &Guard) {
    ValueId All =
        Guard.IsWhole
            ? Graph.truth(true)
            : Graph.unknown(
                  1, Approximation{Approximation::Kind::TooLarge, Call.Where});
    for (ValueId Part : Guard.Parts)
      All = Graph.both(All, Outer[Part]);
    return All;
  };
  ValueId Guard = Copy(From.Guard), FirstGuard = Copy(From.FirstGuard);
  auto Extend = [&](Step &Inside) {
    Inside.Guard = Graph.both(Guard, Inner[Inside.Guard]);
    Inside.FirstGuard = Graph.both(FirstGuard, Inner[Inside.FirstGuard]);
    Inside.Callers.push_back({Callee.Name, Call.Where});
    llvm::append_range(Inside.Callers, Call.Callers);
    llvm::append_range(Inside.MayStopIn, Call.MayStopIn);
    for (ValueId &Id : Inside.TestedElsewhere)
      Id = Inner[Id];
    for (ValueId Id : Call.TestedElsewhere)
      Inside.TestedElsewhere.push_back(Outer[Id]);
    Inside.Names.insert(Inside.Names.begin(), Call.Names.begin(),
                        Call.Names.end());
    for (auto [Index, Name] : llvm::enumerate(Inside.Names))
      Name.Value = (Index < Call.Names.size() ? Outer : Inner)[Name.Value];
  };
  for (AttributeCall &Each : Result.AttributeCalls) {
    Extend(Each.At);
    Each.Value = Inner[Each.Value];
    Each.At.Handling = std::max(Each.At.Handling, Call.Handling);
  }
  for (Launch &Each : Result.Launches) {
    Extend(Each.At);
    for (ValueId *Id : Each.configuration())
      *Id = Inner[*Id];
    for (ValueId &Id : llvm::make_second_range(Each.Arguments))
      Id = Inner[Id];
    for (PassedPointer &Pointer : Each.Pointers)
      joinPointer(Pointer, Inner, From.Call->Pointers, Outer, Graph);
    for (RoundUp &Rounded : Each.RoundUps)
      Rounded.Sum = Inner[Rounded.Sum];
    // The caller may read the status.
    Each.StatusRead = true;
    if (Each.StatusReturned)
      Each.At.Handling = std::max(Each.At.Handling, Call.Handling);
  }
  Graph.dropIndex();
  return Result;
}

class CallJoiner {
public:
  explicit CallJoiner(llvm::ArrayRef<const HostFacts *> Files) {
    for (const HostFacts *File : Files)
      for (const Entry &Within : File->Entries)
        for (const OutsideCall &Call : Within.Calls)
          Sites[Call.Callee].emplace_back(Within, Call);
  }

  /// Returns whether the copies stand for all of the entry's known calls.
  bool addCopies(const Entry &Callee, unsigned Depth,
                 std::vector<Entry> &Copies) const {
    auto Found = Sites.find(Callee.Symbol);
    if (Found == Sites.end() || Depth == DeepestChain ||
        Found->second.size() > MostCallers >> (2 * Depth))
      return false;
    for (const CallSite &From : Found->second) {
      Entry Copy = calledFrom(Callee, From);
      if (addCopies(Copy, Depth + 1, Copies))
        Copy.Kind = Entry::Role::Shared;
      Copies.push_back(std::move(Copy));
    }
    return true;
  }

private:
  llvm::StringMap<std::vector<CallSite>> Sites;
};

} // namespace

std::vector<std::vector<std::string>>
callsToFollow(llvm::ArrayRef<const HostFacts *> Files) {
  llvm::StringSet<> Once = definedOnce(Files), Launching;
  for (const HostFacts *File : Files)
    for (const Entry &Within : File->Entries)
      if (Once.contains(Within.Symbol))
        Launching.insert(Within.Symbol);

  llvm::StringSet<> Written;
  for (const HostFacts *File : Files)
    // Another file with main is another program.
    if (!llvm::is_contained(File->Defines, "main"))
      Written.insert_range(File->Written);

  std::vector<std::vector<std::string>> Followed;
  for (const HostFacts *File : Files) {
    auto Names = std::back_inserter(Followed.emplace_back());
    llvm::copy_if(File->Needs, Names, [&](const std::string &Name) {
      return Launching.contains(Name);
    });
    llvm::copy_if(File->AssumedPrivate, Names, [&](const std::string &Name) {
      return Written.contains(Name);
    });
  }
  return Followed;
}

std::vector<OutsideCallers> joinCalls(llvm::ArrayRef<const HostFacts *> Files) {
  CallJoiner Joiner(Files);
  std::vector<OutsideCallers> Joined(Files.size());
  for (auto [File, Callers] : llvm::zip(Files, Joined))
    for (auto [Index, Callee] : llvm::enumerate(File->Entries))
      if ((!Callee.Launches.empty() || !Callee.AttributeCalls.empty()) &&
          Joiner.addCopies(Callee, 0, Callers.Copies))
        Callers.Called.push_back(Index);
  return Joined;
}

SymbolBehavior behaviorOf(llvm::ArrayRef<const HostFacts *> Files) {
  SymbolBehavior Known;
  for (const HostFacts *File : Files) {
    Known.ReturnOnAnyDevice.insert_range(File->ReturnOnAnyDevice);
    Known.Determined.insert_range(File->Determined);
    // A file with main is no part of another program.
    if (!llvm::is_contained(File->Defines, "main"))
      llvm::append_range(Known.StartUpGates, File->StartUpGates);
  }
  return Known;
}

HostFacts withCallers(HostFacts Scanned, OutsideCallers Callers,
                      const SymbolBehavior &Known) {
  for (size_t Index : Callers.Called)
    Scanned.Entries[Index].Kind = Entry::Role::Shared;
  std::ranges::move(Callers.Copies, std::back_inserter(Scanned.Entries));

  auto Returns = [&](const Approximation &Call) {
    return areAllIn(Call.Symbols, Known.ReturnOnAnyDevice);
  };
  auto Settle = [&](Step &At) {
    llvm::erase_if(At.MayStopIn, Returns);
    for (const Approximation &Gate : llvm::concat<const Approximation>(
             Scanned.StartUpGates, Known.StartUpGates))
      if (!llvm::is_contained(At.MayStopIn, Gate))
        At.MayStopIn.push_back(Gate);
  };
  for (Entry &Within : Scanned.Entries) {
    for (Launch &Each : Within.Launches)
      Settle(Each.At);
    for (AttributeCall &Each : Within.AttributeCalls)
      Settle(Each.At);
    for (Approximation &Each : Within.Values.Approximations)
      if (areAllIn(Each.Symbols, Known.Determined))
        Each.What = Approximation::Kind::LostValue;
  }
  return Scanned;
}

} // namespace rure
