#include "rure/Analysis/SizeLimits.h"

#include "rure/Model/LaunchRules.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace rure {

SizeLimit gridLimit(LaunchOnArch &Launch, unsigned Axis) {
  std::string Name = formatv("gridDim.{0}", "xyz"[Axis]);
  unsigned Most = Launch.Arch.MaxGridDims[Axis];
  return {Launch.Values.quantity(Launch.Facts.Grid[Axis]), Most, Name,
          formatv("{0} may be at most {1}", Name, Most)};
}

std::array<SizeLimit, 2> blockLimits(LaunchOnArch &Launch) {
  unsigned Most = Launch.Arch.MaxThreadsPerBlock;
  SizeLimit Threads{Launch.Threads, Most, "threads per block",
                    formatv("a block holds at most {0} threads", Most)};
  const CompiledKernel *Compiled = Launch.compiled();
  if (Compiled && Compiled->Attributes.MaxThreads.value_or(Most) < Most) {
    Threads.Most = *Compiled->Attributes.MaxThreads;
    Threads.Name = "launch bounds";
    Threads.How = SizeLimit::Varies::ByKernel;
    Threads.Because =
        formatv("its launch bounds allow {0} threads", Threads.Most);
  }
  if (auto Usage = Launch.Kernel ? Launch.Kernel->usage() : std::nullopt;
      Usage && largestBlock(*Usage) < Threads.Most) {
    Threads.Most = largestBlock(*Usage);
    Threads.Name = "registers";
    Threads.How = SizeLimit::Varies::ByDevice;
    Threads.Because =
        formatv("it uses {0}, so a block may have at most {1} threads",
                Launch.Kernel->registersText(), Threads.Most);
  }
  unsigned Depth = Launch.Arch.MaxBlockDims[2];
  return {Threads,
          {Launch.Block[2], Depth, "blockDim.z",
           formatv("blockDim.z may be at most {0}", Depth)}};
}

static SizeLimit roomBeside(const Architecture &Arch,
                            const std::optional<KernelOnArch> &Kernel,
                            Quantity Bytes) {
  uint64_t Static = Kernel ? Kernel->staticShared() : 0;
  uint64_t Most = mostDynamicShared(Arch, Static);
  return {std::move(Bytes), Most, "shared memory",
          formatv("it gets at most {0} bytes of dynamic shared memory, even "
                  "with an opt-in",
                  Most),
          SizeLimit::Varies::ByDevice};
}

static bool mayOptIn(const HostFacts &File) {
  return any_of(File.Entries,
                [](const Entry &Each) { return !Each.AttributeCalls.empty(); });
}

SizeLimit sharedLimit(LaunchOnArch &Launch) {
  SizeLimit Limit = roomBeside(Launch.Arch, Launch.Kernel, Launch.SharedBytes);
  if (!Launch.Kernel)
    return Limit;
  AttributeValue Allowed = Launch.allowedSharedBytes();
  if (std::optional<uint64_t> Fixed = constantOf(Allowed.Best.Value);
      Fixed && *Fixed < Limit.Most) {
    Limit.Most = *Fixed;
    Limit.How =
        Launch.Kernel->staticShared() == 0 && !mayOptIn(Launch.Values.In.Host)
            ? SizeLimit::Varies::Never
            : SizeLimit::Varies::ByKernel;
    Limit.Because =
        formatv("it gets {0} bytes of dynamic shared memory {1}", *Fixed,
                Allowed.From ? "from its opt-in" : "without an opt-in");
  }
  return Limit;
}

SizeLimit optInLimit(AttributeCallOnArch &Call) {
  return roomBeside(Call.Values.On.Arch, Call.Kernel,
                    Call.Values.quantity(Call.Facts.Value));
}

namespace {

class ContractWriter {
public:
  void addLimit(const SizeLimit &Limit, StepInputs &Inputs) {
    if (!Inputs.determine(Limit.Amount.Value)) {
      Result.IsComplete = false;
      return;
    }
    for (const NamedInput *Input : Inputs.in(Limit.Amount.Value)) {
      std::optional<Witness> Found = Inputs.threshold(*Input, Limit.query());
      if (!Found)
        continue;
      InputBound &Bound = boundOf(*Input);
      if (Bound.Most && *Bound.Most < Found->Value)
        continue;
      Bound.Most = Found->Value - 1;
      Bound.Limit = Limit.Name;
      Bound.With.clear();
      for (auto [Other, Value] : Found->Others)
        Bound.With.emplace_back(Other->Name->Text, Value);
    }
  }

  /// An extent of a grid or a block is not 0.
  void addExtent(const Term &Extent, StepInputs &Inputs) {
    if (!Inputs.determine(Extent))
      return;
    // A difference, or a quotient that is rounded down, needs more than 1.
    Term IsPositive = sgt(resized(Extent, 32), 0);
    for (const NamedInput *Input : Inputs.in(Extent)) {
      std::optional<Witness> First =
          Inputs.threshold(*Input, {IsPositive, std::nullopt, {128}});
      bool IsAlone = First && First->Others.empty();
      if (IsAlone || Inputs.atZero(*Input, eq(Extent, 0))) {
        uint64_t &Least = boundOf(*Input).Least;
        Least = std::max<uint64_t>(Least, IsAlone ? First->Value : 1);
      }
    }
  }

  Contract Result;

private:
  InputBound &boundOf(const NamedInput &Input) {
    auto Known =
        std::ranges::find(Result.Bounds, Input.Name->Text, &InputBound::Name);
    if (Known != Result.Bounds.end())
      return *Known;
    InputBound &Added = Result.Bounds.emplace_back();
    Added.Name = Input.Name->Text;
    return Added;
  }
};

} // namespace

Contract contractOf(LaunchOnArch &Launch) {
  std::vector<SizeLimit> Limits;
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    Limits.push_back(gridLimit(Launch, Axis));
  append_range(Limits, blockLimits(Launch));
  if (Launch.hasLimits())
    Limits.push_back(sharedLimit(Launch));

  ContractWriter Writer;
  for (const SizeLimit &Limit : Limits) {
    Writer.Result.NeverHolds |= Launch.Here.alwaysHolds(Limit.query().Fails);
    if (!Limit.Amount.FromConstants.isTrue())
      Writer.addLimit(Limit, Launch.inputs());
  }
  for (const Quantity &Extent :
       concat<const Quantity>(Launch.Grid, Launch.Block)) {
    Writer.Result.NeverHolds |= constantOf(Extent.Value) == 0;
    if (!Extent.FromConstants.isTrue())
      Writer.addExtent(Extent.Value, Launch.inputs());
  }
  // A program that returns when its opt-in fails never gets to the launch.
  for (unsigned Index : Launch.Facts.EarlierAttributeCalls)
    if (const AttributeCall &Facts = Launch.Values.Within.AttributeCalls[Index];
        Launch.hasLimits() && Facts.Kernel == Launch.Facts.Kernel &&
        Facts.Attribute == FuncAttribute::MaxDynamicShared &&
        Facts.At.Handling == OnFailure::Fails) {
      AttributeCallOnArch Call(Launch.Values, Facts);
      StepInputs Inputs(Launch.Values, Facts.At, Call.Here, Facts.Value);
      Writer.addLimit(optInLimit(Call), Inputs);
    }
  return std::move(Writer.Result);
}

} // namespace rure
