#include "KernelGroups.h"

#include "rure/Support/Archive.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace rure {
namespace {

bool isIn(const GlobalValue &Each, NVPTXAS::AddressSpace Space) {
  return isa<GlobalVariable>(Each) && Each.getAddressSpace() == Space;
}

/// Inline PTX can name a variable or a function by its symbol.
std::vector<Constant *> namedIn(StringRef Ptx, Module &Code) {
  auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  std::vector<Constant *> Found;
  while (!(Ptx = Ptx.drop_until(IsInName)).empty()) {
    StringRef Word = Ptx.take_while(IsInName);
    if (GlobalValue *Named = Code.getNamedValue(Word))
      Found.push_back(Named);
    Ptx = Ptx.drop_front(Word.size());
  }
  return Found;
}

/// The inliner takes such a function at every call, even a cold one.
bool isSmall(Function &Code) {
  constexpr size_t MostInstructions = 60;
  size_t Size = 0;
  for (GlobalValue *Each : reachedFrom(Code))
    if (const auto *Callee = dyn_cast<Function>(Each))
      Size += Callee->getInstructionCount();
  return Size <= MostInstructions;
}

/// It may be passed by value instead, if every caller allows that.
bool isOnlyLoaded(const Argument &Parameter) {
  return Parameter.getType()->isPointerTy() && !Parameter.use_empty() &&
         all_of(Parameter.users(), IsaPred<LoadInst, GetElementPtrInst>);
}

/// Whether the optimiser or ptxas looks at all the users of \p Each. The last
/// call of a static function, for one, is inlined whatever its size.
bool tiesItsUsers(GlobalValue &Each) {
  if (Each.isDeclaration())
    return false;
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Each))
    return isIn(Each, NVPTXAS::ADDRESS_SPACE_SHARED) ||
           (Each.hasLocalLinkage() && !Variable->isConstant());
  auto *Code = dyn_cast<Function>(&Each);
  return !Code || isDefinedKernel(*Code) ||
         (Code->hasLocalLinkage() &&
          !Code->hasFnAttribute(Attribute::AlwaysInline) &&
          (!isSmall(*Code) || any_of(Code->args(), isOnlyLoaded)));
}

/// Prints \p Each in a module of its own, where the numbers of its attributes
/// and metadata do not depend on the rest of the file.
Digest digestAlone(GlobalValue &Each) {
  Module &Home = *Each.getParent();
  Module Alone("", Home.getContext());
  auto MoveTo = [&](Module &Next) {
    Each.removeFromParent();
    if (auto *Code = dyn_cast<Function>(&Each))
      Next.getFunctionList().push_back(Code);
    else if (auto *Variable = dyn_cast<GlobalVariable>(&Each))
      Next.insertGlobalVariable(Variable);
    else
      Next.insertAlias(cast<GlobalAlias>(&Each));
  };
  MoveTo(Alone);
  std::string Text;
  raw_string_ostream(Text) << Alone;
  MoveTo(Home);
  return digestOf(Text);
}

/// Leaves what an edit higher up in the file does not change.
void dropPositions(Module &Code) {
  StripDebugInfo(Code);
  unsigned AsmLocation = Code.getMDKindID("srcloc");
  for (Function &Each : Code)
    for (Instruction &Inst : instructions(Each))
      Inst.setMetadata(AsmLocation, nullptr);
  for (GlobalValue &Each : Code.global_values())
    if (!Each.hasName())
      Each.setName("unnamed");
}

} // namespace

bool isDefinedKernel(const Function &Code) {
  return !Code.isDeclaration() &&
         Code.getCallingConv() == CallingConv::PTX_Kernel;
}

Globals reachedFrom(GlobalValue &Root) {
  SetVector<Constant *> Seen;
  Seen.insert(&Root);
  auto AddOperands = [&](User &Of) {
    for (Value *Operand : Of.operand_values())
      if (auto *Named = dyn_cast_or_null<Constant>(Operand);
          Named && !isa<ConstantData>(Named))
        Seen.insert(Named);
      else if (const auto *Ptx = dyn_cast_or_null<InlineAsm>(Operand))
        Seen.insert_range(namedIn(Ptx->getAsmString(), *Root.getParent()));
  };
  Globals Found;
  for (size_t I = 0; I != Seen.size(); ++I) {
    if (auto *Global = dyn_cast<GlobalValue>(Seen[I]))
      Found.insert(Global);
    if (auto *Code = dyn_cast<Function>(Seen[I]))
      for_each(instructions(*Code), AddOperands);
    else
      AddOperands(*Seen[I]);
  }
  return Found;
}

