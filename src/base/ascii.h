#pragma once

namespace killick {

/// Unlike std::isdigit, it depends on no locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace killick
