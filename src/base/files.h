#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace killick {

/// Every failure throws Error, with the file's name and the system's reason.
class File {
 public:
  static File to_read(const std::filesystem::path& path);
  /// A temporary file, to write and read, that goes when it is closed.
  static File unnamed(const std::filesystem::path& folder);

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  void append(std::string_view bytes) const;

  /// Returns fewer bytes only at the end. With an offset, many threads may read at once.
  [[nodiscard]] std::size_t read(std::span<char> out,
                                 std::optional<std::uint64_t> offset = std::nullopt) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  friend void replace_file(const std::filesystem::path& path,
                           const std::function<void(const File&)>& write, bool flush);
  File(std::filesystem::path path, unsigned flags, unsigned mode);
  static File beside(const std::filesystem::path& path, unsigned mode);

  std::filesystem::path path_;
  int number_;
};

/// Stops after the first megabyte if `worth_reading` rejects that much. Throws Error.
std::string read_file(const std::filesystem::path& path,
                      bool (*worth_reading)(std::string_view) = nullptr);

/// Writes beside the target, flushes to disk and renames, so that a reader or a crash sees the old
/// file or the new one. An existing file keeps its permissions, and a link is followed. Throws
/// Error.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
/// Without the flush, a loss of power may leave a damaged file.
void replace_file(const std::filesystem::path& path, const std::function<void(const File&)>& write,
                  bool flush);

/// Yann Collet's XXH64. It is several times faster than the CRC, so it can check every pass.
std::uint64_t xxh64(std::string_view bytes, std::uint64_t seed = 0);

/// The CRC-32 of zlib and PNG.
std::uint32_t crc32(std::string_view bytes);

}  // namespace killick
