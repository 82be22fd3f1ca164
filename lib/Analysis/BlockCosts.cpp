#include "rure/Analysis/BlockCosts.h"

#include "Columns.h"
#include "Requests.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace llvm;

namespace rure {
namespace {

/// A multiprocessor's share of what large GPUs move in a cycle. A write goes
/// through to the L2 cache each time.
constexpr double OperationsPerCycle = 128, CyclesPerNewSector = 2,
                 CyclesPerWrittenSector = 1, CyclesPerUnknownAccess = 0.5;

std::vector<Request> merged(const KernelCode &Code, std::vector<Request> All,
                            Merging How) {
  mergeNeighbours(Code, All, How);
  return All;
}

std::vector<SiteCost> sitesOf(const KernelCode &Code, ArrayRef<Request> All) {
  MapVector<std::tuple<unsigned, unsigned, unsigned>, SiteCost> Sites;
  for (const Request &Each : All) {
    SiteCost &Site = Sites[{Code[Each.At].Site, Each.Object, Each.Writes}];
    RequestCost Own = costOf(Each);
    if (Site.Requests == 0 ||
        Own.Actual - Own.Ideal > Site.Worst.Cost - Site.Worst.Ideal) {
      auto [A, B] = Own.Lanes;
      unsigned First = Each.Warp * RequestLanes;
      Site.At = Each.At;
      Site.Bytes = Each.Bytes;
      Site.Worst = {Own.Actual,
                    Own.Ideal,
                    {First + A, First + B},
                    {Each.Offsets[A], Each.Offsets[B]}};
    }
    Site.Object = Each.Object;
    Site.Writes = Each.Writes;
    Site.IsShared = Each.IsShared;
    Site.Requests += Each.Weight;
    Site.Cost += Each.Weight * Own.Actual;
    Site.Ideal += Each.Weight * Own.Ideal;
  }
  auto Found = make_second_range(Sites);
  std::vector<SiteCost> Sorted(Found.begin(), Found.end());
  std::ranges::sort(Sorted, {}, [](const SiteCost &Each) {
    return std::tie(Each.At, Each.Writes, Each.Object);
  });
  return Sorted;
}

/// \p Fixed is what does not depend on how the threads form warps.
Load loadOf(const KernelCode &Code, const std::vector<Request> &All,
            Load Fixed) {
  for (const Request &Each : merged(Code, All, Merging::AcrossIterations)) {
    RequestCost Own = costOf(Each);
    Fixed.L1 += Each.Weight * Own.Passes;
    if (Each.Writes && !Each.IsShared)
      Fixed.Memory += Each.Weight * Own.Actual * CyclesPerWrittenSector;
  }
  return Fixed;
}

double sectorsOf(ArrayRef<SiteCost> Sites) {
  double Sum = 0;
  for (const SiteCost &Each : Sites)
    Sum += Each.IsShared ? 0 : Each.Cost;
  return Sum;
}

class CostReader {
public:
  CostReader(const KernelCode &Code, const Scenario &Launch, AccessLog Made)
      : Code(Code), Launch(Launch), Log(std::move(Made)),
        WasRun(Code.Instructions.size()) {}

  BlockCosts read() {
    Result.Steps = Log.Steps;
    Result.RanOut = Log.RanOut;
    if (!Log.IsComplete)
      return Result;
    Result.IsFollowed = true;
    Result.IsTimeKnown = !Log.HasUnknownLoop;
    Result.IsComplete = !Log.HasUnknownBranch;
    Fixed.Issue = Log.Operations / OperationsPerCycle;
    readThreads();
    noteAccessesNotRun();
    std::vector<Request> All = requestsOf(Code, Log, placesWithSwapped(0));
    Result.Sites = sitesOf(Code, merged(Code, All, Merging::WithinIteration));
    Result.Needs = loadOf(Code, All, Fixed);
    for (auto [Index, Array] : enumerate(Code.Objects))
      if (isShared(Array.In))
        tryPaddings(Index, All);
    std::ranges::sort(Result.Paddings, {}, [](const Padding &Each) {
      return std::tuple(-Each.Saved, Each.ExtraBytes, Each.Object);
    });
    for (unsigned Axis : {1, 2})
      trySwap(Axis);
    return std::move(Result);
  }

private:
  const MemoryObject *sharedArray(std::optional<unsigned> Object) const {
    return Object && *Object < Code.Objects.size() &&
                   isShared(Code.Objects[*Object].In)
               ? &Code.Objects[*Object]
               : nullptr;
  }

