// Reads a text as the preprocessor's lines, without preprocessing it.

#ifndef RURE_LIB_TOOLCHAIN_PREAMBLE_LINES_H
#define RURE_LIB_TOOLCHAIN_PREAMBLE_LINES_H

#include "clang/Lex/Lexer.h"

namespace rure {

struct Line {
  llvm::SmallVector<llvm::StringRef, 16> Words;
  /// From its first token to its last.
  llvm::StringRef Text;

  bool startsWith(llvm::ArrayRef<llvm::StringRef> Start) const {
    return llvm::ArrayRef(Words).take_front(Start.size()) == Start;
  }

  /// What it includes, with the quotes or angle brackets.
  std::optional<llvm::StringRef> header() const {
    if (!startsWith({"#", "include"}) || Words.size() < 3)
      return std::nullopt;
    llvm::StringRef Name(Words[2].data(), Text.end() - Words[2].data());
    return Name.starts_with("<") || Name.starts_with("\"") ? std::optional(Name)
                                                           : std::nullopt;
  }
};

class LineReader {
public:
  explicit LineReader(llvm::StringRef Source)
      : Text(Source), Tokens(clang::SourceLocation(), Language, Text.data(),
                             Text.data(), Text.data() + Text.size()) {
    Tokens.LexFromRawLexer(Next);
  }

  /// It has no words at the end of the text.
  Line read() {
    Line Read;
    while (Next.isNot(clang::tok::eof) &&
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
  static clang::LangOptions withLineComments() {
    clang::LangOptions Options;
    Options.LineComment = true;
    return Options;
  }

  clang::LangOptions Language = withLineComments();
  /// The lexer needs its null character.
  std::string Text;
  clang::Lexer Tokens;
  clang::Token Next;
};

} // namespace rure

#endif // RURE_LIB_TOOLCHAIN_PREAMBLE_LINES_H
