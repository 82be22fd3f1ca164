// Shows on a terminal how far a long run is.

#ifndef RURE_TOOLS_RURE_TIDY_PROGRESSLINE_H
#define RURE_TOOLS_RURE_TIDY_PROGRESSLINE_H

#include "rure/Engine/Engine.h"

#include <chrono>

namespace rure {

/// Says nothing for the first second, and wipes its line after each stage.
class ProgressLine {
public:
  void operator()(const Progress &Now) {
    if (std::chrono::steady_clock::now() - Start < std::chrono::seconds(1))
      return;
    llvm::errs() << "\r\x1b[K";
    if (Now.Done != Now.Total)
      llvm::errs() << "rure-tidy: " << Now.Stage << ", " << Now.Done << " of "
                   << Now.Total;
  }

private:
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
};

} // namespace rure

#endif // RURE_TOOLS_RURE_TIDY_PROGRESSLINE_H
