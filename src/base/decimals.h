// Decimal numbers to and from text, whatever the locale. The standard's own functions for that are
// missing from the C++ library of most Macs.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace killick {

/// Nothing unless the whole text is a number that the type can hold.
template <class Whole>
std::optional<Whole> parse_whole(std::string_view text) {
  Whole value = 0;
  const char* const first = text.data();
  const char* const last = first + text.size();
  const auto [end, error] = std::from_chars(first, last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

/// Such as 12, -0.5 or 1e-3. Nothing unless the whole text is one, and a double can hold it.
std::optional<double> parse_decimal(std::string_view text);

/// Few digits that read back as the same number.
std::string decimal_text(double number);

}  // namespace killick
