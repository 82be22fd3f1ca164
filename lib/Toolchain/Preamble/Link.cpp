#include "Link.h"

#include "../Bridges/Bridges.h"
#include "rure/Toolchain/Dialect.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

class LinkWriter : public PCHGenerator {
public:
  LinkWriter(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Buffer,
             Link &Made)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", std::move(Buffer), Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Made(Made) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    Sema &Actions = Compiler.getSema();
    // Every user of the header would read each of these back, though only one
    // that is certainly emitted is looked at.
    Actions.DeclsToCheckForDeferredDiags.remove_if([&](const Decl *Candidate) {
      const auto *Function = dyn_cast<FunctionDecl>(Candidate);
      return Function && isSystem(*Function) &&
             Actions.getEmissionStatus(Function, /*Final=*/true) !=
                 Sema::FunctionEmissionStatus::Emitted;
    });
    // These only serve warnings.
    auto &Unused = Actions.UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    Actions.UnusedLocalTypedefNameCandidates.clear();
    PCHGenerator::HandleTranslationUnit(Context);
    if (!hasEmittedPCH())
      return;

    for (const Decl *Each : Context.getTranslationUnitDecl()->noload_decls())
      if (!Each->isFromASTFile() && !isSystem(*Each))
        Made.UserDecls.push_back(numberOf(Each));
    for (const auto &[Function, Deferred] : Actions.DeviceDeferredDiags)
      if (!Function->isTemplated() && any_of(Deferred, [&](const auto &Each) {
            return Compiler.getDiagnostics().getDiagnosticLevel(
                       Each.second.getDiagID(), Each.first) >=
                   DiagnosticsEngine::Error;
          }))
        Made.WrongSideFunctions.push_back(numberOf(Function));
  }

private:
  bool isSystem(const Decl &D) const {
    const SourceManager &Sources = Compiler.getSourceManager();
    return D.getLocation().isInvalid() ||
           Sources.isInSystemHeader(Sources.getFileLoc(D.getLocation()));
  }
  uint64_t numberOf(const Decl *D) {
    return getWriter().getDeclID(D).getRawValue();
  }

  CompilerInstance &Compiler;
  Link &Made;
};

struct LinkAction : ASTFrontendAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<LinkWriter>(Compiler, Buffer, Made);
  }
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::shared_ptr<PCHBuffer> Buffer = std::make_shared<PCHBuffer>();
  Link Made;
};

void sortReads(Reads All, ArrayRef<std::string> Folders, Link &Made) {
  std::set<std::string> Probes;
  for (FileState &Seen : All) {
    bool IsProbe = is_contained(Folders, Seen.Path);
    for (const std::string &Folder : Folders)
      if (StringRef Rest = Seen.Path;
          Rest.consume_front(Folder) && Rest.consume_front("/")) {
        Probes.emplace(Rest);
        IsProbe = true;
      }
    if (Seen.Contents || !(IsProbe || Seen.Path.starts_with(DialectDir.data())))
      Made.Read.push_back(std::move(Seen));
  }
  Made.Probes.assign(Probes.begin(), Probes.end());
}

std::vector<Decl *> readDecls(CompilerInstance &Compiler, ArrayRef<Link> Links,
                              std::vector<uint64_t> Link::*Numbers) {
  ASTReader &Reader = *Compiler.getASTReader();
  // The reader lists the newest first.
  std::vector<Decl *> Decls;
  for (auto [Each, File] : zip_equal(Links, reverse(Reader.getModuleManager())))
    for (uint64_t Number : Each.*Numbers)
      if (Decl *Read =
              Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, Number)))
        Decls.push_back(Read);
  return Decls;
}

/// A precompiled header loses the errors that wait for a function's use. Any
/// error will do in their place, since it leads to a plain run.
class WrongSideRestorer : public PPCallbacks {
public:
  WrongSideRestorer(CompilerInstance &Compiler, ArrayRef<Link> Links)
      : Compiler(Compiler), Links(Links) {}

  void LexedFileChanged(FileID, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Links.empty())
      return;
    Sema &Actions = Compiler.getSema();
    for (Decl *Each : readDecls(Compiler, std::exchange(Links, {}),
                                &Link::WrongSideFunctions))
      Actions.DeviceDeferredDiags[cast<FunctionDecl>(Each)].emplace_back(
          Each->getLocation(), Actions.PDiag(diag::err_cuda_host_shared) << 0);
  }

private:
  CompilerInstance &Compiler;
  ArrayRef<Link> Links;
};

} // namespace

HeaderFolders foldersOf(const HeaderSearchOptions &Search) {
  HeaderFolders Folders;
  for (const HeaderSearchOptions::Entry &Each : Search.UserEntries)
    (Each.Group == frontend::Quoted   ? Folders.Quoted
     : Each.Group == frontend::Angled ? Folders.Angled
                                      : Folders.System)
        .push_back(Each.Path);
  return Folders;
}

Link compileLink(std::shared_ptr<CompilerInvocation> Invocation,
                 SessionFiles &Files, std::string &Bytes,
                 function_ref<void(CompilerInstance &, OrderRecord &)> Watch) {
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getLangOpts().CompilingPCH = true;
  Invocation->getLangOpts().PCHInstantiateTemplates = true;
  Invocation->getPreprocessorOpts().GeneratePreamble = true;
  Invocation->getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  // Every search that reaches the -I folders shows in the log under this one.
  HeaderSearchOptions &Search = Invocation->getHeaderSearchOpts();
  Search.UserEntries.insert(Search.UserEntries.begin(),
                            {EmptyDir, frontend::Angled, false, true});
  std::vector<std::string> Folders = foldersOf(Search).Angled;

  FirstError Errors;
  SourceRoles Roles;
  LinkAction Action;
  CompilerInstance Compiler(std::move(Invocation));
  prepareCompiler(Compiler, Files, Errors, Roles);
  Watch(Compiler, Action.Made.Order);
  Compiler.ExecuteAction(Action);

  Link &Made = Action.Made;
  if (!errorToBool(Errors.takeError()) && Action.Buffer->IsComplete)
    Bytes.assign(Action.Buffer->Data.begin(), Action.Buffer->Data.end());
  sortReads(Files.Log->reads(), Folders, Made);
  for (StringRef Name : Roles.SystemFiles.keys())
    Made.SystemFiles.emplace_back(Name);
  Made.UserCodeTestsArch = Roles.UserCodeTestsArch;
  return std::move(Made);
}

void restoreLinks(CompilerInstance &Compiler, ArrayRef<Link> Links,
                  SourceRoles &Roles) {
  for (const Link &Each : Links) {
    Roles.SystemFiles.insert_range(Each.SystemFiles);
    Roles.UserCodeTestsArch |= Each.UserCodeTestsArch;
  }
  Roles.PrecompiledDecls = [&Compiler, Links] {
    return readDecls(Compiler, Links, &Link::UserDecls);
  };
  onPreprocessor(Compiler, [&Compiler, Links](Preprocessor &Macros) {
    Macros.addPPCallbacks(std::make_unique<WrongSideRestorer>(Compiler, Links));
  });
}

} // namespace rure
