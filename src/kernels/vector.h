// A SIMD vector as wide as the instruction set being compiled. Only loops.cpp may include this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(KILLICK_NEON)
#include <arm_neon.h>
#endif

namespace killick::kernels::KILLICK_LEVEL_NAMESPACE {

#ifdef __AVX512F__
constexpr std::size_t kLanes = 16;
#elif defined(__AVX2__)
constexpr std::size_t kLanes = 8;
#else
constexpr std::size_t kLanes = 4;
#endif

#if defined(__AVX512F__) || defined(KILLICK_NEON)
constexpr std::size_t kRegisters = 32;
#else
constexpr std::size_t kRegisters = 16;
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
#elif defined(KILLICK_NEON)
inline Floats max(Floats a, Floats b) { return vmaxnmq_f32(a, b); }
inline Floats min(Floats a, Floats b) { return vminnmq_f32(a, b); }
inline Floats rough_reciprocal(Floats x) {
  const float32x4_t estimate = vrecpeq_f32(x);  // It has 8 bits, and Newton's step doubles them.
  return estimate * vrecpsq_f32(x, estimate);
}
#else
inline Floats max(Floats a, Floats b) { return a > b ? a : b; }
inline Floats min(Floats a, Floats b) { return a < b ? a : b; }
inline Floats rough_reciprocal(Floats x) { return 1.0F / x; }
#endif

/// Lane i of the result is lane From(i) of a and b laid end to end.
template <auto From, std::size_t... Lane>
Floats shuffle_lanes(Floats a, Floats b, std::index_sequence<Lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, From(Lane)...);
#else
  return __builtin_shuffle(a, b, Ints{static_cast<std::int32_t>(From(Lane))...});
#endif
}
template <auto From>
Floats shuffle(Floats a, Floats b) {
  return shuffle_lanes<From>(a, b, std::make_index_sequence<kLanes>());
}

/// Adds lanes that are Step, 2 Step, 4 Step … apart, and leaves each sum in all of its lanes.
template <std::size_t Step = 1>
Floats sum_across(Floats x) {
  if constexpr (Step < kLanes) {
    return sum_across<2 * Step>(x + shuffle<[](std::size_t i) { return i ^ Step; }>(x, x));
  }
  return x;
}

inline float sum(Floats x) { return sum_across(x)[0]; }

/// The sums of four vectors, in every run of four lanes, for little more than the cost of two.
inline Floats sums(const Floats (&terms)[4]) {
  static constexpr auto kEven = [](std::size_t i) {
    return (i / 4 * 4) + (i % 4 / 2 * kLanes) + (i % 2 * 2);
  };
  static constexpr auto kOdd = [](std::size_t i) { return kEven(i) + 1; };
  const auto pair_up = [](Floats a, Floats b) {
    return shuffle<kEven>(a, b) + shuffle<kOdd>(a, b);
  };
  return sum_across<4>(pair_up(pair_up(terms[0], terms[1]), pair_up(terms[2], terms[3])));
}

/// Sets each of `parts` to one of the four values that `x` repeats.
inline void spread(Floats x, Floats (&parts)[4]) {
  parts[0] = shuffle<[](std::size_t i) { return i / 4 * 4; }>(x, x);
  parts[1] = shuffle<[](std::size_t i) { return (i / 4 * 4) + 1; }>(x, x);
  parts[2] = shuffle<[](std::size_t i) { return (i / 4 * 4) + 2; }>(x, x);
  parts[3] = shuffle<[](std::size_t i) { return (i / 4 * 4) + 3; }>(x, x);
}

inline Ints lane_numbers() {
  Ints numbers = {};
  for (std::size_t lane = 0; lane < kLanes; ++lane) numbers[lane] = static_cast<std::int32_t>(lane);
  return numbers;
}

/// Lane i of the result is lane from[i] of x, modulo the number of lanes.
inline Floats permute(Floats x, Ints from) {
#ifdef __AVX512F__
  return _mm512_maskz_permutexvar_ps(0xffff, reinterpret_cast<__m512i>(from), x);
#elif defined(__AVX2__)
  return _mm256_permutevar8x32_ps(x, reinterpret_cast<__m256i>(from));
#elif defined(KILLICK_NEON)
  const Ints bytes = ((from & 3) * 0x04040404) + 0x03020100;
  return reinterpret_cast<Floats>(
      vqtbl1q_u8(reinterpret_cast<uint8x16_t>(x), reinterpret_cast<uint8x16_t>(bytes)));
#else
  const Ints lanes = from & 3;
  return Floats{x[lanes[0]], x[lanes[1]], x[lanes[2]], x[lanes[3]]};
#endif
}

/// A bit for each lane in which a > b.
inline unsigned lanes_above(Floats a, Floats b) {
#ifdef __AVX512F__
  return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
#elif defined(__AVX2__)
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GT_OQ));
#elif defined(KILLICK_NEON)
  return vaddvq_u32(vcgtq_f32(a, b) & uint32x4_t{1, 2, 4, 8});
#else
  unsigned bits = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) bits |= (a[lane] > b[lane] ? 1U : 0U) << lane;
  return bits;
#endif
}

inline std::size_t count_of(unsigned lanes) {
  // These machines lack an instruction for it, or have one only in the vector unit.
  constexpr std::uint64_t kCountsByNibble = 0x4332'3221'3221'2110;
  return kLanes == 4 ? (kCountsByNibble >> (4 * lanes)) & 15U : __builtin_popcount(lanes);
}

/// Writes the given lanes one after another, and may write up to a whole vector.
inline void pack_lanes(Ints x, unsigned lanes, std::uint32_t* out) {
#ifdef __AVX512F__
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(lanes, reinterpret_cast<__m512i>(x)));
#else
  struct Orders {
    alignas(Ints) std::int32_t of[1U << kLanes][kLanes] = {};
    constexpr Orders() {
      for (unsigned bits = 0; bits < 1U << kLanes; ++bits) {
        for (unsigned lane = 0, next = 0; lane < kLanes; ++lane) {
          if (((bits >> lane) & 1U) != 0) of[bits][next++] = static_cast<std::int32_t>(lane);
        }
      }
    }
  };
  static constexpr Orders kOrders;
  const Floats packed = permute(from_bits(x), *reinterpret_cast<const Ints*>(kOrders.of[lanes]));
  __builtin_memcpy(out, &packed, sizeof packed);
#endif
}

constexpr unsigned kAllLanes = (1U << kLanes) - 1;

/// Undoes pack_lanes, and takes the other lanes from `rest`. It may read up to a whole vector.
inline Floats unpack_lanes(const float* packed, unsigned lanes, Floats rest) {
  Floats values;
  __builtin_memcpy(&values, packed, sizeof values);
#ifdef __AVX512F__
  return _mm512_mask_expand_ps(rest, lanes, values);
#else
  struct Places {
    alignas(Ints) std::int32_t of[1U << kLanes][kLanes] = {};
    constexpr Places() {
      for (unsigned bits = 0; bits < 1U << kLanes; ++bits) {
        std::int32_t next = 0;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
          of[bits][lane] = ((bits >> lane) & 1U) != 0 ? next++ : -1;
        }
      }
    }
  };
  static constexpr Places kPlaces;
  const Ints from = *reinterpret_cast<const Ints*>(kPlaces.of[lanes]);
  return from >= 0 ? permute(values, from) : rest;
#endif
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