  /// 0 for an array of one dimension.
  static uint64_t rowBytesOf(const MemoryObject &Array) {
    return Array.Strides.size() > 1 && Array.Bytes ? Array.Strides.end()[-2]
                                                   : 0;
  }

  void noteElement(const MemoryObject &Array, const LoggedAccess &Made) {
    int64_t Row = rowBytesOf(Array);
    if (Row == 0)
      return;
    std::optional<uint64_t> &Digest =
        Result.Elements.try_emplace(Array.Name, 0).first->second;
    if (!Digest || !Made.Offset)
      return Digest.reset();
    // The multiplier of FNV-1a.
    for (int64_t Part : {*Made.Offset / Row, *Made.Offset % Row})
      Digest = (*Digest ^ Part) * 0x100000001B3 + 1;
  }

  /// Another block or input may come to them, and run off the end of a row.
  void noteAccessesNotRun() {
    for (Reg Id : seq(Code.firstUniform())) {
      if (!Code[Id].accessesMemory() || WasRun[Id])
        continue;
      for (Reg Address : Code[Id].addresses())
        if (std::optional<Reg> Base = Code.baseOf(Address);
            Base && Code[*Base].Kind == Opcode::Address)
          if (const MemoryObject *Array = sharedArray(Code[*Base].Index);
              Array && rowBytesOf(*Array) != 0 &&
              !staysInRow(Code, Launch, Address, rowBytesOf(*Array)))
            Result.Elements[Array->Name].reset();
    }
  }

  void readThreads() {
    using Place = std::pair<unsigned, int64_t>;
    DenseSet<std::pair<Place, unsigned>> Sectors;
    struct Users {
      unsigned First;
      bool AreSeveral = false, Write = false;
    };
    DenseMap<Place, Users> Used;
    for (auto [Thread, Accesses] : enumerate(Log.ByThread))
      for (const LoggedAccess &Each : Accesses) {
        Result.IsComplete &= Each.Offset.has_value();
        WasRun.set(Each.At);
        if (const MemoryObject *Array = sharedArray(Each.Object)) {
          noteElement(*Array, Each);
          if (!Each.Offset || !Each.IsCertain)
            Fixed.L1 += Each.Weight / RequestLanes;
          continue;
        }
        if (!Each.Offset) {
          Fixed.Memory += Each.Weight * CyclesPerUnknownAccess;
          continue;
        }
        if (Sectors
                .insert(
                    {{*Each.Object, *Each.Offset / SectorBytes}, Each.Writes})
                .second)
          Fixed.Memory += Each.Weight * CyclesPerNewSector;
        Users &By = Used.try_emplace({*Each.Object, *Each.Offset},
                                     Users{unsigned(Thread)})
                        .first->second;
        By.AreSeveral |= By.First != Thread;
        By.Write |= Each.Writes;
        Result.SharesGlobalMemory |= By.AreSeveral && By.Write;
      }
  }

  /// The rank that each thread has once x and \p Axis have changed places.
  std::vector<unsigned> placesWithSwapped(unsigned Axis) const {
    std::array Size{*Launch.Block[0], *Launch.Block[1], *Launch.Block[2]};
    std::array Swapped = Size;
    std::swap(Swapped[0], Swapped[Axis]);
    std::vector<unsigned> Places;
    for (unsigned Rank : seq(*Launch.threads())) {
      std::array Index{Rank % Size[0], Rank / Size[0] % Size[1],
                       Rank / Size[0] / Size[1]};
      std::swap(Index[0], Index[Axis]);
      Places.push_back(Index[0] +
                       Swapped[0] * (Index[1] + Swapped[1] * Index[2]));
    }
    return Places;
  }

