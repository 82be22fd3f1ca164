#include "Session.h"

#include "Bridges/Bridges.h"
#include "rure/Toolchain/Dialect.h"

#include "clang/Lex/Preprocessor.h"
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

std::string placeOf(const Diagnostic &Info) {
  if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
    return "";
  const SourceManager &Sources = Info.getSourceManager();
  PresumedLoc Place =
      Sources.getPresumedLoc(Sources.getFileLoc(Info.getLocation()));
  return formatv("{0}:{1}:{2}: ", Place.getFilename(), Place.getLine(),
                 Place.getColumn());
}

bool testsArch(StringRef Text) {
  constexpr StringRef Tests[] = {
      "__CUDA_ARCH__",          "__CUDA_ARCH_FEAT_",
      "__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__",
      "NV_IF_TARGET",           "NV_IF_ELSE_TARGET",
      "NV_DISPATCH_TARGET"};
  return any_of(Tests, [&](StringRef Test) { return Text.contains(Test); });
}

class RoleRecorder : public PPCallbacks {
public:
  RoleRecorder(const SourceManager &Sources, SourceRoles &Roles)
      : Sources(Sources), Roles(Roles) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID Left,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile) {
      if (Kind == SrcMgr::C_User && Sources.getFileEntryRefForID(File))
        Roles.UserCodeTestsArch |= testsArch(Sources.getBufferData(File));
    } else if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(Left);
               // The end, because a pragma may make it one partway.
               Entry &&
               Sources.isInSystemHeader(Sources.getLocForEndOfFile(Left))) {
      Roles.SystemFiles.insert(Entry->getName());
    }
  }

private:
  const SourceManager &Sources;
  SourceRoles &Roles;
};

} // namespace

void FirstError::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                  const Diagnostic &Info) {
  if (Level < DiagnosticsEngine::Error || Message)
    return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  Message = placeOf(Info) + Text.str().split('\n').first.str();
}

Error FirstError::takeError() const {
  return Message ? createStringError(*Message) : Error::success();
}

SessionFiles::SessionFiles()
    : Log(makeIntrusiveRefCnt<ReadLog>(vfs::createPhysicalFileSystem())),
      Embedded(makeIntrusiveRefCnt<vfs::InMemoryFileSystem>()),
      All(makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
          withMendedPunctuation(Log))) {
  for (const auto &[Name, Text] : Headers)
    embed((DialectDir + "/" + Name).str(), Text);
  embed((EmptyDir + "/.keep").str(), "");
  All->pushOverlay(Embedded);
}

void SessionFiles::embed(StringRef Path, StringRef Bytes) {
  Embedded->addFile(
      Path, /*ModificationTime=*/0,
      MemoryBuffer::getMemBuffer(Bytes, Path,
                                 /*RequiresNullTerminator=*/false));
}

void prepareCompiler(CompilerInstance &Compiler, SessionFiles &Files,
                     FirstError &Errors, SourceRoles &Roles) {
  Compiler.createVirtualFileSystem(Files.All, &Errors);
  Compiler.createDiagnostics(&Errors, /*ShouldOwnClient=*/false);
  // After a fatal error, such as a missing header, clang would neither enter
  // another header nor instantiate a template.
  Compiler.getDiagnostics().setFatalsAsError(true);
  installBridges(Compiler);
  onPreprocessor(Compiler, [&Roles](Preprocessor &Macros) {
    Macros.addPPCallbacks(
        std::make_unique<RoleRecorder>(Macros.getSourceManager(), Roles));
  });
}

} // namespace rure
