// What one block of a kernel costs, and what two common cures would save.

#ifndef RURE_ANALYSIS_BLOCKCOSTS_H
#define RURE_ANALYSIS_BLOCKCOSTS_H

#include "rure/Simulation/Simulation.h"

#include <cmath>

namespace rure {

/// What a block asks of each part of a multiprocessor, in cycles. It is a rough
/// measure of which part holds the block back, and no prediction of a time.
struct Load {
  double Issue = 0, L1 = 0, Memory = 0;

  /// The parts overlap, though not in full.
  double cycles() const { return std::hypot(Issue, L1, Memory); }
};

/// The requests of one place in the source, to one object.
struct SiteCost {
  Reg At = 0;
  /// As Fault::Object.
  unsigned Object = 0;
  bool Writes = false, IsShared = false;
  unsigned Bytes = 0;
  /// As in AccessCost.
  double Requests = 0, Cost = 0, Ideal = 0;

  /// The costliest request, and two of its threads that show why.
  struct {
    unsigned Cost = 0, Ideal = 0;
    std::array<unsigned, 2> Threads{};
    std::array<int64_t, 2> Offsets{};
  } Worst;

  double excess() const { return Cost - Ideal; }
};

/// So many unused bytes after each row of a shared array.
struct Padding {
  unsigned Object = 0;
  uint64_t RowBytes = 0, ExtraBytes = 0;
  /// Of Load::L1.
  double Saved = 0;
  /// The most wavefronts that a request to the array then takes over its ideal.
  unsigned WorstExcess = 0;
};

/// The block with x and another axis exchanged, in the kernel and the launch.
struct AxisSwap {
  unsigned Axis = 0;
  Load Needs;
  std::vector<SiteCost> Sites;
};

struct BlockCosts {
  /// In the order of the code.
  std::vector<SiteCost> Sites;
  Load Needs;
  /// Those that cure most of an array's conflicts; the best first.
  std::vector<Padding> Paddings;
  /// The best, if one saves sectors.
  std::optional<AxisSwap> Swap;

  /// For each shared array with rows, a digest of the rows and columns that the
  /// threads use, in order. Nothing if one of those is unknown.
  std::map<std::string, std::optional<uint64_t>> Elements;
  /// A thread writes global memory that another uses.
  bool SharesGlobalMemory = false;
  /// Every thread was run to its end. Without that, the rest is empty.
  bool IsFollowed = false;
  /// As in Trace.
  bool RanOut = false;
  /// Each loop has a known count.
  bool IsTimeKnown = false;
  /// So has each branch its way, and each access its address.
  bool IsComplete = false;
  uint64_t Steps = 0;
};

/// The size of the block must be known.
BlockCosts costsOfBlock(const KernelCode &Code, const Scenario &Launch,
                        const Coordinates &Block);

} // namespace rure

#endif // RURE_ANALYSIS_BLOCKCOSTS_H
