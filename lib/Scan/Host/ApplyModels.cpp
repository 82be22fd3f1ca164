#include "ApplyModels.h"

#include "HostModule.h"
#include "Markers.h"
#include "Reachability.h"
#include "rure/Program/DeviceAttribute.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace rure {
namespace {

using Role = FunctionModel::Role;

class ModelWriter {
public:
  explicit ModelWriter(HostModule &Host)
      : Host(Host), Code(Host.code()), Builder(Code.getContext()) {}

  /// False if \p Callee has the wrong parameters or result for its role.
  bool apply(Function &Callee, const FunctionModel &Row) {
    switch (Row.What) {
    case Role::Library:
    case Role::Follow:
    case Role::Dispatches:
    case Role::Prechecks:
      return true;
    case Role::Fails:
      dropBody(Callee);
      Callee.setDoesNotReturn();
      return true;
    case Role::FailsAt:
      return markLevel(Callee, Row.Other);
    case Role::Resizes:
      return markResize(Callee);
    case Role::SameShape:
    case Role::Copies:
    case Role::Opaque:
      dropBody(Callee);
      [[fallthrough]];
    case Role::Trusted:
      trust(Callee);
      return true;
    case Role::Container:
      Callee.setOnlyReadsMemory();
      Callee.setDoesNotThrow();
      Callee.setWillReturn();
      return Callee.arg_size() == 1;
    case Role::Checks:
      return markCheck(Callee);
    case Role::Like:
      return redirect(Callee, Row.Other);
    case Role::Extent:
      return markQuery(Callee, InputKind::Extent,
                       Callee.arg_size() == 2 ? "" : Row.Name);
    case Role::Count:
      return markQuery(Callee, InputKind::Count, lastPart(Row.Name));
    case Role::Property:
      return markQuery(Callee, InputKind::Property,
                       Row.Other.empty() ? lastPart(Row.Name) : Row.Other);
    case Role::Shape:
      return markShape(Callee);
    case Role::Fits32Bits:
      return markIndexTest(Callee);
    case Role::ChoosesBlock:
      return markAnswer(Callee, marker::KernelQuery,
                        {Builder.getInt32(unsigned(KernelQuery::BestBlock)),
                         Constant::getNullValue(Builder.getPtrTy()),
                         Builder.getInt64(0), Builder.getInt64(0)});
    case Role::WarpSize:
      return markAnswer(Callee, marker::Device,
                        Builder.getInt32(unsigned(DeviceAttribute::WarpSize)));
    }
    llvm_unreachable("not a role");
  }

private:
  static StringRef lastPart(StringRef Name) {
    return Name.substr(Name.rfind(':') + 1);
  }

  static void dropBody(Function &Callee) {
    Callee.deleteBody();
    Callee.setComdat(nullptr);
  }

  /// So that an object keeps its members across a call of the library.
  void trust(Function &Callee) {
    if (!Callee.isDeclaration())
      return;
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(Host.declOf(Callee));
    bool IsThis = Method && Method->isInstance();
    for (Argument &Each : Callee.args()) {
      if (Each.hasStructRetAttr() || !Each.getType()->isPointerTy() ||
          Each.getDereferenceableBytes() == 0)
        continue;
      Each.addAttr(Attribute::getWithCaptureInfo(Code.getContext(),
                                                 CaptureInfo::retOnly()));
      if (std::exchange(IsThis, false) && Method->isConst())
        Each.addAttr(Attribute::ReadOnly);
    }
  }

  void replaceCalls(Function &Callee, function_ref<Value *(CallBase &)> Make) {
    for (CallBase *Found : callsOf(Callee)) {
      CallBase *Call = asPlainCall(Found);
      Builder.SetInsertPoint(Call);
      if (Value *Result = Make(*Call); !Call->use_empty())
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
  }

  bool markCheck(Function &Callee) {
    auto *Tested = find_if(Callee.args(), [](const Argument &Each) {
      return Each.getType()->isIntegerTy();
    });
    if (Tested == Callee.arg_end() || !Callee.getReturnType()->isVoidTy())
      return false;
    replaceCalls(Callee, [&](CallBase &Call) {
      Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
          Builder.CreateIsNull(Call.getArgOperand(Tested->getArgNo())),
          Call.getIterator(), /*Unreachable=*/true));
      return Builder.CreateIntrinsic(Intrinsic::trap, {});
    });
    return true;
  }

