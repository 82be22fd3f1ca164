// The one table of function models: a *.model file for each library, and the
// user's rows.

#ifndef RURE_LIB_SCAN_MODELS_MODELTABLE_H
#define RURE_LIB_SCAN_MODELS_MODELTABLE_H

#include "rure/Program/Models.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace rure {

class ModelTable {
public:
  explicit ModelTable(llvm::ArrayRef<FunctionModel> OfUser);

  /// The row with its very name, or else the longest that ends in '*'; the
  /// user's wins a tie. Null for none.
  const FunctionModel *find(const clang::NamedDecl &Declared);
  bool has(const clang::NamedDecl *Declared, FunctionModel::Role What) {
    const FunctionModel *Row = Declared ? find(*Declared) : nullptr;
    return Row && Row->What == What;
  }
  /// It is in a library's namespace, and not defined in the main file.
  bool isInLibrary(const clang::FunctionDecl &Function) const;
  llvm::ArrayRef<FunctionModel> ofUser() const {
    return llvm::ArrayRef(Rows).drop_front(BuiltIn);
  }

private:
  std::vector<FunctionModel> Rows;
  size_t BuiltIn = 0;
  llvm::StringMap<const FunctionModel *> Exact;
  /// Shortest first.
  std::vector<const FunctionModel *> Prefixes;
  llvm::StringSet<> Libraries;
  llvm::DenseMap<const clang::NamedDecl *, const FunctionModel *> Found;
};

} // namespace rure

#endif // RURE_LIB_SCAN_MODELS_MODELTABLE_H
