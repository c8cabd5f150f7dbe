// Reading and replacing whole files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/system.h"

namespace killick {

/// A file to write and read, which goes when it is closed. An empty folder means the system's
/// temporary one.
File unnamed_file(const std::filesystem::path& folder);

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

}  // namespace killick
