#include "ProgressLine.h"

#include "rure/Support/Text.h"

using namespace llvm;

namespace rure {

static constexpr StringLiteral Wipe = "\r\x1b[K";

ProgressLine::ProgressLine(std::shared_ptr<const StepClock> Clock,
                           bool IsTerminal, unsigned Seconds)
    : Clock(std::move(Clock)), IsTerminal(IsTerminal), Interval(Seconds),
      Ticker([this](const std::stop_token &Stop) { tick(Stop); }) {}

ProgressLine::~ProgressLine() {
  Ticker.request_stop();
  Ticker.join();
  update({});
}

void ProgressLine::update(const Progress &Now) {
  std::lock_guard Guard(Lock);
  Latest = Now;
  if (Now.Done == Now.Total && std::exchange(IsShown, false))
    errs() << Wipe;
}

void ProgressLine::tick(const std::stop_token &Stop) {
  std::unique_lock Guard(Lock);
  while (!Stopped.wait_for(Guard, Stop, Interval,
                           [&] { return Stop.stop_requested(); }))
    if (Latest.Done != Latest.Total)
      draw();
}

void ProgressLine::draw() {
  std::string Line = formatv("rure-tidy: {0}, {1} of {2}", Latest.Stage,
                             Latest.Done, Latest.Total);
  if (std::optional<StepTime> Slowest = Clock->longestRunning())
    Line +=
        formatv("; {0:F0} s in {1}: {2}", Slowest->Seconds,
                printable(sys::path::filename(Slowest->File)), Slowest->Name);
  if (!IsTerminal) {
    errs() << Line << '\n';
    return;
  }
  // A line that wraps could not be wiped, so wrapping is off while it is drawn.
  errs() << Wipe << "\x1b[?7l" << Line << "\x1b[?7h";
  IsShown = true;
}

} // namespace rure
