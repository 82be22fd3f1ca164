// Which of a kernel's work a launch does. Two launches that differ only in
// their sizes, and have the same coverage, compute the same.

#ifndef RURE_ANALYSIS_COVERAGE_H
#define RURE_ANALYSIS_COVERAGE_H

#include "rure/Analysis/LaunchOnArch.h"

namespace rure {

struct Coverage {
  /// Why another block may compute something else. Empty if it cannot.
  std::string Obstacle;
  /// Where the obstacle is, if that is not the launch.
  Location Where = {};
  /// By axis: the threads of the grid, or 0 if they do all the work there is,
  /// for every input.
  std::array<uint64_t, 3> Threads{};
  /// A thread may stride to a bound that is near the end of its type.
  bool StrideMayOverflow = false;
};

/// \p Axes has a bit for each one whose sizes are to change.
Coverage coverageOf(LaunchOnArch &Launch, unsigned Axes);

} // namespace rure

#endif // RURE_ANALYSIS_COVERAGE_H
