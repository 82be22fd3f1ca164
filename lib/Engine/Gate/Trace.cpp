#include "Trace.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace rure {

static std::string asUtf8(const std::string &Text) {
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

/// clang names a lambda, and a type with no name, by its place.
static std::string withoutPlaces(std::string Text) {
  static const Regex Placed(
      "\\((lambda|unnamed[a-z ]*) at ([^:]|:[^0-9])*:[0-9]+:[0-9]+\\)");
  while (Placed.match(Text))
    Text = Placed.sub("(\\1)", Text);
  return asUtf8(Text);
}

static std::string codeAt(const Place &Where, SourceFiles &Files) {
  clang::SourceLocation Start = Files.locate(Place{Where.File, Where.Line, 1});
  if (Start.isInvalid())
    return "";
  StringRef Line = Files.Sources.getCharacterData(Start);
  Line.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> Words;
  SplitString(Line.take_front(Line.find_first_of("\r\n")), Words);
  return asUtf8(join(Words, " "));
}

Trace traceOf(ArrayRef<const Draft *> Drafts, SourceFiles &Files) {
  const Draft &Main = *Drafts.front();
  Trace Result;
  // The cause of a launch's finding ends with its kernel's place.
  Result.Cause = StringRef(Main.Cause).split(" /").first;
  Result.Code = codeAt(Main.Where, Files);
  Result.IsProof = Main.Level == Severity::Error;
  if (Main.Kernel) {
    Result.Kernel = (*Main.Kernel)->Identifier;
    Result.KernelInput = Main.Kernel->In->File;
  }
  // Each error is a launch that fails, so another one is news.
  std::set<std::string> Headlines = {withoutPlaces(Main.Headline)};
  for (const Draft *Found : Drafts)
    if (Found->Level == Severity::Error)
      Headlines.insert(withoutPlaces(Found->Headline));
  Result.Headlines.assign(Headlines.begin(), Headlines.end());
  return Result;
}

} // namespace rure
