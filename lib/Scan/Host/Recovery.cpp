#include "Recovery.h"

#include "HostModule.h"
#include "Markers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace rure {
namespace {

enum class StatusLoss {
  None,
  /// To a function that can keep it only in a global variable.
  InGlobal,
  /// To memory, to a value that is not followed, or to a function that answers
  /// or is given memory to write.
  InMemory
};

/// Where the scan loses the status \p Read, or something computed from it.
StatusLoss lossOf(CallBase &Read, HostValueReader &Reader) {
  HostModule &Host = Reader.module();
  auto MayBeWritten = [](Value *Passed) {
    auto *Text = dyn_cast<GlobalVariable>(Passed);
    return Passed->getType()->isPointerTy() &&
           !isa<CallBase, LoadInst>(Passed) && !(Text && Text->isConstant());
  };
  auto IsFollowed = [&](User *By) {
    // A loop may count up to the status.
    if (isa<ICmpInst>(By))
      return any_of(By->operand_values(), IsaPred<Constant>);
    return By->getType()->isVoidTy() ||
           (ValueReader::canRead(By) &&
            Reader.graph()[Reader.read(By)].Kind != Op::Unknown);
  };
  StatusLoss Lost = StatusLoss::None;
  SetVector<Value *> Derived;
  Derived.insert(&Read);
  for (size_t I = 0; I != Derived.size(); ++I)
    for (User *By : Derived[I]->users()) {
      auto *Call = dyn_cast<CallBase>(By);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      bool IsOperation = !Call || isa<IntrinsicInst>(Call);
      if (isa<StoreInst>(By) || (IsOperation && !IsFollowed(By)))
        return StatusLoss::InMemory;
      if (IsOperation)
        Derived.insert(By);
      else if (Callee && Host.isCuda(*Callee))
        continue;
      else if (!Call->use_empty() || any_of(Call->args(), MayBeWritten))
        return StatusLoss::InMemory;
      else if (!Callee || !Host.isStandard(*Callee))
        Lost = StatusLoss::InGlobal;
    }
  return Lost;
}

/// The function's values and guards, given that a call ran with one status.
class Scenario {
public:
  Scenario(HostValueReader &Reader, CallBase &Call, ArrayRef<CallBase *> Reads,
           std::optional<bool> Succeeds)
      : Reader(Reader), Graph(Reader.graph()) {
    for (ValueId Part : Graph.conjuncts(Reader.guard(Call.getParent()))) {
      ValueNode Node = Graph[Part];
      bool IsNegation =
          Node.Kind == Op::Xor && Graph.constantAt(Node.Operands[1]) == 1;
      Given[IsNegation ? Node.Operands[0] : Part] = Graph.truth(!IsNegation);
    }
    for (CallBase *Read : Succeeds ? Reads : ArrayRef<CallBase *>()) {
      ValueId Status = Reader.read(Read);
      unsigned Bits = Graph[Status].Bits;
      Given[Status] = Graph.constant(Bits, *Succeeds == (Bits == 1));
    }
  }

  ValueId value(Value *V) { return Graph.substitute(Reader.read(V), Given); }
  bool mayRun(BasicBlock *Block) { return Graph.constantAt(guard(Block)) != 0; }
  ValueId guard(BasicBlock *Block) {
    return Graph.substitute(Reader.guard(Block), Given);
  }
  /// Whether \p Inst, or its sizes, depend on a value that was not followed and
  /// that may have come from a status that was \p Lost.
  bool restsOnGuess(Instruction &Inst, StatusLoss Lost) {
    using enum Approximation::Kind;
    std::vector<ValueId> Roots{guard(Inst.getParent())};
    if (CallBase *Launch = asCallOf(&Inst, marker::Launch))
      for (unsigned Size = marker::Grid; Size <= marker::SharedBytes; ++Size)
        Roots.push_back(value(Launch->getArgOperand(Size)));
    return any_of(Graph.slice(Roots), [&](ValueId Id) {
      const Approximation *Why = Graph.approximationOf(Graph[Id]);
      return Why && (Lost == StatusLoss::InMemory
                         ? Why->What != Parameter
                         : Why->What == LostValue || Why->What == NotYetSet ||
                               !Why->Symbols.empty());
    });
  }

private:
  HostValueReader &Reader;
  ValueGraph &Graph;
  ValueGraph::Substitution Given;
};

} // namespace

