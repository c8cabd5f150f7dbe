#include "base/files.h"

#include <optional>
#include <random>
#include <system_error>

#include "base/paths.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms kAsUmaskAllows{0666};

fs::path temporary_path_in(const fs::path& folder) {
  return folder / (".killick-" + std::to_string(std::random_device()()) + ".tmp");
}

}  // namespace

File unnamed_file(const fs::path& folder) {
  const fs::path place = folder.empty() ? fs::temp_directory_path() : fs::absolute(folder);
  return File::create_unnamed(temporary_path_in(place), "a temporary file in " + utf8(place));
}

std::string read_file(const fs::path& path, bool (*worth_reading)(std::string_view)) {
  const File file = File::to_read(path);
  std::string bytes;
  std::string chunk(std::size_t{1} << 20U, '\0');
  while (bytes.size() < chunk.size() || worth_reading == nullptr || worth_reading(bytes)) {
    const std::size_t got = file.read(chunk);
    if (got == 0) break;
    bytes.append(chunk, 0, got);
    // Growing by doubling would touch twice the memory.
    if (bytes.size() == 2 * chunk.size() && fs::is_regular_file(path))
      bytes.reserve(fs::file_size(path));
  }
  return bytes;
}

void replace_file(const fs::path& path, const std::function<void(const File&)>& write, bool flush) {
  std::error_code ignored;
  const fs::file_status existing = fs::status(path, ignored);
  const bool exists = fs::exists(existing);
  if (exists && !fs::is_regular_file(existing)) {
    throw file_error("write", utf8(path), "it is not a regular file");
  }
  const fs::path target = exists ? fs::canonical(path) : path;
  const fs::path temporary = temporary_path_in(target.parent_path());
  const fs::perms permissions = exists ? existing.permissions() & fs::perms::all : kAsUmaskAllows;
  std::optional<File> file = File::create(temporary, permissions, utf8(path));
  // This undoes the umask, where the file system has permissions.
  if (exists) fs::permissions(temporary, permissions, ignored);
  try {
    write(*file);
    if (flush) file->flush();
    file.reset();
    rename_over(temporary, target, utf8(path));
  } catch (...) {
    file.reset();
    // Windows removes no read-only file.
    fs::permissions(temporary, fs::perms::owner_write, fs::perm_options::add, ignored);
    fs::remove(temporary, ignored);
    throw;
  }
}

void replace_file(const fs::path& path, std::string_view bytes) {
  replace_file(path, [&](const File& file) { file.append(bytes); }, /*flush=*/true);
}

}  // namespace killick
