#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace killick {

/// Stops after the first megabyte if `worth_reading` rejects that much. Throws Error.
std::string read_file(const std::filesystem::path& path,
                      bool (*worth_reading)(std::string_view) = nullptr);

/// Writes beside the target, flushes to disk and renames, so that a reader or a crash sees the old
/// file or the new one. An existing file keeps its permissions, and a link is followed. Throws
/// Error.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// The CRC-32 of zlib and PNG.
std::uint32_t crc32(std::string_view bytes);

}  // namespace killick
