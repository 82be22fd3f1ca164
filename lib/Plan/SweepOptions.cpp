// Reads the settings of a sweep from the command line.

#include "Arguments.h"
#include "rure/Plan/Sweep.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rure {

/// Each is a compile of every file.
constexpr size_t MostSettings = 256;
/// ptxas raises a lower cap.
constexpr unsigned LeastCap = 16;

static Error multiply(std::vector<BuildSetting> &All, StringRef List,
                      function_ref<Error(BuildSetting &, StringRef)> Set) {
  SetVector<StringRef> Values;
  for (StringRef Each : split(List, ','))
    Values.insert(Each.trim());
  if (All.size() * Values.size() > MostSettings)
    return createStringError("the sweep has over " + Twine(MostSettings) +
                             " settings; split it");
  for (const BuildSetting &Base : std::exchange(All, {}))
    for (StringRef Value : Values)
      if (Error Failure = Set(All.emplace_back(Base), Value))
        return Failure;
  return Error::success();
}

static Error addMacro(std::vector<BuildSetting> &All, StringRef Given) {
  auto [Name, List] = Given.split('=');
  if (!clang::isValidAsciiIdentifier(Name) || Name.starts_with("__") ||
      List.empty())
    return createStringError("--sweep-define: '" + Given +
                             "' needs a name and values, as in TILE=16,32");
  if (is_contained(make_first_range(All.front().Macros), Name))
    return createStringError("--sweep-define: '" + Name + "' is given twice");
  return multiply(All, List, [&](BuildSetting &Into, StringRef Value) -> Error {
    if (Value.empty())
      return createStringError("--sweep-define: '" + Given +
                               "' has an empty value");
    Into.Macros.emplace_back(Name, Value);
    return Error::success();
  });
}

static Error setCap(BuildSetting &Into, StringRef Value) {
  Into.RegisterCap = 0;
  return Value == "none" ? Error::success()
                         : parseNumber("--sweep-registers", Value, LeastCap,
                                       MaxRegistersPerThread)
                               .moveInto(Into.RegisterCap);
}

Expected<std::vector<BuildSetting>>
parseSweep(ArrayRef<std::string> Defines,
           const std::optional<std::string> &Caps) {
  std::vector<BuildSetting> All(1);
  for (StringRef Each : Defines)
    if (Error Failure = addMacro(All, Each))
      return Failure;
  if (Caps)
    if (Error Failure = multiply(All, *Caps, setCap))
      return Failure;
  return All;
}

std::string settingText(const BuildSetting &Setting) {
  std::vector<std::string> Parts;
  for (const auto &[Name, Value] : Setting.Macros)
    Parts.push_back((Name + "=").append(Value));
  if (Setting.RegisterCap)
    Parts.push_back("maxrregcount=" + (Setting.RegisterCap == 0U
                                           ? "none"
                                           : utostr(*Setting.RegisterCap)));
  return join(Parts, " ");
}

} // namespace rure
