#include "ValueSources.h"

#include "HostModule.h"
#include "Markers.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace rure {
namespace {

using Guess = Approximation::Kind;

/// Its answer is a limit, so a guard on it may be what keeps a launch valid.
bool tellsOfLimits(const Function &Code) {
  StringRef Name = Code.getName();
  return Name == marker::Device || Name == marker::KernelQuery ||
         Name.starts_with("cudaOccupancy") || Name.starts_with("cuOccupancy") ||
         Name == "cuFuncGetAttribute" || Name == "cuKernelGetAttribute" ||
         Code.hasFnAttribute(marker::UnreadLimits);
}

bool tellsOfDevice(const Function &Code) {
  StringRef Name = Code.getName();
  return Name == marker::Unknown || Name == marker::Pointer ||
         Name.starts_with("cudaGetDeviceProperties") ||
         Name.starts_with("cuDevice");
}

bool isExternal(HostModule &Host, const Function &Code) {
  return Code.isDeclaration() && !Code.isIntrinsic() && !isModel(Code) &&
         !Host.kernelOf(Code) && !Host.isCuda(Code) && !Host.isStandard(Code);
}

/// The other functions of the standard libraries only transform their operands.
bool readsInput(HostModule &Host, const Function &Code) {
  StringRef Name = Code.getName();
  if (!Code.isDeclaration() || Name.starts_with("__cxa_") ||
      !Host.isStandard(Code))
    return false;
  return (Code.arg_empty() && !Code.getReturnType()->isVoidTy()) ||
         any_of(ArrayRef<StringRef>{"getenv", "getopt", "open", "fstream",
                                    "filebuf", "random_device", "time"},
                [&](StringRef Part) { return Name.contains(Part); }) ||
         Name.ends_with("_scanf") || Name == "scanf";
}

/// Type information, vtables and the like, which hold nothing of the user's.
bool isRuntimeVariable(StringRef Name) {
  return Name.starts_with("__") || Name.starts_with("_ZT") ||
         (Name.starts_with("_ZSt") && Name != "_ZSt3cin");
}

/// Its result takes fewer values than its operands do, as that of "N % 4".
bool narrows(const Value *V) {
  const auto *Operation = dyn_cast<BinaryOperator>(V);
  return isa<MinMaxIntrinsic>(V) ||
         (Operation && V->getType()->isIntegerTy() &&
          (Operation->isIntDivRem() || Operation->isShift() ||
           Operation->isBitwiseLogicOp()));
}

/// The first line of "int n = 8; if (argc > 1) sscanf(argv[1], "%d", &n);".
bool isDefaultOfScan(const StoreInst &Store) {
  const Value *Variable = Store.getPointerOperand();
  return isa<AllocaInst>(Variable) && isa<Constant>(Store.getValueOperand()) &&
         count_if(Variable->users(), IsaPred<StoreInst>) == 1 &&
         any_of(Variable->users(), [&](const User *By) {
           const auto *Call = dyn_cast<CallBase>(By);
           return Call && Call->getCalledOperand()->getName().contains("scanf");
         });
}

/// Walks back from one unknown value over all that it is computed from.
class Walk {
public:
  Walk(HostModule &Host, const FunctionSet &ReadOutside)
      : Host(Host), ReadOutside(ReadOutside) {}

  std::optional<Approximation> from(const Value *Unknown) {
    Root = Unknown;
    if (const auto *Inst = dyn_cast<Instruction>(Unknown))
      Start = Inst->getFunction();
    else if (const auto *Parameter = dyn_cast<Argument>(Unknown))
      Start = Parameter->getParent();
    for (Pending = {Unknown}; !Pending.empty();)
      visit(Pending.pop_back_val());
    IsLost |= any_of(Seen, narrows);
    // The count of arguments is only passed along with the arguments.
    bool ReadsArguments = any_of(Seen, [](const Value *V) {
      return isParameterOfMain(V) && V->getType()->isPointerTy();
    });
    for (const Value *V : Seen)
      if (V->getType()->isIntegerTy() && !isa<Constant>(V) &&
          !(ReadsArguments && isParameterOfMain(V)))
        Integers.push_back(V);
    // What only chooses among values can tell of the GPU, but cannot give the
    // value a wider range.
    bool IsFree = HasInput || (!Externals.empty() && !HasNumbers);
    std::vector<std::string> Only;
    if (!HasInput)
      append_range(Only, Externals);
    for (append_range(Pending, Choosers); !Pending.empty();) {
      Choosers.clear();
      visit(Pending.pop_back_val());
      append_range(Pending, Choosers);
    }
    if (!IsFree || IsLost)
      return Approximation{Guess::LostValue};
    if (!Worst)
      return std::nullopt;
    return Approximation{*Worst, {}, Only};
  }

