#include "Scheduler.h"

#include <latch>

using namespace llvm;

namespace rure {

void Workers::share(size_t Count, function_ref<void(size_t)> Work) {
  // A helper may start only after this has returned, and then finds no work.
  struct Shared {
    explicit Shared(size_t Count) : Left(static_cast<ptrdiff_t>(Count)) {}
    std::atomic<size_t> Next = 0;
    std::latch Left;
  };
  auto State = std::make_shared<Shared>(Count);
  auto Help = [State, Count, Work] {
    for (size_t Own = State->Next++; Own < Count; Own = State->Next++) {
      Work(Own);
      State->Left.count_down();
    }
  };
  for (size_t I = 1; I < std::min<size_t>(Count, size()); ++I)
    Pool.async(Help);
  Help();
  State->Left.wait();
}

void Workers::interrupt(function_ref<void()> Work) {
  std::lock_guard Guard(Lock);
  if (Tell)
    Tell({});
  Work();
  if (Tell)
    Tell(Now);
}

void Workers::count(unsigned Progress::*Counter, StringRef Stage) {
  std::lock_guard Guard(Lock);
  ++(Now.*Counter);
  if (!Stage.empty())
    Now.Stage = Stage;
  if (Tell)
    Tell(Now);
}

} // namespace rure
