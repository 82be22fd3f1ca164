#include "Bridges.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace rure {
namespace {

constexpr llvm::StringLiteral PluginName = "rure-dialect";

/// What nvcc accepts, and clang reports but recovers from with a sound AST.
constexpr diag::kind ToleratedErrors[] = {
    diag::err_asm_invalid_escape,
    diag::err_asm_invalid_operand_number,
    diag::err_cuda_ovl_target,
    diag::err_deduction_guide_target_attr,
    diag::err_pragma_loop_compatibility,
    diag::err_pragma_loop_precedes_nonloop,
    diag::err_switch_into_protected_scope,
};

/// nvcc lets a header declare a C function, such as __assert_fail, again for
/// both sides. Any other clash of execution spaces is an error there too.
void settleTargetClash(FunctionDecl &Invalid) {
  DiagnosticsEngine &Diagnostics = Invalid.getASTContext().getDiagnostics();
  if (Invalid.isExternC())
    Invalid.clearIdentifierNamespace();
  else if (!Diagnostics.hasErrorOccurred())
    Diagnostics.Report(
        Invalid.getLocation(),
        Diagnostics.getCustomDiagID(
            DiagnosticsEngine::Error,
            "%0 cannot overload a function of another execution space"))
        << &Invalid;
}

class DeclarationWatcher : public ASTMutationListener {
  void AddedVisibleDecl(const DeclContext *, const Decl *Added) override {
    auto *Declaration = const_cast<Decl *>(Added);
    FunctionDecl *Function = Declaration->getAsFunction();
    if (!Function)
      return;
    preferUsersOperator(*Function);
    // clang discards a deduction guide that is only __host__ or only
    // __device__, and would then deduce another type than nvcc does.
    if (isa<CXXDeductionGuideDecl>(Function) &&
        Function->hasAttr<CUDAHostAttr>() !=
            Function->hasAttr<CUDADeviceAttr>()) {
      Function->setInvalidDecl(false);
      Declaration->setInvalidDecl(false);
    } else if (Function->isInvalidDecl()) {
      settleTargetClash(*Function);
    }
  }
};

/// As it is compiled, not as a template.
bool isDeviceCode(const FunctionDecl &Function) {
  const auto *Device = Function.getAttr<CUDADeviceAttr>();
  return !Function.isTemplated() && ((Device && !Device->isImplicit()) ||
                                     Function.hasAttr<CUDAGlobalAttr>());
}

class AstRewriter : public SemaConsumer, DynamicRecursiveASTVisitor {
public:
  AstRewriter(ASTContext &Context, std::vector<std::string> Skipped)
      : Context(Context), Skipped(std::move(Skipped)) {}

  ASTMutationListener *GetASTMutationListener() override { return &Watcher; }
  void InitializeSema(Sema &Actions) override {
    Preprocessor &Macros = Actions.getPreprocessor();
    Macros.setTokenWatcher(
        [Typedefs = letUserReplaceTypedefs(Actions),
         Keywords = supplyTemplateKeywords(Macros),
         Braces = nameBracedExtents(Macros)](const Token &Next) {
          if (Typedefs)
            Typedefs(Next);
          Keywords(Next);
          Braces(Next);
        });
  }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Declaration : Group)
      TraverseDecl(Declaration);
    return true;
  }
  bool shouldSkipFunctionBody(Decl *Declaration) override {
    const FunctionDecl *Function = Declaration->getAsFunction();
    return Function && (isIrrelevantBody(*Function) ||
                        (!Skipped.empty() &&
                         llvm::is_contained(Skipped, keyOf(*Function))));
  }
  /// What comes from a precompiled header has been rewritten.
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTagDeclDefinition(TagDecl *Class) override {
    answerLambdaTraits(*Class);
  }

private:
  bool TraverseDecl(Decl *Declaration) override {
    const auto *Function = dyn_cast_if_present<FunctionDecl>(Declaration);
    // Walking the standard library and all of CCCL would slow every parse.
    if (Function && !isDeviceCode(*Function) &&
        Context.getSourceManager().isInSystemHeader(Function->getLocation()))
      return true;
    llvm::SaveAndRestore Inside(InTemplate, Function ? Function->isTemplated()
                                                     : InTemplate);
    return DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }
  bool VisitVarDecl(VarDecl *Variable) override {
    finishSharedVariable(*Variable);
    return true;
  }
  bool VisitGCCAsmStmt(GCCAsmStmt *Asm) override {
    escapeRegisterNames(*Asm, Context);
    if (!InTemplate && Context.getLangOpts().CUDAIsDevice)
      checkOperandNumbers(*Asm, Context);
    return true;
  }

  ASTContext &Context;
  std::vector<std::string> Skipped;
  DeclarationWatcher Watcher;
  bool InTemplate = false;
};

/// A plugin is how a consumer gets in front of an action's own.
class AstRewriterPlugin : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<AstRewriter>(Compiler.getASTContext(), Skipped);
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &Arguments) override {
    Skipped = Arguments;
    return true;
  }
  ActionType getActionType() override { return CmdlineBeforeMainAction; }

  std::vector<std::string> Skipped;
};

const FrontendPluginRegistry::Add<AstRewriterPlugin>
    Registration(PluginName, "Rewrites the AST of code written for nvcc");

/// A collector is told of the preprocessor whatever the action is.
class PreprocessorHook : public DependencyCollector {
public:
  explicit PreprocessorHook(std::function<void(Preprocessor &)> Attach)
      : Attach(std::move(Attach)) {}

private:
  void attachToPreprocessor(Preprocessor &Macros) override { Attach(Macros); }
  void attachToASTReader(ASTReader &) override {}

  std::function<void(Preprocessor &)> Attach;
};

} // namespace

void onPreprocessor(CompilerInstance &Compiler,
                    std::function<void(Preprocessor &)> Attach) {
  Compiler.addDependencyCollector(
      std::make_shared<PreprocessorHook>(std::move(Attach)));
}

void skipFunctions(CompilerInstance &Compiler, ArrayRef<std::string> Keys) {
  Compiler.getFrontendOpts().PluginArgs[PluginName.str()] = Keys;
}

void installBridges(CompilerInstance &Compiler) {
  for (diag::kind Error : ToleratedErrors)
    Compiler.getDiagnostics().setSeverity(Error, diag::Severity::Ignored, {});
  // SharedVariables.cpp passes a variable off as __device__ to get past the
  // check of its constructor.
  Compiler.getLangOpts().GPUAllowDeviceInit = true;
  Compiler.getFrontendOpts().AddPluginActions.push_back(PluginName.str());
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  onPreprocessor(Compiler, [&Compiler](Preprocessor &Macros) {
    hideNvccFromVendorHeaders(Macros);
    rewritePragmaMacros(Macros);
    delayLibraryTemplates(Macros, Compiler.getLangOpts());
  });
}

} // namespace rure
