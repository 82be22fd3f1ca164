// Tells which steps of a run are under way, and how long each took.

#ifndef RURE_SUPPORT_STEPCLOCK_H
#define RURE_SUPPORT_STEPCLOCK_H

#include <chrono>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace rure {

struct StepTime {
  std::string File, Name;
  /// By the wall clock, without the steps inside it.
  double Seconds = 0;
};

/// Thread-safe.
class StepClock {
  struct Running {
    StepTime Step;
    std::chrono::steady_clock::time_point Start;
  };

public:
  /// Times a step while it lives. The steps of one thread nest.
  class Scope {
  public:
    /// Does nothing without a clock.
    Scope(StepClock *Clock, std::string File, std::string Name);
    Scope(const Scope &) = delete;
    ~Scope();

  private:
    StepClock *Clock;
    std::list<Running>::iterator Own;
    Scope *Outer = nullptr;
    double SecondsInside = 0;
  };

  /// The step that started first, with its time so far.
  std::optional<StepTime> longestRunning() const;
  std::vector<StepTime> finished() const;

private:
  mutable std::mutex Lock;
  /// In the order of their starts.
  std::list<Running> Started;
  std::vector<StepTime> Finished;
};

} // namespace rure

#endif // RURE_SUPPORT_STEPCLOCK_H
