#include "SourceFacts.h"

#include "../KernelDecls.h"
#include "../UserCodeVisitor.h"
#include "GuardSites.h"
#include "SizeTexts.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace rure {

std::optional<Configuration> configurationOf(const CallExpr &Call) {
  auto Argument = [](const CallExpr &From, unsigned Index) -> const Expr * {
    return Index < From.getNumArgs() && !From.getArg(Index)->isDefaultArgument()
               ? From.getArg(Index)
               : nullptr;
  };
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    const CallExpr *Config = Chevrons->getConfig();
    if (!Config)
      return std::nullopt;
    unsigned Grid = gridArgument(*Config);
    return Configuration{Argument(*Config, Grid), Argument(*Config, Grid + 1),
                         Argument(*Config, Grid + 2)};
  }
  const FunctionDecl *Callee = Call.getDirectCallee();
  StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
  Name.consume_back("_ptsz");
  if (Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel")
    return Configuration{Argument(Call, 1), Argument(Call, 2),
                         Argument(Call, 4)};
  if (Name.starts_with("cudaLaunchKernelEx") || Name.starts_with("cuLaunch") ||
      Name == "cudaGraphAddKernelNode")
    return Configuration();
  return std::nullopt;
}

namespace {

class SourceFactsVisitor : public UserCodeVisitor {
public:
  SourceFactsVisitor(ASTContext &Context, Locator &Where,
                     ArrayRef<SourceLocation> Errors, Catalog &Known)
      : UserCodeVisitor(Where), Errors(Errors), Known(Known),
        Guards(Context, Where) {}

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (isKernel(*Function) && Function->isThisDeclarationADefinition())
      Known.kernel(*Function);
    if (!Function->doesThisDeclarationHaveABody())
      return true;
    if (hasError(*Function))
      Result.Broken.push_back(Function);
    else if (!Function->isReferenced() && !Function->isTemplated() &&
             !Function->isTemplateInstantiation() && !Function->isDefaulted() &&
             !Function->isImplicit() && !Function->isInvalidDecl() &&
             !Function->isConsteval() &&
             !Function->getParentFunctionOrMethod() &&
             Where.Sources.isInMainFile(Function->getLocation()))
      Result.Unreferenced.push_back(Function);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (Variable->isFileVarDecl() && hasError(*Variable))
      Result.Broken.push_back(Variable);
    else if (const auto *Space = Variable->getAttr<CUDAConstantAttr>();
             Space && !Space->isImplicit() && !Variable->isTemplated() &&
             Variable->isThisDeclarationADefinition())
      Known.Facts.Constants.push_back(
          {Variable->getNameAsString(), Where.of(Variable->getLocation()),
           Variable->getASTContext().getTypeSize(Variable->getType()) / 8});
    return true;
  }

  /// An error in a default argument or a member's initialiser shows only here.
  bool VisitExpr(Expr *E) override {
    if (Enclosing && E->containsErrors() &&
        !llvm::is_contained(Result.Broken, Enclosing))
      Result.Broken.push_back(Enclosing);
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt *Block) override {
    for (Stmt *Statement : Block->body())
      if (auto *E = dyn_cast<Expr>(Statement))
        WholeStatements.insert(E->IgnoreImplicit());
    return true;
  }

  bool VisitStmt(Stmt *Statement) override {
    if (isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(Statement))
      Guards.noteJump(Statement->getBeginLoc());
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    if (std::optional<SizeText> Size = allocationSizeOf(*Call, Where))
      Known.Facts.AllocationSizes[Where.presumed(Call->getExprLoc())] = *Size;
    std::optional<Configuration> Config = configurationOf(*Call);
    if (!Config || !Enclosing || !Seen.insert(Call).second)
      return true;
    SourceLocation Loc = Call->getExprLoc();
    if (Enclosing->isTemplated()) {
      if (Where.Sources.isInMainFile(Loc) && !isInstantiated(*Enclosing))
        ++Result.Uninstantiated;
      return true;
    }
    Result.Launches.push_back({Call, Enclosing});
    LaunchSite Site = describe(*Call, *Config);
    Known.describe(Where.presumed(Loc), Site);
    Known.describe(Where.presumed(Where.Sources.getFileLoc(Loc)), Site);
    return true;
  }

  SourceFacts Result;

private:
  static bool isInstantiated(const FunctionDecl &Pattern) {
    const FunctionTemplateDecl *Template =
        Pattern.getDescribedFunctionTemplate();
    return !Template || Pattern.getDeclContext()->isDependentContext() ||
           !Template->specializations().empty();
  }

