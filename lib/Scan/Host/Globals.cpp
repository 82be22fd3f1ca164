#include "Globals.h"

#include "HostModule.h"
#include "Markers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;

namespace rure {

static bool mayBeWritten(const GlobalVariable &Variable) {
  GlobalStatus Status;
  return GlobalStatus::analyzeGlobal(&Variable, Status) ||
         Status.StoredType != GlobalStatus::NotStored;
}

/// The host's view of a device variable has no value of its own.
static bool isHostVariable(const GlobalVariable &Variable) {
  return !Variable.isConstant() && !Variable.use_empty() &&
         Variable.hasDefinitiveInitializer() &&
         !isa<UndefValue>(Variable.getInitializer());
}

void settleVariableLinkage(HostModule &Host,
                           ArrayRef<std::string> WrittenElsewhere,
                           HostFacts &Facts) {
  // Other files can then still run code, but only in their static initialisers.
  bool IsWholeProgram =
      is_contained(Facts.Defines, "main") && Facts.Needs.empty();
  for (GlobalVariable &Variable : Host.code().globals()) {
    if (Variable.hasLocalLinkage() || Variable.isConstant() ||
        Variable.use_empty())
      continue;
    std::string Name = Variable.getName().str();
    if (Variable.isDeclarationForLinker() || Variable.isWeakForLinker())
      if (mayBeWritten(Variable))
        Facts.Written.push_back(Name);
    if (!IsWholeProgram || !isHostVariable(Variable))
      continue;
    Facts.AssumedPrivate.push_back(Name);
    if (!is_contained(WrittenElsewhere, Name)) {
      Variable.setLinkage(GlobalValue::InternalLinkage);
      Variable.setComdat(nullptr);
    }
  }
  sort(Facts.Written);
  sort(Facts.AssumedPrivate);
}

bool markUnwrittenVariables(Module &Code) {
  bool Found = false;
  for (GlobalVariable &Variable : Code.globals())
    if (Variable.hasLocalLinkage() && isHostVariable(Variable) &&
        !mayBeWritten(Variable)) {
      Variable.setConstant(true);
      Found = true;
    }
  return Found;
}

std::vector<Function *> functionsUsing(GlobalVariable &Variable) {
  SetVector<Function *> Found;
  for (SmallVector<User *> Pending(Variable.users()); !Pending.empty();) {
    User *By = Pending.pop_back_val();
    if (auto *Inst = dyn_cast<Instruction>(By))
      Found.insert(Inst->getFunction());
    else if (isa<ConstantExpr>(By))
      append_range(Pending, By->users());
  }
  return {Found.begin(), Found.end()};
}

std::optional<uint64_t> periodOf(const GlobalVariable &Variable) {
  Type *Whole = Variable.getValueType();
  if (!Whole->isArrayTy() || !Variable.hasDefinitiveInitializer() ||
      !Variable.getInitializer()->isNullValue() ||
      none_of(Variable.users(), [](const User *By) {
        const auto *Step = dyn_cast<GEPOperator>(By);
        return Step && !Step->hasAllConstantIndices();
      }))
    return std::nullopt;
  uint64_t Size =
      Variable.getDataLayout().getTypeAllocSize(Whole->getArrayElementType());
  return Size ? std::optional(Size) : std::nullopt;
}

std::vector<GlobalVariable *> variablesReadBy(Module &Code,
                                              const FunctionSet &Users) {
  std::vector<GlobalVariable *> Found;
  for (GlobalVariable &Variable : Code.globals())
    if (Variable.hasLocalLinkage() && isHostVariable(Variable) &&
        (Variable.getValueType()->isIntegerTy() ||
         Variable.getValueType()->isStructTy() || periodOf(Variable)) &&
        any_of(functionsUsing(Variable),
               [&](Function *User) { return Users.contains(User); }))
      Found.push_back(&Variable);
  return Found;
}

void markSelfContainedCalls(HostModule &Host) {
  // A CUDA call that waits for a stream also waits for its host functions.
  bool HasHostFunctions = any_of(Host.code(), [&](const Function &Code) {
    return Host.isCuda(Code) && (Code.getName().contains("Callback") ||
                                 Code.getName().contains("HostFunc") ||
                                 Code.getName().contains("HostNode"));
  });
  for (Function &Code : Host.code())
    if (Code.isDeclaration() && (isModel(Code) || Host.isSelfContained(Code) ||
                                 (Host.isCuda(Code) && !HasHostFunctions))) {
      Code.setNoSync();
      Code.addFnAttr(Attribute::NoCallback);
    }
}

std::optional<std::pair<GlobalVariable *, uint64_t>>
variableAt(Value *Address) {
  SmallVector<GEPOperator *> Steps;
  for (; auto *Step = dyn_cast<GEPOperator>(Address);
       Address = Step->getPointerOperand())
    Steps.push_back(Step);
  auto *Variable = dyn_cast<GlobalVariable>(Address);
  if (!Variable)
    return std::nullopt;
  SmallMapVector<Value *, APInt, 4> Indexes;
  APInt Offset(64, 0);
  for (GEPOperator *Step : Steps)
    if (!Step->collectOffset(Variable->getDataLayout(), 64, Indexes, Offset))
      return std::nullopt;
  std::optional<uint64_t> Period = periodOf(*Variable);
  for (const APInt &Stride : make_second_range(Indexes))
    if (!Period || Stride.urem(*Period) != 0)
      return std::nullopt;
  return std::pair(Variable, Period
                                 ? uint64_t(mod(Offset.getSExtValue(), *Period))
                                 : Offset.getZExtValue());
}

std::optional<std::vector<VariableStore>> storesTo(GlobalVariable &Variable) {
  if (!Variable.hasLocalLinkage() || !isHostVariable(Variable))
    return std::nullopt;
  const DataLayout &Layout = Variable.getDataLayout();
  std::vector<VariableStore> Stores;
  for (SmallVector<Value *> Addresses{&Variable}; !Addresses.empty();) {
    Value *Address = Addresses.pop_back_val();
    auto At = variableAt(Address);
    if (!At)
      return std::nullopt;
    for (User *By : Address->users()) {
      auto *Store = dyn_cast<StoreInst>(By);
      auto *Copy = dyn_cast<MemTransferInst>(By);
      if (isa<GEPOperator>(By))
        Addresses.push_back(By);
      else if (Store && Store->isSimple() &&
               Store->getValueOperand() != Address)
        Stores.push_back({Store, At->second,
                          Layout.getTypeStoreSize(Store->getAccessType())});
      else if (!isa<LoadInst>(By) && !(Copy && Copy->getRawDest() != Address))
        return std::nullopt;
    }
  }
  // A write that spans elements would reach fields that it is not listed for.
  if (std::optional<uint64_t> Period = periodOf(Variable);
      Period && any_of(Stores, [&](const VariableStore &Each) {
        return Each.Offset + Each.Size > *Period;
      }))
    return std::nullopt;
  return Stores;
}

bool isInitialisation(const GlobalVariable &Variable, const StoreInst &Store) {
  if (periodOf(Variable))
    return false;
  if (Store.getFunction()->getName().starts_with("__cxx_global_var_init"))
    return true;
  // A function's static is initialised between the two calls that guard it.
  std::string Guard = ("_ZGV" + Variable.getName().drop_front(2)).str();
  return std::any_of(Store.getIterator(), Store.getParent()->end(),
                     [&](const Instruction &Inst) {
                       const auto *Call = dyn_cast<CallBase>(&Inst);
                       return Call &&
                              Call->getCalledOperand()->getName() ==
                                  "__cxa_guard_release" &&
                              Call->getArgOperand(0)->getName() == Guard;
                     });
}

} // namespace rure
