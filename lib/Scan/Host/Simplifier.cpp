#include "Simplifier.h"

#include "HostModule.h"
#include "Markers.h"
#include "rure/Program/DeviceAttribute.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rure {
namespace {

constexpr unsigned MostIterations = 33;
constexpr unsigned MostUnrolledInstructions = 10000;
constexpr unsigned MostUnrolledLoops = 32;
constexpr unsigned MostForwardings = 3;

/// All that the function's launches and its integer result are computed from.
SetVector<Value *> configurationInputs(Function &Code) {
  std::vector<Value *> Pending;
  for (Instruction &Inst : instructions(Code))
    if (asCallOf(&Inst, marker::Launch) ||
        asCallOf(&Inst, marker::AttributeCall))
      append_range(Pending, cast<CallBase>(Inst).args());
    else if (isa<ReturnInst>(Inst) && Code.getName() != "main")
      append_range(Pending, Inst.operand_values());

  SetVector<Value *> Inputs;
  while (!Pending.empty()) {
    Value *Next = Pending.back();
    Pending.pop_back();
    auto *Inst = dyn_cast<Instruction>(Next);
    if (Inst && !isa<CallBase>(Inst) && Inputs.insert(Inst))
      append_range(Pending, Inst->operand_values());
    else if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(Next))
      append_range(Pending, Extreme->args());
  }
  return Inputs;
}

/// These statuses say that a program or a test was done, or did not apply.
bool isCleanExit(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  const APInt *Status = nullptr;
  return Call && Call->getCalledOperand()->getName() == "exit" &&
         match(Call->getArgOperand(0), m_APInt(Status)) &&
         (*Status == 0 || *Status == 2 || *Status == 77);
}

bool isThrow(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  return Call && Call->getCalledOperand()->getName() == "__cxa_throw";
}

/// cudaGetLastError straight after cudaFuncSetAttribute gives that call's
/// status.
void forwardAttributeStatus(Function &Code) {
  for (BasicBlock &Block : Code) {
    CallBase *AttributeCall = nullptr;
    for (Instruction &Inst : Block) {
      if (AttributeCall && (asCallOf(&Inst, "cudaGetLastError") ||
                            asCallOf(&Inst, "cudaPeekAtLastError")))
        Inst.replaceAllUsesWith(AttributeCall);
      if (isa<CallBase>(Inst))
        AttributeCall = asCallOf(&Inst, marker::AttributeCall);
    }
  }
}

/// Folds "if (major < 1) exit(1)", which turns no GPU away.
void boundMajorVersions(Function &Code) {
  const ConstantRange AnyGpu(APInt(32, 3), APInt(32, 1000));
  for (Instruction &Inst : instructions(Code))
    if (CallBase *Query = asCallOf(&Inst, marker::Device);
        Query && match(Query->getArgOperand(0),
                       m_SpecificInt(uint64_t(DeviceAttribute::Major))))
      Query->addRangeRetAttr(AnyGpu);
}

unsigned instructionCount(const Loop &Body) {
  unsigned Count = 0;
  for (const BasicBlock *Block : Body.blocks())
    Count += Block->size();
  return Count;
}

} // namespace

Simplifier::Simplifier(HostModule &Host, const FunctionSet &Launchers)
    : Host(Host), Launchers(Launchers) {
  if (const Function *Catch = Host.code().getFunction("__cxa_begin_catch"))
    for (const User *By : Catch->users())
      if (const auto *Handler = dyn_cast<Instruction>(By);
          Handler && Launchers.contains(Handler->getFunction()))
        CatchesAndLaunches |=
            blocksReaching(*Handler->getFunction(),
                           [&](const Instruction &Inst) {
                             return callsOneOf(Inst, Launchers);
                           })
                .contains(Handler->getParent());
  Builder.registerModuleAnalyses(ModuleAnalyses);
  Builder.registerCGSCCAnalyses(CallGraphAnalyses);
  Builder.registerFunctionAnalyses(Analyses);
  Builder.registerLoopAnalyses(LoopAnalyses);
  Builder.crossRegisterProxies(LoopAnalyses, Analyses, CallGraphAnalyses,
                               ModuleAnalyses);
  cantFail(Builder.parsePassPipeline(
      Scalars, "lower-expect,sroa<modify-cfg>,early-cse,simplifycfg"));
  cantFail(Builder.parsePassPipeline(LoopForms, "loop-simplify,lcssa"));
  cantFail(Builder.parsePassPipeline(
      Combining, "instcombine<no-verify-fixpoint>,sccp,simplifycfg,"
                 "sroa<modify-cfg>,gvn<no-pre;no-load-pre>,"
                 "instcombine<no-verify-fixpoint>,adce,simplifycfg"));
}

void Simplifier::run(FunctionPassManager &Passes, Function &Code) {
  // Inlining and the steps below change the code behind the manager's back.
  Analyses.clear();
  Passes.run(Code, Analyses);
}

