// Finds the .clang-tidy files of a source, and merges them with the overrides.

#include "rure/Config/Config.h"

#include "TidyFile.h"
#include "YamlFile.h"

#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace rure {
namespace {

using NameSet = std::set<std::string, std::less<>>;

/// Outermost first.
Expected<std::vector<TidyFile>> tidyFilesFor(StringRef Source,
                                             const ConfigOverrides &Overrides) {
  std::vector<TidyFile> Files;
  auto Add = [&](StringRef Text, StringRef Name) {
    return readTidyFile(Text, Name).moveInto(*Files.emplace(Files.begin()));
  };
  if (Overrides.Config)
    if (Error Failure = Add(*Overrides.Config, Overrides.ConfigName))
      return Failure;
  for (StringRef Directory = sys::path::parent_path(Source);
       !Directory.empty() && (Files.empty() || Files.front().InheritsParent);
       Directory = sys::path::parent_path(Directory)) {
    SmallString<256> Path(Directory);
    sys::path::append(Path, ".clang-tidy");
    Expected<std::string> Text = readConfigFile(Path);
    if (!Text)
      return Text.takeError();
    // As in clang-tidy, an empty file does not end the search.
    if (!Text->empty())
      if (Error Failure = Add(*Text, Path))
        return Failure;
  }
  return Files;
}

/// Adds the checks that each glob matches or, after a '-', removes them.
/// \p Source names where the globs come from.
Error applyGlobs(ArrayRef<std::string> Globs, StringRef Source,
                 NameSet &Selected) {
  std::vector<CheckInfo> Checks = allChecks();
  for (StringRef Glob : Globs) {
    bool Removes = Glob.consume_front("-");
    auto Pattern = expectedToOptional(GlobPattern::create(Glob));
    bool MatchesAny = false;
    for (const CheckInfo &Check : Checks) {
      if (!Pattern || !Pattern->match(Check.Name))
        continue;
      MatchesAny = true;
      if (Removes)
        Selected.erase(Check.Name.str());
      else
        Selected.emplace(Check.Name);
    }
    if (!MatchesAny && Glob.starts_with("rure-"))
      return createStringError("no check is named '" + Glob + "' (in " +
                               Source +
                               "); --list-checks --checks='*' shows them all");
  }
  return Error::success();
}

std::vector<std::string> splitGlobs(const std::optional<std::string> &List) {
  SmallVector<StringRef> Globs;
  if (List)
    SplitString(*List, Globs, ", \t\r\n");
  return {Globs.begin(), Globs.end()};
}

Error setOption(const CheckInfo &Check, const OptionInfo &Option,
                StringRef Value, FileConfig &Config) {
  if (Option.Kind == OptionInfo::Type::Budgets) {
    Expected<std::vector<Budget>> Budgets =
        parseBudgets(Option.Name.split('.').second, Value);
    if (Budgets && Config.Checks.Enabled.contains(Check.Name))
      append_range(Config.Budgets, *Budgets);
    return Budgets.takeError();
  }
  bool IsFlag = Option.Kind == OptionInfo::Type::Flag;
  unsigned &Number = Config.Checks.Values[Option.Name.str()];
  if (std::optional<bool> Flag = yaml::parseBool(Value); Flag && IsFlag)
    Number = *Flag;
  else if (!to_integer(Value, Number, 10) || Number < Option.Least ||
           Number > Option.Most)
    return createStringError(
        "'" + Value + "' is no value for '" + Option.Name + "'; expected " +
        (IsFlag
             ? "true or false"
             : "a whole number from " + utostr(Option.Least) +
                   (Option.Most == UINT_MAX ? ""
                                            : " to " + utostr(Option.Most))));
  return Error::success();
}

Error setOptions(std::map<std::string, std::string> Given, FileConfig &Config) {
  // The version comes first, since a later one may have other options.
  if (auto Version = Given.extract("rure-tidy.Version");
      Version && Version.mapped() != "1")
    return createStringError("the configuration has version " +
                             Version.mapped() +
                             ", and this rure-tidy reads version 1");
  auto Parse = [&](const std::string &Key, auto Parser, auto &Into) -> Error {
    auto Value = Given.extract(Key);
    if (Error Failure = Parser(Value ? Value.mapped() : "").moveInto(Into))
      return createFileError(Key, std::move(Failure));
    return Error::success();
  };
  if (Error Failure =
          Parse("rure-tidy.Models", parseModels, Config.Model.Functions))
    return Failure;
  if (Error Failure =
          Parse("rure-tidy.Ranges", parseRanges, Config.Model.Ranges))
    return Failure;
  for (const CheckInfo &Check : allChecks())
    for (const OptionInfo &Option : Check.Options)
      // clang-tidy --dump-config writes '' for an option with no default.
      if (auto Value = Given.extract(Option.Name.str());
          Value && !Value.mapped().empty())
        if (Error Failure = setOption(Check, Option, Value.mapped(), Config))
          return Failure;
  if (Given.empty())
    return Error::success();
  return createStringError(
      "CheckOptions has no '" + Given.begin()->first +
      "'; --list-checks --checks='*' --format=json shows the options");
}

Error selectChecks(ArrayRef<TidyFile> Files, const ConfigOverrides &Overrides,
                   FileConfig &Config) {
  for (const CheckInfo &Check : allChecks())
    if (Check.OnByDefault)
      Config.Checks.Enabled.emplace(Check.Name);
  std::vector<TidyFile> All = Files;
  TidyFile &Typed = All.emplace_back();
  Typed.Checks = splitGlobs(Overrides.Checks);
  Typed.WarningsAsErrors = splitGlobs(Overrides.WarningsAsErrors);
  Typed.Flags.Source = "the command line";
  for (const TidyFile &Each : All) {
    StringRef Name = Each.Flags.Source;
    if (Error Failure = applyGlobs(Each.Checks, Name, Config.Checks.Enabled))
      return Failure;
    if (Error Failure =
            applyGlobs(Each.WarningsAsErrors, Name, Config.AsErrors))
      return Failure;
  }
  if (Config.Checks.Enabled.empty())
    return createStringError("no check is enabled");
  return Error::success();
}

} // namespace

