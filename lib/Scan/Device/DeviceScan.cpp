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
  // No run reads these, and an edit above the kernel moves its lines.
  std::vector<std::string> Files = std::exchange(Code.Files, {});
  std::vector<SourceSite> Sites = std::exchange(Code.Sites, {});
  uint64_t Digest = xxh3_64bits(serialize(Code));
  Code.Files = std::move(Files);
  Code.Sites = std::move(Sites);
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

std::vector<StackSlot> stackSlotsOf(Function &Kernel) {
  std::vector<StackSlot> Found;
  SetVector<Function *> Reached;
  Reached.insert(&Kernel);
  for (size_t I = 0; I != Reached.size(); ++I)
    for (Instruction &Inst : instructions(*Reached[I])) {
      if (auto *Call = dyn_cast<CallBase>(&Inst);
          Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
      // Inlining adds a suffix after a dot.
      if (auto *Slot = dyn_cast<AllocaInst>(&Inst);
          Slot && Slot->isStaticAlloca())
        Found.push_back({Slot->getName().split('.').first.str(),
                         *Slot->getAllocationSize(Slot->getDataLayout())});
    }
  return Found;
}

/// The other slots belong to printf, to the slow paths of maths functions and
/// to temporaries.
void keepStackVariables(KernelBody &Body, ArrayRef<StackSlot> Slots) {
  std::vector<StackVariable> Found;
  for (const StackSlot &Slot : Slots) {
    // A clash of names adds digits.
    auto Match = find_if(Body.StackVariables, [&](const StackVariable &Local) {
      StringRef Rest = Slot.Name;
      return Local.Bytes == Slot.Bytes && Rest.consume_front(Local.Name) &&
             all_of(Rest, isDigit);
    });
    if (Match != Body.StackVariables.end() &&
        none_of(Found, [&](const StackVariable &Known) {
          return Known.Where == Match->Where;
        }))
      Found.push_back(*Match);
  }
  Body.StackVariables = std::move(Found);
}

} // namespace rure
