// A fit in which every topic is a theme has nowhere to put the documents' other subjects. If there
// are any, it learns one spare topic more than was asked for. The model keeps that as its first
// dropped topic, so that it shows k topics and what fits no theme is unassigned.
#pragma once

#include <cstdint>

#include "killick/model.h"

namespace killick {

/// The model must have no dropped topic yet. This is not listed among its edits.
inline void drop_as_spare(std::int64_t id, Model& model) {
  model.drop({id});
  model.edits.pop_back();
  model.has_spare_topic = true;
}

}  // namespace killick
