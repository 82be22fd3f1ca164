#include "rure/Scan/DeviceScan.h"

#include "../KernelDecls.h"
#include "../Models/ModelTable.h"
#include "../UserCodeVisitor.h"
#include "DeviceMarkers.h"
#include "Flattener.h"
#include "KernelSource.h"
#include "KernelText.h"
#include "Lowering.h"
#include "rure/Program/Serialize.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace rure {
namespace {

struct KernelFinder : UserCodeVisitor {
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitFunctionDecl(clang::FunctionDecl *Function) override {
    if (isKernel(*Function) && Function->doesThisDeclarationHaveABody())
      Kernels.insert(Function);
    return true;
  }

  SetVector<const clang::FunctionDecl *> Kernels;
};

/// Those of \p Aggregates that the optimiser left in memory, in \p Kernel or in
/// a function that it calls. The rest of the stack belongs to printf, to the
/// slow paths of maths functions and to temporaries.
std::vector<StackVariable> leftInMemory(Function &Kernel,
                                        ArrayRef<StackVariable> Aggregates) {
  std::vector<StackVariable> Found;
  SetVector<Function *> Reached;
  Reached.insert(&Kernel);
  for (size_t I = 0; I != Reached.size(); ++I)
    for (Instruction &Inst : instructions(*Reached[I])) {
      if (auto *Call = dyn_cast<CallBase>(&Inst);
          Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
      auto *Slot = dyn_cast<AllocaInst>(&Inst);
      if (!Slot || !Slot->isStaticAlloca())
        continue;
      // Inlining adds a suffix after a dot, and a clash of names adds digits.
      StringRef Name = Slot->getName().split('.').first;
      uint64_t Bytes = *Slot->getAllocationSize(Slot->getDataLayout());
      const auto *Match = find_if(Aggregates, [&](const StackVariable &Local) {
        StringRef Rest = Name;
        return Local.Bytes == Bytes && Rest.consume_front(Local.Name) &&
               all_of(Rest, isDigit);
      });
      if (Match != Aggregates.end() &&
          none_of(Found, [&](const StackVariable &Known) {
            return Known.Where == Match->Where;
          }))
        Found.push_back(*Match);
    }
  return Found;
}

StringMap<Function *> kernelsBySymbol(Module &Code) {
  StringMap<Function *> Found;
  for (Function &Each : Code)
    if (!Each.isDeclaration() &&
        Each.getCallingConv() == CallingConv::PTX_Kernel)
      Found[withoutUnitSuffix(Each.getName())] = &Each;
  return Found;
}

/// Keeps those of \p All that \p Code calls.
void takeCollectives(KernelCode &Code, ArrayRef<Collective> All) {
  for (KernelInstruction &Inst : Code.Instructions)
    if (Inst.Kind == Opcode::Collective)
      Code.Collectives.push_back(
          All[std::exchange(Inst.Index, Code.Collectives.size())]);
}

uint64_t digestOf(KernelCode &Code) {
  // The paths would tie the facts to one checkout.
  std::vector<std::string> Files = std::move(Code.Files);
  Code.Files.clear();
  uint64_t Digest = xxh3_64bits(serialize(Code));
  Code.Files = std::move(Files);
  return Digest;
}

/// \p Kernels has the function of each of the bodies of \p Facts.
void readCode(Module &Emitted, ArrayRef<const Function *> Kernels,
              const std::map<std::string, Collective> &Members,
              const CastAlignments &Casts, Locator &Where, DeviceFacts &Facts) {
  Flattener Flat(Emitted, Kernels);
  if (!Casts.empty())
    alignCasts(Flat.code(), Casts, Where);
  std::vector<Collective> Collectives;
  for (const auto &[Symbol, Class] : Members)
    if (Function *Member = Flat.code().getFunction(Symbol)) {
      markCollective(*Member, Collectives.size());
      Collectives.push_back(Class);
    }
  for (auto [Body, Kernel] : zip_equal(Facts.Kernels, Kernels)) {
    Function *Whole = Flat.flatten(Kernel->getName());
    if (!Whole)
      continue;
    KernelCode &Code = Body.Code.emplace(lowerKernel(*Whole, Where));
    takeCollectives(Code, Collectives);
    Body.CodeDigest = digestOf(Code);
    if (!Code.usesSharedMemory())
      Body.Text.Statements.clear();
  }
}

} // namespace

DeviceFacts scanDevice(clang::ASTContext &Context, Module &Emitted,
                       const SourceRoles &Roles,
                       ArrayRef<const clang::FunctionDecl *> Instantiated) {
  Locator Where(Context.getSourceManager(), Context.getLangOpts(), Roles);
  KernelFinder Finder(Where);
  Finder.walk(Context);
  for (const clang::FunctionDecl *Each : Instantiated)
    if (isKernel(*Each))
      Finder.Kernels.insert(Each);
  std::unique_ptr<clang::MangleContext> Mangler(Context.createMangleContext());
  KernelSourceReader Sources(Where);
  ModelTable Models({});

  StringMap<Function *> Unread = kernelsBySymbol(Emitted);
  std::vector<const Function *> Kernels;
  std::map<std::string, Collective> Collectives;
  CastAlignments Casts;
  DeviceFacts Facts;
  for (const clang::FunctionDecl *Declaration : Finder.Kernels) {
    std::string Symbol = deviceSymbol(*Declaration, *Mangler);
    Function *Code = Unread.lookup(Symbol);
    if (!Unread.erase(Symbol) ||
        Models.has(Declaration, FunctionModel::Role::Dispatches))
      continue;
    Kernels.push_back(Code);
    KernelBody &Body = Facts.Kernels.emplace_back();
    Body.Symbol = std::move(Symbol);
    Body.Declarations = kernelDeclarations(*Declaration, Where);
    Body.Text = readKernelText(*Declaration, Where);
    FunctionSource Source = Sources.read(*Declaration);
    Body.StackVariables = std::move(Source.Aggregates);
    Body.WidenedProducts = std::move(Source.Products);
    for (const auto &Each : Source.Casts)
      addCast(Casts, Each);
    for (auto &[Member, Class] : Source.Collectives) {
      std::string Name;
      raw_string_ostream Mangled(Name);
      Mangler->mangleName(Member, Mangled);
      Collectives.emplace(Name, std::move(Class));
    }
  }
  // The rest are plain functions in system headers, which the user's code may
  // launch.
  for (auto &[Symbol, Code] : Unread) {
    Kernels.push_back(Code);
    Facts.Kernels.emplace_back().Symbol = Symbol;
  }
  readCode(Emitted, Kernels, Collectives, Casts, Where, Facts);
  std::ranges::sort(Facts.Kernels, {}, &KernelBody::Symbol);
  return Facts;
}

void keepStackVariables(DeviceFacts &Facts, Module &Optimized) {
  StringMap<Function *> Compiled = kernelsBySymbol(Optimized);
  erase_if(Facts.Kernels, [&](const KernelBody &Body) {
    return !Compiled.contains(Body.Symbol);
  });
  for (KernelBody &Body : Facts.Kernels)
    Body.StackVariables =
        leftInMemory(*Compiled[Body.Symbol], Body.StackVariables);
}

} // namespace rure
