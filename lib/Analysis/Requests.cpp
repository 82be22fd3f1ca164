#include "Requests.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

constexpr unsigned Banks = 32, WidestRequest = 16;

std::vector<Request> requestsOf(const KernelCode &Code, const AccessLog &Log,
                                ArrayRef<unsigned> Places) {
  std::vector<Request> All;
  DenseMap<std::tuple<Reg, uint32_t, unsigned, unsigned>, size_t> Index;
  for (auto [Accesses, Place] : zip_equal(Log.ByThread, Places))
    for (const LoggedAccess &Each : Accesses) {
      if (!Each.IsCertain || !Each.Offset ||
          Code[Each.At].Kind == Opcode::Atomic)
        continue;
      const MemoryObject *Variable = *Each.Object < Code.Objects.size()
                                         ? &Code.Objects[*Each.Object]
                                         : nullptr;
      // Such a variable is mostly a table in constant memory.
      if (Variable && !isShared(Variable->In) && Variable->Bytes <= 1U << 16)
        continue;
      unsigned Warp = Place / RequestLanes, Lane = Place % RequestLanes;
      auto [Known, IsNew] = Index.try_emplace(
          {Each.At, Each.Iterations, Warp << 1 | Each.Writes, *Each.Object},
          All.size());
      if (IsNew)
        All.push_back({Each.At, *Each.Object, Warp, Each.Iterations,
                       Each.Interval, Each.Bytes, Each.Alignment, Each.Writes,
                       Variable && isShared(Variable->In)});
      Request &Made = All[Known->second];
      Made.Weight = std::max<double>(Made.Weight, Each.Weight);
      Made.Lanes |= 1U << Lane;
      Made.Offsets[Lane] = *Each.Offset;
    }
  return All;
}

void mergeNeighbours(const KernelCode &Code, std::vector<Request> &All,
                     Merging How) {
  auto KeyOf = [&](const Request &Each, int64_t Shift) {
    std::array<int64_t, RequestLanes> Offsets = Each.Offsets;
    for (unsigned Lane = 0; Lane != RequestLanes; ++Lane)
      Offsets[Lane] += Each.has(Lane) ? Shift : 0;
    bool AnyIteration = Each.IsShared && How == Merging::AcrossIterations;
    // The top bits are DenseMap's own.
    return hash_combine(Code.blockOf(Each.At), Each.Object, Each.Warp,
                        Each.Interval, Each.Writes, Each.Lanes,
                        AnyIteration ? 0 : Each.Iterations,
                        hash_combine_range(Offsets)) >>
           1;
  };
  for (unsigned Bytes = 1; Bytes != WidestRequest; Bytes *= 2) {
    DenseMap<size_t, SmallVector<Request *, 1>> Starts;
    for (Request &Each : All)
      if (Each.Bytes == Bytes && !Code[Each.At].IsVolatile &&
          // Only in shared memory does the compiler know where an array lies.
          (Each.IsShared || Each.Alignment > Bytes) &&
          all_of(Each.Offsets,
                 [&](int64_t Offset) { return Offset % (2 * Bytes) == 0; }))
        Starts[KeyOf(Each, Bytes)].push_back(&Each);
    if (Starts.empty())
      continue;
    for (Request &Each : All)
      if (auto Before =
              Each.Bytes == Bytes ? Starts.find(KeyOf(Each, 0)) : Starts.end();
          Before != Starts.end() && !Before->second.empty()) {
        Before->second.pop_back_val()->Bytes *= 2;
        Each.Bytes = 0;
      }
    erase_if(All, [](const Request &Each) { return Each.Bytes == 0; });
  }
}

/// Whether each lane has the address of the one that is \p Distance away.
static bool comesInPairs(const Request &Made, unsigned Distance) {
  return all_of(seq(RequestLanes), [&](unsigned Lane) {
    unsigned Other = Lane ^ Distance;
    return !Made.has(Lane) || !Made.has(Other) ||
           Made.Offsets[Lane] == Made.Offsets[Other];
  });
}

/// A wavefront serves 128 bytes, so the lanes of a wide request go in groups.
static RequestCost sharedCostOf(const Request &Made) {
  unsigned Words = divideCeil(Made.Bytes, BankBytes), Group = Banks / Words;
  if (Words > 1 && !Made.Writes &&
      (comesInPairs(Made, 1) || comesInPairs(Made, 2)))
    Group *= 2;
  RequestCost Cost;
  unsigned Worst = 1;
  for (unsigned First = 0; First != RequestLanes; First += Group) {
    // A wide access is aligned, so its first word tells all its banks.
    std::array<SmallVector<unsigned, 4>, Banks> InBank;
    auto WordOf = [&](unsigned Lane) {
      return uint64_t(Made.Offsets[Lane]) / BankBytes;
    };
    unsigned Deepest = 0;
    for (unsigned Lane = First; Lane != First + Group; ++Lane) {
      SmallVector<unsigned, 4> &Others = InBank[WordOf(Lane) % Banks];
      if (!Made.has(Lane) || any_of(Others, [&](unsigned Other) {
            return WordOf(Other) == WordOf(Lane);
          }))
        continue;
      Others.push_back(Lane);
      Deepest = std::max<unsigned>(Deepest, Others.size());
      if (Others.size() > Worst) {
        Worst = Others.size();
        Cost.Lanes = {Others[0], Others[1]};
      }
    }
    Cost.Actual += Deepest;
    Cost.Ideal += Deepest != 0;
  }
  Cost.Passes = Cost.Actual;
  return Cost;
}

static RequestCost globalCostOf(const Request &Made) {
  RequestCost Cost;
  SmallVector<uint64_t, RequestLanes> Starts;
  std::optional<unsigned> Before;
  for (unsigned Lane = 0; Lane != RequestLanes; ++Lane) {
    if (!Made.has(Lane))
      continue;
    Starts.push_back(Made.Offsets[Lane]);
    if (Before && Cost.Lanes.second == 0 &&
        std::abs(Made.Offsets[Lane] - Made.Offsets[*Before]) > Made.Bytes)
      Cost.Lanes = {*Before, Lane};
    Before = Lane;
  }
  sort(Starts);
  auto CountUnits = [&](uint64_t Bytes) {
    Starts.erase(
        unique(Starts,
               [&](uint64_t A, uint64_t B) { return A / Bytes == B / Bytes; }),
        Starts.end());
    return Starts.size();
  };
  Cost.Ideal = divideCeil(CountUnits(1) * Made.Bytes, SectorBytes);
  Cost.Actual = CountUnits(SectorBytes);
  Cost.Passes = CountUnits(LineBytes);
  return Cost;
}

RequestCost costOf(const Request &Made) {
  return Made.IsShared ? sharedCostOf(Made) : globalCostOf(Made);
}

} // namespace rure
