#include "rure/Toolchain/ClangRun.h"

#include "Bridges/Bridges.h"
#include "Preamble/Chain.h"
#include "Session.h"
#include "rure/Toolchain/Dialect.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace rure {
namespace {

Expected<std::shared_ptr<CompilerInvocation>>
invocationOf(ArrayRef<std::string> Command, SessionFiles &Files) {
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
  if (Error Refusal = Errors.takeError())
    return Refusal;
  if (!Invocation)
    return createStringError("the flags do not describe one compile");
  Invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  Invocation->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  // Or clang prints how many errors there were.
  Invocation->getDiagnosticOpts().ShowCarets = false;
  return Invocation;
}

/// Past the log, since a replacement is a temporary file.
Expected<Replacements> takeOverlays(PreprocessorOptions &Options) {
  IntrusiveRefCntPtr<vfs::FileSystem> Files =
      withMendedPunctuation(vfs::getRealFileSystem());
  Replacements Texts;
  for (const auto &[File, Replacement] :
       std::exchange(Options.RemappedFiles, {})) {
    auto Text = Files->getBufferForFile(Replacement);
    if (!Text)
      return createFileError(Replacement, Text.getError());
    Options.addRemappedFile(File, Text->get());
    Texts.emplace_back(File, std::move(*Text));
  }
  return Texts;
}

} // namespace

Error ClangRun::execute(FrontendAction &Action,
                        function_ref<void(CompilerInstance &)> Configure) {
  SessionFiles Files;
  auto Invocation = invocationOf(Command, Files);
  if (!Invocation)
    return Invocation.takeError();
  Expected<Replacements> Overlays =
      takeOverlays((*Invocation)->getPreprocessorOpts());
  if (!Overlays)
    return Overlays.takeError();

  (*Invocation)->getFrontendOpts().DisableFree = !FreesMemory;
  (*Invocation)->getCodeGenOpts().DisableFree = !FreesMemory;

  FirstError Errors;
  PreambleChain Chain(Preambles, Files, *Overlays);
  CompilerInstance Compiler(std::move(*Invocation));
  prepareCompiler(Compiler, Files, Errors, Roles);
  if (Configure)
    Configure(Compiler);
  if (!Preambles.Folder.empty())
    Chain.attachTo(Compiler, Roles);
  Compiler.ExecuteAction(Action);
  Roles.PrecompiledDecls = nullptr;
  OrderMattered = Chain.orderMattered();

  Read = Files.Log->reads();
  erase_if(Read, [](const FileState &Seen) {
    return Seen.Path.starts_with(DialectDir.data());
  });
  return Errors.takeError();
}

Error runClang(ArrayRef<std::string> Command, FrontendAction &Action,
               function_ref<void(CompilerInstance &)> Configure) {
  return ClangRun(Command).execute(Action, Configure);
}

bool isDialectFile(StringRef Path) {
  return Path.consume_front(DialectDir) && Path.starts_with("/");
}

} // namespace rure
