#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace killick {

/// Numbered strings of bytes. They stay in memory up to an allowance, and the rest go to a
/// temporary file. What comes from a disk is checked at every reading.
class Blobs {
 public:
  Blobs(std::size_t allowance, std::filesystem::path folder)
      : allowance_(allowance), folder_(std::move(folder)) {}
  Blobs(Blobs&&) = default;
  Blobs& operator=(Blobs&&) = delete;
  ~Blobs();

  [[nodiscard]] std::size_t size() const { return blobs_.size(); }

  /// Returns its number.
  std::size_t add(std::string bytes);

  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
  };
  /// Adds a part of a file that exists already.
  void refer_to(const std::filesystem::path& path, const Place& place);

  /// The bytes, which may be put in `buffer`. Many threads may ask at once. Throws Error.
  std::string_view get(std::size_t number, std::string& buffer) const;

 private:
  static constexpr int kInMemory = -1;
  static constexpr int kTemporary = -2;

  struct Blob {
    int file = kInMemory;
    std::string bytes;
    Place place;
  };

  std::size_t allowance_;
  std::filesystem::path folder_;
  std::vector<Blob> blobs_;
  std::vector<std::filesystem::path> paths_;
  std::optional<File> temporary_;
  std::uint64_t written_ = 0;
  std::size_t held_ = 0;
};

}  // namespace killick
