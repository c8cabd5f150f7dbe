// What killick needs from the operating system beyond the standard library. Only system_posix.cpp
// and system_windows.cpp call it, and they also define a few functions of killick/machine.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "killick/machine.h"

namespace killick {

/// An open file. Every failure throws Error, with the file's name and the system's reason.
class File {
 public:
  /// Windows and macOS read and write under 2 GB at a time.
  static constexpr std::size_t kMostBytesInCall = std::size_t{1} << 30U;

  static File to_read(const std::filesystem::path& path);
  /// Makes a file to write and read, where there is none yet. Messages call it `name`.
  static File create(const std::filesystem::path& location, std::filesystem::perms permissions,
                     std::string name);
  /// The same for a file that no one else can open, and that goes when it is closed.
  static File create_unnamed(const std::filesystem::path& location, std::string name);

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  void append(std::string_view bytes) const;

  /// Returns when what was appended is on the disk.
  void flush() const;

  /// Returns fewer bytes only at the end. With an offset, many threads may read at once.
  [[nodiscard]] std::size_t read(std::span<char> out,
                                 std::optional<std::uint64_t> offset = std::nullopt) const;

  /// What messages call the file.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
#ifdef _WIN32
  using Handle = void*;
#else
  using Handle = int;
#endif

  File(std::string name, Handle handle);

  std::string name_;
  Handle handle_;
};

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;

/// Zeroed memory that starts on a page, and takes its pages as they are first used. Throws
/// std::bad_alloc.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes) noexcept;

/// Gives the heap's unused pages back to the system, where the allocator would keep them.
void trim_heap() noexcept;

/// These two do not know of a container's quotas; control_groups.h does.
std::size_t allowed_processors();
std::size_t installed_memory();

}  // namespace killick
