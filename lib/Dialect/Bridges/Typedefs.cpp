// NVRTC has no C library, so its sources declare int64_t and the like
// themselves, often as other types. clang's CUDA headers need the C library.

#include "Bridges.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Lookup.h"

using namespace clang;

namespace rure {
namespace {

/// Sees each token just before the parser acts on the one before it.
class TypedefWatcher {
public:
  explicit TypedefWatcher(Sema &Actions) : Actions(Actions) {}

  void operator()(const Token &Next) {
    // "typedef T Name;", "typedef T Name, ..." or "using Name =".
    if (Name &&
        (Keyword == tok::kw_typedef
             ? Next.isOneOf(tok::semi, tok::comma)
             : Keyword == tok::kw_using && Next.is(tok::equal)) &&
        Actions.CurContext->getRedeclContext()->isTranslationUnit() &&
        !Actions.getSourceManager().isInSystemHeader(Next.getLocation()))
      hideSystemTypedef(Next.getLocation());
    // After '<', a comma may part template arguments and not declarators.
    if (Next.isOneOf(tok::kw_typedef, tok::kw_using, tok::semi, tok::less,
                     tok::l_paren))
      Keyword = Next.getKind();
    Name = Next.is(tok::identifier) ? Next.getIdentifierInfo() : nullptr;
  }

private:
  void hideSystemTypedef(SourceLocation Where) {
    auto *Earlier =
        dyn_cast_if_present<TypedefNameDecl>(Actions.LookupSingleName(
            Actions.TUScope, Name, Where, Sema::LookupOrdinaryName));
    if (Earlier &&
        Actions.getSourceManager().isInSystemHeader(Earlier->getLocation()))
      for (Decl *Each : Earlier->redecls())
        Each->clearIdentifierNamespace();
  }

  Sema &Actions;
  tok::TokenKind Keyword = tok::unknown;
  IdentifierInfo *Name = nullptr;
};

} // namespace

TokenWatcher letUserReplaceTypedefs(Sema &Actions) {
  Preprocessor &Macros = Actions.getPreprocessor();
  // A precompiled header takes the command's macros out of the options.
  if (Macros.isMacroDefined("__RURE_NVRTC__") ||
      llvm::is_contained(
          llvm::make_first_range(Macros.getPreprocessorOpts().Macros),
          "__RURE_NVRTC__=1"))
    return TypedefWatcher(Actions);
  return nullptr;
}

} // namespace rure
