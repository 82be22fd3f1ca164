// Reads what only the source of a kernel, and of its callees, can tell.

#ifndef RURE_LIB_SCAN_DEVICE_KERNELSOURCE_H
#define RURE_LIB_SCAN_DEVICE_KERNELSOURCE_H

#include "../Locator.h"
#include "rure/Program/DeviceFacts.h"

#include "clang/AST/Decl.h"

namespace rure {

/// By line and size, the alignment that the accesses through a cast pointer
/// need.
using CastAlignments = std::map<std::pair<Location, uint64_t>, unsigned>;

/// Of two types on one line, the one that needs less counts.
inline void addCast(CastAlignments &All,
                    const CastAlignments::value_type &Cast) {
  unsigned &Known = All.insert(Cast).first->second;
  Known = std::min(Known, Cast.second);
}

struct FunctionSource {
  /// The arrays and structs among the local variables.
  std::vector<StackVariable> Aggregates;
  std::vector<WidenedProduct> Products;
  CastAlignments Casts;
  std::vector<const clang::FunctionDecl *> Callees;
  /// The members of CUB's block-wide classes that it calls.
  std::vector<std::pair<const clang::FunctionDecl *, Collective>> Collectives;
};

/// Whether \p E is "blockIdx.x * blockDim.x + threadIdx.x", in any order.
bool isGlobalIndex(const clang::Expr &E);
/// Whether \p Type is the same in every instantiation of the code that has it.
bool isFixedType(clang::QualType Type);

class KernelSourceReader {
public:
  explicit KernelSourceReader(Locator &Where) : Where(Where) {}

  /// Of \p Function and all of the user's functions that it calls.
  FunctionSource read(const clang::FunctionDecl &Function);

private:
  const FunctionSource &readOne(const clang::FunctionDecl &Function);

  Locator &Where;
  std::map<const clang::FunctionDecl *, FunctionSource> Functions;
};

} // namespace rure

#endif // RURE_LIB_SCAN_DEVICE_KERNELSOURCE_H
