// Runs one block of a kernel for what it costs: which addresses its threads
// use, and how often.

#ifndef RURE_SIMULATION_ACCESSLOG_H
#define RURE_SIMULATION_ACCESSLOG_H

#include "rure/Simulation/Simulation.h"

namespace rure {

struct LoggedAccess {
  Reg At = 0;
  /// As Fault::Object; nothing where that is unknown.
  std::optional<unsigned> Object;
  std::optional<int64_t> Offset;
  /// Equal for the threads that are in the same iteration of every loop.
  uint32_t Iterations = 0;
  /// How many barriers of the block have passed.
  uint32_t Interval = 0;
  /// How many accesses it stands for, as the middle of a long loop is skipped.
  float Weight = 1;
  uint8_t Bytes = 0;
  /// That which the code promises.
  uint8_t Alignment = 1;
  bool Writes = false;
  /// No branch on an unknown value leads to it.
  bool IsCertain = false;
};

struct AccessLog {
  /// By a thread's rank, in order. Only shared and global memory count.
  std::vector<std::vector<LoggedAccess>> ByThread;
  /// An estimate of the instructions of all threads.
  double Operations = 0;
  /// As in Trace.
  bool IsComplete = false, RanOut = false, HasUnknownBranch = false;
  /// Some loop may run any number of times.
  bool HasUnknownLoop = false;
  uint64_t Steps = 0;
};

/// The size of the block must be known.
AccessLog logAccesses(const KernelCode &Code, const Scenario &Launch,
                      const Coordinates &Block);

} // namespace rure

#endif // RURE_SIMULATION_ACCESSLOG_H
