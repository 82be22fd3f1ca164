// What the source calls the values of host IR.
//
// Before a function is optimised, each assignment to an integer variable and
// each result of an accessor gets a debug record. The optimiser keeps those up
// to date and is not swayed by them, so afterwards they say which values had
// which names.

#ifndef RURE_LIB_SCAN_HOST_SOURCENAMES_H
#define RURE_LIB_SCAN_HOST_SOURCENAMES_H

#include "../Locator.h"
#include "rure/Program/Models.h"

#include "llvm/IR/DebugProgramInstruction.h"

namespace rure {

class HostModule;
class HostValueReader;

/// For all functions of a file.
class SourceNames {
public:
  /// Needs the IR as clang emits it. Tells \p Where which functions belong to
  /// libraries.
  SourceNames(HostModule &Host, Locator &Where,
              llvm::ArrayRef<StatedRange> Ranges, bool LacksAssertions);

  /// Adds the records to a function of the user's, before it is optimised.
  void label(llvm::Function &Code);

  /// Each gives a name without its value; nothing where the source has none.
  std::optional<ValueName> nameOf(const llvm::DbgVariableRecord &Label);
  std::optional<ValueName> expressionAt(const llvm::DILocation &Loc);
  /// The ranges that comments state in the function, or just above any of its
  /// declarations.
  llvm::ArrayRef<StatedRange> rangesIn(const llvm::DISubprogram *Function);
  bool hasVariable(const llvm::DISubprogram *Function, llvm::StringRef Name);

  /// Whether the function has an assertion on \p Name that NDEBUG takes out.
  bool assertsInDebugBuilds(const llvm::DISubprogram *Function,
                            llvm::StringRef Name);

  Locator &Where;
  /// Of the configuration.
  llvm::ArrayRef<StatedRange> Ranges;
  /// The first comment that is no range, with its location; or empty.
  std::string Error;

private:
  struct FunctionText;
  FunctionText &textOf(const llvm::DISubprogram *Function);
  /// Its text with the comments just above it, and where that starts.
  std::pair<llvm::StringRef, clang::SourceLocation>
  sourceOf(const clang::FunctionDecl &Function);
  void readRanges(const clang::FunctionDecl &Function, FunctionText &Into);

  HostModule &Host;
  bool LacksAssertions;
  llvm::DenseMap<const llvm::DISubprogram *, const clang::FunctionDecl *>
      Declarations;
  std::map<const llvm::DISubprogram *, std::shared_ptr<FunctionText>> Texts;
};

/// For the steps of one folded function.
class NameReader {
public:
  NameReader(llvm::Function &Code, SourceNames &Source,
             HostValueReader &Reader);

  /// The names that the inputs of \p Used have in the functions around
  /// \p Step, outermost first, and those of the values with a stated range. An
  /// input that \p Guard requires to be one number counts as used.
  std::vector<ValueName> namesAt(const llvm::Instruction &Step,
                                 llvm::ArrayRef<ValueId> Used, ValueId Guard);
  /// The inputs among \p Names that only a debug build tests before \p Step.
  std::vector<ValueId> assertedAt(const llvm::Instruction &Step,
                                  llvm::ArrayRef<ValueName> Names);

private:
  /// One inlined copy of a function: its subprogram, and the call.
  using Frame = std::pair<const llvm::DISubprogram *, const llvm::DILocation *>;
  std::optional<ValueId> valueOf(const llvm::DbgVariableRecord &Label);

  SourceNames &Source;
  HostValueReader &Reader;
  llvm::DenseMap<Frame, std::vector<const llvm::DbgVariableRecord *>> Labels;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_SOURCENAMES_H
