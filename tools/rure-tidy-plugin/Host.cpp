#include "Host.h"

#include "clang/Options/Options.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace rure::plugin {
namespace {

/// clang-tidy later moves to the folder of each command.
const std::string StartingFolder = [] {
  SmallString<256> Here;
  return sys::fs::current_path(Here) ? "" : std::string(Here);
}();

/// Null unless it is on the command line.
template <typename Kind> const Kind *given(StringRef Name) {
  const cl::Option *Found = cl::getRegisteredOptions().lookup(Name);
  return Found && Found->getNumOccurrences() ? static_cast<const Kind *>(Found)
                                             : nullptr;
}

std::optional<std::string> firstSource() {
  for (cl::Option *Each : cl::SubCommand::getAll().PositionalOpts)
    if (Each->getNumOccurrences())
      return static_cast<cl::list<std::string> *>(Each)->front();
  return std::nullopt;
}

void addRefusedWords(const clang::tooling::CompileCommand &Command,
                     std::set<std::string> &Refused) {
  using namespace clang::options;
  auto Words = map_to_vector(drop_begin(Command.CommandLine),
                             [](const auto &Word) { return Word.c_str(); });
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, opt::Visibility(ClangOption));
  for (const opt::Arg *Each : Parsed) {
    const opt::Option &Kind = Each->getOption();
    StringRef Word = Words[Each->getIndex()];
    // To clang, the value of an option that it does not know is a file.
    bool IsValue =
        Kind.matches(OPT_INPUT) && !Word.starts_with("@") &&
        sys::path::filename(Word) != sys::path::filename(Command.Filename);
    if (IsValue || Kind.matches(OPT_UNKNOWN) || Kind.hasFlag(Unsupported))
      Refused.emplace(Word);
  }
}

} // namespace

bool isSet(StringRef Flag) {
  const auto *Found = given<cl::opt<bool>>(Flag);
  return Found && *Found;
}

std::optional<std::string> valueOf(StringRef Option) {
  if (const auto *Found = given<cl::opt<std::string>>(Option))
    return Found->getValue();
  return std::nullopt;
}

// They are cut off before the options are parsed.
std::optional<std::vector<std::string>> fixedFlags() {
  auto Line = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!Line)
    return std::nullopt;
  SmallVector<StringRef> Words;
  (*Line)->getBuffer().drop_back().split(Words, '\0');
  auto *Separator = find(Words, "--");
  if (Separator == Words.end())
    return std::nullopt;
  return std::vector<std::string>(Separator + 1, Words.end());
}

std::vector<std::string> extraArguments(StringRef Option) {
  if (const auto *Found = given<cl::list<std::string>>(Option))
    return {Found->begin(), Found->end()};
  return {};
}

std::optional<std::string> databaseFile() {
  std::optional<std::string> Named = valueOf("p");
  if (!Named)
    Named = firstSource();
  if (!Named || fixedFlags())
    return std::nullopt;
  SmallString<256> Start(*Named);
  sys::path::make_absolute(StartingFolder, Start);
  for (StringRef Folder = Start; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (StringRef Name : {"/compile_commands.json", "/compile_flags.txt"})
      if (sys::fs::exists(Folder + Name))
        return (Folder + Name).str();
  return std::nullopt;
}

std::vector<std::string> wordsOnlyNvccKnows() {
  using namespace clang::tooling;
  std::optional<std::string> File = databaseFile();
  // clang-tidy has said itself what is wrong with it.
  std::string Problem;
  std::unique_ptr<JSONCompilationDatabase> Database =
      File ? JSONCompilationDatabase::loadFromFile(*File, Problem,
                                                   JSONCommandLineSyntax::Gnu)
           : nullptr;
  if (!Database)
    return {};
  std::set<std::string> Refused, Needed;
  for (const CompileCommand &Command : Database->getAllCompileCommands())
    if (!Command.CommandLine.empty() &&
        sys::path::filename(Command.CommandLine[0]).starts_with("nvcc"))
      addRefusedWords(Command, Refused);
    else
      Needed.insert(Command.CommandLine.begin(), Command.CommandLine.end());
  // clang-tidy removes them from every command alike.
  std::vector<std::string> Words;
  std::ranges::set_difference(Refused, Needed, std::back_inserter(Words));
  return Words;
}

} // namespace rure::plugin