Expected<FileConfig> configFor(StringRef File,
                               const ConfigOverrides &Overrides) {
  Expected<std::vector<TidyFile>> Files = tidyFilesFor(File, Overrides);
  if (!Files)
    return Files.takeError();
  FileConfig Config;
  if (!Overrides.Config || Files->back().InheritsParent) {
    Expected<ClangdConfig> Clangd = clangdConfigFor(File);
    if (!Clangd)
      return Clangd.takeError();
    Config.FlagEdits = std::move(Clangd->FlagEdits);
  }

  // As in clang-tidy, the lists of all files are joined before any is applied.
  FlagEdit Removal{"--removed-arg", Overrides.RemovedArgs};
  std::vector<FlagEdit> Appended, Prepended;
  std::map<std::string, std::string> Options;
  for (const TidyFile &Each : *Files) {
    append_range(Removal.Remove, Each.Flags.Remove);
    Prepended.push_back({Each.Flags.Source, {}, Each.Flags.Prepend, {}});
    Appended.push_back({Each.Flags.Source, {}, {}, Each.Flags.Append});
    for (const auto &[Key, Value] : Each.CheckOptions)
      Options[Key] = Value;
    Config.HeaderFilter = Each.HeaderFilter.value_or(Config.HeaderFilter);
    Config.ExcludedHeaders =
        Each.ExcludedHeaders.value_or(Config.ExcludedHeaders);
  }
  Config.FlagEdits.push_back(std::move(Removal));
  append_range(Config.FlagEdits, reverse(Prepended));
  append_range(Config.FlagEdits, Appended);

  if (Error Failure = selectChecks(*Files, Overrides, Config))
    return Failure;
  if (Error Failure = setOptions(std::move(Options), Config))
    return Failure;
  for (const auto &[Name, Value] : Overrides.Values)
    Config.Checks.Values[Name] = Value;

  if (const std::optional<std::string> &Typed = Overrides.HeaderFilter) {
    if (Error Failure = checkRegex(*Typed))
      return createFileError("--header-filter", std::move(Failure));
    // As in clang-tidy, an empty filter on the command line matches no header.
    Config.HeaderFilter = Typed->empty() ? "^$" : *Typed;
    Config.ExcludedHeaders.clear();
    Config.FilterHidesErrors = true;
  }
  return Config;
}

} // namespace rure
