#include "rure/Toolchain/HeaderFolders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rure {

HeaderFolders HeaderFolders::usersOnly() const {
  HeaderFolders Own{Quoted, Angled, {}};
  erase_if(Own.Angled, [&](const std::string &Folder) {
    return any_of(System, [&](const std::string &Other) {
      return sys::fs::equivalent(Folder, Other);
    });
  });
  return Own;
}

std::vector<std::string> pathsAfter(StringRef Option, const CompileJob &Job) {
  std::vector<std::string> Paths;
  StringRef Before;
  for (StringRef Flag : Job.ClangFlags) {
    StringRef Named = Flag;
    if (Before == Option || (Named.consume_front(Option) && !Named.empty())) {
      SmallString<256> Path(Named);
      sys::path::make_absolute(Job.Directory, Path);
      Paths.emplace_back(Path);
    }
    Before = Flag;
  }
  return Paths;
}

HeaderFolders foldersOf(const CompileJob &Job) {
  HeaderFolders Named{pathsAfter("-iquote", Job), pathsAfter("-I", Job),
                      pathsAfter("-isystem", Job)};
  append_range(Named.System, pathsAfter("-idirafter", Job));
  return Named;
}

} // namespace rure
