#include "KernelDecls.h"

#include "Mutation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace rure {
namespace {

/// The function as it is written: the template, for an instantiation.
const FunctionDecl &written(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern ? *Pattern : Function;
}

/// A number that stands directly between __launch_bounds__'s parentheses.
std::optional<Span> plainNumber(const Expr *Argument, Locator &Where) {
  if (!Argument || !isa<IntegerLiteral>(Argument->IgnoreParenImpCasts()))
    return std::nullopt;
  SourceLocation Loc = Argument->IgnoreParenImpCasts()->getBeginLoc();
  SourceLocation Spelling = Where.Sources.getSpellingLoc(Loc);
  if (Spelling != Where.Sources.getFileLoc(Loc) ||
      Where.text(Where.Sources.getExpansionLoc(Loc)) != "__launch_bounds__")
    return std::nullopt;
  return Where.token(Spelling);
}

KernelDeclaration describeDeclaration(const FunctionDecl &Function,
                                      Locator &Where) {
  KernelDeclaration Result;
  Result.Where = Where.of(Function.getLocation());
  NestedNameSpecifierLoc Qualifier = Function.getQualifierLoc();
  Result.BeforeName = Where.before(Qualifier ? Qualifier.getBeginLoc()
                                             : Function.getLocation());
  for (const auto *Bounds : Function.specific_attrs<CUDALaunchBoundsAttr>()) {
    if (Bounds->isInherited())
      continue;
    Result.HasBounds = true;
    Result.MaxThreadsText = plainNumber(Bounds->getMaxThreads(), Where);
    Result.MinBlocksText = plainNumber(Bounds->getMinBlocks(), Where);
  }
  return Result;
}

std::vector<Edit> gridConstantEdits(const FunctionDecl &Function,
                                    unsigned Index, Locator &Where) {
  std::vector<Edit> Edits;
  for (const FunctionDecl *Redeclaration : written(Function).redecls()) {
    const ParmVarDecl *Parameter = Redeclaration->getParamDecl(Index);
    std::optional<Span> Start = Where.before(Parameter->getBeginLoc());
    if (!Start)
      return {};
    Edits.push_back(Start->replacedBy(Parameter->getType().isConstQualified()
                                          ? "__grid_constant__ "
                                          : "__grid_constant__ const "));
  }
  return Edits;
}

std::vector<ReadOnlyParameter> readOnlyParameters(const FunctionDecl &Function,
                                                  Locator &Where,
                                                  MutatedParameters &Mutated) {
  std::vector<ReadOnlyParameter> Found;
  ASTContext &Context = Function.getASTContext();
  // A pack gives the instantiation other parameters than those written.
  if (llvm::any_of(written(Function).parameters(),
                   std::mem_fn(&ParmVarDecl::isParameterPack)))
    return Found;
  for (auto [Index, Parameter] : llvm::enumerate(Function.parameters())) {
    QualType Type = Parameter->getType();
    if (!Type->isRecordType() || Parameter->hasAttr<CUDAGridConstantAttr>())
      continue;
    // Writing to a mutable member of a __grid_constant__ is undefined.
    if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
        Class && Class->hasMutableFields())
      continue;
    auto [Known, IsNew] = Mutated.try_emplace(Parameter->getLocation(), false);
    if (IsNew && !Type.isConstQualified())
      Known->second = isMutated(*Parameter, *Function.getBody());
    if (Known->second)
      continue;
    Found.push_back(
        {Parameter->getNameAsString(), Where.of(Parameter->getLocation()),
         static_cast<uint64_t>(Context.getTypeSizeInChars(Type).getQuantity()),
         gridConstantEdits(Function, Index, Where)});
  }
  return Found;
}

std::string displayName(const FunctionDecl &Function) {
  PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  // A lambda's path would make the name differ between checkouts.
  Policy.AnonymousTagLocations = false;
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Function.getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  return Name;
}

} // namespace

bool isKernel(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() && !Function.isTemplated() &&
         !Function.isInvalidDecl();
}

std::string deviceSymbol(const FunctionDecl &Function, MangleContext &Mangler) {
  if (!Mangler.shouldMangleDeclName(&Function))
    return Function.getNameAsString();
  std::string Symbol;
  llvm::raw_string_ostream Stream(Symbol);
  Mangler.mangleName(GlobalDecl(&Function, KernelReferenceKind::Kernel),
                     Stream);
  return Symbol;
}

std::vector<KernelDeclaration> kernelDeclarations(const FunctionDecl &Function,
                                                  Locator &Where) {
  std::vector<KernelDeclaration> Found;
  for (const FunctionDecl *Redeclaration : written(Function).redecls())
    // An explicit specialisation follows a declaration that nobody wrote.
    if (Redeclaration->getTemplateSpecializationKind() !=
            TSK_ExplicitSpecialization ||
        Redeclaration->getNumTemplateParameterLists() != 0)
      Found.push_back(describeDeclaration(*Redeclaration, Where));
  return Found;
}

static KernelParameter describeParameter(const ParmVarDecl &Declared) {
  QualType Type = Declared.getType();
  ValueType Kind = Type->isPointerType()        ? ValueType::Pointer
                   : Type->isRealFloatingType() ? ValueType::Real
                   : Type->isSignedIntegerOrEnumerationType()
                       ? ValueType::Signed
                   : Type->isIntegralOrEnumerationType() ? ValueType::Unsigned
                                                         : ValueType::Other;
  bool HasSize = !Type->isIncompleteType() && !Declared.isInvalidDecl();
  return {Declared.getNameAsString(), Kind,
          HasSize ? Declared.getASTContext().getTypeSize(Type) / 8 : 0};
}

Kernel describeKernel(const FunctionDecl &Function, MangleContext &Mangler,
                      Locator &Where, MutatedParameters &Mutated) {
  const FunctionDecl *Definition = Function.getDefinition();
  const FunctionDecl &Shown =
      written(Definition ? *Definition : *Function.getFirstDecl());
  Kernel Result;
  Result.Symbol = deviceSymbol(Function, Mangler);
  Result.Name = displayName(Function);
  Result.Identifier = Function.getNameAsString();
  Result.Where = Where.of(Shown.getLocation());
  Result.Declarations = kernelDeclarations(Function, Where);
  for (const ParmVarDecl *Each :
       (Definition ? Definition : &Function)->parameters())
    Result.Parameters.push_back(describeParameter(*Each));
  Result.IsDefined = Definition != nullptr;
  Result.IsInternal = !Function.isExternallyVisible();
  Result.IsSystem = Result.InLibrary = Where.isSystem(Shown.getLocation());
  if (Definition && Definition->getBody() && !Result.IsSystem)
    Result.ReadOnlyParameters = readOnlyParameters(*Definition, Where, Mutated);
  return Result;
}

} // namespace rure
