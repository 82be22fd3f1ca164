#include "rure/Analysis/KernelRuns.h"

#include "BlockRunner.h"
#include "rure/Analysis/Indexing.h"
#include "rure/Analysis/LaunchOnArch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {
namespace {

using Cause = std::pair<Fault::Kind, unsigned>;

const LaunchFault *findCause(ArrayRef<LaunchFault> Faults, Cause Wanted) {
  const auto *Found = std::ranges::find(Faults, Wanted, &Fault::cause);
  return Found == Faults.end() ? nullptr : Found;
}

/// Whether other inputs could show a fault at all.
bool isWorthSampling(const KernelCode &Code, const Launch &Facts) {
  return !Code.Objects.empty() || Code.has(Opcode::Barrier) ||
         Code.has(Opcode::Warp) ||
         any_of(Facts.Pointers, [](const PassedPointer &Each) {
           return Each.Into != Allocator::Unknown;
         });
}

struct SampleRun {
  Sample Values;
  std::vector<LaunchFault> Faults;
};

/// In which kinds of sample a fault was seen.
struct Spread {
  Spread(ArrayRef<SampleRun> Runs, Cause Of) {
    for (const SampleRun &Each : Runs) {
      bool IsSeen = findCause(Each.Faults, Of);
      In[int(Each.Values.What)] |= IsSeen;
      IsEverywhere &= IsSeen;
    }
  }

  /// Code has preconditions that no guard states. Odd sizes break those most.
  bool isWorthReporting(Fault::Kind What) const {
    auto [Small, Round, Ragged, Constants] = In;
    switch (What) {
    case Fault::Kind::Trap:
      return Constants;
    case Fault::Kind::Uninitialized:
      return Constants || (Ragged && (Small || !Round));
    case Fault::Kind::Misaligned:
      return Constants || Round;
    default:
      return Constants || Round || Ragged;
    }
  }

  std::array<bool, 4> In{};
  bool IsEverywhere = true;
};

class SampleSearch {
public:
  SampleSearch(LaunchOnArch &Launch, BlockRunner &Runner)
      : Launch(Launch), Runner(Runner) {}

  void addFaults(std::vector<LaunchFault> &Known) {
    std::vector<SampleRun> Runs;
    for (const Sample &Each : Launch.samples())
      if (std::optional<std::vector<LaunchFault>> Faults = run(Each))
        Runs.push_back({Each, std::move(*Faults)});
    std::set<Cause> Judged;
    const std::vector<MemoryObject> &Objects = Launch.code()->Objects;
    for (const SampleRun &Each : Runs)
      for (const LaunchFault &Found : Each.Faults) {
        if (findCause(Known, Found.cause()) ||
            !Judged.insert(Found.cause()).second)
          continue;
        Spread Seen(Runs, Found.cause());
        // What the host puts in a table is the host's to keep within it.
        bool IsInTable = Found.Object && Found.Object < Objects.size() &&
                         Objects[*Found.Object].In == Space::Global;
        if ((!IsInTable || Seen.IsEverywhere) &&
            Seen.isWorthReporting(Found.What) && Launch.Here.mayBeReached())
          if (std::optional<LaunchFault> Least =
                  lowest(Each.Values, Found, Seen.IsEverywhere))
            Known.push_back(std::move(*Least));
      }
  }

private:
  /// Nothing if the kernel asserts that it gets other inputs.
  std::optional<std::vector<LaunchFault>> run(const Sample &Values) {
    std::vector<LaunchFault> Faults =
        Runner.runEnds(scenarioOf(Launch, Values.values()));
    for (LaunchFault &Each : Faults) {
      if (Each.What == Fault::Kind::Trap && !Values.Inputs.empty())
        return std::nullopt;
      Each.How = Certainty::Sometimes;
    }
    return Faults;
  }

