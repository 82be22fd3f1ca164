#include "rure/CompilerProcess/CompilerProcess.h"

#include "KernelSelector.h"
#include "rure/CompilerProcess/ClangPtx.h"
#include "rure/CompilerProcess/NvrtcCall.h"
#include "rure/Program/Serialize.h"
#include "rure/Scan/DeviceScan.h"
#include "rure/Scan/HostScan.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/thread.h"

#include <unistd.h>

using namespace llvm;

// The child's arguments are two files. It reads the request from the first, and
// writes the answer to the second or else prints the cause and fails.
// "--trace LOG" may come first, and "--exec COMMAND..." may replace the files.

namespace rure {

RURE_MEMBERS(CompilerRequest, Wanted, Command, Preambles, Followed, Model,
             Kernels)
RURE_MEMBERS(CompilerReply, Host, Bodies, Ptx, Log, Read, ReadsClock, LeftOut,
             Kernels)

namespace {

using Job = CompilerRequest::Job;

struct AstKeeper : clang::ASTConsumer {
  struct Kept {
    clang::ASTContext *Context = nullptr;
    std::vector<const clang::FunctionDecl *> Instantiated;
  };

  explicit AstKeeper(Kept &Into) : Into(Into) {}
  void Initialize(clang::ASTContext &Context) override {
    Into.Context = &Context;
  }
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (const clang::Decl *Each : Group)
      if (const auto *Function = dyn_cast<clang::FunctionDecl>(Each);
          Function && Function->isTemplateInstantiation() &&
          Function->hasAttr<clang::CUDAGlobalAttr>() && Function->hasBody())
        Into.Instantiated.push_back(Function);
    return true;
  }

  Kept &Into;
};

void keepCompiled(DeviceFacts &Bodies, const KernelOutcomes &Kernels) {
  StringMap<const KernelOutcome *> Compiled;
  for (const auto &[Symbol, Outcome] : Kernels)
    Compiled[withoutUnitSuffix(Symbol)] = &Outcome;
  erase_if(Bodies.Kernels, [&](const KernelBody &Body) {
    return !Compiled.contains(Body.Symbol);
  });
  for (KernelBody &Body : Bodies.Kernels)
    keepStackVariables(Body, Compiled[Body.Symbol]->Slots);
}

Error work(const CompilerRequest &Request, ClangRun &Run,
           CompilerReply &Answer) {
  if (Request.Wanted == Job::Host) {
    Answer.Host = scanHost(Run, Request.Followed, Request.Model);
    return Error::success();
  }
  if (Request.Wanted == Job::Inputs) {
    clang::PreprocessOnlyAction Action;
    return Run.execute(Action);
  }
  AstKeeper::Kept Ast;
  PtxObservers Observers;
  Observers.Ast = [&](clang::CompilerInstance &) {
    return std::make_unique<AstKeeper>(Ast);
  };
  KernelSelector Selector(Request.Kernels);
  Observers.Emitted = [&](Module &Code) {
    Answer.Bodies = scanDevice(*Ast.Context, Code, Run.Roles, Ast.Instantiated);
    Selector.emitted(Code);
  };
  Observers.BeforeInlining = [&](Module &Code, bool KeepsLocations) {
    Selector.beforeInlining(Code, KeepsLocations);
  };
  Observers.Optimized = [&](Module &Code) {
    Answer.Kernels = Selector.optimized(Code);
    keepCompiled(Answer.Bodies, Answer.Kernels);
  };
  return Request.Wanted == Job::Bodies
             ? compileToOptimizedIr(Run, Observers)
             : compileToPtx(Run, Observers).moveInto(Answer.Ptx);
}

/// clang generates no code from a file with an error, so the functions that it
/// rejects are skipped in another run. That may uncover more.
Expected<CompilerReply> callClang(const CompilerRequest &Request) {
  constexpr unsigned MostRuns = 4;
  std::map<DefinitionKey, std::string> Skipped;
  std::string FirstError;
  for (unsigned Runs = 1;; ++Runs) {
    ClangRun Run(Request.Command);
    usePreambles(Run, Request.Preambles);
    Run.FreesMemory = false;
    append_range(Run.Skipped, make_first_range(Skipped));
    CompilerReply Answer;
    Error Failure = work(Request, Run, Answer);
    if (!Failure) {
      Answer.Read = std::move(Run.Read);
      Answer.ReadsClock = Run.Roles.ReadsClock;
      if (!Skipped.empty())
        Answer.LeftOut =
            leftOutText(to_vector(make_second_range(Skipped)), FirstError);
      return Answer;
    }
    if (std::string Cause = toString(std::move(Failure)); Runs == 1)
      FirstError = Cause;
    size_t Before = Skipped.size();
    Skipped.merge(Run.Rejected);
    // A run with preambles is repeated without them first.
    if (Skipped.size() == Before || Runs == MostRuns ||
        !Request.Preambles.Directory.empty())
      return createStringError(FirstError);
  }
}

Error runChild(ArrayRef<std::string> Arguments) {
  auto Asked = MemoryBuffer::getFile(Arguments.size() == 2 ? Arguments[0] : "");
  if (!Asked)
    return createStringError(CompilerProcessFlag +
                             " is for rure-tidy's own use");
  auto Request = deserialize<CompilerRequest>((*Asked)->getBuffer());
  if (!Request)
    return Request.takeError();
  Expected<CompilerReply> Answer = Request->Wanted == Job::Nvrtc
                                       ? callNvrtc(Request->Command)
                                       : callClang(*Request);
  if (!Answer)
    return Answer.takeError();
  return writeToOutput(Arguments[1], [&](raw_ostream &OS) {
    OS << serialize(*Answer);
    return Error::success();
  });
}

/// Runs \p Program as the child. With \p Accesses, it traces itself.
Expected<ProcessResult> runChildProcess(const std::string &Program,
                                        ArrayRef<std::string> Arguments,
                                        const ScratchDir &Scratch,
                                        const ProcessOptions &Options,
                                        std::optional<FileAccesses> *Accesses) {
  std::vector<std::string> Command = {Program, CompilerProcessFlag.str()};
  if (Accesses)
    append_values(Command, "--trace", Scratch.path("accesses"));
  append_range(Command, Arguments);
  Expected<ProcessResult> Result = runProcess(Command, Options);
  if (Accesses)
    if (auto Log = expectedToOptional(Scratch.read("accesses")))
      *Accesses = expectedToOptional(deserialize<FileAccesses>(*Log));
  return Result;
}

Expected<CompilerReply> spawn(const CompilerProcess &Child,
                              const CompilerRequest &Request,
                              std::optional<FileAccesses> *Accesses) {
  Expected<ScratchDir> Scratch = ScratchDir::create();
  if (!Scratch)
    return Scratch.takeError();
  Expected<std::string> Asked = Scratch->write("request", serialize(Request));
  if (!Asked)
    return Asked.takeError();
  Expected<ProcessResult> Result =
      runChildProcess(Child.Program, {*Asked, Scratch->path("answer")},
                      *Scratch, Child.Limits, Accesses);
  if (!Result)
    return handleErrors(Result.takeError(), [&](const StringError &Cause) {
      constexpr StringLiteral Names[] = {
          "clang's host pass", "clang's device pass", "clang's bodies pass",
          "clang's inputs pass", "NVRTC"};
      return createStringError(Cause.convertToErrorCode(),
                               Names[static_cast<int>(Request.Wanted)] + ": " +
                                   Cause.getMessage());
    });
  if (Result->Status != 0)
    return createStringError(
        StringRef(Result->Output).trim().split('\n').first);
  Expected<std::string> Answer = Scratch->read("answer");
  if (!Answer)
    return Answer.takeError();
  return deserialize<CompilerReply>(*Answer);
}

/// Consumes \p Failure unless it is a timeout, which is not worth a second try.
Error keepTimeout(Error Failure) {
  return handleErrors(
      std::move(Failure), [](std::unique_ptr<StringError> Cause) {
        return Cause->convertToErrorCode() == std::errc::timed_out
                   ? Error(std::move(Cause))
                   : Error::success();
      });
}

} // namespace

