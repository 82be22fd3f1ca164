// A value in a thread: a number, an offset into an object, or unknown.

#ifndef RURE_LIB_SIMULATION_DATUM_H
#define RURE_LIB_SIMULATION_DATUM_H

#include "rure/Program/KernelCode.h"

namespace rure {

using ObjectId = uint16_t;
inline constexpr ObjectId NoObject = 0, AnyObject = UINT16_MAX;

struct Datum {
  /// If it is not known, a hash of how it was computed: equal hashes stand for
  /// equal values.
  uint64_t Bits = 0;
  /// Not 0 if it is computed from a read of something that nothing set.
  uint32_t Undefined = 0;
  /// What it points into.
  ObjectId Object = NoObject;
  bool IsKnown : 1 = false;
  /// Its hash says nothing.
  bool IsVague : 1 = true;
  /// It is computed from a value of another thread's.
  bool IsExchanged : 1 = false;

  static Datum number(uint64_t Value, ObjectId Into = NoObject) {
    return {Value, 0, Into, true, false, false};
  }
  static Datum hashed(uint64_t Hash) {
    return {Hash, 0, NoObject, false, false, false};
  }
  static Datum vague(ObjectId Into = NoObject) { return {.Object = Into}; }

  bool isNumber() const { return IsKnown && Object == NoObject; }
  bool equals(const Datum &Other) const {
    return Bits == Other.Bits && Object == Other.Object &&
           IsKnown == Other.IsKnown && !IsVague && !Other.IsVague;
  }
  bool operator==(const Datum &) const = default;
};

inline ObjectId eitherObject(ObjectId A, ObjectId B) {
  return A == B || B == NoObject ? A : A == NoObject ? B : AnyObject;
}

/// An unknown function of both, which \p Tag tells from others.
inline Datum mix(const Datum &A, const Datum &B, uint64_t Tag) {
  // The multipliers of SplitMix64.
  uint64_t Hash = (A.Bits + A.Object + Tag) * 0xBF58476D1CE4E5B9;
  Hash = (Hash ^ Hash >> 31 ^ (B.Bits + B.Object)) * 0x94D049BB133111EB;
  return {Hash ^ Hash >> 29,
          A.Undefined ? A.Undefined : B.Undefined,
          eitherObject(A.Object, B.Object),
          false,
          A.IsVague || B.IsVague,
          A.IsExchanged || B.IsExchanged};
}

/// One or the other, by a condition that is unknown, and \p Undefined as that.
Datum join(const Datum &A, const Datum &B, uint32_t Undefined);

/// A binary operation or a conversion on numbers of \p From bits. Nothing where
/// it is undefined.
std::optional<uint64_t> compute(Op Kind, unsigned From, uint64_t A, uint64_t B);

/// The same where an operand is unknown or an address. The object that \p A
/// points into starts at a multiple of \p Alignment, or 0 if it may be null.
Datum computeInPart(Op Kind, unsigned From, const Datum &A, const Datum &B,
                    unsigned Alignment);

uint64_t compute(IntegerFunction Which, unsigned Bits, uint64_t A, uint64_t B);

} // namespace rure

#endif // RURE_LIB_SIMULATION_DATUM_H
