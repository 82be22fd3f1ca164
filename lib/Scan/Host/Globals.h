// Follows values through global and static variables.

#ifndef RURE_LIB_SCAN_HOST_GLOBALS_H
#define RURE_LIB_SCAN_HOST_GLOBALS_H

#include "Reachability.h"
#include "rure/Program/HostFacts.h"

#include "llvm/IR/Instructions.h"

namespace rure {

class HostModule;

/// Lists the variables with external linkage that the file may write. If it is
/// a whole program, gives internal linkage to those that it defines, but for
/// \p WrittenElsewhere, and lists them too.
void settleVariableLinkage(HostModule &Host,
                           llvm::ArrayRef<std::string> WrittenElsewhere,
                           HostFacts &Facts);

/// Makes the private variables that nothing writes constant. Returns whether it
/// found one.
bool markUnwrittenVariables(llvm::Module &Code);

/// The private variables that \p Users read and that may hold a size.
std::vector<llvm::GlobalVariable *> variablesReadBy(llvm::Module &Code,
                                                    const FunctionSet &Users);

/// The functions that mention \p Variable.
std::vector<llvm::Function *> functionsUsing(llvm::GlobalVariable &Variable);

/// Tells LLVM's alias analysis which library calls cannot write a private
/// variable, so that a store reaches the loads beyond them.
void markSelfContainedCalls(HostModule &Host);

struct VariableStore {
  llvm::StoreInst *Store;
  /// In bytes.
  uint64_t Offset, Size;
};

/// The size of its elements, if it is an array of zeros with a variable index.
std::optional<uint64_t> periodOf(const llvm::GlobalVariable &Variable);

/// The variable that \p Address points into, with the offset. All elements of
/// an array that starts as zeros count as its first, since a cache for each
/// device holds the same in each.
std::optional<std::pair<llvm::GlobalVariable *, uint64_t>>
variableAt(llvm::Value *Address);

/// Every write of \p Variable; nothing unless it is private and they are all
/// plain stores at offsets that variableAt knows.
std::optional<std::vector<VariableStore>>
storesTo(llvm::GlobalVariable &Variable);

/// Whether \p Store is the variable's dynamic initialisation, which C++ runs
/// before any read.
bool isInitialisation(const llvm::GlobalVariable &Variable,
                      const llvm::StoreInst &Store);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_GLOBALS_H
