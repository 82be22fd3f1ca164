#include "TaskQueue.h"

#include "rure/Support/Text.h"

using namespace llvm;

namespace rure::editor {

TaskQueue::TaskQueue(std::vector<std::string> WorkerCommand)
    : WorkerCommand(std::move(WorkerCommand)), Server(&TaskQueue::serve, this) {
}

TaskQueue::~TaskQueue() {
  {
    std::lock_guard Guard(Lock);
    IsStopping = true;
    interrupt();
    Changed.notify_one();
  }
  Server.join();
}

void TaskQueue::addFirst(Task Urgent) {
  std::lock_guard Guard(Lock);
  remove(Urgent.Key);
  if (Running)
    Waiting.push_front(*Running);
  interrupt();
  Waiting.push_front(std::move(Urgent));
  Changed.notify_one();
}

void TaskQueue::addLast(Task Later) {
  std::lock_guard Guard(Lock);
  remove(Later.Key);
  Waiting.push_back(std::move(Later));
  Changed.notify_one();
}

void TaskQueue::cancel(StringRef Key) {
  std::lock_guard Guard(Lock);
  remove(Key);
}

void TaskQueue::remove(StringRef Key) {
  Waiting.remove_if([&](const Task &Each) { return Each.Key == Key; });
  if (Running && Running->Key == Key)
    interrupt();
}

void TaskQueue::interrupt() {
  Running.reset();
  if (Worker)
    Worker->Input.close();
}

void TaskQueue::serve() {
  std::unique_lock Guard(Lock);
  while (!IsStopping) {
    if (Waiting.empty()) {
      Changed.wait(Guard);
    } else if (auto Due = Waiting.front().NotBefore;
               Due > std::chrono::steady_clock::now()) {
      Changed.wait_until(Guard, Due);
    } else {
      Task Next = std::move(Waiting.front());
      Waiting.pop_front();
      Running = Next;
      Reply Answer;
      if (Error Failure = run(Next, Guard).moveInto(Answer))
        Answer.Found.Problem = validUTF8(toString(std::move(Failure)));
      bool IsWanted = std::exchange(Running, std::nullopt).has_value();
      Guard.unlock();
      if (IsWanted)
        Next.OnReply(std::move(Answer));
      Guard.lock();
    }
  }
  if (Spare)
    consumeError(Spare->finish().takeError());
}

/// \p Guard is held before and after, and never while waiting.
Expected<Reply> TaskQueue::run(const Task &Next,
                               std::unique_lock<std::mutex> &Guard) {
  Guard.unlock();
  if (Spare && Spare->hasEnded())
    consumeError(std::exchange(Spare, nullptr)->finish().takeError());
  Expected<std::unique_ptr<Child>> Started =
      Spare ? std::move(Spare) : Child::start(WorkerCommand);
  if (Started)
    (*Started)->Input.sendVerbatim(serialize(Next.Asked));
  Guard.lock();
  if (!Started)
    return Started.takeError();
  Worker = Started->get();
  if (!Running)
    interrupt();

  Guard.unlock();
  std::string Answer;
  std::optional<Reply> Read;
  while (true) {
    Answer = expectedToOptional(receive((*Started)->Output)).value_or("");
    Read = expectedToOptional(deserialize<Reply>(Answer));
    if (!Read || !Read->Found.IsEarly)
      break;
    Next.OnReply(std::move(*Read));
  }
  Expected<int> Status = (*Started)->finish();
  Spare = expectedToOptional(Child::start(WorkerCommand)).value_or(nullptr);
  Guard.lock();
  Worker = nullptr;

  std::string Ending = Status ? "it ended with status " + itostr(*Status)
                              : toString(Status.takeError());
  if (Answer.empty())
    return createStringError("the analysis crashed: " + Ending);
  if (Read)
    return std::move(*Read);
  return createStringError("rure-clangd has changed on disk; restart it");
}

} // namespace rure::editor
