#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace killick {

/// How much memory a job may take, and where the rest goes. No result depends on it.
struct Storage {
  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max() / 16;

  std::size_t memory = kUnlimited;  // In bytes.
  std::size_t reserved = 0;         // Of that, what the caller needs for itself.
  /// For temporary files, which have no name and go when the process does. If empty, the system's.
  // NOLINTNEXTLINE(readability-redundant-member-init): callers may then leave it out unwarned.
  std::filesystem::path folder = {};

  /// What one store of documents keeps in memory before it goes on to disk.
  [[nodiscard]] std::size_t for_one_store() const;

  /// What is left beside a store and so many bytes. Throws Error, with the memory that the job
  /// needs, if nothing is.
  [[nodiscard]] std::size_t left_after(double bytes) const;
};

}  // namespace killick
