#include "OrderAudit.h"

#include "../Bridges/Bridges.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

uint32_t hashOf(StringRef Name) { return xxh3_64bits(Name); }

/// Empty for what is in no file.
StringRef realPathAt(const SourceManager &Sources, SourceLocation Where) {
  OptionalFileEntryRef File = Sources.getFileEntryRefForID(
      Sources.getFileID(Sources.getFileLoc(Where)));
  return File ? Sources.getFileManager().getCanonicalName(*File) : "";
}

class IncludeWatcher : public PPCallbacks {
protected:
  explicit IncludeWatcher(Preprocessor &Macros)
      : Macros(Macros), Sources(Macros.getSourceManager()) {}
  virtual void included(StringRef Path, SourceLocation Where) = 0;

  Preprocessor &Macros;
  const SourceManager &Sources;

private:
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File)
      included(Sources.getFileManager().getCanonicalName(*File), Hash);
  }
};

class EarlyFileRecorder : public IncludeWatcher {
public:
  EarlyFileRecorder(Preprocessor &Macros, StringSet<> Earlier,
                    OrderRecord &Into)
      : IncludeWatcher(Macros), Earlier(std::move(Earlier)), Into(Into) {}

private:
  void included(StringRef Path, SourceLocation Where) override {
    if (!Earlier.contains(Path))
      Into.Early[Path.str()];
    if (auto From = Into.Early.find(realPathAt(Sources, Where).str());
        From != Into.Early.end() && !is_contained(From->second, Path))
      From->second.emplace_back(Path);
  }

  StringSet<> Earlier;
  OrderRecord &Into;
};

class NameRecorder : public PPCallbacks {
public:
  NameRecorder(const IdentifierTable &Names, OrderRecord &Into)
      : Names(Names), Into(Into) {}

private:
  void EndOfMainFile() override {
    for (const auto &Entry : Names)
      Into.Names.push_back(hashOf(Entry.first()));
    sort(Into.Names);
  }

  const IdentifierTable &Names;
  OrderRecord &Into;
};

class Auditor : public IncludeWatcher, DynamicRecursiveASTVisitor {
public:
  Auditor(CompilerInstance &Compiler, OrderSoFar Before, OrderRecord &Into)
      : IncludeWatcher(Compiler.getPreprocessor()), Compiler(Compiler),
        Before(std::move(Before)), Into(Into) {
    ShouldVisitTemplateInstantiations = true;
    for (const OrderRecord *Link : this->Before.Links) {
      for (const auto &[Path, Includes] : Link->Early)
        if (Early.try_emplace(Path, Link, Includes).second)
          ++Waiting[Link];
      for (const std::string &Path : Link->Reached)
        reach(Path, SourceLocation());
    }
  }

private:
  struct EarlyFile {
    const OrderRecord *Link = nullptr;
    ArrayRef<std::string> Includes;
    /// Invalid where a link reached it.
    std::optional<SourceLocation> ReachedAt = std::nullopt;
  };

  bool reach(StringRef Path, SourceLocation Where) {
    auto Found = Early.find(Path);
    if (Found == Early.end() || Found->second.ReachedAt)
      return false;
    EarlyFile &File = Found->second;
    File.ReachedAt = LastReached = Where;
    if (--Waiting[File.Link] == 0)
      Waiting.erase(File.Link);
    for (const std::string &Next : File.Includes)
      reach(Next, Where);
    return true;
  }

  void included(StringRef Path, SourceLocation Where) override {
    if (reach(Path, Where))
      Into.Reached.emplace_back(Path);
  }

  bool isVendors(SourceLocation Where) const {
    Where = Sources.getFileLoc(Where);
    return Where.isInvalid() ||
           (Sources.isInSystemHeader(Where) &&
            any_of(Before.VendorFolders, [&](StringRef Folder) {
              return Sources.getFilename(Where).starts_with(Folder);
            }));
  }

  bool isUnseenAt(SourceLocation Use, SourceLocation Definition) const {
    auto Found = Early.find(realPathAt(Sources, Definition));
    if (Found == Early.end())
      return false;
    std::optional<SourceLocation> Reached = Found->second.ReachedAt;
    return !Reached ||
           (Reached->isValid() && Sources.isBeforeInTranslationUnit(
                                      Sources.getFileLoc(Use), *Reached));
  }

