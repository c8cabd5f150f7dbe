// The text that is left to be counted, for a host that cuts documents into passages or marks words
// in them. A TextCounter cleans what it is given by itself.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "killick/filters.h"

namespace killick {

struct CleanedText {
  /// Paragraphs stay apart by a blank line, and those of HTML become so. E-mail addresses and
  /// boilerplate are still there, because they are taken out of the words and not of the text.
  std::string text;
  /// For each byte, where it came from in the original, and then the original's size. They never
  /// decrease. All the bytes of a replacement, such as an entity's letter, have its start.
  std::vector<std::size_t> origins;
};

/// In time linear in the text, which is UTF-8.
CleanedText clean_text(std::string_view text, const Cleaning& cleaning);

}  // namespace killick
