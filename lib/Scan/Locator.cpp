#include "Locator.h"

#include "clang/Basic/FileManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace rure {

static std::string pathOf(const DIFile &File) {
  SmallString<256> Path(File.getFilename());
  sys::path::make_absolute(File.getDirectory(), Path);
  return std::string(Path);
}

Locator::Locator(const SourceManager &Sources, const LangOptions &Lang,
                 const SourceRoles &Roles)
    : Sources(Sources), Lang(Lang), Roles(Roles) {
  for (StringRef Name : Roles.SystemFiles.keys())
    if (OptionalFileEntryRef File =
            Sources.getFileManager().getOptionalFileRef(Name))
      SystemEntries.insert(*File);
}

const std::string &Locator::realPath(StringRef Path) {
  auto [Known, IsNew] = RealPaths.try_emplace(Path);
  if (IsNew) {
    SmallString<256> Absolute(Path), Real;
    Sources.getFileManager().makeAbsolutePath(Absolute);
    // A #line directive may name a file that does not exist.
    Known->second =
        sys::fs::real_path(Absolute, Real) ? Absolute.str() : Real.str();
  }
  return Known->second;
}

Location Locator::of(SourceLocation Loc) {
  Loc = Sources.getFileLoc(Loc);
  return {realPath(Sources.getFilename(Loc)),
          Sources.getSpellingLineNumber(Loc),
          Sources.getSpellingColumnNumber(Loc)};
}

Location Locator::of(const DILocation &Loc) {
  return {realPath(pathOf(*Loc.getFile())), Loc.getLine(), Loc.getColumn()};
}

Location Locator::presumed(SourceLocation Loc) {
  PresumedLoc Presumed = Sources.getPresumedLoc(Loc);
  return {realPath(Presumed.getFilename()), Presumed.getLine(),
          Presumed.getColumn()};
}

std::optional<Span> Locator::before(SourceLocation Loc) {
  if (Loc.isInvalid() || Loc.isMacroID() || isSystem(Loc))
    return std::nullopt;
  return Span{realPath(Sources.getFilename(Loc)), Sources.getFileOffset(Loc)};
}

std::optional<Span> Locator::token(SourceLocation Loc) {
  std::optional<Span> Token = before(Loc);
  if (Token)
    Token->Length = Lexer::MeasureTokenLength(Loc, Sources, Lang);
  return Token;
}

std::optional<SizeText> Locator::sizeText(const Expr &Size) {
  CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Size.getSourceRange()), Sources, Lang);
  std::optional<Span> Whole = before(Range.getBegin());
  if (!Whole)
    return std::nullopt;
  Whole->Length = Sources.getFileOffset(Range.getEnd()) - Whole->Offset;
  const Expr *Written = Size.IgnoreImpCasts();
  const auto *Operation = dyn_cast<clang::BinaryOperator>(Written);
  return SizeText{*Whole,
                  Operation ? Operation->getOpcode() == BO_Mul
                            : !isa<AbstractConditionalOperator>(Written),
                  ""};
}

std::string lineStartAfter(StringRef Before) {
  StringRef Code = Before.rtrim(" \t");
  size_t Break = Code.ends_with("\r\n") ? 2 : Code.ends_with("\n") ? 1 : 0;
  return Break ? Before.drop_front(Code.size() - Break).str() : " ";
}

std::string Locator::lineStart(SourceLocation Loc) const {
  auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  return lineStartAfter(Sources.getBufferData(File).take_front(Offset));
}

StringRef Locator::text(SourceRange Range) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(Range), Sources,
                              Lang);
}

bool Locator::isSystem(SourceLocation Loc) const {
  return Loc.isInvalid() || Sources.isInSystemHeader(Sources.getFileLoc(Loc));
}

bool Locator::isSystem(const DILocation &Loc) {
  auto [Known, IsNew] = SystemFiles.try_emplace(Loc.getFile(), false);
  if (IsNew)
    if (OptionalFileEntryRef File =
            Sources.getFileManager().getOptionalFileRef(pathOf(*Loc.getFile())))
      Known->second = SystemEntries.contains(*File);
  return Known->second;
}

const DILocation *Locator::userFrame(const DILocation *Loc) {
  while (Loc && (Loc->getLine() == 0 || isSystem(*Loc) ||
                 Libraries.contains(Loc->getScope()->getSubprogram())))
    Loc = Loc->getInlinedAt();
  return Loc;
}

std::optional<Step> Locator::chain(const DILocation *Loc) {
  Step Result;
  // Of the library's frames, the runtime's own wrappers tell the reader least.
  for (const DILocation *Own = userFrame(Loc); Loc != Own;
       Loc = Loc->getInlinedAt())
    if (!Result.InLibrary && Loc->getLine() != 0 &&
        !Loc->getFilename().ends_with("/cuda_runtime.h"))
      Result.InLibrary = of(*Loc);
  if (!Loc)
    return std::nullopt;
  Result.Where = of(*Loc);
  while (const DILocation *Call = userFrame(Loc->getInlinedAt())) {
    Result.Callers.push_back(
        {Loc->getScope()->getSubprogram()->getName().str(), of(*Call)});
    Loc = Call;
  }
  return Result;
}

} // namespace rure
