// Picks out the unknowns of one function that its caller or its user chooses.

#ifndef RURE_LIB_SCAN_HOST_INPUTREADER_H
#define RURE_LIB_SCAN_HOST_INPUTREADER_H

#include "AccessPaths.h"
#include "rure/Program/Inputs.h"

namespace rure {

class HostValueReader;

class InputReader {
public:
  InputReader(llvm::Function &Code, HostValueReader &Reader)
      : Code(Code), Reader(Reader) {}

  /// For a query of a tensor or a container; else nothing.
  std::optional<ValueId> readQuery(llvm::Value *V);
  /// Is told of every other unknown or parameter \p Id, which stands for \p V.
  void note(llvm::Value &V, ValueId Id);

  /// The inputs that \p Guard passes to a function whose result it tests.
  std::vector<ValueId> testedElsewhere(ValueId Guard);
  /// Null unless \p Id is an input.
  llvm::Value *sourceOf(ValueId Id) const { return Sources.lookup(Id); }

  std::vector<EntryInput> Found;

private:
  AccessPaths &paths();
  ValueId readTensor(llvm::Value &Query, llvm::Value *Handle, InputKind Kind,
                     unsigned Number, llvm::Value *Axis);
  ValueId readContainer(llvm::CallBase &Query);
  /// What the function tests the tensor's rank to be, if it is one number.
  std::optional<int64_t> rankOf(unsigned Tensor);
  void add(llvm::Value &V, EntryInput Input);

  llvm::Function &Code;
  HostValueReader &Reader;
  std::optional<AccessPaths> Paths;
  llvm::DenseMap<ValueId, llvm::Value *> Sources;
  /// The unknowns that are results of code that was not followed.
  llvm::DenseMap<ValueId, llvm::CallBase *> Calls;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_INPUTREADER_H
