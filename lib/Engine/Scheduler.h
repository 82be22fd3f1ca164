// Runs the steps of a run in parallel, and tells how far it is.

#ifndef RURE_LIB_ENGINE_SCHEDULER_H
#define RURE_LIB_ENGINE_SCHEDULER_H

#include "rure/Engine/Engine.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ThreadPool.h"

namespace rure {

/// The threads that all the steps share. Thread-safe.
class Workers {
public:
  explicit Workers(const RunOptions &Options)
      : Tell(Options.OnProgress),
        Pool(llvm::hardware_concurrency(Options.Jobs)) {}

  unsigned size() const { return Pool.getMaxConcurrency(); }

  /// Does \p Work for each number below \p Count, on this thread and on any
  /// that is idle.
  void share(size_t Count, llvm::function_ref<void(size_t)> Work);

  /// Runs \p Work while no progress is shown.
  void interrupt(llvm::function_ref<void()> Work);

private:
  friend class Scheduler;
  void count(unsigned Progress::*Counter, llvm::StringRef Stage = "");

  std::function<void(const Progress &)> Tell;
  std::mutex Lock;
  Progress Now;
  llvm::DefaultThreadPool Pool;
};

/// Some of the steps, which can be waited for apart from the others.
class Scheduler {
public:
  explicit Scheduler(Workers &All) : All(All), Steps(All.Pool) {}

  /// Names the steps that follow. None may be running.
  void begin(llvm::StringRef Name) { Stage = Name; }

  /// Steps start in the order in which they are given. Thread-safe.
  template <typename Step> auto async(Step Work) {
    All.count(&Progress::Total, Stage);
    return Steps.async([this, Work = std::move(Work)] {
      llvm::scope_exit Finished([this] { All.count(&Progress::Done); });
      return Work();
    });
  }
  void wait() { Steps.wait(); }

private:
  Workers &All;
  llvm::StringRef Stage;
  llvm::ThreadPoolTaskGroup Steps;
};

} // namespace rure

#endif // RURE_LIB_ENGINE_SCHEDULER_H