  bool hasError(const Decl &D) const {
    const SourceManager &Sources = Where.Sources;
    CharSourceRange Range = Sources.getExpansionRange(D.getSourceRange());
    return Range.isValid() && any_of(Errors, [&](SourceLocation Error) {
             return Sources.isPointWithin(Sources.getExpansionLoc(Error),
                                          Range.getBegin(), Range.getEnd());
           });
  }

  std::optional<ValueSource> sourceOf(const Expr *Argument) {
    const auto *Reference = dyn_cast_or_null<DeclRefExpr>(
        Argument ? Argument->IgnoreUnlessSpelledInSource() : nullptr);
    const auto *Variable =
        Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
    // The notes on the callers tell where a parameter's value came from.
    if (!Variable || isa<ParmVarDecl>(Variable) ||
        Where.isSystem(Variable->getLocation()))
      return std::nullopt;
    return ValueSource{Variable->getNameAsString(),
                       Where.of(Variable->getLocation())};
  }

  LaunchSite describe(const CallExpr &Call, const Configuration &Config) {
    const SourceManager &Sources = Where.Sources;
    SourceLocation Loc = Call.getExprLoc();
    LaunchSite Site;
    Site.Where = Where.of(Loc);
    SourceLocation Spelling = Sources.getSpellingLoc(Call.getRParenLoc());
    if (Spelling != Sources.getFileLoc(Call.getRParenLoc()) &&
        !Where.isSystem(Spelling))
      Site.Macro = {Lexer::getImmediateMacroNameForDiagnostics(
                        Call.getRParenLoc(), Sources, Where.Lang)
                        .str(),
                    Where.of(Spelling)};
    if (Config.Block)
      Site.BlockArgument = Where.of(Config.Block->getBeginLoc());
    Site.GridSource = sourceOf(Config.Grid);
    Site.BlockSource = sourceOf(Config.Block);
    Site.SharedSource = sourceOf(Config.Shared);
    if (Config.Shared) {
      Site.SharedSize = Where.sizeText(*Config.Shared);
      Site.StaleShared = staleSourceOf(*Config.Shared, Call);
    }
    if (isa<CUDAKernelCallExpr>(Call) && WholeStatements.contains(&Call))
      describeStatement(Call, Config, Site);
    return Site;
  }

  void describeStatement(const CallExpr &Call, const Configuration &Config,
                         LaunchSite &Site) {
    Site.Guard =
        Guards.read(*Enclosing, Call, Config.Grid, Config.Block, Config.Shared);
    Site.BeforeStatement = Where.before(Call.getBeginLoc());
    if (!Site.BeforeStatement)
      return;
    ASTContext &Context = Enclosing->getASTContext();
    auto Repeatable = [&](const Expr *E) {
      return E && !E->HasSideEffects(Context) ? Where.text(E->getSourceRange())
                                              : "";
    };
    // Only a launch's arguments can pick an overload or deduce a template.
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
    const FunctionDecl *Callee = Call.getDirectCallee();
    const FunctionTemplateDecl *Template =
        Callee ? Callee->getPrimaryTemplate() : nullptr;
    if (!Name || (Template ? Name->hasExplicitTemplateArgs() &&
                                 Name->getNumTemplateArgs() >=
                                     Template->getTemplateParameters()
                                         ->getMinRequiredArguments()
                           : !Name->hadMultipleCandidates()))
      Site.KernelText = Repeatable(Call.getCallee());
    Site.SharedText = Repeatable(Config.Shared);
    // cudaFuncSetAttribute takes an int, and -Wconversion may be an error.
    if (!Site.SharedText.empty() &&
        !Config.Shared->isIntegerConstantExpr(Context) &&
        !Context.hasSameUnqualifiedType(
            Config.Shared->IgnoreImpCasts()->getType(), Context.IntTy))
      Site.SharedText = "static_cast<int>(" + Site.SharedText + ")";

    Site.LineStart = Where.lineStart(Call.getBeginLoc());
  }

  ArrayRef<SourceLocation> Errors;
  Catalog &Known;
  GuardSiteReader Guards;
  llvm::DenseSet<const Expr *> WholeStatements, Seen;
};

} // namespace

SourceFacts readSourceFacts(ASTContext &Context, Locator &Where,
                            ArrayRef<SourceLocation> Errors, Catalog &Known) {
  SourceFactsVisitor Walk(Context, Where, Errors, Known);
  Walk.walk(Context);
  return std::move(Walk.Result);
}

} // namespace rure
