#include "DeviceGates.h"

#include "HostModule.h"
#include "Markers.h"
#include "rure/Program/DeviceAttribute.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace rure {

static bool tellsArchitecture(uint64_t Attribute) {
  using enum DeviceAttribute;
  return is_contained({Major, Minor, SharedPerBlockOptIn, SharedPerSM,
                       MaxThreadsPerSM, ClusterLaunch},
                      DeviceAttribute(Attribute));
}

static bool testsArchitecture(const ValueGraph &Graph, ValueId Condition) {
  return any_of(Graph.slice(Condition), [&](ValueId Id) {
    return Graph[Id].Kind == Op::DeviceAttribute &&
           tellsArchitecture(Graph[Id].Number);
  });
}

static bool asksArchitecture(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  if (Name != marker::Device && Name != marker::DeviceQuery)
    return false;
  const auto *Attribute =
      dyn_cast<ConstantInt>(Call->getArgOperand(Call->arg_size() - 1));
  return Attribute && tellsArchitecture(Attribute->getZExtValue());
}

/// clang says so of __cxa_throw and its kin only where it calls them.
static bool neverReturns(const Function &Code) {
  return Code.doesNotReturn() || any_of(Code.users(), [&](const User *By) {
           const auto *Call = dyn_cast<CallBase>(By);
           return Call && Call->getCalledFunction() == &Code &&
                  Call->doesNotReturn();
         });
}

static bool isShapedLikeGate(HostModule &Host, const Function &Code) {
  // C libraries give a status, and do not end the program.
  bool IsExternal = Host.isExternal(Code) ||
                    (Code.isDeclaration() && Code.getName().starts_with("_Z") &&
                     !Host.isStandard(Code) && !Host.kernelOf(Code) &&
                     !Host.isDispatchLibrary(Code));
  const clang::FunctionDecl *Declaration = Host.declOf(Code);
  if (!IsExternal || !Declaration || Code.doesNotReturn() ||
      !Declaration->getReturnType()->isVoidType() ||
      isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(Declaration))
    return false;
  return all_of(Declaration->parameters(), [](const clang::ParmVarDecl *Each) {
    clang::QualType Type = Each->getType(), Pointee = Type->getPointeeType();
    if (!Pointee.isNull() && Pointee->isCharType())
      return Pointee.isConstQualified();
    const clang::TagDecl *Tag =
        (Pointee.isNull() ? Type : Pointee)->getAsTagDecl();
    return Tag ? Tag->getName() == "cudaDeviceProp" : Type->isIntegerType();
  });
}

bool DeviceGates::mayBeExternalGate(const CallBase &Call) const {
  auto IsStatus = [&](const Value *Passed) {
    const auto *From = dyn_cast<CallBase>(Passed);
    const Function *Callee = From ? From->getCalledFunction() : nullptr;
    return Callee && !From->onlyReadsMemory() &&
           (isModel(*Callee) || File.Host.isCuda(*Callee));
  };
  return Call.getCalledFunction() && none_of(Call.args(), IsStatus) &&
         isShapedLikeGate(File.Host, *Call.getCalledFunction());
}

DeviceGates::DeviceGates(HostContext &File)
    : File(File),
      MayExit(functionsReaching(File.Host.code(),
                                [&](const Function &Code) {
                                  return File.Host.isExternal(Code) ||
                                         neverReturns(Code);
                                })),
      AsksDevice(functionsReaching(File.Host.code(),
                                   [](const Function &Code) {
                                     return Code.getName() == marker::Device;
                                   })),
      LeadToGate(functionsReaching(File.Host.code(), [&](const Function &Code) {
        return Code.getName() == marker::Device ||
               isShapedLikeGate(File.Host, Code);
      })) {
  FunctionSet Asking =
      functionsReaching(File.Host.code(), [](const Function &Code) {
        return any_of(instructions(Code), asksArchitecture);
      });
  for (const Function &Code : File.Host.code())
    if (Asking.contains(&Code) && MayExit.contains(&Code))
      MayRequireDevice.push_back(&Code);
}

