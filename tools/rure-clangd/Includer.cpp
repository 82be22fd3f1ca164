#include "Includer.h"

#include "Project.h"
#include "rure/Toolchain/ClangCommand.h"

#include "clang/Lex/DependencyDirectivesScanner.h"

using namespace llvm;
namespace directives = clang::dependency_directives_scan;

namespace rure::editor {
namespace {

/// Each costs a run of the preprocessor.
constexpr unsigned MostCandidates = 4;

std::string inFolder(StringRef Folder, StringRef Path) {
  SmallString<256> Result(Path);
  sys::path::make_absolute(Folder, Result);
  return std::string(Result);
}

/// Follows every #include, whatever #if it is under.
class IncludeGraph {
public:
  bool reaches(const CompileJob &Job, StringRef Header) {
    std::vector<std::string> Folders = searchPath(Job);
    std::vector<std::string> ToVisit{realPath(Job.File)};
    std::set<std::string> Seen;
    while (!ToVisit.empty()) {
      std::string File = std::move(ToVisit.back());
      ToVisit.pop_back();
      if (File == Header)
        return true;
      if (!Seen.insert(File).second)
        continue;
      Folders.front() = sys::path::parent_path(File);
      for (const std::string &Name : includesOf(File))
        if (std::optional<std::string> Found = resolve(Name, Folders))
          ToVisit.push_back(*Found);
    }
    return false;
  }

private:
  /// The first is left for the folder of the file that includes.
  static std::vector<std::string> searchPath(const CompileJob &Job) {
    std::vector<std::string> Folders(1);
    ArrayRef<std::string> Flags = Job.ClangFlags;
    for (size_t I = 0; I != Flags.size(); ++I)
      if (StringRef Flag = Flags[I]; Flag.consume_front("-I") ||
                                     Flag.consume_front("-iquote") ||
                                     Flag.consume_front("-isystem"))
        Folders.push_back(inFolder(
            Job.Directory,
            Flag.empty() && I + 1 != Flags.size() ? Flags[++I] : Flag));
    return Folders;
  }

  static std::optional<std::string> resolve(StringRef Name,
                                            ArrayRef<std::string> Folders) {
    for (const std::string &Folder : Folders)
      if (std::string Path = inFolder(Folder, Name); sys::fs::exists(Path))
        return realPath(Path);
    return std::nullopt;
  }

  ArrayRef<std::string> includesOf(const std::string &File) {
    auto [Known, IsNew] = Includes.try_emplace(File);
    if (!IsNew)
      return Known->second;
    auto Buffer = MemoryBuffer::getFile(File);
    SmallVector<directives::Token> Tokens;
    SmallVector<directives::Directive> Directives;
    if (!Buffer || clang::scanSourceForDependencyDirectives(
                       (*Buffer)->getBuffer(), Tokens, Directives))
      return {};
    for (const directives::Directive &Line : Directives)
      if (Line.Kind == directives::pp_include && Line.Tokens.size() > 2)
        Known->second.push_back(
            (*Buffer)
                ->getBuffer()
                .substr(Line.Tokens[2].Offset, Line.Tokens[2].Length)
                .trim("\"<>")
                .str());
    return Known->second;
  }

  std::map<std::string, std::vector<std::string>> Includes;
};

Expected<FrontendAnswer> preprocess(const CompileJob &Job,
                                    const Frontend &Clang) {
  Expected<Toolkit> Kit = findToolkit(Job.ToolkitRoot);
  if (!Kit)
    return Kit.takeError();
  Expected<std::vector<std::string>> Command =
      clangCommand(Job, *Kit, std::nullopt);
  if (!Command)
    return Command.takeError();
  return Clang.ask({FrontendRequest::Job::Inputs, *Command});
}

} // namespace

std::optional<std::string> findIncluder(StringRef Header,
                                        ArrayRef<CompileJob> Jobs,
                                        const Frontend &Clang) {
  IncludeGraph Graph;
  unsigned Tried = 0;
  for (const CompileJob &Job : Jobs) {
    if (!Graph.reaches(Job, Header))
      continue;
    // Analysing the header alone will name whatever is wrong with the tools.
    if (auto Answer = expectedToOptional(preprocess(Job, Clang)))
      for (const FileState &Seen : Answer->Read)
        if (Seen.Contents &&
            realPath(inFolder(Job.Directory, Seen.Path)) == Header)
          return realPath(Job.File);
    if (++Tried == MostCandidates)
      break;
  }
  return std::nullopt;
}

} // namespace rure::editor
