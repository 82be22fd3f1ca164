#include "IndexPolynomial.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rure {

void IndexPolynomial::add(const Product &Factors, uint64_t Times) {
  if ((Terms[Factors] += Times) == 0)
    Terms.erase(Factors);
}

uint64_t IndexPolynomial::coefficientOf(const Product &Factors) const {
  auto Found = Terms.find(Factors);
  return Found == Terms.end() ? 0 : Found->second;
}

IndexPolynomial IndexPolynomial::number(int64_t Value) {
  IndexPolynomial Made;
  Made.add({}, Value);
  return Made;
}

IndexPolynomial IndexPolynomial::factor(Reg Id) {
  IndexPolynomial Made;
  Made.add({Id}, 1);
  return Made;
}

IndexPolynomial IndexPolynomial::operator+(const IndexPolynomial &Other) const {
  IndexPolynomial Sum = *this;
  for (const auto &[Factors, Times] : Other.Terms)
    Sum.add(Factors, Times);
  return Sum;
}

IndexPolynomial IndexPolynomial::operator-(const IndexPolynomial &Other) const {
  return *this + Other.times(number(-1), 0);
}

IndexPolynomial IndexPolynomial::times(const IndexPolynomial &Other,
                                       uint64_t Extent) const {
  IndexPolynomial Made;
  for (const auto &[Left, LeftTimes] : Terms)
    for (const auto &[Right, RightTimes] : Other.Terms) {
      Product Factors = Left;
      Factors.append(Right);
      sort(Factors);
      uint64_t Times = LeftTimes * RightTimes;
      if (auto *Size = find(Factors, BlockSize);
          Extent != 0 && Size != Factors.end() &&
          (is_contained(Factors, Block) || is_contained(Factors, GridSize))) {
        Factors.erase(Size);
        Times *= Extent;
      }
      Made.add(Factors, Times);
    }
  return Made;
}

bool IndexPolynomial::has(Reg Factor) const {
  return any_of(make_first_range(Terms), [&](const Product &Factors) {
    return is_contained(Factors, Factor);
  });
}

bool IndexPolynomial::cannotWrap() const {
  constexpr uint64_t Small = 1 << 16;
  return all_of(Terms, [](const auto &Term) {
    const auto &[Factors, Times] = Term;
    return Times <= Small && (Factors.empty() || Factors.front() >= Thread);
  });
}

bool IndexPolynomial::needsOnlyGlobalIndex(uint64_t Extent) const {
  return all_of(make_first_range(Terms), [&](Product Factors) {
    if (Factors.empty() || Factors.back() < Thread)
      return true;
    if (Factors.back() > Block ||
        (Factors.size() > 1 && Factors.end()[-2] >= Thread))
      return false;
    Factors.back() = Thread;
    uint64_t OfThread = coefficientOf(Factors);
    Factors.back() = Block;
    return coefficientOf(Factors) == OfThread * Extent;
  });
}

std::optional<uint64_t>
IndexPolynomial::scaleOfGlobalIndex(uint64_t Extent) const {
  if (!cannotWrap() || !has(Thread) || !needsOnlyGlobalIndex(Extent))
    return std::nullopt;
  return coefficientOf({Thread});
}

bool IndexPolynomial::isInElementOf(const IndexPolynomial &Other) const {
  IndexPolynomial Apart = *this - Other;
  int64_t Bytes = Apart.coefficientOf({});
  return Apart == number(Bytes) &&
         (Bytes == 0 || uint64_t(std::abs(Bytes)) < coefficientOf({Thread}));
}

} // namespace rure
