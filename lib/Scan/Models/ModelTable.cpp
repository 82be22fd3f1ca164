#include "ModelTable.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace rure {
namespace {

constexpr struct {
  StringRef Name;
  StringRef Text;
} Files[] = {
#include "LibraryModels.inc"
};

/// Outermost first, without the namespaces that code need not spell.
SmallVector<const NamedDecl *> scopesOf(const NamedDecl &Declared) {
  SmallVector<const NamedDecl *> Scopes;
  for (const DeclContext *Up = Declared.getDeclContext(); Up;
       Up = Up->getParent())
    if (const auto *Scope = dyn_cast<NamedDecl>(Up);
        Scope && !Up->isInlineNamespace() && Scope->getDeclName())
      Scopes.insert(Scopes.begin(), Scope);
  return Scopes;
}

std::string plainName(const NamedDecl &Declared) {
  if (Declared.getIdentifier())
    return Declared.getName().str();
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(Declared))
    return "operator";
  return (isa<CXXDestructorDecl>(Declared) ? "~" : "") +
         cast<CXXMethodDecl>(Declared).getParent()->getName().str();
}

bool isInMainFile(const Decl &Declared) {
  return Declared.getASTContext().getSourceManager().isInMainFile(
      Declared.getLocation());
}

} // namespace

ModelTable::ModelTable(ArrayRef<FunctionModel> OfUser) {
  for (const auto &File : Files)
    llvm::append_range(Rows, cantFail(parseModels(File.Text)));
  BuiltIn = Rows.size();
  llvm::append_range(Rows, OfUser);
  for (const FunctionModel &Row : Rows)
    if (Row.What == FunctionModel::Role::Library)
      Libraries.insert(Row.Name);
    else if (Row.Name.ends_with('*'))
      Prefixes.push_back(&Row);
    else
      Exact[Row.Name] = &Row;
  llvm::sort(Prefixes, [](const FunctionModel *A, const FunctionModel *B) {
    return std::pair(A->Name.size(), A) < std::pair(B->Name.size(), B);
  });
}

const FunctionModel *ModelTable::find(const NamedDecl &Declared) {
  auto [Known, IsNew] = Found.try_emplace(&Declared);
  if (!IsNew)
    return Known->second;
  std::string Name;
  for (const NamedDecl *Scope : scopesOf(Declared))
    Name += plainName(*Scope) + "::";
  Name += plainName(Declared);
  const FunctionModel *Row = Exact.lookup(Name);
  for (const FunctionModel *Prefix : llvm::reverse(Prefixes))
    if (!Row && Name.starts_with(StringRef(Prefix->Name).drop_back()))
      Row = Prefix;
  // The user's own "namespace cub" is not CUB.
  if (Row && Row < Rows.data() + BuiltIn && isInMainFile(Declared))
    Row = nullptr;
  return Known->second = Row;
}

bool ModelTable::isInLibrary(const FunctionDecl &Function) const {
  std::string Name;
  for (const NamedDecl *Scope : scopesOf(Function)) {
    Name += plainName(*Scope);
    if (Libraries.contains(Name)) {
      const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
      const FunctionDecl *Definition = Function.getDefinition();
      return !isInMainFile(Pattern      ? *Pattern
                           : Definition ? *Definition
                                        : Function);
    }
    Name += "::";
  }
  return false;
}

} // namespace rure
