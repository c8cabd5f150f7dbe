#pragma once

#include <string>

namespace killick {

/// Throws Error unless a person's name for a topic can stand in a table's cell and be told from
/// the mark of no topic.
void check_topic_name(const std::string& name);

}  // namespace killick
