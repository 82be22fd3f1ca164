// What a warp asks of memory with one instruction, and what that costs on every
// architecture from sm_50 on.

#ifndef RURE_LIB_ANALYSIS_REQUESTS_H
#define RURE_LIB_ANALYSIS_REQUESTS_H

#include "rure/Simulation/AccessLog.h"

namespace rure {

inline constexpr unsigned RequestLanes = 32, BankBytes = 4, SectorBytes = 32,
                          LineBytes = 128;

struct Request {
  Reg At = 0;
  unsigned Object = 0, Warp = 0;
  /// As in LoggedAccess.
  uint32_t Iterations = 0, Interval = 0;
  unsigned Bytes = 0, Alignment = 1;
  bool Writes = false, IsShared = false;
  double Weight = 0;
  /// A bit for each lane that takes part. The others' offsets are 0.
  uint32_t Lanes = 0;
  std::array<int64_t, RequestLanes> Offsets{};

  bool has(unsigned Lane) const { return Lanes >> Lane & 1; }
};

/// The loads and stores that surely happen, at known addresses. \p Places gives
/// each thread of the log its rank in the block.
std::vector<Request> requestsOf(const KernelCode &Code, const AccessLog &Log,
                                llvm::ArrayRef<unsigned> Places);

enum class Merging {
  /// The members of a vector, and neighbours in a shared array.
  WithinIteration,
  /// Also what unrolling a loop brings together in shared memory.
  AcrossIterations,
};

/// Joins the requests that compilers make one wider instruction of.
void mergeNeighbours(const KernelCode &Code, std::vector<Request> &All,
                     Merging How);

struct RequestCost {
  /// Wavefronts of shared memory, or sectors of global memory.
  unsigned Actual = 0, Ideal = 0;
  /// The passes through the L1 cache, which holds shared memory too.
  unsigned Passes = 0;
  /// Two that add to the cost: they share a bank, or are next to each other and
  /// share no sector.
  std::pair<unsigned, unsigned> Lanes = {};
};

RequestCost costOf(const Request &Made);

} // namespace rure

#endif // RURE_LIB_ANALYSIS_REQUESTS_H
