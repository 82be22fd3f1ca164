#include "../Check.h"
#include "../RunTimeSizes.h"

#include "rure/Analysis/Indexing.h"
#include "rure/Analysis/ThreadOfLaunch.h"

using namespace llvm;

namespace rure {
namespace {

/// A side of a large matrix, for the sizes that a witness does not vary.
constexpr uint64_t TypicalSide = 4096;

uint64_t largestOf32Bits(bool IsSigned) {
  return IsSigned ? INT32_MAX : UINT32_MAX;
}

std::string rangeText(bool IsSigned) { return IsSigned ? "2^31" : "2^32"; }

/// An API that takes its sizes as 'int' promises no more than they can count.
bool promisesLargeSizes(const NamedInput *Input) {
  return Input->isSizeOfData() || Input->Self.bits() > 32;
}

/// The least of \p Candidates for which the launch starts and \p Wraps holds.
std::optional<Witness> leastWrapping(LaunchOnArch &Launch, Term Wraps,
                                     ArrayRef<const NamedInput *> Candidates) {
  StepInputs &Inputs = Launch.inputs();
  if (!Inputs.determine(Wraps))
    return std::nullopt;
  std::vector<const NamedInput *> Own = Inputs.in(Wraps);
  for (const SizeLimit &Limit : {gridLimit(Launch, 1), gridLimit(Launch, 2),
                                 blockLimits(Launch).front()})
    if (Inputs.determine(Limit.Amount.Value) &&
        all_of(Inputs.in(Limit.Amount.Value), [&](const NamedInput *Input) {
          return is_contained(Own, Input);
        }))
      Wraps = Wraps && !Limit.query().Fails;
  if (any_of(Own, std::mem_fn(&NamedInput::MayBeBounded)))
    return std::nullopt;
  // The more sides a tensor has, the shorter each is.
  WitnessQuery Query{Wraps, std::nullopt, {TypicalSide, 1024, 128, 32}};
  if (Own.size() > 2)
    Query.Typical = {Own.size() == 3 ? 1024U : 128U, 32};
  for (const NamedInput *Input : Candidates)
    if (Input->isProblemSize() && is_contained(Own, Input))
      if (std::optional<Witness> From = Inputs.threshold(*Input, Query);
          From && Launch.Here.mayBeReached())
        return From;
  return std::nullopt;
}

Statement wrapsFrom(StringRef Id, std::string Subject, const Witness &From) {
  return {
      {Id.str(), {argumentOf(From.Input->Name->Text), argumentOf(From.Value)}},
      Subject + " " + From.text()};
}

/// A 64-bit count of elements that reaches the kernel as 32 bits.
bool checkArguments(LaunchOnArch &Launch, Findings &Out) {
  const std::vector<KernelParameter> &Passed =
      Launch.Kernel->Source->Parameters;
  const ValueGraph &Graph = Launch.Values.Graph;
  for (auto [Slot, Value] : Launch.Facts.Arguments) {
    if (Slot.Position >= Passed.size() ||
        Passed[Slot.Position].Type > ValueType::Unsigned ||
        Graph[Value].Bits != 32 || !Graph.dependsOn(Value, Op::Trunc))
      continue;
    StepInputs &Inputs = Launch.inputs();
    Term Count = Launch.Values.withoutWrapping(Value);
    std::vector<const NamedInput *> Own = Inputs.in(Count), Counts;
    // One side of a tensor stays far below 2^31, unless the grid covers it
    // alone.
    std::vector<const NamedInput *> OfGrid = Inputs.in(Launch.Grid[0].Value);
    if (any_of(OfGrid, [&](const NamedInput *Input) {
          return Input->Self.bits() > 32 && !is_contained(Own, Input);
        }))
      continue;
    copy_if(Own, std::back_inserter(Counts), [&](const NamedInput *Input) {
      return Input->Self.bits() > 32 &&
             is_contained(Inputs.in(Launch.Blocks.Value), Input);
    });
    std::string Name = Launch.parameterName(Slot.Position);
    bool IsSigned = Passed[Slot.Position].Type == ValueType::Signed;
    std::optional<Witness> From =
        leastWrapping(Launch, sgt(Count, largestOf32Bits(IsSigned)), Counts);
    // A larger value got past a test of what was left of it.
    if (!From || From->Value > largestOf32Bits(IsSigned) + 1 ||
        !fitsGpu(Launch, From->justBelow(), Out, 0, TypicalSide))
      continue;
    Out.warnOnce(
        Launch, "narrowed", *From,
        wrapsFrom("narrowed",
                  formatv("{0} gets a wrong '{1}'", Launch.name(), Name),
                  *From),
        formatv("a 64-bit count is narrowed to 32 bits, and wraps at {0}",
                rangeText(IsSigned)));
    return true;
  }
  return false;
}

/// "(n + 255) / 256", where n may be close to the largest of its type.
void checkRoundUps(LaunchOnArch &Launch, Findings &Out) {
  for (const RoundUp &Rounded : Launch.Facts.RoundUps) {
    Term Sum = Launch.Values.withoutWrapping(Rounded.Sum);
    std::vector<const NamedInput *> Own = Launch.inputs().in(Sum);
    erase_if(Own, std::not_fn(promisesLargeSizes));
    std::optional<Witness> From =
        leastWrapping(Launch, sgt(Sum, largestOf32Bits(Rounded.IsSigned)), Own);
    if (!From || !fitsGpu(Launch, From->justBelow(), Out))
      continue;
    Out.warnOnce(Launch, "round-up", *From,
                 wrapsFrom("round-up",
                           formatv("the grid of {0} is wrong", Launch.name()),
                           *From),
                 formatv("the sum that rounds it up wraps at {0}",
                         rangeText(Rounded.IsSigned)))
        .Notes.push_back({Rounded.Where, "the sum is computed in 32 bits"});
    return;
  }
}

/// That some thread of the last block computes an offset past 32 bits.
Term wrapsInLastBlock(LaunchOnArch &Launch, const StridedOffset &Access) {
  auto LastOf = [](const Quantities &Sizes) {
    const auto &[X, Y, Z] = Sizes;
    return ThreadOfLaunch::Index{X.Value - 1, Y.Value - 1, Z.Value - 1};
  };
  Term Either = Launch.Terms.truth(false), Zero = Launch.number(0);
  for (const ThreadOfLaunch::Index &Index :
       {{Zero, Zero, Zero}, LastOf(Launch.Block)}) {
    ThreadOfLaunch Thread(Launch, Index, LastOf(Launch.Grid));
    Term Offset = Thread.withoutWrapping(Access.Offset);
    // What comes from memory is small beside the product.
    if (!Launch.inputs().determine(Offset))
      Offset = Thread.withoutWrapping(Access.Product);
    Either = Either || (sgt(Offset, largestOf32Bits(Access.IsSigned)) &&
                        Thread.decidedGuard(Access.Block));
  }
  return Either;
}

/// "p + blockIdx.x * stride", in 32 bits.
void checkOffsets(LaunchOnArch &Launch, Findings &Out) {
  std::vector<const NamedInput *> OfGrid =
      Launch.inputs().in(Launch.Blocks.Value);
  if (none_of(OfGrid, promisesLargeSizes))
    return;
  for (const StridedOffset &Access : stridedOffsetsOf(*Launch.code())) {
    std::optional<Witness> From =
        leastWrapping(Launch, wrapsInLastBlock(Launch, Access), OfGrid);
    uint64_t Bytes =
        (largestOf32Bits(Access.IsSigned) + 1) * Access.ElementBytes;
    if (!From || !fitsGpu(Launch, *From, Out, Bytes))
      continue;
    Out.warnOnce(
           Launch, "offset", *From,
           wrapsFrom("offset",
                     formatv("{0} accesses the wrong memory", Launch.name()),
                     *From),
           formatv("a 32-bit offset wraps at {0} elements, or {1} GiB",
                   rangeText(Access.IsSigned), Bytes >> 30))
        .Notes.push_back({Launch.code()->locationOf(Access.Product),
                          "this product wraps; widen the index "
                          "before it is multiplied"});
    return;
  }
}

void checkLaunch(LaunchOnArch &Launch, Findings &Out) {
  if (!Launch.Kernel || Launch.Blocks.FromConstants.isTrue())
    return;
  if (Launch.code())
    checkOffsets(Launch, Out);
  if (!checkArguments(Launch, Out))
    checkRoundUps(Launch, Out);
}

/// The grid is the quotient of a 64-bit value, though of none with a name.
bool coversWideSize(LaunchOnArch &Launch, unsigned Axis) {
  const ValueGraph &Graph = Launch.Values.Graph;
  return any_of(Graph.slice(Launch.Facts.Grid[Axis]), [&](ValueId Id) {
    return Graph[Id].Bits == 64 &&
           is_contained({Op::UDiv, Op::SDiv, Op::LShr, Op::AShr},
                        Graph[Id].Kind);
  });
}

/// The grid is a parameter, which says no more than a launch out of sight.
bool isCallersChoice(LaunchOnArch &Launch, unsigned Axis) {
  const ValueGraph &Graph = Launch.Values.Graph;
  return Graph[Launch.Facts.Grid[Axis]].Kind == Op::Parameter;
}

/// When \p Product wraps. Nothing if no launch in sight has enough threads.
std::optional<std::string> whenItWraps(const KernelOnArch &Kernel,
                                       const WidenedProduct &Product,
                                       const Findings &Out) {
  uint64_t MostThreads = Product.Factor.value_or(MaxBlockDims[Product.Axis]);
  uint64_t Limit = uint64_t(1) << 32;
  if (MostThreads * MaxGridDims[Product.Axis] <= Limit)
    return std::nullopt;
  std::string InLargeGrid = "in a grid of more than 2^32 threads";
  std::vector<LaunchRef> Launches = Kernel.Program.launchesOf(Kernel.Source);
  if (Launches.empty())
    return InLargeGrid;
  for (LaunchRef Found : Launches) {
    // An exported function that takes a 64-bit size promises to handle it,
    // whatever the callers in sight pass.
    bool HasCallers = Found.Within->Kind == Entry::Role::Shared;
    EntryOnArch Values(Kernel, *Found.In, *Found.Within);
    LaunchOnArch Launch(Values, *Found.What);
    const Quantity &Blocks = Launch.Grid[Product.Axis];
    Term Factor = Product.Factor ? Launch.number(*Product.Factor)
                                 : Launch.Block[Product.Axis].Value;
    Term Wraps = sle(Blocks.Value, MaxGridDims[Product.Axis]) &&
                 sle(Factor, MostThreads) && sgt(Blocks.Value * Factor, Limit);
    if (!HasCallers && Launch.Here.canHappen(Wraps && Blocks.FromConstants))
      return InLargeGrid;
    if (auto From =
            leastWrapping(Launch, Wraps, Launch.inputs().in(Blocks.Value));
        From && fitsGpu(Launch, *From, Out, 0, TypicalSide))
      return InLargeGrid + ", " + From->text();
    if (!HasCallers &&
        (isCallersChoice(Launch, Product.Axis) ||
         (!Launch.inputs().determine(Blocks.Value) &&
          coversWideSize(Launch, Product.Axis))) &&
        Launch.Here.canHappen(Launch.Here.ordinaryInputs(Wraps) && Wraps))
      return InLargeGrid;
  }
  return std::nullopt;
}

} // namespace

/// A 64-bit index shows that the author expects many elements, and a 32-bit
/// product has wrapped before it is widened.
static void checkProducts(const KernelOnArch &Kernel, Findings &Out) {
  if (!Kernel.Body || Kernel.Source->IsSystem)
    return;
  for (const WidenedProduct &Product : Kernel.Body->WidenedProducts) {
    std::optional<std::string> When = whenItWraps(Kernel, Product, Out);
    if (!When)
      continue;
    DraftDetails &Found = Out.warn(
        Kernel, "product",
        state("widened",
              "this product is computed in 32 bits and then widened to '{0}'",
              Product.Type),
        "it wraps " + *When);
    Found.Where = Product.Where;
    if (Product.Cast.empty())
      continue;
    Remedy &Proposal = Found.Proposal.emplace();
    Proposal.Description = {Product.Where, "a cast widens it first"};
    Proposal.Edits = Product.Cast;
    Proposal.Change = Remedy::Kind::Cast;
    if (!Product.IsGlobalIndex)
      Proposal.Risk = "this is more than a thread's global index, and may rely "
                      "on wrapping at 32 bits";
    else if (!Product.InitialisesVariable)
      Proposal.Risk = "another build or instantiation may use another type "
                      "here, or call another overload";
    Proposal.Aim = Goal{Goal::Kind::NoWorse};
  }
}

extern const Check IndexOverflowCheck = {
    .Info = {.Name = "rure-index-overflow",
             .Summary = "An index, a count or a grid that wraps at 32 bits"},
    .ReadsBodies = true,
    .OnViableLaunch = checkLaunch,
    .OnKernel = checkProducts};

} // namespace rure
