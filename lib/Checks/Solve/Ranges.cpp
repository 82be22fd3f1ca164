#include "Ranges.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace rure {
namespace {

/// Unsigned, and inclusive. A truth value has one bit.
struct Range {
  uint64_t Low = 0, High = 0;

  bool isFixed() const { return Low == High; }
  bool isTrue() const { return Low != 0; }
  bool isFalse() const { return High == 0; }
};

__extension__ using Wide = unsigned __int128;

Range any(unsigned Bits) { return {0, llvm::maxUIntN(Bits)}; }

/// Exact bounds, cut to \p Bits. They survive only if both wrap alike.
Range wrapped(Wide Low, Wide High, unsigned Bits) {
  uint64_t Mask = llvm::maxUIntN(Bits);
  return Low >> Bits == High >> Bits
             ? Range{uint64_t(Low) & Mask, uint64_t(High) & Mask}
             : any(Bits);
}

Range atMost(Range A, Range B) { return {A.High <= B.Low, A.Low <= B.High}; }

/// Moves the signed order onto the unsigned one.
Range biased(Range A, unsigned Bits) {
  Wide Half = Wide(1) << (Bits - 1);
  return wrapped(A.Low + Half, A.High + Half, Bits);
}

bool isNonNegative(Range A, unsigned Bits) { return A.High >> (Bits - 1) == 0; }

Range product(Range A, Range B, unsigned Bits) {
  // A negative factor is how Z3 writes a subtraction.
  if (A.isFixed() && !isNonNegative(A, Bits)) {
    Wide Factor = (Wide(1) << Bits) - A.Low, Base = Factor << Bits;
    return wrapped(Base - Factor * B.High, Base - Factor * B.Low, Bits);
  }
  return wrapped(Wide(A.Low) * B.Low, Wide(A.High) * B.High, Bits);
}

Range remainder(Range A, Range B) {
  if (B.isFixed() && A.Low / B.Low == A.High / B.Low)
    return {A.Low % B.Low, A.High % B.Low};
  return {0, std::min(A.High, B.High - 1)};
}

/// \p Bits is the width of \p A, and \p RightBits that of \p B.
Range combine(Z3_decl_kind Kind, Range A, Range B, unsigned Bits,
              unsigned RightBits) {
  bool IsUnsigned = isNonNegative(A, Bits) && isNonNegative(B, RightBits);
  bool AreFixed = A.isFixed() && B.isFixed();
  switch (Kind) {
  case Z3_OP_AND:
    return {A.Low & B.Low, A.High & B.High};
  case Z3_OP_OR:
    return {A.Low | B.Low, A.High | B.High};
  case Z3_OP_EQ:
    return {AreFixed && A.Low == B.Low, A.Low <= B.High && B.Low <= A.High};
  case Z3_OP_ULEQ:
    return atMost(A, B);
  case Z3_OP_SLEQ:
    return atMost(biased(A, Bits), biased(B, Bits));
  case Z3_OP_BADD:
    return wrapped(Wide(A.Low) + B.Low, Wide(A.High) + B.High, Bits);
  case Z3_OP_BMUL:
    return product(A, B, Bits);
  case Z3_OP_CONCAT:
    return {A.Low << RightBits | B.Low, A.High << RightBits | B.High};
  case Z3_OP_BOR:
    return AreFixed ? Range{A.Low | B.Low, A.Low | B.Low}
                    : Range{std::max(A.Low, B.Low),
                            llvm::maxUIntN(llvm::bit_width(A.High | B.High))};
  case Z3_OP_BASHR:
  case Z3_OP_BLSHR:
    return (IsUnsigned || Kind == Z3_OP_BLSHR) && B.High < Bits
               ? Range{A.Low >> B.High, A.High >> B.Low}
               : any(Bits);
  case Z3_OP_BSHL:
    return B.High < Bits
               ? wrapped(Wide(A.Low) << B.Low, Wide(A.High) << B.High, Bits)
               : any(Bits);
  case Z3_OP_BSDIV_I:
  case Z3_OP_BUDIV_I:
    return (IsUnsigned || Kind == Z3_OP_BUDIV_I) && B.Low != 0
               ? Range{A.Low / B.High, A.High / B.Low}
               : any(Bits);
  case Z3_OP_BSREM_I:
  case Z3_OP_BUREM_I:
    return (IsUnsigned || Kind == Z3_OP_BUREM_I) && B.Low != 0 ? remainder(A, B)
                                                               : any(Bits);
  default:
    return any(64);
  }
}

class Refuter {
public:
  explicit Refuter(const z3::expr &Condition) { add(Condition); }

