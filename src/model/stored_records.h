// The topics' records as the model file lays them out, with an array for each field.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "killick/topic.h"

namespace killick {

struct StoredRecords {
  struct Group {
    std::vector<std::int64_t> ids;
    std::vector<std::string> names;
    std::vector<float> prior;
    std::vector<double> shares;
  };

  Group visible;
  Group hidden;
  std::vector<std::int64_t> anchors;                       // Of the visible topics.
  std::map<std::int64_t, std::vector<std::size_t>> seeds;  // By id.
  std::map<std::int64_t, std::int64_t> parents;            // By id.

  static StoredRecords from_records(const std::vector<Topic>& records);

  /// Throws Error if the arrays do not agree with each other.
  [[nodiscard]] std::vector<Topic> to_records() const;
};

}  // namespace killick
