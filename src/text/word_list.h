#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/interner.h"

namespace killick {

/// Distinct strings, and how often each occurs.
struct WordList {
  Interner words;
  std::vector<double> tokens;

  std::uint32_t add(std::string_view word, double times);

  /// Returns their ids.
  std::vector<std::uint32_t> add(std::span<const std::string_view> more,
                                 std::span<const double> times);

  [[nodiscard]] std::string pack() const;
  static WordList unpack(std::string_view bytes);
};

/// Calls visit(word, tokens) for each word of a packed list, in order.
using WordVisit = std::function<void(std::string_view, double)>;
void for_each_packed(std::string_view bytes, const WordVisit& visit);

/// Adds up the words that `source` visits, `listed` in all, and keeps those above the lowest count
/// that leaves at most `most`. It is exact, and reads the source as often as that memory requires.
WordList commonest_words(const std::function<void(const WordVisit&)>& source, std::size_t listed,
                         std::size_t most);

}  // namespace killick
