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
llvm::StringSet<> definedOnce(llvm::ArrayRef<HostFacts *> Files) {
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

/// In nodes: far more than the solver takes on.
constexpr size_t LongestCondition = 1000;

/// For a condition that is not worth copying: the worst origin of its unknowns.
/// One that a device or a caller may settle is always worth it.
std::optional<Origin> originIfOpaque(const ValueGraph &Graph,
                                     ValueId Condition) {
  std::vector<ValueId> Slice = Graph.slice(Condition);
  if (Slice.size() <= LongestCondition)
    return std::nullopt;
  Origin Worst = Origin::Input;
  for (ValueId Id : Slice) {
    const ValueNode &Node = Graph[Id];
    if (llvm::is_contained(
            {Op::Parameter, Op::DeviceAttribute, Op::KernelAttribute},
            Node.Kind))
      return std::nullopt;
    if (Node.Kind == Op::Unknown || Node.Kind == Op::Counter)
      Worst = std::max(Worst, static_cast<Origin>(Node.Number));
  }
  return Worst;
}

struct CallSite {
  CallSite(const Entry &Within, const OutsideCall &Call)
      : Within(&Within), Call(&Call) {
    for (ValueId Part : Within.Values.conjuncts(Call.Guard))
      if (std::optional<Origin> From = originIfOpaque(Within.Values, Part))
        Opaque = std::max(Opaque, From);
      else
        Conditions.push_back(Part);
  }

  const Entry *Within;
  const OutsideCall *Call;
  /// The parts of its guard, and the origin of those that are left out.
  std::vector<ValueId> Conditions;
  std::optional<Origin> Opaque;
};

/// \p Callee as \p From calls it.
Entry calledFrom(const Entry &Callee, const CallSite &From) {
  Entry Result{From.Within->Symbol,
               From.Within->Name,
               From.Within->Kind == Entry::Role::Shared ? Entry::Role::Shared
                                                        : Entry::Role::Root,
               {},
               Callee.Launches,
               Callee.Settings,
               {}};
  ValueGraph &Graph = Result.Values;

  std::vector<ValueId> Passed = From.Conditions;
  llvm::append_range(Passed, llvm::make_second_range(From.Call->Arguments));
  std::vector<ValueId> Outer = Graph.import(
      From.Within->Values,
      [&](const ValueNode &Leaf) -> std::optional<ValueId> {
        // The caller's file numbers its kernels in its own way.
        if (Leaf.Kind == Op::Kernel)
          return Graph.unknown(Leaf.Bits, Origin::Outside);
        return std::nullopt;
      },
      Passed);
  std::vector<ValueId> Inner = Graph.import(
      Callee.Values, [&](const ValueNode &Leaf) -> std::optional<ValueId> {
        if (Leaf.Kind != Op::Parameter)
          return std::nullopt;
        for (auto [Position, Value] : From.Call->Arguments)
          if (Position == Leaf.Number && Graph[Outer[Value]].Bits == Leaf.Bits)
            return Outer[Value];
        return Graph.unknown(Leaf.Bits, Origin::Outside);
      });

  ValueId Reached =
      From.Opaque ? Graph.unknown(1, *From.Opaque) : Graph.truth(true);
  for (ValueId Part : From.Conditions)
    Reached = Graph.both(Reached, Outer[Part]);

  auto Renumber = [&](ValueId &Id) { Id = Inner[Id]; };
  auto Extend = [&](Step &Inside) {
    Inside.Guard = Graph.both(Reached, Inner[Inside.Guard]);
    Inside.Callers.push_back({Callee.Name, From.Call->Where});
    llvm::append_range(Inside.Callers, From.Call->Callers);
  };
  for (Setting &Step : Result.Settings) {
    Extend(Step);
    Renumber(Step.Value);
  }
  for (Launch &Step : Result.Launches) {
    Extend(Step);
    Step.forEachValue(Renumber);
    // The caller may read the status.
    Step.StatusRead = true;
  }
  Graph.dropIndex();
  return Result;
}

class CallJoiner {
public:
  explicit CallJoiner(llvm::ArrayRef<HostFacts *> Files) {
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
callsToFollow(llvm::ArrayRef<HostFacts *> Files) {
  llvm::StringSet<> Once = definedOnce(Files), Launching;
  for (const HostFacts *File : Files)
    for (const Entry &Within : File->Entries)
      if (Once.contains(Within.Symbol))
        Launching.insert(Within.Symbol);

  std::vector<std::vector<std::string>> Followed;
  for (const HostFacts *File : Files)
    llvm::copy_if(
        File->Needs, std::back_inserter(Followed.emplace_back()),
        [&](const std::string &Name) { return Launching.contains(Name); });
  return Followed;
}

void joinCalls(llvm::ArrayRef<HostFacts *> Files) {
  CallJoiner Joiner(Files);
  std::vector<std::vector<Entry>> Copies(Files.size());
  std::vector<Entry *> Joined;
  for (auto [File, Added] : llvm::zip(Files, Copies))
    for (Entry &Callee : File->Entries)
      if ((!Callee.Launches.empty() || !Callee.Settings.empty()) &&
          Joiner.addCopies(Callee, 0, Added))
        Joined.push_back(&Callee);

  // Only now, since the joiner reads the entries as the scan left them.
  for (Entry *Callee : Joined)
    Callee->Kind = Entry::Role::Shared;
  for (auto [File, Added] : llvm::zip(Files, Copies))
    std::ranges::move(Added, std::back_inserter(File->Entries));
}

} // namespace rure
