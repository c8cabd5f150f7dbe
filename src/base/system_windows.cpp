#ifdef _WIN32

#include "base/system.h"

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <algorithm>
#include <bit>
#include <new>
#include <thread>
#include <utility>

#include "base/paths.h"

namespace killick {
namespace {

namespace fs = std::filesystem;

// Others may read, replace or delete an open file, as they may on other systems.
constexpr DWORD kShared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::uint64_t kEndOfFile = UINT64_MAX;

// The portable wording, since the system's own is not UTF-8.
std::string reason_for(DWORD code) {
  if (code == ERROR_SHARING_VIOLATION) return "another program has it open; close it there";
  const std::error_code error(static_cast<int>(code), std::system_category());
  const std::error_condition portable = error.default_error_condition();
  return portable.category() == std::generic_category() ? portable.message()
                                                        : "Windows error " + std::to_string(code);
}

[[noreturn]] void fail(std::string_view verb, const std::string& name) {
  throw file_error(verb, name, reason_for(::GetLastError()));
}

HANDLE open_file(const fs::path& path, DWORD access, DWORD disposition, DWORD flags) {
  return ::CreateFileW(path.c_str(), access, kShared, nullptr, disposition, flags, nullptr);
}

OVERLAPPED position_at(std::uint64_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return position;
}

DWORD size_of_call(std::size_t bytes) {
  return static_cast<DWORD>(std::min(bytes, File::kMostBytesInCall));
}

}  // namespace

File::File(std::string name, Handle handle) : name_(std::move(name)), handle_(handle) {}

File::File(File&& other) noexcept
    : name_(std::move(other.name_)), handle_(std::exchange(other.handle_, INVALID_HANDLE_VALUE)) {}

File::~File() {
  if (handle_ != INVALID_HANDLE_VALUE) ::CloseHandle(handle_);
}

File File::to_read(const fs::path& path) {
  std::string name = utf8(path);
  HANDLE handle = open_file(path, GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL);
  if (handle == INVALID_HANDLE_VALUE) fail("read", name);
  return {std::move(name), handle};
}

// Here a file takes its permissions from its folder.
File File::create(const fs::path& location, fs::perms /*permissions*/, std::string name) {
  HANDLE handle =
      open_file(location, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
  if (handle == INVALID_HANDLE_VALUE) fail("write", name);
  return {std::move(name), handle};
}

File File::create_unnamed(const fs::path& location, std::string name) {
  HANDLE handle =
      ::CreateFileW(location.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                    FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (handle == INVALID_HANDLE_VALUE) fail("write", name);
  return {std::move(name), handle};
}

void File::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    OVERLAPPED end = position_at(kEndOfFile);  // A read at an offset moves the file's own position.
    DWORD written = 0;
    if (::WriteFile(handle_, bytes.data(), size_of_call(bytes.size()), &written, &end) == 0) {
      fail("write", name_);
    }
    bytes.remove_prefix(written);
  }
}

void File::flush() const {
  if (::FlushFileBuffers(handle_) == 0) fail("write", name_);
}

std::size_t File::read(std::span<char> out, std::optional<std::uint64_t> offset) const {
  std::size_t done = 0;
  while (done < out.size()) {
    OVERLAPPED position = position_at(offset.value_or(0) + done);
    DWORD got = 0;
    const bool has_failed = ::ReadFile(handle_, &out[done], size_of_call(out.size() - done), &got,
                                       offset ? &position : nullptr) == 0;
    if (has_failed && ::GetLastError() != ERROR_HANDLE_EOF) fail("read", name_);
    if (got == 0) break;
    done += got;
  }
  return done;
}

void check_not_held(const fs::path& path) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0) {
    throw file_error("write", utf8(path), "it is read-only");
  }
  HANDLE handle = open_file(path, DELETE, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL);
  if (handle != INVALID_HANDLE_VALUE) {
    ::CloseHandle(handle);
  } else if (const DWORD code = ::GetLastError(); code == ERROR_SHARING_VIOLATION) {
    throw file_error("write", utf8(path), reason_for(code));
  }
}

// A virus scanner or an indexer holds each new file for a moment.
void rename_over(const fs::path& source, const fs::path& target, const std::string& name) {
  constexpr int kTries = 20;
  constexpr DWORD kMillisecondsBetween = 50;
  for (int tried = 1; ::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) == 0;
       ++tried) {
    const DWORD code = ::GetLastError();
    if (tried == kTries || (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION)) {
      check_not_held(target);
      throw file_error("write", name, reason_for(code));
    }
    ::Sleep(kMillisecondsBetween);
  }
}

void* map_pages(std::size_t bytes) {
  void* const memory = ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void unmap_pages(void* memory, std::size_t /*bytes*/) noexcept {
  ::VirtualFree(memory, 0, MEM_RELEASE);
}

void confine_process(std::size_t bytes) {
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.ProcessMemoryLimit = bytes;
  HANDLE job = ::CreateJobObjectW(nullptr, nullptr);  // It lasts as long as the process.
  ::SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  ::AssignProcessToJobObject(job, ::GetCurrentProcess());
}

void trim_heap() noexcept {}

std::size_t allowed_processors() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  const bool is_confined =
      ::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all) != 0 && allowed != all;
  return std::max(1U, is_confined ? static_cast<unsigned>(std::popcount(allowed))
                                  : std::thread::hardware_concurrency());
}

std::size_t installed_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  ::GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

}  // namespace killick

#endif
