// Benjamini and Hochberg's (1995) adjustment. Among n tests, the one with the r-th least p-value
// gets the least of p n / r over its own rank and all higher ones.
#pragma once

#include <span>
#include <vector>

namespace killick {

/// A NaN is no test, and stays NaN.
std::vector<double> q_values(std::span<const double> p_values);

}  // namespace killick
