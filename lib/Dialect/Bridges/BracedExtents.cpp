// nvcc takes "k<<<{x, y}, {32, 8}>>>()". clang takes no braces there, unless a
// type stands before them.

#include "Bridges.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace rure {

TokenWatcher nameBracedExtents(Preprocessor &Macros) {
  // Depth counts the brackets that are open between the chevrons, and is -1
  // elsewhere.
  return [&Macros, Depth = -1](const Token &Next) mutable {
    if (Depth >= 0)
      Depth += Next.isOneOf(tok::l_paren, tok::l_brace, tok::l_square) -
               Next.isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
    if (Next.is(tok::lesslessless))
      Depth = 0;
    else if (Next.isOneOf(tok::greatergreatergreater, tok::semi))
      Depth = -1;
    if (Depth != 0 || !Next.isOneOf(tok::lesslessless, tok::comma))
      return;
    const SourceManager &Sources = Macros.getSourceManager();
    auto [File, Offset] = Sources.getDecomposedSpellingLoc(Next.getLocation());
    if (!Sources.getBufferData(File)
             .substr(Offset + Next.getLength())
             .ltrim(" \t\r\n\\")
             .starts_with("{"))
      return;
    auto Type = std::make_unique<Token[]>(1);
    Type[0].startToken();
    Type[0].setKind(tok::identifier);
    Type[0].setIdentifierInfo(Macros.getIdentifierInfo("dim3"));
    Type[0].setLocation(Next.getLocation());
    Macros.EnterTokenStream(std::move(Type), 1, /*DisableMacroExpansion=*/true,
                            /*IsReinject=*/false);
  };
}

} // namespace rure
