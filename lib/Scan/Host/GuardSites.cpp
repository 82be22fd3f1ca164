#include "GuardSites.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace rure {

/// \p Rest follows the '(' of a macro. One that is given a comparison tests a
/// condition, where CUDA_CHECK is given a status.
static std::optional<std::string> idiomOf(StringRef Macro, StringRef Rest) {
  int Depth = 0;
  bool Compares = false;
  for (; !Rest.empty() && (Depth || !StringRef(",)").contains(Rest.front()));
       Rest = Rest.drop_front()) {
    Depth += (Rest.front() == '(') - (Rest.front() == ')');
    for (StringRef Test : {"==", "!=", "<=", ">=", " < ", " > ", "&&"})
      Compares |= Depth == 0 && Rest.starts_with(Test);
  }
  if (!Compares || Rest.empty() || Macro == "static_assert")
    return std::nullopt;
  StringRef After = Rest.drop_front().ltrim();
  if (Rest.front() == ',')
    return After.empty() || After.starts_with("\"")
               ? std::optional((Macro + "({0}, \"{1}\");").str())
               : std::nullopt;
  return (Macro + (After.starts_with("<<") ? "({0}) << \"{1}\";" : "({0});"))
      .str();
}

void GuardSiteReader::noteJump(SourceLocation Loc) {
  if (!Loc.isMacroID())
    return;
  auto [File, Offset] =
      Where.Sources.getDecomposedLoc(Where.Sources.getFileLoc(Loc));
  Jumps.insert({File, Where.Sources.getLineNumber(File, Offset)});
}

std::optional<std::string>
GuardSiteReader::idiomBefore(const FunctionDecl &Within, FileID File,
                             unsigned Offset) {
  static const llvm::Regex Check("^[ \t]*([A-Za-z0-9_]*(CHECK|ASSERT|assert|"
                                 "REQUIRE|ENFORCE|EXPECT)[A-Z_]*) *\\((.*)");
  static const llvm::Regex Throw("throw (std::[a-z_]+)\\(\"");
  auto [Known, IsNew] = Idioms.try_emplace(File);
  std::map<unsigned, std::string> &Tests = Known->second;
  StringRef Text = Where.Sources.getBufferData(File);
  for (StringRef Line : llvm::split(IsNew ? Text : "", '\n')) {
    SmallVector<StringRef> Parts;
    unsigned At = Line.data() - Text.data();
    if (Line.contains("throw") && Throw.match(Line, &Parts))
      Tests[At] = ("if (!({0})) throw " + Parts[1] + "(\"{1}\");").str();
    else if (Line.contains('(') && Check.match(Line, &Parts))
      if (std::optional<std::string> Idiom = idiomOf(Parts[1], Parts[3]))
        Tests[At] = *Idiom;
  }
  // A test that returns may not fit another function or a lambda, and another
  // function's may throw where this one must not.
  const SourceManager &Sources = Where.Sources;
  unsigned Start =
      Sources.getFileOffset(Sources.getFileLoc(Within.getBeginLoc()));
  bool MayThrow = !Within.isExternC() &&
                  !isNoexceptExceptionSpec(Within.getExceptionSpecType());
  for (const auto &[At, Idiom] :
       reverse(llvm::make_range(Tests.begin(), Tests.upper_bound(Offset))))
    if ((At >= Start || MayThrow) &&
        !Jumps.contains({File, Sources.getLineNumber(File, At)}))
      return Idiom;
  return std::nullopt;
}

/// nvcc does not declare assert in host code.
std::optional<Edit> GuardSiteReader::includeOfAssert(FileID File) {
  const SourceManager &Sources = Where.Sources;
  StringRef Text = Sources.getBufferData(File);
  if (Text.contains("<cassert>") || Text.contains("<assert.h>"))
    return std::nullopt;
  Token First;
  Lexer(File, Sources.getBufferOrFake(File), Sources, Where.Lang)
      .LexFromRawLexer(First);
  std::optional<Span> Start = Where.before(First.getLocation());
  if (!Start)
    return std::nullopt;
  return Start->replacedBy(Text.contains("\r\n") ? "#include <cassert>\r\n"
                                                 : "#include <cassert>\n");
}

