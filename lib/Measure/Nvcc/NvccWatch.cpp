// Catches nvcc's temporary files. Asking nvcc for them, or ptxas for a report,
// would change the object: it holds the options of both.

#include "rure/Measure/BuildRecord.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

using namespace llvm;

namespace rure {

static bool isDescendant(unsigned Process) {
  while (Process > 1 && Process != static_cast<unsigned>(getpid())) {
    auto Status =
        MemoryBuffer::getFileAsStream("/proc/" + Twine(Process) + "/status");
    if (!Status || (*Status)
                       ->getBuffer()
                       .split("\nPPid:\t")
                       .second.consumeInteger(10, Process))
      return false;
  }
  return Process > 1;
}

/// nvcc names its files "tmpxft_PID_...", in hexadecimal.
static bool isOurs(StringRef Name) {
  unsigned Process = 0;
  return is_contained({".ii", ".ptx", ".cubin"}, sys::path::extension(Name)) &&
         Name.consume_front("tmpxft_") && !Name.consumeInteger(16, Process) &&
         isDescendant(Process);
}

NvccWatch::NvccWatch() : Events(inotify_init1(IN_CLOEXEC)) {
  const char *Given = std::getenv("TMPDIR");
  Directory = Given && *Given ? Given : "/tmp";
  Watch = inotify_add_watch(Events, Directory.c_str(), IN_CLOSE_WRITE);
  if (Watch >= 0)
    Watcher = std::thread(&NvccWatch::watch, this);
}

NvccWatch::~NvccWatch() {
  stop();
  for_each(make_second_range(Opened), close);
  close(Events);
}

void NvccWatch::stop() {
  if (!Watcher.joinable())
    return;
  // Its last event then says that the watch is gone.
  inotify_rm_watch(Events, Watch);
  Watcher.join();
}

void NvccWatch::watch() {
  alignas(inotify_event) std::array<char, 1 << 14> Buffer{};
  while (true) {
    ssize_t Size =
        sys::RetryAfterSignal(-1, read, Events, Buffer.data(), Buffer.size());
    if (Size <= 0)
      return;
    for (const char *At = Buffer.data(); At < Buffer.data() + Size;) {
      const auto &Event = *reinterpret_cast<const inotify_event *>(At);
      At += sizeof(Event) + Event.len;
      if (Event.mask & IN_IGNORED)
        return;
      if (!Event.len || !isOurs(Event.name))
        continue;
      int File =
          open((Directory + "/" + Event.name).c_str(), O_RDONLY | O_CLOEXEC);
      if (auto [Known, IsNew] = Opened.try_emplace(Event.name, File); !IsNew)
        close(std::exchange(Known->second, File));
    }
  }
}

NvccFiles NvccWatch::finish() {
  stop();
  NvccFiles Files;
  for (const auto &[Name, File] : Opened) {
    auto Contents = MemoryBuffer::getOpenFile(File, Name, /*FileSize=*/-1);
    if (!Contents)
      return {};
    (Name.ends_with(".ii")    ? Files.Preprocessed
     : Name.ends_with(".ptx") ? Files.Ptx
                              : Files.Cubins)
        .push_back(std::move(*Contents));
  }
  return Files;
}

} // namespace rure
