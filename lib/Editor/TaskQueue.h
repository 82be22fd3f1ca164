// Runs the worker's tasks one at a time, each in a process of its own, which
// is started ahead of its task.

#ifndef RURE_LIB_EDITOR_TASKQUEUE_H
#define RURE_LIB_EDITOR_TASKQUEUE_H

#include "Channel.h"
#include "Worker.h"

#include <chrono>
#include <functional>
#include <list>

namespace rure::editor {

struct Task {
  /// A task takes the place of a waiting or running one with the same key.
  std::string Key;
  Request Asked;
  /// Called on the queue's thread, with no lock held, for an early reply too. A
  /// reply may still come just after its task was replaced.
  std::function<void(Reply)> OnReply;
  std::chrono::steady_clock::time_point NotBefore = {};
};

/// Thread-safe.
class TaskQueue {
public:
  explicit TaskQueue(std::vector<std::string> WorkerCommand);
  /// Ends the running task, and waits until it has cleaned up.
  ~TaskQueue();

  /// A running task makes way, and is started again afterwards.
  void addFirst(Task Urgent);
  void addLast(Task Later);
  void cancel(llvm::StringRef Key);

private:
  void serve();
  llvm::Expected<Reply> run(const Task &Next,
                            std::unique_lock<std::mutex> &Guard);
  void remove(llvm::StringRef Key);
  void interrupt();

  std::vector<std::string> WorkerCommand;
  std::mutex Lock;
  std::condition_variable Changed;
  std::list<Task> Waiting;
  /// Nothing once its answer is no longer wanted.
  std::optional<Task> Running;
  Child *Worker = nullptr;
  /// Loaded, and waiting for a request. Only the queue's thread uses it.
  std::unique_ptr<Child> Spare;
  bool IsStopping = false;
  std::thread Server;
};

} // namespace rure::editor

#endif // RURE_LIB_EDITOR_TASKQUEUE_H