  /// Takes \p Other in place of \p Values if it has the fault too.
  bool tryInstead(const Sample &Other, Sample &Values, LaunchFault &Found) {
    std::optional<std::vector<LaunchFault>> Faults = run(Other);
    const LaunchFault *Same =
        Faults ? findCause(*Faults, Found.cause()) : nullptr;
    if (Same) {
      Values = Other;
      Found = *Same;
    }
    return Same;
  }

  /// By bisection. Returns whether some value that is allowed has no fault.
  bool lower(size_t Index, Sample &Values, LaunchFault &Found) {
    bool Matters = false;
    for (uint64_t Works = 0; Works + 1 < Values.Inputs[Index].second;) {
      uint64_t Fails = Values.Inputs[Index].second,
               Next = Matters ? Works + (Fails - Works) / 2 : Works + 1;
      SmallVector<uint64_t> Wanted;
      for (uint64_t Multiple = 1; alignTo(Next, Multiple) < Fails;
           Multiple *= 2)
        Wanted.push_back(alignTo(Next, Multiple));
      Wanted.erase(unique(Wanted), Wanted.end());
      std::optional<Sample> Other =
          Launch.sampler().varied(Values, Index, Wanted);
      if (Other ? tryInstead(*Other, Values, Found) : !Matters) {
        if (!Matters)
          break;
        continue;
      }
      Works = Other ? Other->Inputs[Index].second : Next;
      Matters = true;
    }
    return Matters;
  }

  std::optional<LaunchFault> lowest(Sample Values, LaunchFault Found,
                                    bool IsEverywhere) {
    if (Values.Inputs.empty())
      return Found;
    std::vector<std::pair<const NamedInput *, uint64_t>> Causes;
    for (size_t Index = 0; Index != Values.Inputs.size(); ++Index)
      if (lower(Index, Values, Found))
        Causes.push_back(Values.Inputs[Index]);
    // It is at its least already, so larger values may be what works.
    if (Causes.empty())
      Causes = Values.Inputs;
    if (!IsEverywhere && !all_of(make_first_range(Causes),
                                 std::mem_fn(&NamedInput::isProblemSize)))
      return std::nullopt;
    constexpr size_t MostShown = 4;
    Causes.resize(std::min(Causes.size(), MostShown));
    Found.From = Witness{Causes.front().first,
                         Causes.front().second,
                         /*AndAbove=*/false,
                         {Causes.begin() + 1, Causes.end()},
                         Values.values()};
    Found.IsInEverySample = IsEverywhere;
    return Found;
  }

  LaunchOnArch &Launch;
  BlockRunner &Runner;
};

} // namespace

std::string objectName(const LaunchOnArch &Launch,
                       std::optional<unsigned> Object, Reg At, bool Writes) {
  const KernelCode &Code = *Launch.code();
  if (Object && *Object < Code.Objects.size())
    return Code.Objects[*Object].Name;
  if (Object && *Object - Code.Objects.size() < Launch.Facts.Pointers.size())
    return Launch.parameterName(
        Launch.Facts.Pointers[*Object - Code.Objects.size()].Slot.Position);
  const KernelInstruction *Parameter = parameterAt(
      Code, Code[At].Operands[Code[At].Kind == Opcode::Copy && !Writes]);
  return Parameter ? Launch.parameterName(Parameter->Index) : "?";
}

KernelRuns runKernel(LaunchOnArch &Launch) {
  BlockRunner Runner(Launch);
  KernelRuns Result = Runner.runForEveryInput(scenarioOf(Launch, {}));
  bool IsSettled = Result.Unproved.none() && !Runner.MetUnknownBranch;
  if (!IsSettled && !Runner.RanOut &&
      isWorthSampling(*Launch.code(), Launch.Facts) &&
      none_of(Result.Faults, [](const Fault &Each) {
        return Each.What == Fault::Kind::Trap && !Each.Doubt;
      }))
    SampleSearch(Launch, Runner).addFaults(Result.Faults);
  Result.RanOut = Runner.RanOut;
  return Result;
}

} // namespace rure
