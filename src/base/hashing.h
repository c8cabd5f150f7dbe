// Checksums. Stored files hold their values, so neither may ever change.
#pragma once

#include <cstdint>
#include <string_view>

namespace killick {

/// Yann Collet's XXH64. It is several times faster than the CRC, so it can check every pass.
std::uint64_t xxh64(std::string_view bytes, std::uint64_t seed = 0);

/// The CRC-32 of zlib and PNG.
std::uint32_t crc32(std::string_view bytes);

}  // namespace killick
