#include "Folding.h"

#include "Addresses.h"
#include "ApplyModels.h"
#include "Globals.h"
#include "HostModule.h"
#include "LibraryChecks.h"
#include "Markers.h"
#include "ShapeComparisons.h"
#include "Simplifier.h"
#include "SourceNames.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace rure {
namespace {

/// Budgets, in instructions. Past them a helper's result is unknown, and a
/// function that launches is judged without its callers.
constexpr unsigned LargestHelperAsWritten = 1500;
constexpr unsigned LargestHelper = 200;
constexpr unsigned LargestCaller = 30000;
constexpr unsigned DeepestHelper = 12;
/// Of one launch or call in a function, which doubles with each level of
/// callers that call twice.
constexpr unsigned MostCopies = 128;
/// Each pass may turn calls through pointers into direct ones.
constexpr unsigned MostPasses = 6;

class Inliner {
public:
  Inliner(HostModule &Host, SourceNames &Names, const FunctionSet &Launchers)
      : Optimiser(Host, Launchers), Host(Host), Names(Names),
        Launchers(Launchers),
        AsksDevice(functionsReaching(Host.code(), [](const Function &Code) {
          return Code.getName() == marker::Device;
        })) {}

  void fold(Function &Code, unsigned Depth) {
    if (Code.isDeclaration() || !Started.insert(&Code).second)
      return;
    Names.label(Code);
    inlineCalls(Code, Depth);
    for (unsigned Pass = 1;; ++Pass) {
      Optimiser.simplify(Code);
      if (Pass == MostPasses)
        break;
      bool Promoted = promoteIndirectCalls(Code, Launchers);
      if (!inlineCalls(Code, Depth) && !Promoted)
        break;
    }
    if (mostCopies(Code) <= MostCopies)
      Sizes[&Code] = Code.getInstructionCount();
    if (none_of(instructions(Code), IsaPred<ReturnInst>))
      Code.setDoesNotReturn();
  }

  Simplifier Optimiser;
  FunctionSet Inlined;

private:
  /// The callee's size once folded, if it should be inlined.
  std::optional<unsigned> prepare(Function &Callee, unsigned Depth) {
    if (Callee.isDeclaration() || Callee.isInterposable())
      return std::nullopt;
    bool IsNeeded = Launchers.contains(&Callee) || isModel(Callee) ||
                    Host.hasRole(Callee, FunctionModel::Role::Follow) ||
                    Host.hasRole(Callee, FunctionModel::Role::Prechecks);
    if (IsNeeded)
      fold(Callee, 0);
    else if (Depth < DeepestHelper && !Started.contains(&Callee) &&
             // Even a large one is read for the devices that it turns away.
             (Callee.getInstructionCount() <= LargestHelperAsWritten ||
              AsksDevice.contains(&Callee)))
      fold(Callee, Depth + 1);
    // A function that is still being folded calls itself.
    auto Size = Sizes.find(&Callee);
    if (Size == Sizes.end() || (!IsNeeded && Size->second > LargestHelper) ||
        Callee.isVarArg() || callsItself(Callee))
      return std::nullopt;
    return Size->second;
  }

  unsigned mostCopies(const Function &Code) const {
    DenseMap<std::tuple<const DIScope *, unsigned, unsigned>, unsigned> Copies;
    unsigned Most = 0;
    for (const Instruction &Inst : instructions(Code))
      if (const DILocation *Loc = Inst.getDebugLoc();
          Loc && callsOneOf(Inst, Launchers))
        Most = std::max(
            Most,
            ++Copies[{Loc->getScope(), Loc->getLine(), Loc->getColumn()}]);
    return Most;
  }

  static bool callsItself(const Function &Code) {
    return any_of(Code.users(), [&](const User *By) {
      return isa<CallBase>(By) && cast<CallBase>(By)->getFunction() == &Code;
    });
  }

  /// The call then stays, and is read as an input.
  bool asksCallersContainer(CallBase &Call) {
    if (!Host.hasRole(*Call.getCalledFunction(),
                      FunctionModel::Role::Container))
      return false;
    const Value *Object = getUnderlyingObject(Call.getArgOperand(0));
    return isa<Argument, LoadInst>(Object);
  }

