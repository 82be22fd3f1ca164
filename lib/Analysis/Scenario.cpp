// The half of Samples.h that says what a kernel is given.

#include "rure/Analysis/Samples.h"

#include "rure/Analysis/LaunchOnArch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {
namespace {

/// What the runtime's allocators promise.
constexpr unsigned AllocationAlignment = 256;

class ScenarioBuilder {
public:
  ScenarioBuilder(LaunchOnArch &Launch, const Assignment &Values)
      : Launch(Launch), Values(Values) {}

  Scenario build() {
    for (unsigned Axis = 0; Axis != 3; ++Axis) {
      Made.Grid[Axis] = valueOf(Launch.Grid[Axis].Value);
      Made.Block[Axis] = valueOf(Launch.Block[Axis].Value);
    }
    Made.SharedBytes = sizeOf(Launch.SharedBytes.Value);
    Made.MayBeCooperative =
        valueOf(Launch.Values.term(Launch.Facts.Attributes.Cooperative)) != 0U;
    for (auto [Slot, Id] : Launch.Facts.Arguments)
      if (!is_contained(map_range(Launch.Facts.Pointers,
                                  std::mem_fn(&PassedPointer::Slot)),
                        Slot))
        addNumber(Slot, Launch.Values.term(Id));
    for (const PassedPointer &Each : Launch.Facts.Pointers)
      addPointer(Each);
    return std::move(Made);
  }

private:
  std::optional<uint64_t> valueOf(const Term &T) {
    Term Wide = resized(T, 64);
    return constantOf(
        Values.empty()
            ? Wide
            : substitute(Launch.Here.withStableInputs(Wide), Values));
  }

  /// An input that sizes memory and nothing else is the caller's to get right.
  std::optional<uint64_t> sizeOf(const Term &Bytes) {
    if (Values.empty() || constantOf(Bytes))
      return valueOf(Bytes);
    std::vector<const NamedInput *> Own = Launch.inputs().in(Bytes);
    std::vector<ValueId> Others(Launch.Facts.Grid.begin(),
                                Launch.Facts.Grid.end());
    append_range(Others, Launch.Facts.Block);
    append_range(Others, make_second_range(Launch.Facts.Arguments));
    for (ValueId Id : Others)
      for (const NamedInput *Input : Launch.inputs().in(Launch.Values.term(Id)))
        erase(Own, Input);
    return Own.empty() ? valueOf(Bytes) : std::nullopt;
  }

  void addNumber(ArgumentSlot Slot, const Term &Value) {
    if (std::optional<uint64_t> Number = valueOf(Value)) {
      Made.Arguments.push_back(
          {Slot, unsigned(divideCeil(Value.bits(), 8)), Number, std::nullopt});
    } else if (Value.bits() == 64) {
      // The host passes two members of a small struct in one register.
      addNumber(Slot, resized(Value, 32));
      addNumber({Slot.Position, Slot.Offset + 4},
                resized(apply(Op::LShr, Value, Value.like(32)), 32));
    }
  }

  void addPointer(const PassedPointer &Passed) {
    Buffer &Into = Made.Buffers.emplace_back();
    Into.IsOnHost = Passed.Into == Allocator::Host;
    // A handle, such as a stream, counts as an allocation of nothing.
    std::optional<uint64_t> Bytes =
        Passed.Bytes ? sizeOf(Launch.Values.term(*Passed.Bytes)) : std::nullopt;
    // A negative size fails, and leaves the pointer unknown.
    if (Passed.Into == Allocator::Device && Bytes != 0U &&
        Bytes <= uint64_t{INT64_MAX})
      Into = {Bytes, AllocationAlignment};
    std::optional<uint64_t> Offset = valueOf(Launch.Values.term(Passed.Offset));
    Made.Arguments.push_back({Passed.Slot, 8,
                              Passed.Into == Allocator::Unknown ? 0 : Offset,
                              Made.Buffers.size() - 1});
  }

  LaunchOnArch &Launch;
  const Assignment &Values;
  Scenario Made;
};

} // namespace

Scenario scenarioOf(LaunchOnArch &Launch, const Assignment &Values) {
  return ScenarioBuilder(Launch, Values).build();
}

} // namespace rure
