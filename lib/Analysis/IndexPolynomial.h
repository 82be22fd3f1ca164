// An integer of a kernel, as a sum of products of the indexes along one axis
// and of other values.

#ifndef RURE_LIB_ANALYSIS_INDEXPOLYNOMIAL_H
#define RURE_LIB_ANALYSIS_INDEXPOLYNOMIAL_H

#include "rure/Program/KernelCode.h"

#include "llvm/ADT/SmallVector.h"

namespace rure {

class IndexPolynomial {
public:
  /// A factor is an instruction, or one of these.
  enum : Reg { Thread = ~0U - 3, Block, BlockSize, GridSize };

  static IndexPolynomial number(int64_t Value);
  static IndexPolynomial factor(Reg Id);

  IndexPolynomial operator+(const IndexPolynomial &Other) const;
  IndexPolynomial operator-(const IndexPolynomial &Other) const;
  /// Takes BlockSize for \p Extent where it counts blocks.
  IndexPolynomial times(const IndexPolynomial &Other, uint64_t Extent) const;
  bool operator==(const IndexPolynomial &) const = default;

  size_t size() const { return Terms.size(); }
  bool has(Reg Factor) const;
  /// Whether it is made of indexes and small positive numbers, and so means the
  /// same in a wider type.
  bool cannotWrap() const;
  /// Whether the indexes only occur as "blockIdx * Extent + threadIdx".
  bool needsOnlyGlobalIndex(uint64_t Extent) const;
  /// C, if it is that global index times a positive C, plus a number that is
  /// not negative.
  std::optional<uint64_t> scaleOfGlobalIndex(uint64_t Extent) const;
  /// Whether it is \p Other, plus less than what a step of the thread's index
  /// adds.
  bool isInElementOf(const IndexPolynomial &Other) const;

private:
  using Product = llvm::SmallVector<Reg, 3>;

  void add(const Product &Factors, uint64_t Times);
  uint64_t coefficientOf(const Product &Factors) const;

  /// The factors are sorted, and no coefficient is 0.
  std::map<Product, uint64_t> Terms;
};

} // namespace rure

#endif // RURE_LIB_ANALYSIS_INDEXPOLYNOMIAL_H