/// The call itself, and the calls of cudaGetLastError that can come next.
std::vector<CallBase *> RecoveryReader::readsOfStatus(CallBase &Call) const {
  constexpr size_t MostBlocks = 64;
  std::vector<CallBase *> Reads{&Call};
  SetVector<Instruction *> Starts;
  if (!Call.isTerminator() && isModel(*Call.getCalledFunction()))
    Starts.insert(Call.getNextNode());
  for (size_t I = 0; I != std::min(Starts.size(), MostBlocks); ++I)
    for (Instruction *Inst = Starts[I]; Inst; Inst = Inst->getNextNode()) {
      CallBase *Takes = asCallOf(Inst, "cudaGetLastError");
      if (Takes || asCallOf(Inst, "cudaPeekAtLastError"))
        Reads.push_back(cast<CallBase>(Inst));
      if (Takes)
        break;
      if (Inst->isTerminator())
        for (BasicBlock *Next : successors(Inst))
          Starts.insert(&Next->front());
    }
  erase_if(Reads, [](CallBase *Read) {
    return Read->use_empty() || !ValueReader::canRead(Read);
  });
  return Reads;
}

/// Not a local, a message being built, or the state of std::cerr.
static bool outlivesFunction(const Value *Address) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects);
  return any_of(Objects, [](const Value *Object) {
    return !isa<AllocaInst>(Object) && !isNoAliasCall(Object) &&
           !Object->getName().starts_with("_ZSt");
  });
}

/// More than reporting the failure: it writes to memory that outlives the
/// function, or the user's code calls a function without telling it the status.
bool RecoveryReader::isWork(Instruction &Inst, ArrayRef<CallBase *> Reads) {
  if (auto *Store = dyn_cast<StoreInst>(&Inst))
    return outlivesFunction(Store->getPointerOperand()) &&
           !is_contained(Reads, Store->getValueOperand());
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Inst))
    return outlivesFunction(Fill->getRawDest());
  auto *Call = dyn_cast<CallBase>(&Inst);
  if (!Call)
    return false;
  if (Call->getCalledOperand()->getName().starts_with("cudaMemset") ||
      Call->getCalledOperand()->getName().starts_with("cudaMemcpy"))
    return true;
  if (!Reader.isUserCode(Inst))
    return false;
  const Function *Callee = Call->getCalledFunction();
  HostModule &Host = Reader.module();
  if (Callee && (Callee->isIntrinsic() || isModel(*Callee) ||
                 Host.isCuda(*Callee) || Host.isStandard(*Callee)))
    return false;
  return none_of(Call->args(), [&](Value *Passed) {
    return is_contained(Reads, Passed) ||
           asCallOf(Passed, "cudaGetErrorString") ||
           asCallOf(Passed, "cudaGetErrorName");
  });
}

/// The status goes to a function that may throw, and a handler launches.
bool RecoveryReader::throwsToLaunch(CallBase &Read) {
  return any_of(Read.users(), [&](User *By) {
    auto *Check = dyn_cast<InvokeInst>(By);
    return Check &&
           blocksReaching(*Read.getFunction(), [&](const Instruction &Inst) {
             return callsOneOf(Inst, Launchers);
           }).contains(Check->getUnwindDest());
  });
}

