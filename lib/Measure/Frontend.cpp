#include "rure/Measure/Frontend.h"

#include "Nvcc/NvrtcCall.h"
#include "rure/Measure/ClangPtx.h"
#include "rure/Program/Serialize.h"
#include "rure/Scan/DeviceScan.h"
#include "rure/Scan/HostScan.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/thread.h"

using namespace llvm;

// The child's arguments are two files. It reads the request from the first, and
// writes the answer to the second or else prints the cause and fails.

namespace rure {

RURE_MEMBERS(FrontendRequest, Wanted, Command, Preambles, Followed)
RURE_MEMBERS(FrontendAnswer, Host, Bodies, Ptx, Log, Read, OrderMattered)

namespace {

using Job = FrontendRequest::Job;

struct ContextKeeper : clang::ASTConsumer {
  explicit ContextKeeper(clang::ASTContext *&Kept) : Kept(Kept) {}
  void Initialize(clang::ASTContext &Context) override { Kept = &Context; }

  clang::ASTContext *&Kept;
};

Error work(const FrontendRequest &Request, ClangRun &Run,
           FrontendAnswer &Answer) {
  if (Request.Wanted == Job::Host) {
    Answer.Host = scanHost(Run, Request.Followed);
    return Error::success();
  }
  if (Request.Wanted == Job::Inputs) {
    clang::PreprocessOnlyAction Action;
    return Run.execute(Action);
  }
  clang::ASTContext *Context = nullptr;
  PtxObservers Observers;
  Observers.Ast = [&](clang::CompilerInstance &) {
    return std::make_unique<ContextKeeper>(Context);
  };
  Observers.Optimized = [&](Module &Code) {
    Answer.Bodies = scanDevice(*Context, Code, Run.Roles);
  };
  return Request.Wanted == Job::Bodies
             ? compileToOptimizedIr(Run, Observers)
             : compileToPtx(Run, Observers).moveInto(Answer.Ptx);
}

Expected<FrontendAnswer> callClang(const FrontendRequest &Request) {
  ClangRun Run(Request.Command, Request.Preambles);
  Run.FreesMemory = false;
  FrontendAnswer Answer;
  Error Failure = work(Request, Run, Answer);
  if (Failure && !Run.OrderMattered)
    return Failure;
  consumeError(std::move(Failure));
  Answer.Read = std::move(Run.Read);
  Answer.OrderMattered = Run.OrderMattered;
  return Answer;
}

Error runChild(ArrayRef<std::string> Arguments) {
  auto Asked = MemoryBuffer::getFile(Arguments.size() == 2 ? Arguments[0] : "");
  if (!Asked)
    return createStringError(FrontendFlag + " is for rure-tidy's own use");
  auto Request = deserialize<FrontendRequest>((*Asked)->getBuffer());
  if (!Request)
    return Request.takeError();
  Expected<FrontendAnswer> Answer = Request->Wanted == Job::Nvrtc
                                        ? callNvrtc(Request->Command)
                                        : callClang(*Request);
  if (!Answer)
    return Answer.takeError();
  return writeToOutput(Arguments[1], [&](raw_ostream &OS) {
    OS << serialize(*Answer);
    return Error::success();
  });
}

Expected<FrontendAnswer> spawn(const Frontend &Child,
                               const FrontendRequest &Request) {
  Expected<ScratchDir> Scratch = ScratchDir::create();
  if (!Scratch)
    return Scratch.takeError();
  Expected<std::string> Asked = Scratch->write("request", serialize(Request));
  if (!Asked)
    return Asked.takeError();
  Expected<ProcessResult> Result = runProcess(
      {Child.Program, FrontendFlag.str(), *Asked, Scratch->path("answer")},
      Child.Limits);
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
  return deserialize<FrontendAnswer>(*Answer);
}

} // namespace

int frontendMain(ArrayRef<std::string> Arguments) {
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

Expected<FrontendAnswer> Frontend::ask(FrontendRequest Request) const {
  Expected<FrontendAnswer> Answer = spawn(*this, Request);
  if (Answer && Answer->OrderMattered) {
    Request.Preambles.HoistsLibraries = false;
    return ask(std::move(Request));
  }
  if (Request.Preambles.Folder.empty() ||
      (Answer && Answer->Host.Error.empty()))
    return Answer;
  if (Error Hang = handleErrors(
          Answer.takeError(), [](std::unique_ptr<StringError> Cause) {
            return Cause->convertToErrorCode() == std::errc::timed_out
                       ? Error(std::move(Cause))
                       : Error::success();
          }))
    return Hang;
  Request.Preambles = {};
  return spawn(*this, Request);
}

} // namespace rure
