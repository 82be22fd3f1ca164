// Shows how far a long run is, on a terminal or in a log.

#ifndef RURE_TOOLS_RURE_TIDY_PROGRESSLINE_H
#define RURE_TOOLS_RURE_TIDY_PROGRESSLINE_H

#include "rure/Engine/Engine.h"

#include <condition_variable>
#include <thread>

namespace rure {

/// Speaks by the clock, so that a short run says nothing and a stuck one still
/// does. On a terminal it keeps to one line, which it wipes when a stage ends,
/// before any finding is printed.
class ProgressLine {
public:
  ProgressLine(std::shared_ptr<const StepClock> Clock, bool IsTerminal,
               unsigned Seconds);
  ~ProgressLine();

  /// Thread-safe.
  void update(const Progress &Now);

private:
  void tick(const std::stop_token &Stop);
  void draw();

  std::shared_ptr<const StepClock> Clock;
  bool IsTerminal;
  std::chrono::seconds Interval;
  std::mutex Lock;
  std::condition_variable_any Stopped;
  Progress Latest;
  bool IsShown = false;
  std::jthread Ticker;
};

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_PROGRESSLINE_H
