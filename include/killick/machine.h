// What this process may use. In a container or a batch job that is less than the machine has.
#pragma once

#include <cstddef>
#include <string_view>

namespace killick {

/// The processors that this process may run on, or as many as its CPU quota can keep busy.
std::size_t usable_processors();

/// In bytes: the machine's memory, or the limit that this process runs under if that is lower.
std::size_t usable_memory();

/// The instruction set that the hot loops use here: "portable", "avx2" or "avx512".
std::string_view simd_level();

}  // namespace killick
