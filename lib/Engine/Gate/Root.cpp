#include "Root.h"

#include <filesystem>

using namespace llvm;

namespace rure {

static size_t countUnder(ArrayRef<std::string> Files, StringRef Folder) {
  return count_if(Files, [&](StringRef File) {
    return File.consume_front(Folder.rtrim('/')) && File.starts_with("/");
  });
}

/// The nearest of \p Folder and its parents that holds all of \p Files.
static std::string widenToHold(StringRef Folder, ArrayRef<std::string> Files) {
  while (countUnder(Files, Folder) != Files.size() && Folder != "/")
    Folder = sys::path::parent_path(Folder);
  return Folder.str();
}

std::string rootForReports(ArrayRef<std::string> Inputs,
                           const std::string &Current) {
  return countUnder(Inputs, Current) ? Current : widenToHold(Current, Inputs);
}

std::string rootForBaseline(ArrayRef<std::string> Inputs,
                            const std::string &Current,
                            const Baseline &Accepted) {
  // In the order of preference, whose first is the root of a new baseline.
  std::vector<std::string> Candidates = {Accepted.Folder, Current};
  std::ranges::sort(Candidates, std::greater(), [&](const std::string &Folder) {
    return std::pair(countUnder(Inputs, Folder), Folder.size());
  });
  erase_if(Candidates,
           [&](StringRef Folder) { return countUnder(Inputs, Folder) == 0; });
  StringRef Folder = sys::path::parent_path(Inputs.front());
  Candidates.push_back(widenToHold(Folder, Inputs));
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    Candidates.push_back(Folder.str());

  return std::ranges::max(Candidates, {}, [&](const std::string &Root) {
    return count_if(make_first_range(Accepted.Files),
                    [&](StringRef File) { return existsUnder(Root, File); });
  });
}

std::string portablePath(const std::string &File, const std::string &Root) {
  std::string Path = std::filesystem::path(File).lexically_relative(Root);
  return json::isUTF8(Path) ? Path : json::fixUTF8(Path);
}

bool existsUnder(const std::string &Root, StringRef Portable) {
  return sys::fs::exists(Root + "/" + Portable);
}

} // namespace rure
