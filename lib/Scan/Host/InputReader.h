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

  /// The inputs that \p Guard may bound in a way that was not followed.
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
  void findReshaping();
  /// Adds what the unknown \p From is computed from.
  void findOperands(llvm::Instruction &From, std::vector<ValueId> &Numbers,
                    llvm::DenseSet<unsigned> &Tensors);

  llvm::Function &Code;
  HostValueReader &Reader;
  std::optional<AccessPaths> Paths;
  llvm::DenseMap<ValueId, llvm::Value *> Sources, Pointers;
  /// The unknowns that are results of a call or a comparison.
  llvm::DenseMap<ValueId, llvm::Instruction *> Unfollowed;
  /// Tensors whose extents the function changes, and those of which it reads an
  /// extent by a run-time axis.
  llvm::DenseSet<unsigned> Resized, IndexedFreely;
};

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_INPUTREADER_H
