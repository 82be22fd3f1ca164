// Splits a file into top-level declarations without preprocessing it.

#include "SourceIndex.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;

namespace rure {
namespace {

using Line = std::vector<StringRef>;

/// The tokens of each line. A backslash joins two lines.
std::vector<Line> tokenize(const std::string &Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
  clang::Lexer Lexer(clang::SourceLocation::getFromRawEncoding(1), Language,
                     Text.data(), Text.data(), Text.data() + Text.size());
  std::vector<Line> Lines;
  clang::Token Next;
  for (Lexer.LexFromRawLexer(Next); Next.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine() || Lines.empty())
      Lines.emplace_back();
    // A token right after a backslash starts with that line break.
    Lines.back().push_back(
        StringRef(Lexer.getBufferLocation() - Next.getLength(),
                  Next.getLength())
            .ltrim("\\\r\n"));
  }
  erase_if(Lines, [](const Line &Each) {
    return Each == Line{"#"} || Each == Line{"#", "pragma", "once"};
  });
  return Lines;
}

/// "X" for "#ifdef X" and "#if defined(X)"; "!X" for their negations.
std::string testedMacro(const Line &Directive) {
  std::string Test = Directive[1] == "ifndef" ? "!" : "";
  for (StringRef Word : drop_begin(Directive, 2))
    if (!is_contained({"defined", "(", ")"}, Word))
      Test += Word;
  return Test;
}

bool hasIncludeGuard(ArrayRef<Line> Lines) {
  if (Lines.size() < 3 || Lines[0][0] != "#" || Lines[1].size() < 3 ||
      Lines[1][1] != "define" ||
      testedMacro(Lines[0]) != "!" + Lines[1][2].str())
    return false;
  // "#ifndef BLOCK / #define BLOCK 256 / #endif" sets a default.
  if (Lines.size() == 3 && Lines[1].size() > 3)
    return false;
  int Open = 0;
  for (const Line &Each : Lines) {
    if (Each[0] != "#")
      continue;
    Open += Each[1].starts_with("if") - (Each[1] == "endif");
    if (Open == 0 || (Open == 1 && Each[1].starts_with("el")))
      return Open == 0 && &Each == &Lines.back();
  }
  return false;
}

std::vector<StringRef> declaredNames(const TopLevel &Declaration) {
  std::vector<StringRef> Names;
  bool IsEnum = Declaration.contains("enum"), InInitializer = false;
  bool IsTemplate = Declaration.Tokens[0].Text == "template";
  int Nesting = 0, InParameters = 0;
  for (Mention At{&Declaration, 0}; At.Index != Declaration.Tokens.size();
       ++At.Index) {
    StringRef Word = At[0];
    if (InParameters || (Word == "<" && At[-1] == "template")) {
      InParameters += (Word == "<") - Word.count('>');
      InParameters = std::max(InParameters, 0);
      continue;
    }
    Nesting += is_contained({"(", "[", "{"}, Word) -
               is_contained({")", "]", "}"}, Word);
    if (Nesting > IsEnum)
      continue;
    if (Word == "=" || Word == "," || Word == "#if")
      InInitializer = Word == "=";
    if (!InInitializer && clang::isValidAsciiIdentifier(Word) &&
        !Word.starts_with("__") &&
        !is_contained({"alignas", "const", "decltype", "enum", "noexcept",
                       "operator", "static_assert", "struct", "template"},
                      Word) &&
        (is_contained({"(", "[", "{", "}", "=", ";", ",", ":", "#if"}, At[1]) ||
         (IsTemplate && At[1] == "<")))
      Names.push_back(Word);
  }
  return Names;
}

class Splitter {
public:
  explicit Splitter(IndexedFile &File) : File(File) {}

  void split(ArrayRef<Line> Lines) {
    for (const Line &Each : Lines) {
      if (Each[0] == "#")
        readDirective(Each);
      else
        for_each(Each, [&](StringRef Word) { readToken(Word); });
    }
    finish();
  }

private:
  struct Branch {
    bool IsConditional, NeedsCuda;
    /// The open braces at the #if, which is where #else starts too.
    unsigned Braces;
  };

  SourceToken token(StringRef Text) const {
    return {Text, any_of(Open, std::mem_fn(&Branch::IsConditional)),
            any_of(Open, std::mem_fn(&Branch::NeedsCuda))};
  }

  void readDirective(const Line &Words) {
    StringRef Kind = Words[1], Marker = "#if";
    if (Kind.starts_with("if") || Kind.starts_with("el") || Kind == "pragma")
      append_range(File.InDirectives, drop_begin(Words, 2));
    if (Kind.starts_with("if")) {
      std::string Test = testedMacro(Words);
      bool NeedsCuda = Test == "__CUDACC__";
      Open.push_back({!NeedsCuda && Test != "__cplusplus", NeedsCuda, Braces});
    } else if (Kind.starts_with("el") && !Open.empty()) {
      Braces = Open.back().Braces;
      Open.back() = {true, false, Braces};
    } else if (Kind == "endif" && !Open.empty()) {
      Open.pop_back();
    } else if ((Kind == "define" || Kind == "undef") && Words.size() > 2) {
      TopLevel Macro{&File, {}, {Words[2]}, /*IsMacro=*/true};
      for (StringRef Word : drop_begin(Words, 2))
        Macro.Tokens.push_back(token(Word));
      File.Declarations.push_back(std::move(Macro));
      return;
    } else {
      Marker = "#";
      if (Kind == "include")
        File.Includes.push_back(
            {StringRef(join(drop_begin(Words, 2), "")).trim("<\">").str(),
             token(Kind).IsConditional});
    }
    if (!Current.empty())
      Current.push_back({Marker, Marker == "#if", false});
  }

  void readToken(StringRef Word) {
    auto Has = [&](StringRef Text) {
      return std::ranges::count(Current, Text, &SourceToken::Text) != 0;
    };
    if (Braces == 0 && Word == "}")
      return finish();
    if (Braces == 0 && Word == "{") {
      if (Has("namespace") ||
          (!Current.empty() && Current.back().Text.starts_with("\"C")))
        return Current.clear();
      IsFunction = Has(")");
    }
    Current.push_back(token(Word));
    Braces += (Word == "{") - (Word == "}");
    if (Braces == 0 && (Word == ";" || (Word == "}" && IsFunction)))
      finish();
  }

  void finish() {
    if (Current.empty())
      return;
    TopLevel Declaration{&File, std::exchange(Current, {}), {}};
    Declaration.Names = declaredNames(Declaration);
    File.Declarations.push_back(std::move(Declaration));
  }

  IndexedFile &File;
  std::vector<Branch> Open;
  std::vector<SourceToken> Current;
  unsigned Braces = 0;
  bool IsFunction = false;
};

} // namespace

void splitSource(IndexedFile &File) {
  std::vector<Line> Lines = tokenize(File.Text);
  Splitter(File).split(hasIncludeGuard(Lines)
                           ? ArrayRef(Lines).drop_front(2).drop_back()
                           : ArrayRef(Lines));
}

} // namespace rure
