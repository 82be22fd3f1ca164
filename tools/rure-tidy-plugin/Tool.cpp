#include "Tool.h"

#include "Host.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace rure::plugin {
namespace {

/// Found while we are loaded, since the path given to --load may be relative.
const std::string PluginFolder = [] {
  static int Anchor;
  Dl_info Library;
  SmallString<256> Real;
  if (!dladdr(&Anchor, &Library) || sys::fs::real_path(Library.dli_fname, Real))
    return std::string();
  return sys::path::parent_path(Real).str();
}();

/// A file for a child to write, which goes when this does.
class Capture {
public:
  Capture() {
    Failure = sys::fs::createTemporaryFile("rure-tidy-plugin", "", Path);
  }
  Capture(const Capture &) = delete;
  ~Capture() { Failure = sys::fs::remove(Path); }

  std::string read() const {
    auto Text = MemoryBuffer::getFile(Path);
    return Text ? (*Text)->getBuffer().str() : "";
  }

  SmallString<128> Path;
  std::error_code Failure;
};

/// Its standard output. Where there is none, what it said instead is the error.
Expected<std::string> runTool(ArrayRef<std::string> Arguments) {
  std::string Installed = PluginFolder + "/" RURE_BIN_FROM_LIB;
  std::string Built = PluginFolder + "/../bin";
  ErrorOr<std::string> Program =
      sys::findProgramByName("rure-tidy", {Installed, Built});
  if (!Program)
    return createStringError("there is no rure-tidy in " + Installed);
  Capture Output, Errors;
  if (Output.Failure || Errors.Failure)
    return createStringError(
        "cannot make a temporary file: " +
        (Output.Failure ? Output : Errors).Failure.message());

  std::vector<StringRef> Command{*Program};
  append_range(Command, Arguments);
  std::string Cause;
  if (sys::ExecuteAndWait(*Program, Command, std::nullopt,
                          {StringRef(""), Output.Path.str(), Errors.Path.str()},
                          0, 0, &Cause) < 0)
    return createStringError("rure-tidy crashed: " + Cause);
  if (std::string Text = Output.read(); !Text.empty())
    return Text;
  std::string Said = Errors.read();
  StringRef Line = StringRef(Said).trim();
  Line.consume_front("rure-tidy: ");
  return createStringError(Line);
}

void addConfiguration(std::vector<std::string> &Arguments,
                      ArrayRef<std::string> Checks,
                      const ClangTidyOptions &Options) {
  // clang-tidy makes errors of warnings itself.
  Arguments.insert(Arguments.end(), {"--checks=-*," + join(Checks, ","),
                                     "--warnings-as-errors=-*"});
  if (std::optional<std::string> Filter = valueOf("header-filter"))
    Arguments.push_back("--header-filter=" + *Filter);
  // Otherwise rure-tidy finds the same .clang-tidy.
  if (!valueOf("config") && !valueOf("config-file"))
    return;
  ClangTidyOptions Ours;
  Ours.HeaderFilterRegex = Options.HeaderFilterRegex;
  Ours.ExcludeHeaderFilterRegex = Options.ExcludeHeaderFilterRegex;
  for (const auto &[Key, Value] : Options.CheckOptions)
    if (Key.starts_with("rure-"))
      Ours.CheckOptions[Key] = Value;
  Arguments.push_back("--config=" + clang::tidy::configurationAsText(Ours));
}

void addCommand(std::vector<std::string> &Arguments, StringRef File,
                const ClangTidyOptions &Options) {
  std::optional<std::string> Database = databaseFile();
  std::vector<std::string> Flags =
      fixedFlags().value_or(std::vector<std::string>());
  std::string Problem;
  if (Database && Database->ends_with(".json"))
    Arguments.push_back("-p=" + *Database);
  else if (Database)
    if (auto Fixed = clang::tooling::FixedCompilationDatabase::loadFromFile(
            *Database, Problem))
      append_range(Flags,
                   ArrayRef(Fixed->getCompileCommands(File)[0].CommandLine)
                       .drop_front()
                       .drop_back());

  const ClangTidyOptions::ArgList None;
  Arguments.insert(Arguments.end(), {File.str(), "--"});
  for (const std::vector<std::string> &Part :
       {Options.ExtraArgsBefore.value_or(None),
        extraArguments("extra-arg-before"), Flags, extraArguments("extra-arg"),
        Options.ExtraArgs.value_or(None)})
    append_range(Arguments, Part);
}

struct Note {
  std::string File, Message;
  int Line = 0, Column = 0;
};

bool fromJSON(const json::Value &Json, Note &Read, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("file", Read.File) &&
         Fields.map("line", Read.Line) && Fields.map("column", Read.Column) &&
         Fields.map("message", Read.Message);
}

struct Summary {
  std::vector<Note> Problems, Remarks;
};

bool fromJSON(const json::Value &Json, Summary &Read, json::Path Path) {
  const json::Value *Part =
      Json.getAsObject() ? Json.getAsObject()->get("summary") : nullptr;
  json::ObjectMapper Fields(Part ? *Part : Json, Path);
  return Fields && Fields.map("problems", Read.Problems) &&
         Fields.map("remarks", Read.Remarks);
}

std::string placeText(const Note &What) {
  if (What.Line == 0)
    return What.File.empty() ? "rure-tidy" : What.File;
  return formatv("{0}:{1}:{2}", What.File, What.Line, What.Column);
}

} // namespace

Expected<std::vector<std::string>> listChecks() {
  Expected<std::string> Listing =
      runTool({"--list-checks", "--checks=*", "--config={}"});
  if (!Listing)
    return Listing.takeError();
  std::vector<std::string> Names;
  for (StringRef Line : split(*Listing, '\n'))
    if (Line.trim().starts_with("rure-"))
      Names.emplace_back(Line.trim());
  return Names;
}

Expected<Report> analyse(StringRef File, ArrayRef<std::string> Checks,
                         const ClangTidyOptions &Options) {
  Capture Exported;
  std::vector<std::string> Arguments{"--format=json",
                                     ("--export-fixes=" + Exported.Path).str()};
  addConfiguration(Arguments, Checks, Options);
  addCommand(Arguments, File, Options);
  Expected<std::string> Output = runTool(Arguments);
  if (!Output)
    return Output.takeError();
  Expected<Summary> Said = json::parse<Summary>(*Output);
  if (!Said)
    return Said.takeError();

  std::string Yaml = Exported.read();
  clang::tooling::TranslationUnitDiagnostics All;
  yaml::Input Reader(Yaml);
  if (Reader >> All; Yaml.empty() || Reader.error())
    return createStringError("cannot read rure-tidy's findings from " +
                             Exported.Path);
  Report Result{std::move(All.Diagnostics), {}, {}};
  for (const Note &Problem : Said->Problems)
    Result.Problems.push_back(Problem.Message);
  for (const Note &Remark : Said->Remarks)
    Result.Remarks.push_back(placeText(Remark) + ": remark: " + Remark.Message);
  return Result;
}

} // namespace rure::plugin
