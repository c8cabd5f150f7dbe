#pragma once

#include <nanobind/nanobind.h>

namespace killick::python {

void bind_effects(nanobind::module_& m);

}  // namespace killick::python
