// How a kernel's code computes its indexes, whatever the launch.

#ifndef RURE_ANALYSIS_INDEXING_H
#define RURE_ANALYSIS_INDEXING_H

#include "rure/Program/KernelCode.h"

namespace rure {

/// The conditions of the branches that \p Block cannot be reached without, and
/// whether each holds.
std::vector<std::pair<Reg, bool>> testsBefore(const KernelCode &Code,
                                              BlockId Block);

/// Whether all threads of a block come to \p Block together, or none does.
bool isUniform(const KernelCode &Code, BlockId Block);

/// The parameter, or the member of one, that \p Address is an offset from.
const KernelInstruction *parameterAt(const KernelCode &Code, Reg Address);

/// It multiplies blockIdx by blockDim, which is what lets any block do.
bool indexesByBlockSize(const KernelCode &Code);

/// Some loop steps by a multiple of gridDim.x, and nothing reads another axis
/// of the grid.
bool stridesOverGrid(const KernelCode &Code);

/// A 32-bit offset into memory that multiplies a block's index by a parameter.
struct StridedOffset {
  /// In elements, before it is widened.
  Reg Offset = 0;
  Reg Product = 0;
  /// Where it is used.
  BlockId Block = 0;
  bool IsSigned = false;
  uint64_t ElementBytes = 0;
};

std::vector<StridedOffset> stridedOffsetsOf(const KernelCode &Code);

/// The kernel writes only while an index, which grows with the block's along
/// one axis, is below a bound that it has from a parameter.
struct IndexLimit {
  Reg Test = 0, Index = 0, Bound = 0;
  unsigned Parameter = 0;
  /// Of a write behind the test.
  BlockId Block = 0;
  /// No other index of this axis is tested, as one for a second element is.
  bool IsOnlyTest = true;
};

/// Nothing where the kernel may step over the grid along \p Axis.
std::optional<IndexLimit> indexLimitOf(const KernelCode &Code, unsigned Axis);

} // namespace rure

#endif // RURE_ANALYSIS_INDEXING_H
