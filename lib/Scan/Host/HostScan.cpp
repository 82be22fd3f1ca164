#include "rure/Scan/HostScan.h"

#include "ApplyModels.h"
#include "BlockConstants.h"
#include "ConstantLaunches.h"
#include "DeviceProperties.h"
#include "Entries.h"
#include "Folding.h"
#include "Globals.h"
#include "HostModule.h"
#include "Linkage.h"
#include "Markers.h"
#include "SourceNames.h"
#include "rure/Dialect/Dialect.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/ChainedDiagnosticConsumer.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace clang;

namespace rure {
namespace {

struct ErrorRecorder : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level >= DiagnosticsEngine::Error && Info.getLocation().isValid())
      Locations.push_back(Info.getLocation());
  }

  std::vector<SourceLocation> Locations;
};

/// What one scan is given.
struct Request {
  const SourceRoles &Roles;
  ArrayRef<std::string> Followed;
  const ProjectModel &Model;
};

bool runsOnHost(const FunctionDecl &Function) {
  return !Function.hasAttr<CUDAGlobalAttr>() &&
         (!Function.hasAttr<CUDADeviceAttr>() ||
          Function.hasAttr<CUDAHostAttr>());
}

class HostConsumer : public ASTConsumer {
public:
  HostConsumer(CompilerInstance &Compiler, const ErrorRecorder &Errors,
               const Request &Given, HostFacts &Facts)
      : Compiler(Compiler), Errors(Errors), Roles(Given.Roles),
        Followed(Given.Followed), Model(Given.Model), Facts(Facts) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (TopLevel.Generator)
      return TopLevel.Generator->HandleTopLevelDecl(Group);
    llvm::append_range(TopLevel.Decls, Group);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    TopLevel.Decls.push_back(Variable);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Locator Where(Context.getSourceManager(), Context.getLangOpts(), Roles);
    Catalog Known(Context, Where, Facts);
    SourceFacts InSource =
        readSourceFacts(Context, Where, Errors.Locations, Known);
    Facts.BlockConstants =
        findBlockConstants(Context, Where, InSource.Launches);
    Facts.UninstantiatedLaunches = InSource.Uninstantiated;
    Facts.VariesByArch = Roles.UserCodeTestsArch;

    llvm::DenseMap<FunctionDecl *, Stmt *> Bodies;
    for (const WrittenLaunch &Written : InSource.Launches)
      Bodies[Written.Inside] = Written.Inside->getBody();
    hideBrokenCode(InSource.Broken);
    bool HasIR = readHostCode(InSource, Where, Known);

    for (const WrittenLaunch &Written : InSource.Launches)
      if (Stmt *Body = Bodies[Written.Inside];
          Body && (!HasIR || !runsOnHost(*Written.Inside) ||
                   llvm::is_contained(InSource.Broken, Written.Inside)))
        if (auto Found = readConstantLaunch(Written, *Body, Where, Known))
          Facts.Entries.push_back(std::move(*Found));
    shortenNames(Facts.Kernels);
  }

