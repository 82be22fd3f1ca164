#include "rure/Program/Models.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace rure {
namespace {

using Role = FunctionModel::Role;

constexpr std::pair<StringLiteral, Role> Roles[] = {
    {"library", Role::Library},         {"follow", Role::Follow},
    {"trusted", Role::Trusted},         {"opaque", Role::Opaque},
    {"dispatches", Role::Dispatches},   {"fails", Role::Fails},
    {"fails-at", Role::FailsAt},        {"checks", Role::Checks},
    {"prechecks", Role::Prechecks},     {"like", Role::Like},
    {"extent", Role::Extent},           {"count", Role::Count},
    {"property", Role::Property},       {"shape", Role::Shape},
    {"same-shape", Role::SameShape},    {"copies", Role::Copies},
    {"resizes", Role::Resizes},         {"container", Role::Container},
    {"fits-32-bits", Role::Fits32Bits}, {"chooses-block", Role::ChoosesBlock},
    {"warp-size", Role::WarpSize}};

std::vector<StringRef> entriesOf(StringRef Text) {
  std::vector<StringRef> Entries;
  for (StringRef Line : split(Text, '\n'))
    for (StringRef Entry : split(Line.split('#').first, ';'))
      if (!Entry.trim().empty())
        Entries.push_back(Entry.trim());
  return Entries;
}

Expected<FunctionModel> parseModel(StringRef Entry) {
  static const Regex Qualified("^[A-Za-z_][A-Za-z0-9_:~]*\\*?$");
  SmallVector<StringRef> Words;
  SplitString(Entry, Words);
  const auto *Known =
      find_if(Roles, [&](const auto &Each) { return Each.first == Words[0]; });
  if (Known == std::end(Roles))
    return createStringError("'" + Entry + "' starts with no role; expected " +
                             join(make_first_range(Roles), ", "));
  Role What = Known->second;
  StringRef Operand = What == Role::Like      ? " STAND-IN"
                      : What == Role::FailsAt ? " NUMBER"
                                              : "";
  size_t Least = Operand.empty() ? 2 : 3;
  size_t Most = What == Role::Property ? 3 : Least;
  if (Words.size() < Least || Words.size() > Most ||
      !Qualified.match(Words[1]) ||
      !(What == Role::FailsAt ? all_of(Words[2], isDigit)
                              : Qualified.match(Words.back())))
    return createStringError(
        "'" + Entry + "' is no model; expected '" + Words[0] + " FUNCTION" +
        Operand + "', with qualified names and no template arguments");
  return FunctionModel{What, Words[1].str(),
                       Words.size() == 3 ? Words[2].str() : ""};
}

Expected<StatedRange> parseRange(StringRef Entry) {
  static const Regex Before("^([0-9]{1,18}) *(<=?) *(.*)$");
  static const Regex After("^(.*[^<>= ]) *([<>]=?) *([0-9]{1,18})$");
  static const Regex Name("^[A-Za-z_(*]([][A-Za-z0-9_.:(), *-]|->)*$");
  StatedRange Found;
  Interval &Values = Found.Values;
  SmallVector<StringRef> Parts;
  StringRef Rest = Entry;
  if (Before.match(Rest, &Parts)) {
    to_integer(Parts[1], Values.Least, 10);
    Values.Least += Parts[2] == "<";
    Rest = Parts[3];
  }
  if (After.match(Rest, &Parts)) {
    to_integer(Parts[3], Parts[2][0] == '<' ? Values.Most : Values.Least, 10);
    Values.Most -= Parts[2] == "<";
    Values.Least += Parts[2] == ">";
    Rest = Parts[1];
  }
  if (Rest == Entry || !Name.match(Rest))
    return createStringError("'" + Entry +
                             "' is no range; expected one such as 'rows <= "
                             "4096', 'rows >= 1' or '1 <= rows <= 4096'");
  if (Values.Least > Values.Most)
    return createStringError("no number is in the range '" + Entry + "'");
  Found.Name = Rest;
  return Found;
}

template <typename T>
Expected<std::vector<T>> parseEach(StringRef Text,
                                   Expected<T> (*Parse)(StringRef)) {
  std::vector<T> All;
  for (StringRef Entry : entriesOf(Text))
    if (Error Failure = Parse(Entry).moveInto(All.emplace_back()))
      return Failure;
  return All;
}

} // namespace

Expected<std::vector<FunctionModel>> parseModels(StringRef Text) {
  return parseEach(Text, parseModel);
}

Expected<std::vector<StatedRange>> parseRanges(StringRef Text) {
  return parseEach(Text, parseRange);
}

} // namespace rure
