#pragma once

#include <cstddef>

#include "killick/options.h"
#include "killick/preparation.h"

namespace killick {

/// What learning with these options takes, if the caller holds `extra` more tables of words ×
/// topics all along.
Demand memory_demand(const FitOptions& options, std::size_t columns, std::size_t threads,
                     std::size_t extra = 0);

}  // namespace killick