Approximation DeviceGates::guessAt(const Function &Gate) const {
  for (const Instruction &Inst : instructions(Gate))
    if (const DILocation *Frame = File.Where.userFrame(Inst.getDebugLoc()))
      return {Approximation::Kind::MayNotReturn, File.Where.of(*Frame)};
  return {Approximation::Kind::MayNotReturn};
}

std::vector<Approximation> DeviceGates::atStartUp() const {
  std::vector<Approximation> Found;
  for (const Function *Gate : MayRequireDevice)
    if (const clang::FunctionDecl *Declaration = File.Host.declOf(*Gate);
        Declaration ? Declaration->hasAttr<clang::ConstructorAttr>()
                    : Gate->getName().starts_with("__cxx_global_var_init"))
      Found.push_back(guessAt(*Gate));
  return Found;
}

std::optional<Approximation>
DeviceGates::inConstructorFor(const Function &Code) const {
  const auto *Method =
      dyn_cast_or_null<clang::CXXMethodDecl>(File.Host.declOf(Code));
  if (!Method || Method->isStatic() || isa<clang::CXXConstructorDecl>(Method))
    return std::nullopt;
  const clang::CXXRecordDecl *Class = Method->getParent();
  for (const Function *Gate : MayRequireDevice)
    if (const auto *Constructor = dyn_cast_or_null<clang::CXXConstructorDecl>(
            File.Host.declOf(*Gate));
        Constructor && (Constructor->getParent() == Class ||
                        Class->isDerivedFrom(Constructor->getParent())))
      return guessAt(*Gate);
  return std::nullopt;
}

ValueId DeviceGates::summaryOf(Function &Callee) {
  if (auto [Entry, IsNew] = Known.try_emplace(&Callee, Summaries.truth(false));
      !IsNew)
    return Entry->second;
  HostValueReader Reader(Callee, Summaries, File);
  BlockSet Returning = blocksReaching(Callee, IsaPred<ReturnInst>);
  ValueId Stops = Summaries.truth(false);
  for (BasicBlock *Block : Reader.blocks()) {
    if (!Returning.contains(Block))
      continue;
    auto Add = [&](ValueId Condition) {
      if (Summaries.constantAt(Condition) == 1 ||
          testsArchitecture(Summaries, Condition))
        Stops = Summaries.either(Stops, Reader.decidedByDevice(Summaries.both(
                                            Reader.guard(Block), Condition)));
    };
    for (Instruction &Inst : *Block)
      if (auto *Call = dyn_cast<CallBase>(&Inst))
        Add(mayStop(*Call, Reader));
    for (BasicBlock *Next : successors(Block))
      if (!Returning.contains(Next) && !isa<InvokeInst>(Block->getTerminator()))
        Add(Reader.edge(Block, Next));
  }
  return Known[&Callee] = Stops;
}

ValueId DeviceGates::mayStop(CallBase &Call, HostValueReader &Reader) {
  ValueGraph &Graph = Reader.graph();
  if (!callsOneOf(Call, MayExit))
    return Graph.truth(false);
  if (Call.getType()->isVoidTy()) {
    // "if (major < 9) die();"
    if (BasicBlock *Before = Call.getParent()->getSinglePredecessor())
      if (ValueId Test = Reader.edge(Before, Call.getParent());
          testsArchitecture(Graph, Test))
        return Test;
    // "require(major >= 9);"
    for (Value *Passed : Call.args())
      if (Passed->getType()->isIntegerTy(1) &&
          testsArchitecture(Graph, Reader.read(Passed)))
        return Graph.truth(true);
  }
  Function &Callee = *Call.getCalledFunction();
  if (Callee.isDeclaration() || !AsksDevice.contains(&Callee))
    return Graph.truth(false);
  ValueId Stops = summaryOf(Callee);
  return &Graph == &Summaries ? Stops : Graph.import(Summaries, Stops);
}

} // namespace rure