/// Whether it calls more than accessors and helpers such as min.
static bool mayChangeState(const Stmt *Part) {
  if (const auto *Call = dyn_cast<CallExpr>(Part)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    auto IsInput = [](const ParmVarDecl *Each) {
      return Each->getType()->isArithmeticType() ||
             (Each->getType()->isReferenceType() &&
              Each->getType().getNonReferenceType().isConstQualified());
    };
    if (!Callee || !all_of(Callee->parameters(), IsInput) ||
        (Method && Method->isInstance()
             ? !Method->isConst()
             : Callee->param_empty() ||
                   !(Callee->hasBody() || Callee->isConstexpr())))
      return true;
  }
  return any_of(Part->children(), [](const Stmt *Child) {
    return Child && mayChangeState(Child);
  });
}

std::string GuardSiteReader::operandText(const Expr *E) {
  if (!E || E->isDefaultArgument() || mayChangeState(E) ||
      E->HasSideEffects(Context, /*IncludePossibleEffects=*/false))
    return "";
  StringRef Text = Where.text(E->getSourceRange());
  const Expr *Written = E->IgnoreUnlessSpelledInSource();
  if (Text.empty() ||
      (Written->getBeginLoc() == E->getBeginLoc() &&
       !isa<BinaryOperator, AbstractConditionalOperator, CXXOperatorCallExpr>(
           Written)) ||
      isa<ParenExpr>(E->IgnoreImpCasts()))
    return Text.str();
  return ("(" + Text + ")").str();
}

std::array<std::string, 3> GuardSiteReader::extentsText(const Expr *Dims) {
  std::array<std::string, 3> Texts;
  if (!Dims)
    return Texts;
  const Expr *Inner = Dims->IgnoreImplicit();
  // Through the copies and the casts around "dim3(x, y)".
  for (const Expr *Outer = nullptr; std::exchange(Outer, Inner) != Inner;)
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Inner))
      Inner = Cast->getSubExpr()->IgnoreImplicit();
    else if (const auto *Copy = dyn_cast<CXXConstructExpr>(Inner);
             Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
      Inner = Copy->getArg(0)->IgnoreImplicit();
  const auto *Made = dyn_cast<CXXConstructExpr>(Inner);
  for (unsigned Axis = 0; Axis != 3; ++Axis)
    if (Made && Made->getNumArgs() == 3)
      Texts[Axis] = operandText(Made->getArg(Axis));
    else if (std::string Whole = operandText(Inner); !Whole.empty())
      Texts[Axis] = Whole + '.' + "xyz"[Axis];
  return Texts;
}

std::optional<GuardSite> GuardSiteReader::read(const FunctionDecl &Within,
                                               const CallExpr &Launch,
                                               const Expr *Grid,
                                               const Expr *Block,
                                               const Expr *SharedBytes) {
  const SourceManager &Sources = Where.Sources;
  SourceLocation Begin = Sources.getFileLoc(Launch.getBeginLoc());
  std::optional<Span> Before = Where.before(Begin);
  if (!Before || Begin != Sources.getSpellingLoc(Launch.getBeginLoc()) ||
      Where.text(Launch.getSourceRange()).empty())
    return std::nullopt;
  FileID File = Sources.getFileID(Begin);
  StringRef Earlier = Sources.getBufferData(File).take_front(Before->Offset);
  // "#pragma omp single" would pass from the launch to the test.
  if (Earlier.rtrim().rsplit('\n').second.ltrim().starts_with("#pragma"))
    return std::nullopt;
  std::optional<std::string> Idiom = idiomBefore(Within, File, Before->Offset);
  return GuardSite{*Before,
                   lineStartAfter(Earlier),
                   extentsText(Grid),
                   extentsText(Block),
                   operandText(SharedBytes),
                   Idiom.value_or("assert({0} && \"{1}\");"),
                   Idiom ? std::nullopt : includeOfAssert(File)};
}

} // namespace rure
