#include "base/decimals.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/ascii.h"

namespace killick {
namespace {

// A double holds both such a whole number and such a power of ten exactly, so their product or
// quotient is rounded only once (Clinger 1990).
constexpr std::size_t kExactDigits = 15;
constexpr std::int64_t kExactPowers = 22;

double scaled(const std::string& digits, std::int64_t exponent) {
  if (digits.size() > kExactDigits || std::abs(exponent) > kExactPowers) {
    // Only the decimal mark depends on the locale, and this has none.
    return std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
  }
  double power = 1;
  for (std::int64_t i = 0; i < std::abs(exponent); ++i) power *= 10;
  const auto whole = static_cast<double>(parse_whole<std::uint64_t>(digits).value_or(0));
  return exponent < 0 ? whole / power : whole * power;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  std::int64_t exponent = 0;
  const auto is_mark = [](char c) { return c == 'e' || c == 'E'; };
  if (const std::size_t mark = std::ranges::find_if(text, is_mark) - text.begin();
      mark < text.size()) {
    std::string_view power = text.substr(mark + 1);
    if (power.size() > 1 && power[0] == '+' && is_digit(power[1])) power.remove_prefix(1);
    const auto given = parse_whole<std::int32_t>(power);
    if (!given) return std::nullopt;
    exponent = *given;
    text = text.substr(0, mark);
  }
  const std::size_t point = text.find('.');
  std::string digits(text.substr(0, point));
  if (point != std::string_view::npos) {
    digits += text.substr(point + 1);
    exponent -= static_cast<std::int64_t>(text.size() - point - 1);
  }
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  const double value = scaled(digits, exponent);
  if (std::isinf(value)) return std::nullopt;
  return is_negative ? -value : value;
}

std::string decimal_text(double number) {
  if (!std::isfinite(number)) return std::to_string(number);
  std::string text = nlohmann::json(number).dump();
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

}  // namespace killick