  bool markLevel(Function &Callee, StringRef Fatal) {
    auto Parameters = reverse(Callee.args());
    auto Level = find_if(Parameters, [](const Argument &Each) {
      return Each.getType()->isIntegerTy(32);
    });
    if (Level == Parameters.end())
      return false;
    trust(Callee);
    for (CallBase *Call : callsOf(Callee))
      if (auto *Given =
              dyn_cast<ConstantInt>(Call->getArgOperand(Level->getArgNo()));
          Given && toString(Given->getValue(), 10, /*Signed=*/true) == Fatal) {
        Call->setDoesNotReturn();
        Call->setIsNoInline();
      }
    return true;
  }

  bool markResize(Function &Callee) {
    if (!takesObject(Callee))
      return false;
    dropBody(Callee);
    trust(Callee);
    return true;
  }

  bool redirect(Function &Callee, StringRef Name) {
    Function *Stand = Code.getFunction(("__rure_model_" + Name).str());
    for (Function &Candidate : Code)
      if (const clang::FunctionDecl *Declared = Host.declOf(Candidate);
          !Stand && Declared && Declared->getIdentifier() &&
          Declared->getName() == Name)
        Stand = &Candidate;
    Type *Result = Callee.getReturnType();
    if (!Stand || Stand == &Callee ||
        !(Result->isVoidTy() || Result == Stand->getReturnType()) ||
        Stand->getFunctionType()->params() !=
            Callee.getFunctionType()->params().take_front(Stand->arg_size()))
      return false;
    replaceCalls(Callee, [&](CallBase &Call) {
      SmallVector<Value *> Arguments(Call.args());
      Arguments.resize(Stand->arg_size());
      return Builder.CreateCall(Stand, Arguments);
    });
    return true;
  }

  bool markAnswer(Function &Callee, StringRef Marker,
                  ArrayRef<Value *> Arguments) {
    if (!Callee.getReturnType()->isIntegerTy())
      return false;
    replaceCalls(Callee, [&](CallBase &Call) {
      return Builder.CreateZExtOrTrunc(
          Builder.CreateCall(Code.getFunction(Marker), Arguments),
          Call.getType());
    });
    if (Callee.isDiscardableIfUnused())
      dropBody(Callee);
    return true;
  }

  static bool takesObject(const Function &Callee) {
    return !Callee.arg_empty() && Callee.getArg(0)->getType()->isPointerTy() &&
           !Callee.hasStructRetAttr();
  }

  /// What tells one tensor from another: the first word of a class, which its
  /// copies share, or else the pointer that a C function is given.
  Value *handleOf(CallBase &Call) {
    Value *Object = Call.getArgOperand(0);
    return Call.getParamDereferenceableBytes(0) != 0
               ? Builder.CreateLoad(Builder.getPtrTy(), Object)
               : Object;
  }

  /// A marker reads memory, so the optimiser merges two only where nothing
  /// between them can resize the tensor.
  Value *callMarker(StringRef Name, Type *Result, ArrayRef<Value *> Arguments) {
    auto *Marker = cast<Function>(
        Code.getOrInsertFunction(
                Name,
                FunctionType::get(
                    Result,
                    map_to_vector(Arguments, std::mem_fn(&Value::getType)),
                    /*isVarArg=*/false))
            .getCallee());
    Marker->setOnlyReadsMemory();
    Marker->setDoesNotThrow();
    Marker->setWillReturn();
    return Builder.CreateCall(Marker, Arguments);
  }

  Value *query(Value *Handle, InputKind Kind, StringRef Name, Value *Axis) {
    unsigned Number = Numbers.try_emplace(Name, Numbers.size()).first->second;
    return callMarker(marker::Tensor, Builder.getInt64Ty(),
                      {Handle, Builder.getInt32(unsigned(Kind)),
                       Builder.getInt32(Number),
                       Axis ? Builder.CreateSExt(Axis, Builder.getInt64Ty())
                            : Builder.getInt64(0)});
  }

