#include "Channel.h"

#include "rure/Support/Input.h"
#include "rure/Support/Text.h"

#include "llvm/Support/ScopedPrinter.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

using namespace llvm;

namespace rure::editor {

/// LLVM's transport would allocate whatever length a header names.
Expected<std::string> receive(std::FILE *From) {
  constexpr SizeLimit Limit{"a protocol message", 256};
  uint64_t Length = 0;
  for (char Buffer[1024]; std::fgets(Buffer, sizeof Buffer, From);) {
    StringRef Header = StringRef(Buffer).trim();
    if (Header.consume_front_insensitive("Content-Length:")) {
      if (!to_integer(Header.ltrim(), Length, 10) || Length > Limit.bytes())
        return createStringError("Content-Length is '" + Header.ltrim() +
                                 "', and the limit for " + Limit.What + " is " +
                                 Twine(Limit.MiB) + " MiB");
    } else if (Header.empty() && Length != 0) {
      std::string Message(Length, '\0');
      if (std::fread(Message.data(), Length, 1, From) != 1)
        break;
      return Message;
    }
  }
  return "";
}

Outbox::Outbox(int Descriptor) : Writer(&Outbox::drain, this, Descriptor) {}

Outbox::~Outbox() {
  close();
  Writer.join();
}

void Outbox::sendVerbatim(std::string Message) {
  std::lock_guard Guard(Lock);
  if (!IsClosed)
    Waiting.push_back(std::move(Message));
  Changed.notify_one();
}

void Outbox::send(const json::Value &Message) {
  sendVerbatim(to_string(Message));
}

void Outbox::notify(StringRef Method, json::Value Params) {
  send(json::Object{
      {"jsonrpc", "2.0"}, {"method", Method}, {"params", std::move(Params)}});
}

void Outbox::refuse(json::Value Id, lsp::ErrorCode Code, StringRef Message) {
  send(json::Object{
      {"jsonrpc", "2.0"},
      {"id", std::move(Id)},
      {"error",
       json::Object{{"code", static_cast<int>(Code)},
                    {"message", "rure-clangd: " + validUTF8(Message)}}}});
}

void Outbox::showError(StringRef Message) {
  notify("window/showMessage",
         json::Object{{"type", static_cast<int>(lsp::MessageType::Error)},
                      {"message", "rure-clangd: " + validUTF8(Message)}});
}

void Outbox::close() {
  std::lock_guard Guard(Lock);
  IsClosed = true;
  Changed.notify_one();
}

void Outbox::drain(int Descriptor) {
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  while (true) {
    std::unique_lock Guard(Lock);
    Changed.wait(Guard, [&] { return IsClosed || !Waiting.empty(); });
    if (Waiting.empty())
      return;
    std::string Message = std::move(Waiting.front());
    Waiting.pop_front();
    Guard.unlock();
    // LLVM's transport can only send a message that it has put together itself.
    OS << "Content-Length: " << Message.size() << "\r\n\r\n" << Message;
    OS.flush();
    // If the other side has gone, our reader notices that.
    OS.clear_error();
  }
}

/// LLVM, and so runProcess, can connect a child only to files.
Expected<std::unique_ptr<Child>> Child::start(ArrayRef<std::string> Command) {
  auto Refuse = [&](int Cause) {
    return createStringError("cannot run '" + Command.front() +
                             "': " + std::generic_category().message(Cause));
  };
  int Down[2], Up[2];
  if (pipe2(Down, O_CLOEXEC) != 0 || pipe2(Up, O_CLOEXEC) != 0)
    return Refuse(errno);
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Down[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Up[1], STDOUT_FILENO);
  std::vector<char *> Argv;
  for (const std::string &Word : Command)
    Argv.push_back(const_cast<char *>(Word.c_str()));
  Argv.push_back(nullptr);

  pid_t Id = 0;
  int Cause =
      posix_spawn(&Id, Argv[0], &Actions, nullptr, Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  ::close(Down[0]);
  ::close(Up[1]);
  if (Cause == 0)
    return std::make_unique<Child>(Id, Down[1], Up[0]);
  ::close(Down[1]);
  ::close(Up[0]);
  return Refuse(Cause);
}

Child::Child(sys::procid_t Id, int ToChild, int FromChild)
    : Input(ToChild), Output(fdopen(FromChild, "r")) {
  Process.Pid = Process.Process = Id;
}

bool Child::hasEnded() const {
  pollfd Pipe{fileno(Output), POLLIN, 0};
  return poll(&Pipe, 1, /*timeout=*/0) > 0;
}

Expected<int> Child::finish() {
  Input.close();
  std::fclose(std::exchange(Output, nullptr));
  std::string Cause;
  int Status = sys::Wait(Process, std::nullopt, &Cause).ReturnCode;
  if (Status < 0)
    return createStringError(Cause);
  return Status;
}

} // namespace rure::editor
