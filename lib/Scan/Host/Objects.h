// Follows values through the members of objects that a function creates, on the
// heap or on the stack, where LLVM's own passes lose them: a dim3 that is
// stored in pieces and loaded whole, or an object that a long method is called
// on.
//
// The stores to such an object are repeated on a private copy, and each load
// that nothing else can affect reads the copy. SROA then does the rest.

#ifndef RURE_LIB_SCAN_HOST_OBJECTS_H
#define RURE_LIB_SCAN_HOST_OBJECTS_H

#include "llvm/IR/Instructions.h"

#include <map>

namespace rure {

class ObjectForwarder {
public:
  /// \p Object is anything that a load's address is based on. Returns whether a
  /// load was redirected.
  bool forward(llvm::Value &Object);

private:
  /// In bytes from the start of the object. By default, all of it.
  struct Range {
    int64_t Begin = INT64_MIN, End = INT64_MAX;

    bool isKnown() const { return Begin != INT64_MIN; }
    bool overlaps(Range Other) const {
      return Begin < Other.End && Other.Begin < End;
    }
  };
  struct Access {
    llvm::Instruction *By;
    Range Bytes;
  };
  /// All that is done through one pointer.
  struct Accesses {
    std::vector<Access> Loads, Stores;
    /// Writes that cannot be repeated on a copy. An escape counts as a write of
    /// the whole object.
    std::vector<Access> Clobbers;
    bool IsReturned = false;
  };

  Accesses accessesThrough(llvm::Value &Pointer);
  /// Null where the callee cannot be read.
  const Accesses *accessesByCallee(llvm::CallBase &Call, unsigned Argument);

  /// Empty while it is being worked out, which ends recursion. The instructions
  /// in these may be gone; the ranges stay true.
  std::map<const llvm::Argument *, std::optional<Accesses>> Summaries;
  llvm::SmallPtrSet<const llvm::Function *, 16> Promoted;
  unsigned Depth = 0;
};

/// Turns the short copies into the heap object \p Object into loads and stores,
/// which the optimiser can follow. Returns whether there was one.
bool expandCopiesTo(llvm::Value &Object);

} // namespace rure

#endif // RURE_LIB_SCAN_HOST_OBJECTS_H
