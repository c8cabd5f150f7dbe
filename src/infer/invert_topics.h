#pragma once

#include <span>

#include "killick/inverse.h"
#include "killick/topic.h"

namespace killick {

/// What `invert` does for a model's visible topics, for any matrix of topics. The records name its
/// columns in messages.
Inverse invert_topics(const Matrix& topics, std::span<const Topic> records,
                      const InverseOptions& options, Workers& workers);

}  // namespace killick
