#include "base/hashing.h"

#include <array>
#include <bit>
#include <cstring>

namespace killick {
namespace {

// Table i advances the remainder over a byte that is followed by i more.
constexpr auto kCrcTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit)
        remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0xedb88320U);
      table[byte] = remainder;
    }
  }
  return tables;
}();

}  // namespace

std::uint64_t xxh64(std::string_view bytes, std::uint64_t seed) {
  constexpr std::array<std::uint64_t, 5> kPrimes{0x9e3779b185ebca87U, 0xc2b2ae3d27d4eb4fU,
                                                 0x165667b19e3779f9U, 0x85ebca77c2b2ae63U,
                                                 0x27d4eb2f165667c5U};
  const std::uint64_t size = bytes.size();
  const auto take = [&](std::size_t count) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), count);
    bytes.remove_prefix(count);
    return value;
  };
  const auto round = [&](std::uint64_t lane, std::uint64_t input) {
    return std::rotl(lane + (input * kPrimes[1]), 31) * kPrimes[0];
  };
  std::uint64_t hash = seed + kPrimes[4];
  if (size >= 32) {
    std::array lanes{seed + kPrimes[0] + kPrimes[1], seed + kPrimes[1], seed, seed - kPrimes[0]};
    while (bytes.size() >= 32) {
      for (auto& lane : lanes) lane = round(lane, take(8));
    }
    hash = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) +
           std::rotl(lanes[3], 18);
    for (const auto lane : lanes) hash = ((hash ^ round(0, lane)) * kPrimes[0]) + kPrimes[3];
  }
  hash += size;
  while (bytes.size() >= 8)
    hash = (std::rotl(hash ^ round(0, take(8)), 27) * kPrimes[0]) + kPrimes[3];
  if (bytes.size() >= 4)
    hash = (std::rotl(hash ^ (take(4) * kPrimes[0]), 23) * kPrimes[1]) + kPrimes[2];
  while (!bytes.empty()) hash = std::rotl(hash ^ (take(1) * kPrimes[4]), 11) * kPrimes[0];
  hash = (hash ^ (hash >> 33U)) * kPrimes[1];
  hash = (hash ^ (hash >> 29U)) * kPrimes[2];
  return hash ^ (hash >> 32U);
}

std::uint32_t crc32(std::string_view bytes) {
  std::uint32_t remainder = 0xffffffffU;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::uint64_t group = 0;
    std::memcpy(&group, bytes.data(), 8);
    group ^= remainder;
    remainder = 0;
    for (std::size_t i = 0; i < 8; ++i) remainder ^= kCrcTables[7 - i][(group >> (8 * i)) & 0xffU];
  }
  for (const char byte : bytes) {
    remainder =
        (remainder >> 8U) ^ kCrcTables[0][(remainder ^ static_cast<unsigned char>(byte)) & 0xffU];
  }
  return ~remainder;
}

}  // namespace killick
