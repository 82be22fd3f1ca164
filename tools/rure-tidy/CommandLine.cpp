#include "CommandLine.h"

#include "Doctor.h"
#include "GateCommand.h"
#include "Option.h"
#include "PlanCommand.h"
#include "SpeedOptions.h"
#include "SweepCommand.h"
#include "rure/Commands/TargetList.h"
#include "rure/Support/Input.h"
#include "rure/Support/Text.h"

#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace rure::options;

namespace rure {
namespace {

constexpr const char *Overview =
    "finds CUDA launches that fail or waste the GPU, without a GPU\n\n"
    "  rure-tidy FILE... -- --cuda-gpu-arch=sm_80 [clang or nvcc flags]\n"
    "  rure-tidy -p BUILD_DIR [FILE...]\n"
    "  rure-tidy --record=BUILD_DIR nvcc ...   (as a compiler launcher)\n\n"
    "Exit status: 0 no error; 1 an error; 2 the job was not done in full.\n";

enum class CompilerChoice { Auto, Clang, Nvcc, Nvrtc };

cl::list<std::string> Files(cl::Positional, cl::cat(Inputs),
                            cl::desc("<sources or binaries>"));
Option<std::string> Database(
    "p", Inputs, "dir",
    "The directory of compile_commands.json or build.ninja, or a setup.py");
cl::list<std::string>
    ExtraArgs("extra-arg", cl::cat(Inputs), cl::value_desc("flag"),
              cl::desc("Add a flag at the end of each command"));
cl::list<std::string>
    ExtraArgsBefore("extra-arg-before", cl::cat(Inputs), cl::value_desc("flag"),
                    cl::desc("Add a flag at the start of each command"));
cl::list<std::string>
    RemovedArgs("removed-arg", cl::cat(Inputs), cl::value_desc("flag"),
                cl::desc("Remove a macro or include path from each command"));
cl::list<std::string> Exclude("exclude", cl::cat(Inputs),
                              cl::value_desc("glob"),
                              cl::desc("Neither analyse nor edit these files"));
cl::list<std::string>
    Archs("arch", cl::cat(Inputs), cl::CommaSeparated,
          cl::value_desc("sm_80,...|all"),
          cl::desc("Architectures to compile for, instead of the command's"));
cl::list<std::string>
    Deploy("deploy", cl::cat(Inputs), cl::CommaSeparated,
           cl::value_desc("sm_86,..."),
           cl::desc("Also check the built code on these devices"));
Option<CompilerChoice> Compiler(
    "compiler", Inputs, "name", "The compiler that measures resource usage",
    cl::values(clEnumValN(CompilerChoice::Auto, "auto",
                          "The database's compiler, else clang"),
               clEnumValN(CompilerChoice::Clang, "clang", "clang and ptxas"),
               clEnumValN(CompilerChoice::Nvcc, "nvcc", "The toolkit's nvcc"),
               clEnumValN(CompilerChoice::Nvrtc, "nvrtc",
                          "NVRTC, with its options after --")));
Option<std::string> CudaPath("cuda-path", Inputs, "dir",
                             "The CUDA toolkit to use");
Option<bool> Doctor("doctor", Inputs, "",
                    "Say what is missing, and how to get it");
Option<bool>
    UseObjects("use-objects", Inputs, "",
               "Read resource usage from the build's up-to-date objects");

Option<std::string> CheckGlobs("checks", Checks, "globs",
                               "Checks to add or, after '-', to remove");
Option<std::string> AsErrors("warnings-as-errors", Checks, "globs",
                             "Checks whose warnings are errors");
Option<std::string> HeaderFilter("header-filter", Checks, "regex",
                                 "Report only on these headers");
Option<std::string> Config("config", Checks, "yaml",
                           "Use this instead of .clang-tidy");
Option<std::string> ConfigFile("config-file", Checks, "file",
                               "Read this instead of .clang-tidy");
Option<bool> ListChecks("list-checks", Checks, "", "List the enabled checks");
Option<std::string> Multiprocessors("multiprocessors", Checks, "N",
                                    "The multiprocessors of the GPU");

Option<OutputFormat> Format(
    "format", Output, "name", "How to print the findings",
    cl::values(clEnumValN(OutputFormat::Text, "text", "As clang does"),
               clEnumValN(OutputFormat::Json, "json", "As one JSON object"),
               clEnumValN(OutputFormat::Sarif, "sarif", "As a SARIF 2.1.0 log"),
               clEnumValN(OutputFormat::Github, "github",
                          "As annotations for GitHub Actions")));
Option<bool> UseColor("use-color", Output, "",
                      "Use colour (default: on a terminal)");
Option<bool>
    ApplySafe("fix", Output, "",
              "Apply the fixes that break no build and change no result");
Option<bool> ApplyAll("fix-unsafe", Output, "", "Apply the other fixes too");
Option<bool> NoFixes("no-fixes", Output, "",
                     "Offer no fixes, which saves their recompiles");
Option<bool> DumpFacts("dump-facts", Output, "",
                       "Print what was read from each file");
Option<bool> DumpQueries("dump-queries", Output, "",
                         "Print what the checks ask the solver");
Option<std::string> ExportFixes("export-fixes", Output, "file",
                                "Write the fixes for clang-apply-replacements");

Error readInputs(RunOptions &Run) {
  for (const std::string &File : Files)
    if (sys::fs::is_directory(File))
      return createStringError(
          "'" + File + "' is a directory; name the files in it, or use '-p " +
          File + "' if it has a compile_commands.json");
  Run.Files = Files;
  Run.Database = Database;
  Run.FlagsBefore = ExtraArgsBefore;
  append_range(Run.Flags, ExtraArgs);
  Run.Exclude = Exclude;
  Run.ToolkitRoot = CudaPath;
  if (Compiler != CompilerChoice::Auto)
    Run.Compiler = Compiler == CompilerChoice::Clang  ? CompilerKind::Clang
                   : Compiler == CompilerChoice::Nvcc ? CompilerKind::Nvcc
                                                      : CompilerKind::Nvrtc;
  Run.UseObjects = UseObjects;
  if (UseObjects && Database.empty())
    return createStringError("--use-objects needs a build directory; add -p");
  Run.AllArchs =
      Archs.size() == 1 && StringRef(Archs[0]).equals_insensitive("all");
  if (!Run.AllArchs)
    if (Error Failure = readTargets("arch", Archs, Run.Archs))
      return Failure;
  return readTargets("deploy", Deploy, Run.Deploy);
}

Error readConfig(ConfigOverrides &Overrides) {
  Overrides.Checks = CheckGlobs.given();
  Overrides.WarningsAsErrors = AsErrors.given();
  Overrides.HeaderFilter = HeaderFilter.given();
  Overrides.Config = Config.given();
  Overrides.RemovedArgs = RemovedArgs;
  if (Multiprocessors.given()) {
    unsigned &Count = Overrides.Values[MultiprocessorsOption.Name.str()];
    if (!to_integer(Multiprocessors, Count, 10) || Count == 0)
      return createStringError("--multiprocessors: '" + Multiprocessors +
                               "' is no positive number");
  }
  if (!ConfigFile.given())
    return Error::success();
  if (Config.given())
    return createStringError("give --config or --config-file, not both");
  auto Text = readFile(ConfigFile, ConfigLimit);
  if (!Text)
    return Text.takeError();
  Overrides.Config = (*Text)->getBuffer();
  Overrides.ConfigName = ConfigFile;
  return Error::success();
}

Error readOptions(CommandLine &Parsed) {
  Parsed.Format = Format;
  Parsed.UseColor = UseColor.given().value_or(outs().has_colors());
  Parsed.ListChecks = ListChecks;
  Parsed.Doctor = Doctor;
  Parsed.Fix = ApplySafe || ApplyAll;
  Parsed.AllowUnsafe = ApplyAll;
  Parsed.ExportFixes = ExportFixes;
  Parsed.Run.WantsFixes = !NoFixes;
  Parsed.Run.DumpsFacts = DumpFacts;
  Parsed.Run.DumpsQueries = DumpQueries;
  if (NoFixes && (Parsed.Fix || ExportFixes.given()))
    return createStringError("--no-fixes leaves nothing to apply or export");
  if (Error Failure = readInputs(Parsed.Run))
    return Failure;
  if (Error Failure = readSpeedOptions(Parsed))
    return Failure;
  if (Error Failure = readConfig(Parsed.Run.Config))
    return Failure;
  if (Error Failure = readPlanning(Parsed, Multiprocessors.given()))
    return Failure;
  if (Error Failure = readSweep(Parsed))
    return Failure;
  if (Error Failure = readGateOptions(Parsed))
    return Failure;
  bool OnlyHarness = Parsed.EmitHarness && !Parsed.Run.WantsPlan;
  if (!Parsed.hasInput() && !ListChecks && !Doctor && !OnlyHarness)
    return createStringError(
        "name some files, or a build directory with -p; see --help");
  return Error::success();
}

/// libLLVM registers thousands of options, and some change what it computes.
void removeOptionsOfLLVM() {
  cl::HideUnrelatedOptions(
      {&Inputs, &Checks, &Output, &Gate, &Planning, &Limits});
  auto &Registered = cl::getRegisteredOptions();
  for (auto [Name, Each] : to_vector(Registered))
    if (Name != "h" &&
        (Name == "help-list" || Each->getOptionHiddenFlag() != cl::NotHidden))
      Registered.erase(Name);
}

/// Replaces each "@file" by its words. LLVM would, but with no limit.
Expected<SmallVector<const char *>>
expandResponseFiles(ArrayRef<const char *> Arguments, StringSaver &Saver) {
  SmallVector<const char *> Words;
  for (const char *Argument : Arguments) {
    if (Argument[0] != '@' || !sys::fs::exists(Argument + 1)) {
      Words.push_back(Argument);
      continue;
    }
    auto Text = readFile(Argument + 1, ResponseFileLimit);
    if (!Text)
      return Text.takeError();
    size_t First = Words.size();
    cl::TokenizeGNUCommandLine(decodeText((*Text)->getBuffer()), Saver, Words);
    if (any_of(drop_begin(Words, First),
               [](const char *Word) { return Word[0] == '@'; }))
      return createStringError("the response file '" + Twine(Argument + 1) +
                               "' names another, which is not supported");
  }
  return Words;
}

/// LLVM would read "-pthread" as a group of one-letter options, and gives no
/// hint of "--".
Error checkOptionNames(ArrayRef<const char *> Words) {
  auto &Registered = cl::getRegisteredOptions();
  for (size_t I = 1; I < Words.size(); ++I) {
    StringRef Word = Words[I], Name = Word.ltrim('-').split('=').first;
    if (Name.empty() || !Word.starts_with("-") ||
        Name.rtrim("0123456789") == "j")
      continue;
    if (const cl::Option *Known = Registered.lookup(Name)) {
      I += Known->getValueExpectedFlag() == cl::ValueRequired &&
           !Word.contains('=');
      continue;
    }
    std::set<StringRef> Alike;
    for (StringRef Each : make_first_range(Registered))
      if (Name.size() > 4 && Each.edit_distance(Name) <= 2)
        Alike.insert(Each);
    return createStringError(
        "unknown option '" + Word + "'; " +
        (Alike.empty() ? "a compiler's flags go last, after '--'"
                       : "did you mean '--" + Alike.begin()->str() + "'?"));
  }
  return Error::success();
}

} // namespace

Expected<CommandLine> parseCommandLine(int Argc, const char **Argv) {
  CommandLine Parsed;
  const char **End = Argv + Argc;
  const char **Separator = std::find(Argv, End, StringRef("--"));
  if (Separator != End)
    Parsed.Run.Flags.assign(Separator + 1, End);
  static int Anchor;
  Parsed.Run.Clang.Program = sys::fs::getMainExecutable(Argv[0], &Anchor);

  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  auto Words = expandResponseFiles({Argv, Separator}, Saver);
  if (!Words)
    return Words.takeError();
  removeOptionsOfLLVM();
  if (Error Failure = checkOptionNames(*Words))
    return Failure;
  cl::SetVersionPrinter([](raw_ostream &OS) { printVersion(CudaPath, OS); });
  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  if (!cl::ParseCommandLineOptions(Words->size(), Words->data(), Overview,
                                   &Complaints))
    return createStringError(
        StringRef(Complaint).split('\n').first.split(": ").second);
  if (Error Failure = readOptions(Parsed))
    return Failure;
  return Parsed;
}

} // namespace rure
