// A model records how it was fitted, so that a refit, an update or a test of its stability can work
// the same way.
#pragma once

#include "killick/fit.h"
#include "killick/model.h"

namespace killick {

/// Writes those options that decide the topics into the model's settings.
void record_options(const FitOptions& options, Model& model);

/// The options that the model was fitted with. The number of topics is the one before any edit, and
/// the themes have their present names. Whatever the model did not record has its default.
FitOptions recorded_options(const Model& model);

}  // namespace killick