std::string leftOutText(ArrayRef<std::string> Functions, StringRef FirstError) {
  constexpr size_t MostNames = 3;
  std::string Names = "'" + join(Functions.take_front(MostNames), "', '") + "'";
  if (Functions.size() > MostNames)
    Names += " and " + utostr(Functions.size() - MostNames) + " more";
  return (FirstError + "; left out: " + Names +
          ", with the kernels and launches that need " +
          (Functions.size() == 1 ? "it" : "them"))
      .str();
}

int compilerProcessMain(ArrayRef<std::string> Arguments) {
  if (Arguments.size() > 2 && Arguments[0] == "--trace")
    return traceFileAccess(Arguments[1], [&] {
      return compilerProcessMain(Arguments.drop_front(2));
    });
  if (Arguments.size() > 1 && Arguments[0] == "--exec") {
    std::vector<char *> Argv;
    for (const std::string &Word : Arguments.drop_front())
      Argv.push_back(const_cast<char *>(Word.c_str()));
    Argv.push_back(nullptr);
    execvp(Argv.front(), Argv.data());
    std::perror(Argv.front());
    return 1;
  }
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    errs() << "clang cannot compile it: " << Reason << '\n';
    sys::Process::Exit(1, /*NoCleanup=*/true);
  });
  // Values and guards are read by recursion, as deep as the code is long.
  constexpr unsigned StackBytes = 256 << 20;
  int Status = 0;
  llvm::thread(std::optional(StackBytes), [&] {
    if (Error Failure = runChild(Arguments)) {
      errs() << toString(std::move(Failure)) << '\n';
      Status = 1;
    }
  }).join();
  return Status;
}

Expected<ProcessResult>
CompilerProcess::runTraced(ArrayRef<std::string> Command,
                           const ProcessOptions &Options,
                           std::optional<FileAccesses> &Accesses) const {
  Expected<ScratchDir> Scratch = ScratchDir::create();
  if (!Scratch)
    return Scratch.takeError();
  // runProcess names the program in its errors, which tracing must not change.
  std::string Alias = Scratch->path(sys::path::filename(Command.front()));
  if (!sys::fs::can_execute(Command.front()) ||
      sys::fs::create_link(Program, Alias))
    return runProcess(Command, Options);
  std::vector<std::string> Arguments = {"--exec"};
  append_range(Arguments, Command);
  Expected<ProcessResult> Result =
      runChildProcess(Alias, Arguments, *Scratch, Options, &Accesses);
  if (Result && Result->Status == 0)
    return Result;
  if (Error Timeout = keepTimeout(Result.takeError()))
    return Timeout;
  Accesses.reset();
  return runProcess(Command, Options);
}

Expected<CompilerReply>
CompilerProcess::ask(CompilerRequest Request,
                     std::optional<FileAccesses> *Accesses) const {
  Expected<CompilerReply> Answer = spawn(*this, Request, Accesses);
  if ((Request.Preambles.Directory.empty() && !Accesses) ||
      (Answer && Answer->Host.Error.empty() && Answer->Log.empty()))
    return Answer;
  if (Error Timeout = keepTimeout(Answer.takeError()))
    return Timeout;
  if (Accesses)
    Accesses->reset();
  Request.Preambles = {};
  return spawn(*this, Request, nullptr);
}

} // namespace rure
