#include "rure/Analysis/RunArchive.h"

#include "rure/Program/Serialize.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace rure {

RURE_MEMBERS(Buffer, Bytes, Alignment, IsOnHost)
RURE_MEMBERS(KnownArgument, Slot, Bytes, Value, Into)
RURE_MEMBERS(Scenario, Grid, Block, SharedBytes, MayBeCooperative, Buffers,
             Arguments)
RURE_MEMBERS(Event, At, Thread, Iteration, Rounds)
RURE_MEMBERS(Fault, What, Block, First, Second, Object, Offset, Bytes, Writes,
             SecondWrites, Number, Doubt)
RURE_MEMBERS(Load, Issue, L1, Memory)
RURE_MEMBERS(decltype(SiteCost::Worst), Cost, Ideal, Threads, Offsets)
RURE_MEMBERS(SiteCost, At, Object, Writes, IsShared, Bytes, Requests, Cost,
             Ideal, Worst)
RURE_MEMBERS(Padding, Object, RowBytes, ExtraBytes, Saved, WorstExcess)
RURE_MEMBERS(AxisSwap, Axis, Needs, Sites)
RURE_MEMBERS(BlockCosts, Sites, Needs, Paddings, Swap, Elements,
             SharesGlobalMemory, IsFollowed, RanOut, IsTimeKnown, IsComplete,
             Steps)

// Without its bits, which are kept as their numbers.
static auto members(Trace &Run) {
  auto &[Faults, Unproved, DynamicSharedUsed, IsComplete, IsFreeOfRaces, RanOut,
         HasUnknownBranch, WritesGlobalMemory, Steps] = Run;
  return std::tie(Faults, DynamicSharedUsed, IsComplete, IsFreeOfRaces, RanOut,
                  HasUnknownBranch, WritesGlobalMemory, Steps);
}

template <typename T>
static T recall(RunArchive &Kept, const auto &Question,
                function_ref<T()> Compute) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(serialize(Question)));
  std::array Key{Hash.high64, Hash.low64};
  if (auto Known = Kept.Earlier.find(Key); Known != Kept.Earlier.end())
    if (std::optional<T> Value =
            expectedToOptional(deserialize<T>(Known->second))) {
      Kept.Used[Key] = Known->second;
      return std::move(*Value);
    }
  T Value = Compute();
  Kept.Used[Key] = serialize(Value);
  return Value;
}

Trace RunArchive::trace(const KernelBody &Body, const Scenario &Launch,
                        const Coordinates &Block) {
  using Stored = std::tuple<Trace, unsigned, std::vector<unsigned>>;
  auto [Run, Size, Unproved] = recall<Stored>(
      *this, std::tie("trace", Body.CodeDigest, Launch, Block), [&] {
        Trace Made = simulate(*Body.Code, Launch, Block);
        std::vector<unsigned> Set(Made.Unproved.set_bits_begin(),
                                  Made.Unproved.set_bits_end());
        return Stored(Made, Made.Unproved.size(), std::move(Set));
      });
  Run.Unproved = BitVector(Size);
  for (unsigned Bit : Unproved)
    Run.Unproved.set(Bit);
  return Run;
}

BlockCosts RunArchive::costs(const KernelBody &Body, const Scenario &Launch,
                             const Coordinates &Block) {
  return recall<BlockCosts>(
      *this, std::tie("costs", Body.CodeDigest, Launch, Block),
      [&] { return costsOfBlock(*Body.Code, Launch, Block); });
}

} // namespace rure
