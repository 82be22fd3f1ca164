#include "rure/Dialect/CompilerSetup.h"

#include "Bridges/Bridges.h"
#include "rure/Dialect/Dialect.h"
#include "rure/Support/Paths.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

constexpr struct {
  StringRef Name;
  StringRef Text;
} Headers[] = {
#include "DialectHeaders.inc"
};

std::string locationOf(const Diagnostic &Info) {
  if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
    return "";
  const SourceManager &Sources = Info.getSourceManager();
  PresumedLoc Where =
      Sources.getPresumedLoc(Sources.getFileLoc(Info.getLocation()));
  return formatv("{0}:{1}:{2}: ", Where.getFilename(), Where.getLine(),
                 Where.getColumn());
}

bool testsArch(StringRef Text) {
  // The names that CUDA and its libraries give the architecture, or their
  // stems.
  constexpr StringRef Tests[] = {
      "__CUDA_ARCH_",       "__CUDA_MINIMUM_ARCH__", "_PTX_ARCH",     "NV_IF_",
      "NV_DISPATCH_TARGET", "NV_TARGET_MINIMUM_SM",  "__nvvm_reflect"};
  return any_of(Tests, [&](StringRef Test) { return Text.contains(Test); });
}

class RoleRecorder : public PPCallbacks {
public:
  RoleRecorder(Preprocessor &Macros, SourceRoles &Roles)
      : Sources(Macros.getSourceManager()), Roles(Roles) {
    for (const auto &Entry :
         Macros.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
      for (StringRef Marker :
           {"/cuda_runtime.h", "/__clang_cuda_runtime_wrapper.h"})
        if (Macros.getFileManager().getVirtualFileSystem().exists(Entry.Path +
                                                                  Marker))
          ToolkitDirectories.push_back(Entry.Path);
    for (StringRef Definition :
         make_first_range(Macros.getPreprocessorOpts().Macros))
      Roles.UserCodeTestsArch |= testsArch(Definition.split('=').second);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *) override {
    Roles.ReadsClock |=
        Definition.getMacroInfo()->isBuiltinMacro() &&
        is_contained(ClockMacros, Name.getIdentifierInfo()->getName());
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID Left,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile) {
      if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
          Entry && (Kind == SrcMgr::C_User || !isInToolkit(Entry->getName())))
        Roles.UserCodeTestsArch |= testsArch(Sources.getBufferData(File));
    } else if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(Left);
               // The end, because a pragma may make it one partway.
               Entry &&
               Sources.isInSystemHeader(Sources.getLocForEndOfFile(Left))) {
      Roles.SystemFiles.insert(Entry->getName());
    }
  }

private:
  bool isInToolkit(StringRef Path) const {
    return any_of(ToolkitDirectories, [&](StringRef Directory) {
      return isWithin(Path, Directory);
    });
  }

  std::vector<std::string> ToolkitDirectories = {DialectDir.str()};
  const SourceManager &Sources;
  SourceRoles &Roles;
};

} // namespace

void FirstError::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                  const Diagnostic &Info) {
  if (Level >= DiagnosticsEngine::Error && OnError)
    OnError(Info.getLocation());
  if (Level < DiagnosticsEngine::Error || Message)
    return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  Message = locationOf(Info) + Text.str().split('\n').first.str();
}

Error FirstError::takeError() const {
  return Message ? createStringError(*Message) : Error::success();
}

CompilerFiles::CompilerFiles()
    : Log(makeIntrusiveRefCnt<ReadLog>(vfs::createPhysicalFileSystem())),
      Embedded(makeIntrusiveRefCnt<vfs::InMemoryFileSystem>()),
      All(makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
          withStandardPunctuation(Log))) {
  for (const auto &[Name, Text] : Headers)
    embed((DialectDir + "/" + Name).str(), Text);
  embed((EmptyDir + "/.keep").str(), "");
  All->pushOverlay(Embedded);
}

void CompilerFiles::embed(StringRef Path, StringRef Bytes) {
  Embedded->addFile(
      Path, /*ModificationTime=*/0,
      MemoryBuffer::getMemBuffer(Bytes, Path,
                                 /*RequiresNullTerminator=*/false));
}

void prepareCompiler(CompilerInstance &Compiler, CompilerFiles &Files,
                     FirstError &Errors, SourceRoles &Roles) {
  Compiler.createVirtualFileSystem(Files.All, &Errors);
  Compiler.createDiagnostics(&Errors, /*ShouldOwnClient=*/false);
  // After a fatal error, such as a missing header, clang would neither enter
  // another header nor instantiate a template.
  Compiler.getDiagnostics().setFatalsAsError(true);
  installBridges(Compiler);
  onPreprocessor(Compiler, [&Roles](Preprocessor &Macros) {
    Macros.addPPCallbacks(std::make_unique<RoleRecorder>(Macros, Roles));
  });
}

void addPPCallbacks(CompilerInstance &Compiler,
                    std::unique_ptr<PPCallbacks> Callbacks) {
  // A std::function must be copyable.
  auto Held =
      std::make_shared<std::unique_ptr<PPCallbacks>>(std::move(Callbacks));
  onPreprocessor(Compiler, [Held](Preprocessor &Macros) {
    Macros.addPPCallbacks(std::move(*Held));
  });
}

} // namespace rure
