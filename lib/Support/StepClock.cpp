#include "rure/Support/StepClock.h"

#include <utility>

namespace rure {

using Clocked = std::chrono::steady_clock;

static thread_local StepClock::Scope *Innermost = nullptr;

static double secondsSince(Clocked::time_point Start) {
  return std::chrono::duration<double>(Clocked::now() - Start).count();
}

StepClock::Scope::Scope(StepClock *Clock, std::string File, std::string Name)
    : Clock(Clock) {
  if (!Clock)
    return;
  Outer = std::exchange(Innermost, this);
  std::lock_guard Guard(Clock->Lock);
  Own = Clock->Started.insert(
      Clock->Started.end(),
      {{std::move(File), std::move(Name)}, Clocked::now()});
}

StepClock::Scope::~Scope() {
  if (!Clock)
    return;
  double Seconds = secondsSince(Own->Start);
  Innermost = Outer;
  if (Outer)
    Outer->SecondsInside += Seconds;
  std::lock_guard Guard(Clock->Lock);
  Clock->Finished.push_back(std::move(Own->Step));
  Clock->Finished.back().Seconds = Seconds - SecondsInside;
  Clock->Started.erase(Own);
}

std::optional<StepTime> StepClock::longestRunning() const {
  std::lock_guard Guard(Lock);
  if (Started.empty())
    return std::nullopt;
  StepTime Step = Started.front().Step;
  Step.Seconds = secondsSince(Started.front().Start);
  return Step;
}

std::vector<StepTime> StepClock::finished() const {
  std::lock_guard Guard(Lock);
  return Finished;
}

} // namespace rure
