#include "rure/Scan/DeviceScan.h"

#include "../KernelDecls.h"
#include "../UserCodeVisitor.h"
#include "KernelCode.h"
#include "KernelSource.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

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

} // namespace

DeviceFacts scanDevice(clang::ASTContext &Context, Module &Optimized,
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

  StringMap<Function *> Compiled;
  for (Function &Code : Optimized)
    if (!Code.isDeclaration())
      Compiled[withoutUnitSuffix(Code.getName())] = &Code;

  DeviceFacts Facts;
  for (const clang::FunctionDecl *Declaration : Finder.Kernels) {
    std::string Symbol = deviceSymbol(*Declaration, *Mangler);
    Function *Code = Compiled.lookup(Symbol);
    if (!Compiled.erase(Symbol))
      continue;
    KernelBody &Body = Facts.Kernels.emplace_back();
    Body.Symbol = std::move(Symbol);
    Body.Declarations = kernelDeclarations(*Declaration, Where);
    FunctionSource Source = Sources.read(*Declaration);
    Body.StackVariables = leftInMemory(*Code, Source.Aggregates);
    Body.WidenedProducts = std::move(Source.Products);
    readKernelCode(*Code, Where, Body);
  }
  // The rest are plain functions in system headers, which the user's code may
  // launch.
  for (auto &[Symbol, Code] : Compiled) {
    if (Code->getCallingConv() != CallingConv::PTX_Kernel)
      continue;
    KernelBody Body;
    Body.Symbol = Symbol;
    readKernelCode(*Code, Where, Body);
    if (!Body.SharedAccesses.empty() || !Body.GridBarriers.empty() ||
        !Body.IndexLimits.empty() || !Body.StridedOffsets.empty())
      Facts.Kernels.push_back(std::move(Body));
  }
  std::ranges::sort(Facts.Kernels, {}, &KernelBody::Symbol);
  return Facts;
}

} // namespace rure