private:
  /// Leaves declarations only, which the rest of the scan treats as external.
  void hideBrokenCode(ArrayRef<DeclaratorDecl *> Broken) {
    for (DeclaratorDecl *D : Broken)
      if (auto *Function = dyn_cast<FunctionDecl>(D)) {
        Function->setBody(nullptr);
      } else {
        cast<VarDecl>(D)->setInit(nullptr);
        cast<VarDecl>(D)->setStorageClass(SC_Extern);
      }
    llvm::erase_if(TopLevel.Decls, [](Decl *D) { return D->isInvalidDecl(); });
  }

  bool readHostCode(const SourceFacts &InSource, Locator &Where,
                    Catalog &Known) {
    std::vector<FunctionDecl *> Wanted;
    llvm::copy_if(InSource.Unreferenced, std::back_inserter(Wanted),
                  [](const FunctionDecl *Function) {
                    return runsOnHost(*Function) && Function->hasBody();
                  });

    // Nothing calls a stand-in until the models are applied.
    ModelTable Models(Model.Functions);
    ASTContext &Context = Compiler.getASTContext();
    for (const FunctionModel &Row : Model.Functions)
      if (Row.What == FunctionModel::Role::Like)
        if (auto *Stand = Context.getTranslationUnitDecl()
                              ->lookup(&Context.Idents.get(Row.Other))
                              .find_first<FunctionDecl>();
            Stand && Stand->hasBody())
          Wanted.push_back(Stand);

    // clang's code generator is not written for an AST that has errors.
    std::unique_ptr<HostModule> Host;
    llvm::CrashRecoveryContext::Enable();
    llvm::CrashRecoveryContext().RunSafely([&] {
      Host = std::make_unique<HostModule>(Compiler, TopLevel, Wanted, Models);
    });
    llvm::CrashRecoveryContext::Disable();
    TopLevel.Generator = nullptr;
    if (!Host || !Host->isValid()) {
      Facts.Error = "clang could not generate its host code";
      return false;
    }

    readLinkage(*Host, Known);
    settleVariableLinkage(*Host, Followed, Facts);
    insertMarkers(*Host);
    SourceNames Names(*Host, Where, Model.Ranges,
                      Compiler.getPreprocessor().isMacroDefined("NDEBUG"));
    markDeviceProperties(*Host);
    if (llvm::Error Failure = applyModels(*Host))
      Facts.Error = toString(std::move(Failure));
    FunctionSet Folded = foldLaunches(*Host, Names, Followed);
    for (const FunctionModel &Row : Model.Functions)
      for (llvm::Function &Code : Host->code())
        if (const FunctionDecl *Declared = Host->declOf(Code);
            Row.What == FunctionModel::Role::Like && Declared &&
            Declared->getDeclName().getAsString() == Row.Other)
          Folded.insert(&Code);
    readEntries(*Host, Folded, Followed, Names, Known);
    readKernelUses(*Host, Known);
    if (Facts.Error.empty())
      Facts.Error = Names.Error;
    return true;
  }

  CompilerInstance &Compiler;
  const ErrorRecorder &Errors;
  const SourceRoles &Roles;
  ArrayRef<std::string> Followed;
  const ProjectModel &Model;
  HostFacts &Facts;
  TopLevelDecls TopLevel;
};

class HostAction : public ASTFrontendAction {
public:
  HostAction(Request Given, HostFacts &Facts) : Given(Given), Facts(Facts) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    auto Recorder = std::make_unique<ErrorRecorder>();
    auto Consumer =
        std::make_unique<HostConsumer>(Compiler, *Recorder, Given, Facts);
    DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
    Diagnostics.setClient(new ChainedDiagnosticConsumer(Diagnostics.getClient(),
                                                        std::move(Recorder)));
    return Consumer;
  }

  Request Given;
  HostFacts &Facts;
};

void includeRuntimeModel(CompilerInstance &Compiler) {
  std::string Path = (DialectDir + "/rure_runtime_model.h").str();
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  static const std::unique_ptr<llvm::MemoryBuffer> Text =
      llvm::MemoryBuffer::getMemBuffer(runtimeModel(), Path);
  Options.addRemappedFile(Path, Text.get());
  // After the prelude, and before the user's own macros can touch it.
  Options.Includes.insert(std::next(Options.Includes.begin()), Path);
}

} // namespace

HostFacts scanHost(ClangRun &Run, ArrayRef<std::string> Followed,
                   const ProjectModel &Model) {
  HostFacts Facts;
  HostAction Action({Run.Roles, Followed, Model}, Facts);
  if (llvm::Error Failure = Run.execute(Action, includeRuntimeModel)) {
    if (Facts.Error.empty())
      llvm::append_range(Facts.LeftOut, llvm::make_second_range(Run.Rejected));
    Facts.Error = toString(std::move(Failure));
  }
  // Code that was left out may launch any kernel, or opt it in.
  if (!Facts.Error.empty())
    for (Kernel &Found : Facts.Kernels)
      Found.AddressEscapes = true;
  return Facts;
}

} // namespace rure