  void changed(const Token &Name) {
    if (Waiting.empty() || isVendors(Name.getLocation()))
      return;
    for (const OrderRecord *Link : make_first_range(Waiting))
      Into.Mattered |= Link->mayHold(Name.getIdentifierInfo()->getName());
  }
  void MacroDefined(const Token &Name, const MacroDirective *Line) override {
    const MacroInfo &Macro = *Line->getMacroInfo();
    bool IsItself = Macro.isObjectLike() && Macro.getNumTokens() == 1 &&
                    Macro.getReplacementToken(0).getIdentifierInfo() ==
                        Name.getIdentifierInfo();
    if (!IsItself)
      changed(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    changed(Name);
  }

  void used(const Token &Name, const MacroDefinition &Macro) {
    if (!Waiting.empty() && Macro && !isVendors(Name.getLocation()))
      Into.Mattered |= isUnseenAt(Name.getLocation(),
                                  Macro.getMacroInfo()->getDefinitionLoc());
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    used(Name, Macro);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    used(Name, Macro);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &Macro) override {
    used(Name, Macro);
  }

  bool used(SourceLocation Where, const Decl &Named) {
    Into.Mattered |=
        Where.isValid() && all_of(Named.redecls(), [&](const Decl *Each) {
          return isUnseenAt(Where, Each->getLocation());
        });
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    return used(Use->getLocation(), *Use->getFoundDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    return used(Use.getNameLoc(), *Use.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return used(Use.getNameLoc(), *Use.getDecl());
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Use) override {
    const TemplateDecl *Named =
        Use.getTypePtr()->getTemplateName().getAsTemplateDecl();
    return !Named || used(Use.getTemplateNameLoc(), *Named);
  }

  void EndOfMainFile() override {
    Into.Mattered |= !Waiting.empty() && !Macros.getLangOpts().CompilingPCH;
    if (!Compiler.hasASTContext() ||
        (Waiting.empty() && LastReached.isInvalid()))
      return;
    for (Decl *Each :
         Compiler.getASTContext().getTranslationUnitDecl()->noload_decls())
      if (SourceLocation Where = Sources.getFileLoc(Each->getLocation());
          !Each->isFromASTFile() && !isVendors(Where) &&
          (!Waiting.empty() ||
           Sources.isBeforeInTranslationUnit(Where, LastReached)))
        TraverseDecl(Each);
  }

  CompilerInstance &Compiler;
  OrderSoFar Before;
  OrderRecord &Into;
  StringMap<EarlyFile> Early;
  /// For each link that has any, how many of its files are not reached yet.
  SmallDenseMap<const OrderRecord *, size_t> Waiting;
  SourceLocation LastReached;
};

} // namespace

bool OrderRecord::mayHold(StringRef Name) const {
  return binary_search(Names, hashOf(Name));
}

void recordNames(CompilerInstance &Compiler, OrderRecord &Into) {
  onPreprocessor(Compiler, [&Into](Preprocessor &Macros) {
    Macros.addPPCallbacks(
        std::make_unique<NameRecorder>(Macros.getIdentifierTable(), Into));
  });
}

void recordEarlyFiles(CompilerInstance &Compiler, StringSet<> Earlier,
                      OrderRecord &Into) {
  onPreprocessor(
      Compiler, [Earlier = std::move(Earlier), &Into](Preprocessor &Macros) {
        Macros.addPPCallbacks(
            std::make_unique<EarlyFileRecorder>(Macros, Earlier, Into));
      });
}

void auditOrder(CompilerInstance &Compiler, OrderSoFar Before,
                OrderRecord &Into) {
  if (all_of(Before.Links,
             [](const OrderRecord *Link) { return Link->Early.empty(); }))
    return;
  onPreprocessor(Compiler, [&, Before](Preprocessor &Macros) {
    Macros.addPPCallbacks(std::make_unique<Auditor>(Compiler, Before, Into));
  });
}

} // namespace rure
