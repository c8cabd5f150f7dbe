// Hashing and random numbers that are the same with every compiler and standard library.
#pragma once

#include <cstdint>

namespace killick {

/// The SplitMix64 finaliser: a bijection in which every input bit affects every output bit.
constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// Maps a hash to the open interval (0, 1).
constexpr double unit_interval(std::uint64_t hash) {
  return (static_cast<double>(hash >> 12U) + 0.5) * 0x1p-52;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : counter_(mix(seed)) {}

  std::uint64_t bits() { return mix(counter_++); }
  double uniform() { return unit_interval(bits()); }

 private:
  std::uint64_t counter_;
};

}  // namespace killick