  /// Whether the condition is false throughout the unknowns' present ranges.
  bool refutes() {
    if (!IsNarrow || StepsLeft < Nodes.size())
      return false;
    StepsLeft -= Nodes.size();
    for (Node &Each : Nodes)
      if (!Each.Operands.empty())
        Each.Value = evaluate(Each);
    if (Nodes.back().Value.isFixed())
      return Nodes.back().Value.isFalse();
    std::optional<unsigned> Split = chooseUnknown();
    if (!Split)
      return false;
    Range &Value = Nodes[*Split].Value;
    const Range Whole = Value;
    uint64_t Middle = middleOf(Whole);
    Value = {Whole.Low, Middle};
    bool Refuted = refutes();
    Value = {Middle + 1, Whole.High};
    Refuted = Refuted && refutes();
    Value = Whole;
    return Refuted;
  }

private:
  struct Node {
    Z3_decl_kind Kind;
    unsigned Bits;
    Range Value;
    llvm::SmallVector<unsigned, 3> Operands = {};
    /// The lowest bit of an extract.
    unsigned Shift = 0;
  };

  /// Sizes are mostly small, so a range is first halved by its count of bits.
  static uint64_t middleOf(Range Whole) {
    unsigned Least = llvm::bit_width(Whole.Low),
             Most = llvm::bit_width(Whole.High);
    return Least == Most ? Whole.Low + (Whole.High - Whole.Low) / 2
                         : llvm::maxUIntN((Least + Most) / 2);
  }

  unsigned add(const z3::expr &T) {
    if (auto Known = Indexes.find(T.id()); Known != Indexes.end())
      return Known->second;
    unsigned Bits = T.is_bool() ? 1 : T.get_sort().bv_size();
    IsNarrow &= Bits <= 64;
    if (!IsNarrow)
      return 0;
    Node Made{T.decl().decl_kind(), Bits, any(Bits)};
    if (T.is_numeral() || T.is_true() || T.is_false())
      Made.Value.Low = Made.Value.High =
          T.is_bool() ? T.is_true() : T.get_numeral_uint64();
    if (Made.Kind == Z3_OP_EXTRACT)
      Made.Shift = T.lo();
    for (unsigned I = 0; I != T.num_args(); ++I)
      Made.Operands.push_back(add(T.arg(I)));
    Nodes.push_back(std::move(Made));
    return Indexes[T.id()] = Nodes.size() - 1;
  }

  Range evaluate(const Node &Of) const {
    auto Operand = [&](unsigned I) { return Nodes[Of.Operands[I]].Value; };
    Range A = Operand(0);
    uint64_t Ones = llvm::maxUIntN(Of.Bits);
    switch (Of.Kind) {
    case Z3_OP_NOT:
    case Z3_OP_BNOT:
      return {Ones - A.High, Ones - A.Low};
    case Z3_OP_EXTRACT:
      return wrapped(A.Low >> Of.Shift, A.High >> Of.Shift, Of.Bits);
    case Z3_OP_ITE:
      if (A.isFixed())
        return Operand(A.isTrue() ? 1 : 2);
      return {std::min(Operand(1).Low, Operand(2).Low),
              std::max(Operand(1).High, Operand(2).High)};
    default:
      break;
    }
    if (Of.Operands.size() == 1)
      return any(Of.Bits);
    unsigned Bits = Nodes[Of.Operands[0]].Bits;
    for (unsigned Next : llvm::drop_begin(Of.Operands)) {
      A = combine(Of.Kind, A, Nodes[Next].Value, Bits, Nodes[Next].Bits);
      if (A.High > Ones)
        return any(Of.Bits);
    }
    return A;
  }

  /// Among those that the outcome still depends on: a truth value, or else the
  /// one whose range spans the most.
  std::optional<unsigned> chooseUnknown() const {
    std::vector<bool> Matters(Nodes.size());
    Matters.back() = true;
    auto Rank = [&](unsigned Index) {
      const Node &Each = Nodes[Index];
      return std::pair(Each.Bits == 1, Each.Value.High - Each.Value.Low);
    };
    std::optional<unsigned> Best;
    for (unsigned Index = Nodes.size(); Index-- != 0;) {
      const Node &Each = Nodes[Index];
      if (!Matters[Index] || Each.Value.isFixed())
        continue;
      if (Each.Operands.empty() && (!Best || Rank(Index) > Rank(*Best)))
        Best = Index;
      if (Each.Kind == Z3_OP_ITE && Nodes[Each.Operands[0]].Value.isFixed())
        Matters[Each.Operands[Nodes[Each.Operands[0]].Value.isTrue() ? 1 : 2]] =
            true;
      else
        for (unsigned Operand : Each.Operands)
          Matters[Operand] = true;
    }
    return Best;
  }

  /// Operands first.
  std::vector<Node> Nodes;
  llvm::DenseMap<unsigned, unsigned> Indexes;
  bool IsNarrow = true;
  /// In nodes: about three milliseconds.
  size_t StepsLeft = 300000;
};

} // namespace

bool isRefutedByRanges(const z3::expr &Condition) {
  return Refuter(Condition).refutes();
}

} // namespace rure
