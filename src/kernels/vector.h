// A SIMD vector as wide as the instruction set being compiled. Only loops.cpp may include this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

#ifdef __AVX512F__
constexpr std::size_t kLanes = 16;
#elif defined(__AVX2__)
constexpr std::size_t kLanes = 8;
#else
constexpr std::size_t kLanes = 4;
#endif

using Floats [[gnu::vector_size(4 * kLanes), gnu::may_alias]] = float;
using Doubles [[gnu::vector_size(4 * kLanes), gnu::may_alias]] = double;
using Ints [[gnu::vector_size(4 * kLanes), gnu::may_alias]] = std::int32_t;
using Words [[gnu::vector_size(4 * kLanes), gnu::may_alias]] = std::uint32_t;

inline std::size_t vectors_in(std::size_t columns) { return (columns + kLanes - 1) / kLanes; }

inline Floats* vectors(float* row) { return reinterpret_cast<Floats*>(row); }
inline const Floats* vectors(const float* row) { return reinterpret_cast<const Floats*>(row); }
inline Doubles* vectors(double* row) { return reinterpret_cast<Doubles*>(row); }
inline const Doubles* vectors(const double* row) { return reinterpret_cast<const Doubles*>(row); }
inline Words* vectors(std::uint32_t* row) { return reinterpret_cast<Words*>(row); }

inline Floats splat(float x) { return x - Floats{}; }
inline Ints bits_of(Floats x) { return reinterpret_cast<Ints>(x); }
inline Floats from_bits(Ints x) { return reinterpret_cast<Floats>(x); }
inline Floats abs(Floats x) { return from_bits(bits_of(x) & INT32_MAX); }
inline Floats with_sign_of(Floats x, Floats sign) {
  return from_bits(bits_of(x) | (bits_of(sign) & INT32_MIN));
}

// rough_reciprocal is good to about 12 bits. The masked forms compile to the plain instructions,
// and keep GCC 12 from warning about the undefined operand in its own header.
#ifdef __AVX512F__
inline Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(0xffff, a, b); }
inline Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(0xffff, a, b); }
inline Floats rough_reciprocal(Floats x) { return _mm512_maskz_rcp14_ps(0xffff, x); }
#elif defined(__AVX2__)
inline Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats rough_reciprocal(Floats x) { return _mm256_rcp_ps(x); }
#else
inline Floats max(Floats a, Floats b) { return a > b ? a : b; }
inline Floats min(Floats a, Floats b) { return a < b ? a : b; }
inline Floats rough_reciprocal(Floats x) { return 1.0F / x; }
#endif

using Four [[gnu::vector_size(16)]] = float;

inline Four fold_to_four(Floats x) {
#ifdef __AVX512F__
  const auto half = __builtin_shufflevector(x, x, 0, 1, 2, 3, 4, 5, 6, 7) +
                    __builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15);
#else
  const Floats half = x;
#endif
#ifdef __AVX2__
  return __builtin_shufflevector(half, half, 0, 1, 2, 3) +
         __builtin_shufflevector(half, half, 4, 5, 6, 7);
#else
  return half;
#endif
}

inline float sum(Floats x) {
  Four four = fold_to_four(x);
  four += __builtin_shufflevector(four, four, 2, 3, 0, 1);
  return four[0] + four[1];
}

/// The sums of four vectors, for little more than the cost of two.
inline Four sums(Floats a, Floats b, Floats c, Floats d) {
  const auto pair_up = [](Four x, Four y) {
    return __builtin_shufflevector(x, y, 0, 2, 4, 6) + __builtin_shufflevector(x, y, 1, 3, 5, 7);
  };
  return pair_up(pair_up(fold_to_four(a), fold_to_four(b)),
                 pair_up(fold_to_four(c), fold_to_four(d)));
}

/// The natural logarithm of positive numbers, to about 1e-5.
inline Floats log(Floats x) {
  constexpr std::int32_t kRootOfHalf = 0x3f3504f3;
  const Ints exponent = (bits_of(x) - kRootOfHalf) >> 23;
  const Floats mantissa = from_bits(bits_of(x) - (exponent * 0x800000));
  const Floats z = (mantissa - 1.0F) / (mantissa + 1.0F);
  return (__builtin_convertvector(exponent, Floats) *
          std::numbers::ln2_v<float>)+(z * (2.0F + (z * z * (0.666666667F + (0.4F * z * z)))));
}

}  // namespace killick::kernels::KILLICK_LEVEL_NAMESPACE
