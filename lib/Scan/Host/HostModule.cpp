#include "HostModule.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CGFunctionInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace clang;

namespace rure {

static CodeGenOptions scanOptions(const CompilerInstance &Compiler) {
  CodeGenOptions Options;
  Options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  Options.DebugColumnInfo = true;
  Options.DisableO0ImplyOptNone = true;
  Options.setInlining(CodeGenOptions::NormalInlining);
  Options.MainFileName = Compiler.getCodeGenOpts().MainFileName;
  return Options;
}

/// The order in which they were emitted depends on what was precompiled.
static void sortFunctions(llvm::Module &Code) {
  auto Key = [](const llvm::Function &Function) {
    const llvm::DISubprogram *Source = Function.getSubprogram();
    return std::pair(Source ? Source->getLine() : 0, Function.getName());
  };
  Code.getFunctionList().sort(
      [&](const llvm::Function &A, const llvm::Function &B) {
        return Key(A) < Key(B);
      });
}

HostModule::HostModule(CompilerInstance &Compiler, TopLevelDecls &TopLevel,
                       ArrayRef<FunctionDecl *> Wanted, ModelTable &Models)
    : Models(Models), Context(Compiler.getASTContext()),
      Options(scanOptions(Compiler)),
      Diagnostics(DiagnosticIDs::create(), DiagnosticOptions,
                  new IgnoringDiagConsumer),
      Generator(CreateLLVMCodeGen(
          Diagnostics, "host", Compiler.getVirtualFileSystemPtr(),
          Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(),
          Options, IRContext)),
      KnownToLLVM(Context.getTargetInfo().getTriple()) {
  Diagnostics.setSuppressAllDiagnostics(true);
  Generator->Initialize(Context);
  TopLevel.Generator = Generator.get();
  for (Decl *D : TopLevel.Decls)
    if (auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->isStaticDataMember() &&
        isTemplateInstantiation(Variable->getTemplateSpecializationKind()))
      Generator->HandleCXXStaticMemberVarInstantiation(Variable);
    else
      Generator->HandleTopLevelDecl(DeclGroupRef(D));
  for (FunctionDecl *Function : Wanted)
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      Generator->GetAddrOfGlobal(GlobalDecl(Constructor, Ctor_Base), false);
    else if (auto *Destructor = dyn_cast<CXXDestructorDecl>(Function))
      Generator->GetAddrOfGlobal(GlobalDecl(Destructor, Dtor_Base), false);
    else
      Generator->GetAddrOfGlobal(Function, /*isForDefinition=*/false);
  Generator->HandleTranslationUnit(Context);
  if (isValid())
    sortFunctions(code());
}

const FunctionDecl *HostModule::declOf(const llvm::Function &Code) {
  return dyn_cast_or_null<FunctionDecl>(
      Generator->GetDeclForMangledName(Code.getName()));
}

const FunctionDecl *HostModule::kernelOf(const llvm::Function &Code) {
  const FunctionDecl *Function = declOf(Code);
  return Function && Function->hasAttr<CUDAGlobalAttr>() ? Function : nullptr;
}

bool HostModule::isLibrary(const FunctionDecl &Function) const {
  const FunctionDecl *First = Function.getFirstDecl();
  return First->isImplicit() ||
         Context.getSourceManager().isInSystemHeader(First->getLocation());
}

StringRef HostModule::libraryName(const llvm::Function &Code) {
  const FunctionDecl *Function = declOf(Code);
  if (!Function || !Function->getIdentifier() || !isLibrary(*Function) ||
      !Function->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return {};
  return Function->getName();
}

bool HostModule::isSelfContained(const llvm::Function &Code) {
  StringRef Name = libraryName(Code);
  llvm::LibFunc Which;
  if (KnownToLLVM.getLibFunc(Code, Which))
    return Which != llvm::LibFunc_qsort;
  return llvm::is_contained({"rand", "srand", "time", "clock", "clock_gettime",
                             "getopt", "getopt_long", "strtol", "strtoll",
                             "strtoul", "strtoull", "scanf", "sscanf",
                             "fscanf"},
                            Name);
}

bool HostModule::isStandard(const llvm::Function &Code) {
  const FunctionDecl *Function = declOf(Code);
  // The C++ runtime's own functions have no declaration. Nor has the fwrite
  // that the optimiser makes of an fprintf.
  if (!Function)
    return Code.getName().starts_with("__cxa_") || isSelfContained(Code);
  const DeclContext *Scope = Function->getDeclContext();
  while (Scope && !Scope->isStdNamespace())
    Scope = Scope->getParent();
  return (Scope && isLibrary(*Function)) || isSelfContained(Code) ||
         isTrusted(Code);
}

bool HostModule::isExternal(const llvm::Function &Code) {
  const FunctionDecl *Function = declOf(Code);
  return Code.isDeclaration() && Function && !isLibrary(*Function) &&
         !Function->hasAttr<CUDAGlobalAttr>() && !isDispatchLibrary(Code) &&
         !isTrusted(Code);
}

const FunctionModel *HostModule::modelOf(const llvm::Function &Code) {
  const FunctionDecl *Function = declOf(Code);
  return Function ? Models.find(*Function) : nullptr;
}

bool HostModule::isTrusted(const llvm::Function &Code) {
  using enum FunctionModel::Role;
  const FunctionModel *Row = modelOf(Code);
  return Row && llvm::is_contained(
                    {Trusted, Opaque, SameShape, Copies, Container}, Row->What);
}

std::vector<std::optional<ArgumentSlot>>
HostModule::argumentsOf(const clang::FunctionDecl &Kernel) {
  const clang::CodeGen::CGFunctionInfo &Convention =
      clang::CodeGen::arrangeFreeFunctionType(
          Generator->CGM(), Context.getCanonicalType(Kernel.getType())
                                .castAs<clang::FunctionProtoType>());
  std::vector<std::optional<ArgumentSlot>> Slots;
  for (auto [Index, Parameter] : llvm::enumerate(Convention.arguments())) {
    const clang::CodeGen::ABIArgInfo &How = Parameter.info;
    unsigned Position = Index;
    auto *Parts = How.isDirect() && How.getCanBeFlattened()
                      ? dyn_cast<llvm::StructType>(How.getCoerceToType())
                      : nullptr;
    if (Parts)
      for (uint64_t Offset :
           code().getDataLayout().getStructLayout(Parts)->getMemberOffsets())
        Slots.push_back(ArgumentSlot{Position, unsigned(Offset)});
    else if (How.isIndirect() && !How.getIndirectByVal())
      Slots.emplace_back();
    else if (!How.isIgnore())
      Slots.push_back(
          ArgumentSlot{Position, How.isDirect() ? How.getDirectOffset() : 0});
  }
  return Slots;
}

} // namespace rure
