#include "HiddenCallers.h"

#include "HostModule.h"

#include "clang/AST/DeclCXX.h"

using namespace llvm;

namespace rure {

using Guess = Approximation::Kind;

/// The solver does not see this guard, so a test of the device in it counts as
/// one that may never hold.
bool HiddenCallers::canRun(BasicBlock &Block) {
  Function &Code = *Block.getParent();
  HostValueReader &Reader =
      Readers.try_emplace(&Code, Code, Guards, File).first->second;
  if (!is_contained(Reader.blocks(), &Block))
    return false;
  ValueId Guard = Reader.inFirstIteration(&Block, Reader.guard(&Block));
  return Guards.constantAt(Guard) != 0 &&
         !Guards.dependsOn(Guard, {Op::DeviceAttribute, Op::KernelAttribute}) &&
         all_of(Guards.slice(Guard), [&](ValueId Id) {
           const Approximation *Why = Guards.approximationOf(Guards[Id]);
           return !Why || (Why->onlyHidesDevice() && Why->Symbols.empty());
         });
}

bool HiddenCallers::isInUse(Constant &Target) {
  if (auto [Known, IsNew] = InUse.try_emplace(&Target, false); !IsNew)
    return Known->second;
  auto *Named = dyn_cast<GlobalValue>(&Target);
  bool IsUsed =
      (Named && (Named->use_empty() || (!Named->isDiscardableIfUnused() &&
                                        isa<GlobalVariable>(Named)))) ||
      any_of(Target.users(), [&](User *By) {
        auto *Inst = dyn_cast<Instruction>(By);
        return Inst
                   ? canRun(*Inst->getParent()) && isInUse(*Inst->getFunction())
                   : isInUse(*cast<Constant>(By));
      });
  return InUse[&Target] = IsUsed;
}

std::optional<Approximation> HiddenCallers::guessAtCallOf(Function &Code) {
  const auto *Method =
      dyn_cast_or_null<clang::CXXMethodDecl>(File.Host.declOf(Code));
  if (Code.use_empty() && !Code.hasLocalLinkage() &&
      !(Method && Method->isVirtual()))
    return std::nullopt;
  // A library's exported function has callers, whatever this file does with it.
  bool IsExported = !Method && !Code.isDiscardableIfUnused() &&
                    !Code.getParent()->getFunction("main");
  return Approximation{IsExported || isInUse(Code) ? Guess::Parameter
                                                   : Guess::LostValue};
}

} // namespace rure
