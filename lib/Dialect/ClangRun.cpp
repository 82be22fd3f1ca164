#include "rure/Dialect/ClangRun.h"

#include "Bridges/Bridges.h"
#include "rure/Dialect/CompilerSetup.h"
#include "rure/Dialect/Dialect.h"

#include "clang/AST/Decl.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

Expected<std::shared_ptr<CompilerInvocation>>
invocationOf(ArrayRef<std::string> Command, CompilerFiles &Files) {
  FirstError Errors;
  DiagnosticOptions DriverOptions;
  CreateInvocationOptions Options;
  Options.VFS = Files.All;
  Options.Diags = CompilerInstance::createDiagnostics(
      *Files.All, DriverOptions, &Errors, /*ShouldOwnClient=*/false);
  auto Argv =
      map_to_vector(Command, [](const auto &Arg) { return Arg.c_str(); });
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Argv, Options);
  if (Error Failure = Errors.takeError())
    return Failure;
  if (!Invocation)
    return createStringError("the flags do not describe one compile");
  Invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  Invocation->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  // Or clang prints how many errors there were.
  Invocation->getDiagnosticOpts().ShowCarets = false;
  return Invocation;
}

/// Bypasses the log, since a replacement is a temporary file.
Error readOverlays(PreprocessorOptions &Options, CompilerFiles &Into) {
  IntrusiveRefCntPtr<vfs::FileSystem> Files =
      withStandardPunctuation(vfs::getRealFileSystem());

  for (const auto &[File, Replacement] :
       std::exchange(Options.RemappedFiles, {})) {
    auto Text = Files->getBufferForFile(Replacement);
    if (!Text)
      return createFileError(Replacement, Text.getError());
    Options.addRemappedFile(File, Text->get());
    Into.Overlays.emplace_back(File, std::move(*Text));
  }
  return Error::success();
}

} // namespace

Error ClangRun::execute(FrontendAction &Action,
                        function_ref<void(CompilerInstance &)> Configure) {
  CompilerFiles Files;
  auto Invocation = invocationOf(Command, Files);
  if (!Invocation)
    return Invocation.takeError();
  if (Error Failure = readOverlays((*Invocation)->getPreprocessorOpts(), Files))
    return Failure;

  (*Invocation)->getFrontendOpts().DisableFree = !FreesMemory;
  (*Invocation)->getCodeGenOpts().DisableFree = !FreesMemory;

  FirstError Errors;
  CompilerInstance Compiler(std::move(*Invocation));
  prepareCompiler(Compiler, Files, Errors, Roles);
  skipFunctions(Compiler, Skipped);
  bool IsOutsideFunctions = false;
  Errors.OnError = [&](SourceLocation Where) {
    const FunctionDecl *Holder =
        Compiler.hasSema() && !IsOutsideFunctions
            ? functionWithError(Compiler.getSema(), Where)
            : nullptr;
    if (Holder)
      Rejected[keyOf(*Holder)] = Holder->getNameAsString();
    IsOutsideFunctions |= !Holder;
  };
  if (Configure)
    Configure(Compiler);
  if (AttachPreambles)
    AttachPreambles(Compiler, Files);
  Compiler.ExecuteAction(Action);
  Roles.PrecompiledDecls = nullptr;
  if (IsOutsideFunctions)
    Rejected.clear();

  Read = Files.Log->reads();
  erase_if(Read, [](const FileState &Seen) {
    return Seen.Path.starts_with(DialectDir.data());
  });
  return Errors.takeError();
}

bool isDialectFile(StringRef Path) {
  return Path.consume_front(DialectDir) && Path.starts_with("/");
}

} // namespace rure
