#include "Datum.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace rure {

Datum join(const Datum &A, const Datum &B, uint32_t Undefined) {
  Datum Either = A;
  if (!A.equals(B)) {
    Either = Datum::vague(eitherObject(A.Object, B.Object));
    Either.Undefined = Undefined;
  }
  if (!Either.Undefined || A.equals(B))
    Either.Undefined = B.Undefined ? A.Undefined : 0;
  Either.IsExchanged = A.IsExchanged || B.IsExchanged;
  return Either;
}

std::optional<uint64_t> compute(Op Kind, unsigned From, uint64_t A,
                                uint64_t B) {
  int64_t SignedA = SignExtend64(A, From), SignedB = SignExtend64(B, From);
  switch (Kind) {
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return A * B;
  case Op::UDiv:
  case Op::URem:
    if (B == 0)
      return std::nullopt;
    return Kind == Op::UDiv ? A / B : A % B;
  case Op::SDiv:
  case Op::SRem:
    if (B == 0 || (SignedB == -1 && SignedA == minIntN(From)))
      return std::nullopt;
    return Kind == Op::SDiv ? SignedA / SignedB : SignedA % SignedB;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (B >= From)
      return std::nullopt;
    return Kind == Op::Shl ? A << B : Kind == Op::LShr ? A >> B : SignedA >> B;
  case Op::And:
    return A & B;
  case Op::Or:
    return A | B;
  case Op::Xor:
    return A ^ B;
  case Op::SExt:
    return SignedA;
  case Op::Equal:
    return A == B;
  case Op::ULess:
    return A < B;
  case Op::SLess:
    return SignedA < SignedB;
  default:
    return A;
  }
}

/// What follows from the offsets alone, wherever the object is.
static std::optional<Datum>
computeOnAddress(Op Kind, const Datum &A, const Datum &B, unsigned Alignment) {
  if (A.Object == B.Object && (isComparison(Kind) || Kind == Op::Sub))
    return Datum::number(
        *compute(Kind == Op::ULess ? Op::SLess : Kind, 64, A.Bits, B.Bits));
  if (!B.isNumber())
    return std::nullopt;
  if (Kind == Op::Add || Kind == Op::Sub ||
      (Kind == Op::And && ~B.Bits < Alignment))
    return Datum::number(*compute(Kind, 64, A.Bits, B.Bits), A.Object);
  if (Kind == Op::And && B.Bits < Alignment)
    return Datum::number(A.Bits & B.Bits);
  if (Kind == Op::URem && isPowerOf2_64(B.Bits) && B.Bits <= Alignment)
    return Datum::number(A.Bits % B.Bits);
  if (Kind == Op::Equal && B.Bits == 0 && Alignment != 0)
    return Datum::number(0);
  return std::nullopt;
}

Datum computeInPart(Op Kind, unsigned From, const Datum &A, const Datum &B,
                    unsigned Alignment) {
  if (A.IsKnown && B.IsKnown && From == 64)
    if (std::optional<Datum> Exact = computeOnAddress(Kind, A, B, Alignment))
      return *Exact;
  for (const Datum *Side : {&A, &B})
    if (Side->isNumber() &&
        (Kind == Op::Or
             ? Side->Bits == maxUIntN(From)
             : Side->Bits == 0 && (Kind == Op::And || Kind == Op::Mul)))
      return *Side;
  Datum Result = mix(A, B, unsigned(Kind));
  if (isComparison(Kind) || (Kind == Op::Sub && A.Object == B.Object))
    Result.Object = NoObject;
  // Which of the bits were never set is not followed.
  if ((Kind >= Op::Shl && Kind <= Op::Or) || Kind == Op::Trunc)
    Result.Undefined = 0;
  return Result;
}

uint64_t compute(IntegerFunction Which, unsigned Bits, uint64_t A, uint64_t B) {
  switch (Which) {
  case IntegerFunction::Ones:
    return popcount(A);
  case IntegerFunction::LeadingZeros:
    return Bits - bit_width(A);
  case IntegerFunction::TrailingZeros:
    return std::min<unsigned>(Bits, countr_zero(A));
  case IntegerFunction::Reverse:
    return reverseBits(A) >> (64 - Bits);
  case IntegerFunction::High:
    return A * B >> Bits;
  }
  llvm_unreachable("not an integer function");
}

} // namespace rure