  /// The integers that the unknown is computed from, itself included.
  std::vector<const Value *> Integers;

private:
  void raise(std::optional<Guess> Why) { Worst = std::max(Worst, Why); }
  void input(std::optional<Guess> Why) {
    HasInput = true;
    raise(Why);
  }
  void external(StringRef Symbol, Guess Why) {
    Externals.emplace_back(Symbol);
    raise(Why);
  }

  /// A value that is stored or passed, and so hidden from the scan.
  void hidden(const Value *V) {
    // Smaller numbers are mostly flags, axes and the numbers of devices. Larger
    // ones may be the launch's own sizes, as in "if (fits(2048))".
    constexpr unsigned SmallestSize = 8;
    HasNumbers |= isa<ConstantData>(V) && !isa<UndefValue>(V);
    if (const auto *Number = dyn_cast<ConstantInt>(V))
      IsLost |=
          Number->getBitWidth() > 8 && Number->getValue().sge(SmallestSize);
    else if (isa<ConstantAggregate>(V))
      for (const Value *Member : cast<User>(V)->operand_values())
        hidden(Member);
    else
      Pending.push_back(V);
  }

  void visit(const Value *V) {
    if (!Seen.insert(V).second)
      return;
    if (const auto *Parameter = dyn_cast<Argument>(V)) {
      visitParameter(*Parameter->getParent());
      visitWriters(V, /*IsOwn=*/false);
    } else if (const auto *Variable = dyn_cast<GlobalVariable>(V)) {
      visitVariable(*Variable);
    } else if (isa<AllocaInst>(V) || isNoAliasCall(V)) {
      // fopen's result is one too.
      if (const auto *Call = dyn_cast<CallBase>(V);
          Call && Call->getCalledFunction())
        HasInput |= readsInput(Host, *Call->getCalledFunction());
      visitWriters(V, /*IsOwn=*/true);
    } else if (const auto *Call = dyn_cast<CallBase>(V)) {
      visitCall(*Call);
      visitWriters(V, /*IsOwn=*/false);
    } else if (const auto *Address = dyn_cast<GEPOperator>(V)) {
      Pending.push_back(Address->getPointerOperand());
      append_range(Choosers, Address->indices());
    } else if (const auto *Choice = dyn_cast<SelectInst>(V)) {
      append_range(Pending, drop_begin(Choice->operand_values()));
      Choosers.push_back(Choice->getCondition());
    } else if (isa<Instruction, ConstantExpr>(V)) {
      append_range(Pending, cast<User>(V)->operand_values());
      if (isa<LoadInst>(V))
        visitWriters(V, /*IsOwn=*/false);
      if (const auto *Phi = dyn_cast<PHINode>(V))
        for (const BasicBlock *From : Phi->blocks())
          if (const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
              Branch && Branch->isConditional())
            Choosers.push_back(Branch->getCondition());
    }
  }

  /// A parameter is an input only where the analysis starts. A setter or a
  /// callback gets what the program passes it.
  void visitParameter(const Function &Of) {
    if (Of.getName() == "main")
      input(std::nullopt);
    else if (&Of == Start && (Of.use_empty() || !Of.isDiscardableIfUnused()))
      input(Guess::Parameter);
    else
      IsLost = true;
  }

  void visitVariable(const GlobalVariable &Variable) {
    if ((Variable.isConstant() && Variable.hasDefinitiveInitializer()) ||
        isRuntimeVariable(Variable.getName()))
      return;
    if (Variable.hasInitializer())
      hidden(Variable.getInitializer());
    else if (Variable.getName() == "_ZSt3cin")
      input(std::nullopt);
    else
      external(Variable.getName(), Guess::Memory);
    visitWriters(&Variable, /*IsOwn=*/Variable.hasInitializer());
  }