uint64_t dynamicSharedAlignment(const Globals &All) {
  uint64_t Most = 0;
  for (const GlobalValue *Each : All)
    if (Each->isDeclaration() && isIn(*Each, NVPTXAS::ADDRESS_SPACE_SHARED))
      Most = std::max(
          Most, cast<GlobalVariable>(Each)->getAlign().valueOrOne().value());
  return Most;
}

std::vector<KernelGroup> groupKernels(Module &Code) {
  // A function that stays whether or not a kernel calls it is a user too.
  MapVector<GlobalValue *, Globals> Roots;
  for (Function &Each : Code)
    if (isDefinedKernel(Each) ||
        (!Each.isDeclaration() && !Each.isDiscardableIfUnused()))
      Roots[&Each] = reachedFrom(Each);

  EquivalenceClasses<GlobalValue *> Joined;
  DenseMap<GlobalValue *, bool> Ties;
  for (auto &[Root, Reached] : Roots)
    for (GlobalValue *Each : Reached) {
      auto [Known, IsNew] = Ties.try_emplace(Each);
      if (IsNew)
        Known->second = tiesItsUsers(*Each);
      if (Known->second)
        Joined.unionSets(Root, Each);
    }

  MapVector<GlobalValue *, KernelGroup> ByLeader;
  for (auto &[Root, Reached] : Roots) {
    KernelGroup &Group = ByLeader[Joined.getOrInsertLeaderValue(Root)];
    Group.Reached.insert_range(Reached);
    if (auto *Code = cast<Function>(Root); isDefinedKernel(*Code))
      Group.Kernels.push_back(Code);
  }
  std::vector<KernelGroup> Groups;
  for (KernelGroup &Each : make_second_range(ByLeader))
    if (!Each.Kernels.empty())
      Groups.push_back(std::move(Each));
  return Groups;
}

std::vector<std::optional<Digest>> digestGroups(const Module &Code,
                                                ArrayRef<KernelGroup> Groups) {
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Copy = CloneModule(Code, Copies);
  dropPositions(*Copy);
  DenseMap<const GlobalValue *, Digest> Known;
  std::vector<std::optional<Digest>> Result;
  for (const KernelGroup &Group : Groups) {
    std::optional<Digest> &Own = Result.emplace_back();
    if (any_of(Group.Reached, [](const GlobalValue *Each) {
          return isIn(*Each, NVPTXAS::ADDRESS_SPACE_CONST) &&
                 Each->isDiscardableIfUnused();
        }))
      continue;
    std::vector<Digest> Parts;
    for (const GlobalValue *Each : Group.Reached) {
      auto [Slot, IsNew] = Known.try_emplace(Each);
      if (IsNew)
        Slot->second = digestAlone(*cast<GlobalValue>(Copies[Each]));
      Parts.push_back(Slot->second);
    }
    Own = digestOf(serialize(Parts));
  }
  return Result;
}

GroupLines linesOf(const KernelGroup &Group) {
  MapVector<std::pair<const DIFile *, unsigned>, size_t> Numbers;
  std::vector<std::pair<size_t, unsigned>> Layout;
  auto Add = [&](const DIFile *File, unsigned Line, unsigned Column) {
    Layout.emplace_back(
        Numbers.try_emplace({File, Line}, Numbers.size()).first->second,
        Column);
  };
  for (const GlobalValue *Each : Group.Reached)
    if (const auto *Code = dyn_cast<Function>(Each)) {
      if (const DISubprogram *Scope = Code->getSubprogram())
        for (unsigned Line : {Scope->getLine(), Scope->getScopeLine()})
          Add(Scope->getFile(), Line, 0);
      for (const Instruction &Inst : instructions(*Code))
        if (const DILocation *At = Inst.getDebugLoc().get())
          Add(At->getFile(), At->getLine(), At->getColumn());
        else
          Add(nullptr, 0, 0);
    }
  GroupLines Result;
  std::vector<StringRef> Paths;
  for (auto [File, Line] : make_first_range(Numbers)) {
    Paths.push_back(File ? File->getFilename() : "");
    Result.Lines.emplace_back(sys::path::filename(Paths.back()), Line);
  }
  Result.Layout = digestOf(serialize(std::tie(Layout, Paths)));
  return Result;
}

} // namespace rure
