// nvcc reads the preprocessor's output again, so "#define UNROLL #pragma
// unroll" gives a pragma. clang needs _Pragma("unroll").

#include "Bridges.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace rure {
namespace {

class PragmaRewriter : public PPCallbacks {
public:
  explicit PragmaRewriter(Preprocessor &Macros) : Macros(Macros) {}

  void MacroDefined(const Token &Name, const MacroDirective *Defined) override {
    const MacroInfo &Old = *Defined->getMacroInfo();
    ArrayRef<Token> Body = Old.tokens();
    if (Old.isFunctionLike() || Body.size() < 3 || Body[0].isNot(tok::hash) ||
        Macros.getSpelling(Body[1]) != "pragma")
      return;
    std::string Text;
    for (const Token &Word : Body.drop_front(2))
      Text += Macros.getSpelling(Word) + " ";
    MacroInfo *New = Macros.AllocateMacroInfo(Old.getDefinitionLoc());
    New->setDefinitionEndLoc(Old.getDefinitionEndLoc());
    New->setTokens(
        {make(tok::identifier, "_Pragma"), make(tok::l_paren, "("),
         make(tok::string_literal, '"' + Lexer::Stringify(Text) + '"'),
         make(tok::r_paren, ")")},
        Macros.getPreprocessorAllocator());
    Macros.appendDefMacroDirective(Name.getIdentifierInfo(), New,
                                   Name.getLocation());
  }

private:
  Token make(tok::TokenKind Kind, StringRef Text) {
    Token Made;
    Made.startToken();
    Made.setKind(Kind);
    Macros.CreateString(Text, Made);
    if (Kind == tok::identifier)
      Made.setIdentifierInfo(Macros.getIdentifierInfo(Text));
    return Made;
  }

  Preprocessor &Macros;
};

} // namespace

void rewritePragmaMacros(Preprocessor &Macros) {
  Macros.addPPCallbacks(std::make_unique<PragmaRewriter>(Macros));
}

} // namespace rure
