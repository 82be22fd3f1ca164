#include "rure/Toolchain/Opening.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace rure {
namespace {

struct Line {
  std::vector<StringRef> Words;
  /// From its first token to its last.
  StringRef Text;

  bool startsWith(ArrayRef<StringRef> Start) const {
    return ArrayRef(Words).take_front(Start.size()) == Start;
  }
};

/// Splits a text at the line breaks that the preprocessor sees.
class LineReader {
public:
  explicit LineReader(StringRef Source)
      : Text(Source), Tokens(SourceLocation(), Language, Text.data(),
                             Text.data(), Text.data() + Text.size()) {
    Tokens.LexFromRawLexer(Next);
  }

  /// It has no words at the end of the text.
  Line read() {
    Line Read;
    while (Next.isNot(tok::eof) &&
           (Read.Words.empty() || !Next.isAtStartOfLine())) {
      const char *End = Tokens.getBufferLocation();
      Read.Words.emplace_back(End - Next.getLength(), Next.getLength());
      Read.Text = {Read.Words.front().data(),
                   static_cast<size_t>(End - Read.Words.front().data())};
      Tokens.LexFromRawLexer(Next);
    }
    return Read;
  }

  unsigned endOf(const Line &Read) const {
    return Read.Text.end() - Text.data();
  }

private:
  static LangOptions withLineComments() {
    LangOptions Options;
    Options.LineComment = true;
    return Options;
  }

  LangOptions Language = withLineComments();
  /// The lexer needs its null character.
  std::string Text;
  Lexer Tokens;
  Token Next;
};

std::optional<StringRef> headerOf(const Line &Read) {
  if (!Read.startsWith({"#", "include"}) || Read.Words.size() < 3)
    return std::nullopt;
  StringRef Name(Read.Words[2].data(), Read.Text.end() - Read.Words[2].data());
  return Name.starts_with("<") || Name.starts_with("\"") ? std::optional(Name)
                                                         : std::nullopt;
}

bool namesNamespace(const Line &Read) {
  return (Read.startsWith({"using", "namespace"}) ||
          (Read.startsWith({"namespace"}) && Read.Words.size() > 2 &&
           Read.Words[2] == "=")) &&
         Read.Text.find(';') == Read.Text.size() - 1;
}

/// A finding may point into a macro that has a call in it, so that one must be
/// defined by the file itself.
bool definesConstant(const Line &Read) {
  return Read.startsWith({"#", "define"}) && !Read.Text.contains('(');
}

bool addsNothing(StringRef Header, bool IsFirst) {
  // assert.h has no guard, and looks at NDEBUG each time.
  return Header == "<assert.h>"
             ? IsFirst
             : llvm::is_contained(headersOfPrelude(), Header);
}

} // namespace

ArrayRef<StringRef> headersOfPrelude() {
  static constexpr StringRef Headers[] = {"<assert.h>",
                                          "<climits>",
                                          "<cmath>",
                                          "<cstdlib>",
                                          "<ctype.h>",
                                          "<cuda_runtime.h>",
                                          "<cuda_runtime_api.h>",
                                          "<limits.h>",
                                          "<math.h>",
                                          "<new>",
                                          "<stdio.h>",
                                          "<stdlib.h>",
                                          "<string.h>",
                                          "<time.h>"};
  return Headers;
}

Opening readOpening(StringRef Text) {
  Opening Found;
  LineReader Lines(Text);
  std::string Pending;
  bool IsShareable = true;
  for (Line Read = Lines.read(); Read.startsWith({"#"}) || namesNamespace(Read);
       Read = Lines.read()) {
    std::optional<StringRef> Header = headerOf(Read);
    if (!Header) {
      // A preamble would not pass a line's new number on.
      if (Read.startsWith({"#", "line"}) ||
          (Read.Words.size() > 1 && llvm::isDigit(Read.Words[1].front())))
        break;
      IsShareable &= namesNamespace(Read) || definesConstant(Read);
      Pending += (Read.Text + "\n").str();
    } else if (!addsNothing(*Header, Found.End == 0 && Pending.empty())) {
      Found.End = Lines.endOf(Read);
      if (IsShareable)
        Found.Steps.push_back(
            {std::exchange(Pending, {}), Header->str(), Found.End});
    }
  }
  return Found;
}

std::vector<std::vector<unsigned>> sharedOpenings(ArrayRef<Opening> Files) {
  auto Prefixes = [](const Opening &File) {
    std::vector<std::string> All;
    std::string Text;
    for (const OpeningStep &Step : File.Steps)
      All.push_back(Text += Step.LinesBefore + Step.Header);
    return All;
  };
  llvm::StringMap<unsigned> Users;
  for (const Opening &File : Files)
    for (const std::string &Prefix : Prefixes(File))
      ++Users[Prefix];

  std::vector<std::vector<unsigned>> Cuts;
  for (const Opening &File : Files) {
    std::vector<std::string> All = Prefixes(File);
    Cuts.emplace_back();
    for (unsigned Count = 1; Count <= All.size(); ++Count)
      if (Users[All[Count - 1]] > (Count == All.size() ? 1 : Users[All[Count]]))
        Cuts.back().push_back(Count);
  }
  return Cuts;
}

} // namespace rure
