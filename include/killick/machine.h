// What this process may use. In a container or a batch job that is less than the machine has.
#pragma once

#include <cstddef>

namespace killick {

/// The processors that this process may run on, or as many as its CPU quota can keep busy.
std::size_t usable_processors();

/// In bytes: the machine's memory, or the limit that this process runs under if that is lower.
std::size_t usable_memory();

}  // namespace killick
