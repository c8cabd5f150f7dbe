// What this process may use. In a container or a batch job that is less than the machine has.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace killick {

/// The processors that this process may run on, or as many as its CPU quota can keep busy.
std::size_t usable_processors();

/// In bytes: the machine's memory, or the limit that this process runs under if that is lower.
std::size_t usable_memory();

/// Makes this process's allocations fail beyond so many bytes, where the system allows such a
/// limit, and keeps a crash from leaving a dump or a dialogue. It is for a process that reads
/// strange files.
void confine_process(std::size_t bytes);

/// Throws Error if Windows would not replace a file, since it is read-only or open in Excel or the
/// like.
void check_not_held(const std::filesystem::path& path);

/// Puts a closed file in the target's place in one step. Throws Error, which calls the target
/// `name`.
void rename_over(const std::filesystem::path& source, const std::filesystem::path& target,
                 const std::string& name);

/// The instruction set that the hot loops use here: "portable", "avx2", "avx512" or "neon".
std::string_view simd_level();

}  // namespace killick