  bool inlineCalls(Function &Code, unsigned Depth) {
    std::vector<CallBase *> Calls;
    for (Instruction &Inst : instructions(Code))
      if (auto *Call = dyn_cast<CallBase>(&Inst);
          Call && Call->getCalledFunction() && !asksCallersContainer(*Call))
        Calls.push_back(Call);

    bool Changed = false;
    unsigned Total = Code.getInstructionCount();
    for (CallBase *Call : Calls) {
      Function &Callee = *Call->getCalledFunction();
      std::optional<unsigned> Size = prepare(Callee, Depth);
      // Without its model and the constructors of its dim3s, a launch is lost.
      constexpr unsigned Trivial = 16;
      if (!Size || (Total + *Size > LargestCaller && *Size > Trivial &&
                    !isModel(Callee)))
        continue;
      InlineFunctionInfo Info;
      if (!InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                          /*InsertLifetime=*/false)
               .isSuccess())
        continue;
      Inlined.insert(&Callee);
      Total += *Size;
      Changed = true;
    }
    return Changed;
  }

  HostModule &Host;
  SourceNames &Names;
  const FunctionSet &Launchers;
  FunctionSet AsksDevice, Started;
  DenseMap<const Function *, unsigned> Sizes;
};

void removeFoldedFunctions(Module &Code, const FunctionSet &Inlined) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &Candidate : Code)
      if (!Candidate.isDeclaration() && Candidate.isDefTriviallyDead() &&
          (Inlined.contains(&Candidate) || isModel(Candidate))) {
        Candidate.deleteBody();
        Changed = true;
      }
}

} // namespace

FunctionSet foldLaunches(HostModule &Host, SourceNames &Names,
                         ArrayRef<std::string> Followed) {
  Module &Code = Host.code();
  // With no native integers, SimplifyCFG leaves the cases of a switch as they
  // are written, and does not turn them into counts of bits.
  Code.setDataLayout(Regex("-n[0-9:]+").sub("", Code.getDataLayoutStr()));
  FunctionSet Launchers = functionsReaching(Code, [&](const Function &Seed) {
    return Host.kernelOf(Seed) || Seed.getName() == marker::Launch ||
           Seed.getName() == marker::AttributeCall ||
           Seed.getName() == marker::KernelNamed ||
           Seed.getName() == marker::NodeAttribute ||
           is_contained(Followed, Seed.getName());
  });

  markUnwrittenVariables(Code);
  Inliner Folding(Host, Names, Launchers);
  // A handler may be there to recover from just such a refusal.
  if (!Folding.Optimiser.catchesAndLaunches())
    skipPrechecks(Host);
  for (Function &Launcher : Code)
    if (Launchers.contains(&Launcher) && !isModel(Launcher))
      Folding.fold(Launcher, 0);
  // So that the stores to the variables that they read can be read too.
  std::vector<GlobalVariable *> Variables = variablesReadBy(Code, Launchers);
  for (GlobalVariable *Variable : Variables)
    for (Function *User : functionsUsing(*Variable))
      if (User->getInstructionCount() <= LargestHelperAsWritten)
        Folding.fold(*User, 0);
  removeFoldedFunctions(Code, Folding.Inlined);

  // Inlining shows that a variable passed by reference is only read.
  bool HasNewConstants = markUnwrittenVariables(Code);
  FunctionSet Readers;
  for (GlobalVariable *Variable : Variables)
    if (storesTo(*Variable))
      Readers.insert_range(functionsUsing(*Variable));
  if (!Readers.empty()) {
    markSelfContainedCalls(Host);
    Folding.Optimiser.analyseVariables();
  }
  for (Function &Launcher : Code) {
    if (!Launchers.contains(&Launcher) || Launcher.isDeclaration())
      continue;
    bool Changed = expandShapeComparisons(Launcher);
    Changed |= passLibraryChecks(Launcher, Names.Where, Launchers);
    if (Changed || HasNewConstants || Readers.contains(&Launcher))
      Folding.Optimiser.simplify(Launcher);
  }
  return std::move(Folding.Inlined);
}

} // namespace rure
