#pragma once

#include <nanobind/nanobind.h>

namespace killick::python {

/// Adds KillickError to the module, and raises it for each Error, in Python's own keywords.
void bind_errors(nanobind::module_& m);

}  // namespace killick::python
