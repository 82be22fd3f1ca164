// Follows a kernel's arguments across its launch: numbers, the members of
// structs, and pointers with the allocations that they point into.

#ifndef RURE_LIB_SCAN_HOST_ARGUMENTS_H
#define RURE_LIB_SCAN_HOST_ARGUMENTS_H

#include "HostValueReader.h"

namespace rure {

/// These two put a marker::Arguments before a launch, in the IR as clang emits
/// it. Its first operand counts the elements of an array of arguments, and is
/// -1 for the call of a stub. A ValueType and a size follow for each element,
/// and then a position, an offset and a value for each number and pointer.
void markStubArguments(llvm::CallBase &Stub);
void markArgumentArrays(llvm::Function &Launcher, HostModule &Host);

/// Reads the arguments of the calls of one optimised function.
class ArgumentReader {
public:
  explicit ArgumentReader(HostValueReader &Reader) : Reader(Reader) {}

  /// The positions are still those of the stub, unless there is an array.
  void read(llvm::CallBase &Marker, Launch &Into);
  void read(llvm::CallBase &Call, OutsideCall &Into);

private:
  void add(ArgumentSlot Slot, llvm::Value *Passed, ArgumentValues &Numbers,
           std::vector<PassedPointer> &Pointers);
  PassedPointer pointerOf(llvm::Value *Address);

  HostValueReader &Reader;
  llvm::DenseMap<const llvm::Value *, unsigned> Identities;
};

/// Turns the stub's positions in \p Found into those of the parameters.
void matchParameters(const Kernel &Launched, Launch &Found);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_ARGUMENTS_H