  static bool isNumber(Type *Of) {
    return Of->isIntegerTy() && Of->getIntegerBitWidth() <= 64;
  }

  bool markQuery(Function &Callee, InputKind Kind, StringRef Name) {
    if (!takesObject(Callee) || !isNumber(Callee.getReturnType()) ||
        Callee.arg_size() > 2 ||
        (Callee.arg_size() == 2 && !isNumber(Callee.getArg(1)->getType())))
      return false;
    replaceCalls(Callee, [&](CallBase &Call) {
      Value *Axis = Call.arg_size() == 2 ? Call.getArgOperand(1) : nullptr;
      return Builder.CreateTrunc(query(handleOf(Call), Kind, Name, Axis),
                                 Call.getType());
    });
    return true;
  }

  /// It returns a pointer to the extents, and their number.
  bool markShape(Function &Callee) {
    Type *Pointer = Builder.getPtrTy();
    if (!takesObject(Callee) ||
        Callee.getReturnType() !=
            StructType::get(Pointer, Builder.getInt64Ty()))
      return false;
    replaceCalls(Callee, [&](CallBase &Call) {
      Value *Handle = handleOf(Call);
      Value *Extents = Builder.CreateInsertValue(
          PoisonValue::get(Call.getType()),
          callMarker(marker::Shape, Pointer, Handle), 0);
      return Builder.CreateInsertValue(
          Extents, query(Handle, InputKind::Property, "dim", nullptr), 1);
    });
    return true;
  }

  /// The count is below the second argument, and the strides are small too.
  bool markIndexTest(Function &Callee) {
    if (!takesObject(Callee) || !Callee.getReturnType()->isIntegerTy(1) ||
        Callee.arg_size() != 2 || !Callee.getArg(1)->getType()->isIntegerTy(64))
      return false;
    replaceCalls(Callee, [&](CallBase &Call) {
      Value *Handle = handleOf(Call), *Most = Call.getArgOperand(1);
      Value *IsSmall = Builder.CreateICmpSLT(
          query(Handle, InputKind::Count, "numel", nullptr), Most);
      return Builder.CreateAnd(
          IsSmall, Builder.CreateIsNotNull(query(Handle, InputKind::Property,
                                                 "small-strides", Most)));
    });
    return true;
  }

  HostModule &Host;
  Module &Code;
  IRBuilder<> Builder;
  StringMap<unsigned> Numbers = {{"", marker::AnyExtent},
                                 {"dim", marker::Rank}};
};

} // namespace

Error applyModels(HostModule &Host) {
  std::vector<std::pair<Function *, const FunctionModel *>> Modelled;
  for (Function &Callee : Host.code())
    if (const FunctionModel *Row = Host.modelOf(Callee);
        Row && !Host.kernelOf(Callee))
      Modelled.emplace_back(&Callee, Row);
  ModelWriter Writer(Host);
  DenseMap<const FunctionModel *, bool> Suits;
  for (auto [Callee, Row] : Modelled)
    Suits[Row] |= Writer.apply(*Callee, *Row);
  for (const FunctionModel &Row : Host.Models.ofUser())
    if (!Suits.lookup_or(&Row, true))
      return createStringError(
          "rure-tidy.Models: '" + Row.Name +
          "' does not have the parameters and the result that " +
          (Row.What == Role::Like
               ? "'" + Row.Other + "' has, or that is not defined here"
               : "its role needs"));
  return Error::success();
}

void skipPrechecks(HostModule &Host) {
  for (Function &Code : Host.code()) {
    if (!Host.hasRole(Code, Role::Prechecks))
      continue;
    BlockSet Returning = blocksReaching(Code, IsaPred<ReturnInst>);
    for (BasicBlock &Block : Code)
      if (auto *Test = dyn_cast<BranchInst>(Block.getTerminator());
          Test && Test->isConditional())
        if (bool Then = Returning.contains(Test->getSuccessor(0));
            Then != Returning.contains(Test->getSuccessor(1)))
          Test->setCondition(ConstantInt::getBool(Code.getContext(), Then));
  }
}

} // namespace rure
