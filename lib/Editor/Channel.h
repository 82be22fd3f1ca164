// Messages in the protocol's framing, to the editor or to a child process.

#ifndef RURE_LIB_EDITOR_CHANNEL_H
#define RURE_LIB_EDITOR_CHANNEL_H

#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"
#include "llvm/Support/Program.h"

#include <condition_variable>
#include <cstdio>
#include <deque>
#include <mutex>
#include <thread>

namespace rure::editor {

/// Waits for the next message; empty once the other side has gone. After an
/// error, which is a message beyond the size limit, the stream is of no use.
llvm::Expected<std::string> receive(std::FILE *From);

/// Sending never waits for the reader, so it may be done under any lock, and a
/// side that does not read cannot stall the other. Thread-safe.
class Outbox {
public:
  /// Takes over \p Descriptor.
  explicit Outbox(int Descriptor);
  /// Waits until all is written.
  ~Outbox();

  void sendVerbatim(std::string Message);
  void send(const llvm::json::Value &Message);
  void notify(llvm::StringRef Method, llvm::json::Value Params);
  /// Answers the request \p Id with an error.
  void refuse(llvm::json::Value Id, llvm::lsp::ErrorCode Code,
              llvm::StringRef Message);
  /// Shows an error to the user.
  void showError(llvm::StringRef Message);
  /// The reader meets the end of its input after what was sent so far.
  void close();

private:
  void drain(int Descriptor);

  std::mutex Lock;
  std::condition_variable Changed;
  std::deque<std::string> Waiting;
  bool IsClosed = false;
  std::thread Writer;
};

/// A program whose standard input and output are ours. It is expected to end
/// when its input does, which is also what happens if we are killed.
class Child {
public:
  static llvm::Expected<std::unique_ptr<Child>>
  start(llvm::ArrayRef<std::string> Command);
  Child(llvm::sys::procid_t Id, int ToChild, int FromChild);

  /// For a child that has been asked nothing, and so has written nothing.
  bool hasEnded() const;

  /// Closes both pipes and waits. Gives its exit status, or how it died.
  llvm::Expected<int> finish();

  Outbox Input;
  /// Null after finish.
  std::FILE *Output;

private:
  llvm::sys::ProcessInfo Process;
};

} // namespace rure::editor

#endif // RURE_LIB_EDITOR_CHANNEL_H
