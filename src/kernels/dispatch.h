#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace killick::kernels {

/// The levels that this CPU can run, slowest first.
std::vector<const Kernels*> supported();

/// The fastest supported level, or the one that the variable KILLICK_SIMD names.
const Kernels& active();

}  // namespace killick::kernels