  void trySwap(unsigned Axis) {
    // A warp operation depends on which threads form the warp.
    if (Launch.Block[Axis] == 1U || Code.has(Opcode::Warp) ||
        !Code.reads(SpecialRegister::ThreadIndex, Axis) ||
        none_of(Result.Sites, [](const SiteCost &Each) {
          return !Each.IsShared && Each.Cost >= 2 * Each.Ideal;
        }))
      return;
    std::vector<Request> All = requestsOf(Code, Log, placesWithSwapped(Axis));
    AxisSwap Made{Axis, loadOf(Code, All, Fixed),
                  sitesOf(Code, merged(Code, All, Merging::WithinIteration))};
    // In a transpose, what one side gains the other loses.
    if (3 * sectorsOf(Made.Sites) <= 2 * sectorsOf(Result.Sites) &&
        (!Result.Swap || Made.Needs.cycles() < Result.Swap->Needs.cycles()))
      Result.Swap = std::move(Made);
  }

  /// Without rows of its own, an array has those that its threads step by.
  static uint64_t rowBytesSeenIn(const SiteCost &Site) {
    return std::max<uint64_t>(
        LineBytes, std::abs(Site.Worst.Offsets[1] - Site.Worst.Offsets[0]));
  }

  void tryPaddings(unsigned Object, ArrayRef<Request> All) {
    constexpr unsigned MostUnits = 8;
    const MemoryObject &Array = Code.Objects[Object];
    const SiteCost *Hottest = nullptr;
    double Excess = 0;
    for (const SiteCost &Each : Result.Sites)
      if (Each.Object == Object && Each.excess() > 0) {
        Excess += Each.excess();
        if (!Hottest || Each.excess() > Hottest->excess())
          Hottest = &Each;
      }
    if (!Hottest)
      return;
    std::vector<Request> Own;
    copy_if(All, std::back_inserter(Own),
            [&](const Request &Each) { return Each.Object == Object; });
    uint64_t Row = rowBytesOf(Array), Unit = BankBytes;
    if (Row != 0)
      Unit = std::lcm(Unit, Array.Strides.back());
    else
      Row = rowBytesSeenIn(*Hottest);
    for (const Request &Each : Own)
      Unit = std::lcm(Unit, Each.Bytes);
    // The first element of an array is promised the alignment of the whole.
    for (const Request &Each : Own)
      if (any_of(Each.Offsets, [&](uint64_t Offset) { return Offset >= Row; }))
        Unit = std::lcm(Unit, Each.Alignment);
    double Before = loadOf(Code, Own, {}).L1;
    for (uint64_t Units = 1; Units <= MostUnits; Units *= 2)
      tryPadding({Object, Row, Units * Unit, Before}, Own, Excess);
  }

  /// Padding::Saved comes as the load without any.
  void tryPadding(Padding Made, std::vector<Request> Own, double Excess) {
    for (Request &Each : Own)
      for (int64_t &Offset : Each.Offsets)
        Offset += Offset / int64_t(Made.RowBytes) * Made.ExtraBytes;
    Made.Saved -= loadOf(Code, Own, {}).L1;
    double Left = 0;
    for (const SiteCost &Each : sitesOf(
             Code, merged(Code, std::move(Own), Merging::WithinIteration))) {
      Left += Each.excess();
      Made.WorstExcess =
          std::max(Made.WorstExcess, Each.Worst.Cost - Each.Worst.Ideal);
    }
    if (3 * Left <= Excess && Made.Saved > 0)
      Result.Paddings.push_back(Made);
  }

  const KernelCode &Code;
  const Scenario &Launch;
  AccessLog Log;
  BitVector WasRun;
  Load Fixed;
  BlockCosts Result;
};

} // namespace

BlockCosts costsOfBlock(const KernelCode &Code, const Scenario &Launch,
                        const Coordinates &Block) {
  return CostReader(Code, Launch, logAccesses(Code, Launch, Block)).read();
}

} // namespace rure
