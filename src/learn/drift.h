#pragma once

#include <string>
#include <vector>

#include "killick/model.h"

namespace killick {

/// One for each theme that has none of its seeds among its leading words.
std::vector<std::string> drift_warnings(const Model& model);

}  // namespace killick
