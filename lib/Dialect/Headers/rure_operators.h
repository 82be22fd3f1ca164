// Given "operator%(int, Div)" and a Div that converts to int, the standard
// finds "long % Div" ambiguous with the built-in operator, and nvcc takes the
// user's. These templates match better than both, and call the user's. One
// becomes visible in a namespace only once that declares such an operator.

#pragma once
#pragma clang system_header

namespace __rure_operators {

// It converts to a number, and so not on to a class.
template <class _T> struct __number {
  _T __value;
  __host__ __device__ constexpr operator _T() const { return __value; }
};

template <bool> struct __only_if {};
template <> struct __only_if<true> {
  typedef int __type;
};

#define __RURE_MIXED(__n, __c)                                                 \
  template <                                                                   \
      class _A, class _B,                                                      \
      typename __only_if<__is_arithmetic(__n) && __is_class(__c)>::__type = 0> \
  __host__ __device__ constexpr auto

#define __RURE_PREFER_USERS(__op)                                              \
  __RURE_MIXED(_A, _B)                                                         \
  operator __op(_A __a, const _B &__b)                                         \
      ->decltype(operator __op(__number<_A>{__a}, __b)) {                      \
    return operator __op(__number<_A>{__a}, __b);                              \
  }                                                                            \
  __RURE_MIXED(_B, _A)                                                         \
  operator __op(const _A &__a, _B __b)                                         \
      ->decltype(operator __op(__a, __number<_B>{__b})) {                      \
    return operator __op(__a, __number<_B>{__b});                              \
  }

__RURE_PREFER_USERS(+)
__RURE_PREFER_USERS(-)
__RURE_PREFER_USERS(*)
__RURE_PREFER_USERS(/)
__RURE_PREFER_USERS(%)

#undef __RURE_MIXED
#undef __RURE_PREFER_USERS

} // namespace __rure_operators
