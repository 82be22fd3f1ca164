// Library headers are precompiled ahead of the code that includes them. This
// watches for any sign that the code before those includes could tell.

#ifndef RURE_LIB_TOOLCHAIN_PREAMBLE_ORDERAUDIT_H
#define RURE_LIB_TOOLCHAIN_PREAMBLE_ORDERAUDIT_H

#include "rure/Program/Archive.h"

#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringSet.h"

namespace rure {

/// What one link adds to the audit. Files go by their real paths.
struct OrderRecord {
  /// Of a link of libraries: the files that it brought in early, with what each
  /// includes.
  std::map<std::string, std::vector<std::string>> Early;
  /// Of that or of the prelude: the sorted hashes of all the names in it.
  std::vector<uint32_t> Names;

  /// Of any other: the early files that its own code includes.
  std::vector<std::string> Reached;
  bool Mattered = false;

  bool mayHold(llvm::StringRef Name) const;
};
RURE_MEMBERS(OrderRecord, Early, Names, Reached, Mattered)

void recordNames(clang::CompilerInstance &Compiler, OrderRecord &Into);

/// For a compile of nothing but includes of libraries. \p Earlier are the files
/// that the links before it read.
void recordEarlyFiles(clang::CompilerInstance &Compiler,
                      llvm::StringSet<> Earlier, OrderRecord &Into);

struct OrderSoFar {
  std::vector<const OrderRecord *> Links;
  /// Where the C, C++ and CUDA libraries are, which take any order among
  /// themselves. Each ends with a slash.
  std::vector<std::string> VendorFolders;
};

/// The order matters if other code, before it includes an early file, uses a
/// macro or a declaration of that file, or defines a name that occurs in it.
/// At the end of a whole source it also matters if it never includes it.
void auditOrder(clang::CompilerInstance &Compiler, OrderSoFar Before,
                OrderRecord &Into);

} // namespace rure

#endif // RURE_LIB_TOOLCHAIN_PREAMBLE_ORDERAUDIT_H
