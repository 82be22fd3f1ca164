#include "FixedBounds.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace rure {
namespace {

/// Stops at the first part of an expression that is conditional. Template
/// arguments are in the kernel's symbol, so they do not vary.
class PartWalker : public DynamicRecursiveASTVisitor {
public:
  explicit PartWalker(FixedBounds &Bounds) : Bounds(Bounds) {}

  bool TraverseSubstNonTypeTemplateParmExpr(
      SubstNonTypeTemplateParmExpr *) override {
    return true;
  }
  bool VisitExpr(Expr *E) override {
    return !Bounds.isConditional(E->getSourceRange());
  }
  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return follow(E->getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return follow(Type.getDecl());
  }
  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *Size) override {
    return follow(Size->getTypeOfArgument()->getAsRecordDecl());
  }

private:
  bool follow(Decl *Used) {
    if (!Used || Used->isInStdNamespace() ||
        Used->getDeclContext()
            ->getEnclosingNamespaceContext()
            ->isStdNamespace() ||
        !Seen.insert(Used).second)
      return true;
    return !Bounds.isConditional(Used->getSourceRange()) &&
           (isa<RecordDecl>(Used) || TraverseDecl(Used));
  }

  FixedBounds &Bounds;
  llvm::SmallPtrSet<Decl *, 16> Seen;
};

} // namespace

const FixedBounds::Groups &FixedBounds::groupsIn(FileID File) {
  auto [Entry, IsNew] = Known.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  const SourceManager &Sources = Context.getSourceManager();
  Lexer Tokens(File, Sources.getBufferOrFake(File), Sources,
               Context.getLangOpts());
  struct Open {
    unsigned Begin;
    /// An include guard, or a feature's "#ifdef" with no other branch.
    bool IsPlain;
  };
  SmallVector<Open> Nest;
  Groups Found;
  bool IsFirst = File != Sources.getMainFileID(), IsDirective = false;
  Token Next;
  do {
    Tokens.LexFromRawLexer(Next);
    if (Next.is(tok::hash) && Next.isAtStartOfLine()) {
      IsDirective = true;
      continue;
    }
    StringRef Name =
        std::exchange(IsDirective, false) && Next.is(tok::raw_identifier)
            ? Next.getRawIdentifier()
            : "";
    unsigned Offset = Sources.getFileOffset(Next.getLocation());
    bool IsGuard = Name == "ifndef" && IsFirst;
    IsFirst &= Name == "pragma" || (Next.is(tok::raw_identifier) &&
                                    Next.getRawIdentifier() == "once");
    if (Name.starts_with("if")) {
      StringRef Line =
          Sources.getBufferData(File).drop_front(Offset).split('\n').first;
      Nest.push_back({Offset, !Line.contains("ARCH") && !Line.contains('!') &&
                                  (IsGuard || Name == "ifdef" ||
                                   Line.starts_with("if defined"))});
    } else if (Name.starts_with("el") && !Nest.empty()) {
      Nest.back().IsPlain = false;
    } else if (Name == "endif" && !Nest.empty()) {
      if (Open Closed = Nest.pop_back_val(); !Closed.IsPlain)
        Found.emplace_back(Closed.Begin, Offset);
    }
  } while (Next.isNot(tok::eof));
  return Known[File] = std::move(Found);
}

bool FixedBounds::isConditionalText(SourceLocation Begin, unsigned Length) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  if (llvm::any_of(groupsIn(File), [&, From = Offset](auto Group) {
        return Group.first <= From + Length && From <= Group.second;
      }))
    return true;
  SourceLocation Included = Sources.getIncludeLoc(File);
  return Included.isValid() &&
         isConditionalText(Sources.getFileLoc(Included), 0);
}

bool FixedBounds::isConditionalToken(SourceLocation Loc) {
  const SourceManager &Sources = Context.getSourceManager();
  if (Loc.isFileID())
    return isConditionalText(Loc, 0);
  // An argument is judged where it is written; __launch_bounds__ is a macro
  // too.
  return isConditionalToken(Sources.getImmediateSpellingLoc(Loc)) ||
         isConditionalToken(
             Sources.isMacroArgExpansion(Loc)
                 ? Sources.getExpansionLoc(Loc)
                 : Sources.getImmediateExpansionRange(Loc).getBegin());
}

bool FixedBounds::isConditional(SourceRange Range) {
  if (Range.isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  CharSourceRange Written = Sources.getExpansionRange(Range);
  return isConditionalToken(Range.getBegin()) ||
         !Sources.isWrittenInSameFile(Written.getBegin(), Written.getEnd()) ||
         isConditionalText(Written.getBegin(),
                           Sources.getFileOffset(Written.getEnd()) -
                               Sources.getFileOffset(Written.getBegin()));
}

std::optional<unsigned> FixedBounds::of(const FunctionDecl &Kernel) {
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return std::nullopt;
  // A macro of the user's that gives the whole attribute may have another form.
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Use = Sources.getExpansionLoc(Bounds->getLocation());
  if (Lexer::getSourceText(CharSourceRange::getTokenRange(Use), Sources,
                           Context.getLangOpts()) != "__launch_bounds__" ||
      isConditional(Use))
    return std::nullopt;
  std::optional<llvm::APSInt> Most =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Context);
  if (!Most || !PartWalker(*this).TraverseStmt(Bounds->getMaxThreads()))
    return std::nullopt;
  return Most->getZExtValue();
}

} // namespace rure