void Simplifier::simplify(Function &Code) {
  run(Scalars, Code);
  forwardAttributeStatus(Code);
  boundMajorVersions(Code);
  if (cutFatalPaths(Code))
    run(Scalars, Code);
  // First before InstCombine, whose loop tests are harder to count, and again
  // for the counts that were in memory until then.
  unsigned Unrolled = 0;
  auto UnrollLoops = [&] {
    unsigned Before = Unrolled;
    for (; Unrolled != MostUnrolledLoops && evaluateOneLoop(Code); ++Unrolled)
      run(Scalars, Code);
    return Unrolled != Before;
  };
  UnrollLoops();
  run(Combining, Code);
  // An object may be a copy of another, or be reached through one.
  for (unsigned Pass = 0; Pass != MostForwardings && forwardMembers(Code);
       ++Pass)
    run(Combining, Code);
  if (UnrollLoops())
    run(Combining, Code);
}

bool Simplifier::forwardMembers(Function &Code) {
  SetVector<Value *> Read;
  for (Value *Input : configurationInputs(Code))
    if (auto *Load = dyn_cast<LoadInst>(Input))
      Read.insert(getUnderlyingObject(Load->getPointerOperand()));
  if (count_if(Read, [&](Value *Object) {
        return expandCopiesTo(*Object) || Objects.forward(*Object);
      }) == 0)
    return false;
  run(Scalars, Code);
  return true;
}

void Simplifier::analyseVariables() {
  ModuleAnalyses.clear();
  ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(Host.code());
  ModuleAnalyses.getResult<GlobalsAA>(Host.code());
}

bool Simplifier::cutFatalPaths(Function &Code) {
  BlockSet Useful = blocksReaching(Code, [&](const Instruction &Inst) {
    return isa<ReturnInst>(Inst) || isCleanExit(Inst) ||
           (CatchesAndLaunches && isThrow(Inst)) || callsOneOf(Inst, Launchers);
  });
  auto IsStatus = [&](const CallBase &Call) {
    const Function *Callee = Call.getCalledFunction();
    return Callee && !Call.onlyReadsMemory() &&
           (isModel(*Callee) || Host.isCuda(*Callee));
  };

  bool Changed = false;
  for (BasicBlock &Block : Code) {
    Instruction *Last = Block.getTerminator();
    if (auto *Invoke = dyn_cast<InvokeInst>(Last);
        Invoke && !Useful.contains(Invoke->getUnwindDest())) {
      changeToCall(Invoke);
      Changed = true;
      continue;
    }
    CmpPredicate Test;
    Value *Tested = nullptr;
    BasicBlock *Then = nullptr, *Else = nullptr;
    if (!match(Last,
               m_Br(m_c_ICmp(Test, m_Value(Tested), m_Zero()), Then, Else)) ||
        !ICmpInst::isEquality(Test))
      continue;
    auto *Call = dyn_cast<CallBase>(Tested);
    bool ThenSucceeds = Test == CmpInst::ICMP_EQ;
    if (!Call || !IsStatus(*Call) ||
        Useful.contains(ThenSucceeds ? Else : Then))
      continue;
    Call->addFnAttr(Attribute::get(Code.getContext(), marker::Checked));
    cast<BranchInst>(Last)->setCondition(
        ConstantInt::getBool(Code.getContext(), ThenSucceeds));
    Changed = true;
  }
  return Changed;
}

bool Simplifier::evaluateOneLoop(Function &Code) {
  if (Analyses.getResult<LoopAnalysis>(Code).empty())
    return false;
  LoopForms.run(Code, Analyses);
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(Code);
  ScalarEvolution &Evolution =
      Analyses.getResult<ScalarEvolutionAnalysis>(Code);
  SetVector<Value *> Inputs = configurationInputs(Code);

  // The end of a vector is where the loop that constructs its elements stops.
  auto RewriteResults = [&](Loop &Counted) {
    BasicBlock *Exit = Counted.getExitBlock();
    if (!Exit || !Exit->getSinglePredecessor())
      return false;
    SCEVExpander Expander(Evolution, "result");
    for (PHINode &Result : Exit->phis()) {
      if (!Inputs.contains(&Result) || !Result.getType()->isPointerTy())
        continue;
      const SCEV *Last = Evolution.getSCEVAtScope(Result.getIncomingValue(0),
                                                  Counted.getParentLoop());
      if (isa<SCEVCouldNotCompute>(Last) ||
          !Evolution.isLoopInvariant(Last, &Counted) ||
          !Expander.isSafeToExpandAt(Last, &*Exit->getFirstInsertionPt()))
        continue;
      Result.replaceAllUsesWith(Expander.expandCodeFor(
          Last, Result.getType(), Exit->getFirstInsertionPt()));
      return true;
    }
    return false;
  };

  for (Loop *Candidate : Loops.getLoopsInPreorder()) {
    if (none_of(Candidate->getHeader()->phis(),
                [&](PHINode &Phi) { return Inputs.contains(&Phi); }))
      continue;
    UnrollLoopOptions Options{};
    Options.Count = Evolution.getSmallConstantMaxTripCount(Candidate);
    if (Options.Count == 0 || Options.Count > MostIterations ||
        Options.Count * instructionCount(*Candidate) >
            MostUnrolledInstructions) {
      if (RewriteResults(*Candidate))
        return true;
      continue;
    }
    OptimizationRemarkEmitter Remarks(&Code);
    if (UnrollLoop(Candidate, Options, &Loops, &Evolution,
                   &Analyses.getResult<DominatorTreeAnalysis>(Code),
                   &Analyses.getResult<AssumptionAnalysis>(Code),
                   &Analyses.getResult<TargetIRAnalysis>(Code), &Remarks,
                   /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified)
      return true;
  }
  return false;
}

} // namespace rure