RecoveryReader::Handling RecoveryReader::of(CallBase &Call) {
  Handling Found;
  std::vector<CallBase *> Reads = readsOfStatus(Call);
  if (Reads.empty())
    return Found;
  auto Raise = [&](bool Holds, OnFailure To) {
    if (Holds)
      Found.What = std::max(Found.What, To);
  };
  Scenario Either(Reader, Call, Reads, std::nullopt),
      Success(Reader, Call, Reads, true), Failure(Reader, Call, Reads, false);
  auto Differs = [&](Value *V) {
    return ValueReader::canRead(V) && Success.value(V) != Failure.value(V);
  };
  if (!Returning)
    Returning = blocksReaching(*Call.getFunction(), IsaPred<ReturnInst>);

  bool SkipsWork = false, ReturnsOnSuccess = false, ReturnsOnFailure = false;
  for (BasicBlock *Block : Reader.blocks()) {
    if (!Either.mayRun(Block))
      continue;
    SkipsWork |= !Failure.mayRun(Block);
    if (auto *Return = dyn_cast<ReturnInst>(Block->getTerminator())) {
      ReturnsOnSuccess |= Success.mayRun(Block);
      ReturnsOnFailure |= Failure.mayRun(Block);
      if (Value *Result = Return->getReturnValue(); Result && Differs(Result)) {
        Found.IsReturned = true;
        // A status is 0 for success, so this is an answer, such as a size.
        Raise(!Result->getType()->isIntegerTy(1) &&
                  Reader.graph().constantAt(Success.value(Result)) > 0U,
              OnFailure::MayRecover);
      }
    }
    if (!Failure.mayRun(Block))
      Found.SkipsLaunch |= any_of(*Block, [&](const Instruction &Inst) {
        return callsOneOf(Inst, Launchers);
      });
    if (!Success.mayRun(Block))
      for (Instruction &Inst : *Block) {
        Raise(mentionsOneOf(Inst, Launchers), OnFailure::Recovers);
        Raise(Returning->contains(Block) && isWork(Inst, Reads),
              OnFailure::MayRecover);
      }
  }
  Found.Aborts =
      !ReturnsOnFailure && none_of(Reader.blocks(), [&](BasicBlock *Block) {
        return Failure.mayRun(Block) && any_of(*Block, [](Instruction &Inst) {
                 return asCallOf(&Inst, "exit") ||
                        asCallOf(&Inst, "__cxa_throw");
               });
      });
  // A test that the launch fails.
  Raise(ReturnsOnFailure && !ReturnsOnSuccess, OnFailure::Recovers);
  // An autotuner skips the sizes that fail. Its loop was unrolled into copies.
  if (SkipsWork && ReturnsOnFailure)
    for (CallBase *Other : Order.calls())
      Raise(Other != &Call && Other->getDebugLoc() == Call.getDebugLoc() &&
                asCallOf(Other, marker::Launch) &&
                (Paths.mayPrecede(*Other, Call)
                     ? Scenario(Reader, *Other, readsOfStatus(*Other), false)
                           .mayRun(Call.getParent())
                     : Failure.mayRun(Other->getParent())),
            OnFailure::MayRecover);
  StatusLoss Lost = StatusLoss::None;
  for (CallBase *Read : Reads)
    Lost = std::max(Lost, lossOf(*Read, Reader));
  for (CallBase *Later : Order.callsAfter(Call)) {
    if (!callsOneOf(*Later, Launchers) || !Paths.mayPrecede(Call, *Later) ||
        !Failure.mayRun(Later->getParent()))
      continue;
    Raise(asCallOf(Later, marker::Launch) && any_of(Later->args(), Differs),
          OnFailure::Recovers);
    BasicBlock *Block = Later->getParent();
    Raise(Success.guard(Block) != Failure.guard(Block) ||
              (Lost != StatusLoss::None && Either.restsOnGuess(*Later, Lost)),
          OnFailure::MayRecover);
  }
  // The fallback may be a callback, as that of std::call_once is.
  if (Lost != StatusLoss::None && Found.What == OnFailure::Fails)
    for (BasicBlock *Block : Reader.blocks())
      for (Instruction &Inst : *Block)
        Raise(mentionsOneOf(Inst, Launchers) && !callsOneOf(Inst, Launchers) &&
                  Paths.mayPrecede(Call, Inst) && Failure.mayRun(Block) &&
                  Either.restsOnGuess(Inst, Lost),
              OnFailure::MayRecover);
  for (CallBase *Read : Reads)
    Raise(throwsToLaunch(*Read), OnFailure::Recovers);

  // What runs only after this probe has worked is chosen by the device.
  if (Found.What != OnFailure::Fails)
    for (CallBase *Read : Reads)
      Reader.graph().approximate(Reader.read(Read), {Approximation::Kind::Probe,
                                                     Reader.locationOf(*Read)});
  return Found;
}

} // namespace rure