  void visitCall(const CallBase &Call) {
    const Function *Callee = Call.getCalledFunction();
    if (Callee && (Callee->getName() == marker::Tensor ||
                   Callee->getName() == marker::Shape))
      return Pending.push_back(Call.getArgOperand(0));
    if (Callee && (Host.isCuda(*Callee) || isModel(*Callee))) {
      IsLost |= tellsOfLimits(*Callee);
      if (tellsOfDevice(*Callee))
        return input(Guess::DeviceState);
      // A status that was hidden may be that of a probe.
      return input(&Call == Root ? std::nullopt : std::optional(Guess::Memory));
    }
    if (Callee && Callee->isDeclaration() && !isExternal(Host, *Callee)) {
      append_range(Pending, Call.args());
      HasInput |= readsInput(Host, *Callee);
      return;
    }
    for (const Value *Passed : Call.args())
      hidden(Passed);
    if (!Callee) {
      Pending.push_back(Call.getCalledOperand());
      raise(Guess::ExternalCall);
    } else if (ReadOutside.contains(Callee)) {
      external(Callee->getName(), Guess::ExternalCall);
    } else {
      // It was too large to inline, and may read a variable that a query
      // filled.
      raise(Guess::Memory);
    }
  }

  /// Of memory that is not the program's own, only the plain stores are known.
  void visitWriters(const Value *Object, bool IsOwn) {
    if (!Object->getType()->isPointerTy())
      return;
    std::vector<const Value *> Stored;
    bool IsReadIn = false;
    for (SmallVector<const Value *> Addresses{Object}; !Addresses.empty();) {
      const Value *Address = Addresses.pop_back_val();
      for (const User *By : Address->users()) {
        const auto *Call = IsOwn ? dyn_cast<CallBase>(By) : nullptr;
        const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
        if (isa<GEPOperator>(By) ||
            (Callee &&
             Callee->getIntrinsicID() == Intrinsic::threadlocal_address)) {
          Addresses.push_back(By);
        } else if (const auto *Store = dyn_cast<StoreInst>(By)) {
          // The store may run on some devices only.
          raise((IsOwn || Store->getPointerOperand() == Address) &&
                        !isDefaultOfScan(*Store)
                    ? std::optional(Guess::Memory)
                    : std::nullopt);
          Stored.push_back(Store->getValueOperand());
        } else if (const auto *Copy = dyn_cast<MemTransferInst>(By)) {
          Pending.push_back(Copy->getSource());
        } else if (Call && Call->isInlineAsm()) {
          // That is how the runtime's model fills in a kernel's attributes.
          IsLost = true;
        } else if (Callee && (Host.isCuda(*Callee) || isModel(*Callee))) {
          // Whatever the runtime writes may tell of the GPU.
          input(Guess::DeviceState);
          // What is copied back is what the program put there.
          IsLost |=
              tellsOfLimits(*Callee) || (Callee->getName().contains("Memcpy") &&
                                         Call->getArgOperand(0) == Address);
          IsReadIn = true;
        } else if (Call && !isa<IntrinsicInst>(Call)) {
          Pending.push_back(Call);
          IsReadIn |= Callee && Callee->getName().contains("scanf");
        }
      }
    }
    // What is read in replaces the default that the program stored.
    for (const Value *V : Stored)
      IsReadIn ? Pending.push_back(V) : hidden(V);
  }

  HostModule &Host;
  const FunctionSet &ReadOutside;
  const Value *Root = nullptr;
  const Function *Start = nullptr;
  /// Choosers are the conditions and indexes that pick among other values.
  SmallVector<const Value *> Pending, Choosers;
  DenseSet<const Value *> Seen;
  std::optional<Guess> Worst;
  /// The functions and variables that give values from out of sight.
  std::vector<std::string> Externals;
  /// It is computed from something that the program does not decide.
  bool HasInput = false;
  /// The program hid a constant in it.
  bool HasNumbers = false;
  /// The program hid a size or a limit in it.
  bool IsLost = false;
};

} // namespace

bool isParameterOfMain(const Value *V) {
  const auto *Parameter = dyn_cast<Argument>(V);
  return Parameter && Parameter->getParent()->getName() == "main";
}

ValueSources::ValueSources(HostModule &Host)
    : Host(Host),
      ReadOutside(functionsReaching(Host.code(), [&](const Function &Code) {
        return tellsOfLimits(Code) || tellsOfDevice(Code) ||
               readsInput(Host, Code) ||
               (isExternal(Host, Code) && !Code.doesNotReturn());
      })) {}

ValueSources::Origin ValueSources::of(const Value *Unknown) {
  // Whether an allocation fails is up to the machine.
  if (isNoAliasCall(Unknown))
    return {};
  Walk Back(Host, ReadOutside);
  std::optional<Approximation> Why = Back.from(Unknown);
  return {std::move(Why), std::move(Back.Integers)};
}

} // namespace rure
