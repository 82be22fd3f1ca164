// nvcc reads "Conv<A, B>::run<N>(a)" as a call of a member template. The
// standard, and clang, want "::template run", and take the rest for
// comparisons.

#include "Bridges.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace rure {

/// Whether \p Text starts as "name<...>(". Comparisons are written with spaces,
/// or joined by a logical operator.
static bool startsTemplateCall(StringRef Text) {
  StringRef Name =
      Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  Text = Text.drop_front(Name.size());
  if (Name.empty() || isDigit(Name.front()) || Name == "operator" ||
      Name == "template" || !Text.consume_front("<") ||
      Text.find_first_of("<=") == 0)
    return false;
  for (int Angles = 1, Parentheses = 0; !Text.empty();
       Text = Text.drop_front()) {
    Parentheses += (Text.front() == '(') - (Text.front() == ')');
    if (Parentheses < 0 || StringRef(";{}\"").contains(Text.front()))
      return false;
    if (Parentheses > 0)
      continue;
    // "f(a.x<b, c>(d))" is two comparisons, to nvcc too.
    if (Text.front() == '?' || (Text.front() == ',' && Angles == 1) ||
        Text.starts_with("&&") || Text.starts_with("||") ||
        Text.starts_with("->"))
      return false;
    Angles += (Text.front() == '<') - (Text.front() == '>');
    if (Angles == 0)
      return Text.starts_with(">(");
  }
  return false;
}

static StringRef lastWord(StringRef Text) {
  size_t Start = Text.size();
  while (Start != 0 && isAsciiIdentifierContinue(Text[Start - 1]))
    --Start;
  return Text.drop_front(Start);
}

TokenWatcher supplyTemplateKeywords(Preprocessor &Macros) {
  return [&Macros](const Token &Next) {
    if (!Next.isOneOf(tok::coloncolon, tok::period, tok::arrow))
      return;
    const SourceManager &Sources = Macros.getSourceManager();
    auto [File, Offset] = Sources.getDecomposedSpellingLoc(Next.getLocation());
    StringRef Text = Sources.getBufferData(File);
    StringRef Before = Text.take_front(Offset),
              After = Text.drop_front(Offset + Next.getLength());
    // A chain of calls may go on at the start of a line.
    if (Next.isNot(tok::coloncolon))
      Before = Before.rtrim();
    // "Box<T>::Box<T>()" names a constructor, and "::f" nothing dependent.
    if (!startsTemplateCall(After) || Before.empty() ||
        !(isAsciiIdentifierContinue(Before.back()) ||
          StringRef(">)]").contains(Before.back())) ||
        (Before.back() == '>' &&
         lastWord(Before.rsplit('<').first) == After.split('<').first))
      return;
    auto Keyword = std::make_unique<Token[]>(1);
    Keyword[0].startToken();
    Keyword[0].setKind(tok::kw_template);
    Keyword[0].setIdentifierInfo(Macros.getIdentifierInfo("template"));
    Keyword[0].setLocation(Next.getLocation());
    Macros.EnterTokenStream(std::move(Keyword), 1,
                            /*DisableMacroExpansion=*/true,
                            /*IsReinject=*/false);
  };
}

} // namespace rure
