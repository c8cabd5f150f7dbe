// Cuts a stream of bytes into numbered lines, and a line into fields.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/decimals.h"
#include "killick/error.h"

namespace killick {

/// The fields of a line, between spaces and tabs.
class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(line) { skip_blanks(); }

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  /// Empty when there are no more.
  std::string_view take() {
    std::size_t size = 0;
    while (size < rest_.size() && !is_blank(rest_[size])) ++size;
    const std::string_view field = rest_.substr(0, size);
    rest_.remove_prefix(size);
    skip_blanks();
    return field;
  }

  std::string_view take_last() {
    while (!rest_.empty() && is_blank(rest_.back())) rest_.remove_suffix(1);
    std::size_t start = rest_.size();
    while (start > 0 && !is_blank(rest_[start - 1])) --start;
    const std::string_view field = rest_.substr(start);
    rest_.remove_suffix(field.size());
    return field;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  std::string_view rest_;
};

class LineParser {
 public:
  static constexpr std::size_t kMaxLineBytes = 200'000'000;

  virtual ~LineParser() = default;

  void feed(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      if (partial_.empty()) {
        take(bytes.substr(0, end));
      } else {
        take(partial_.append(bytes.substr(0, end)));
        partial_.clear();
      }
      bytes.remove_prefix(end + 1);
    }
    if (partial_.size() + bytes.size() > kMaxLineBytes)
      refuse("it is longer than the limit of 200 MB");
    partial_.append(bytes);
  }

 protected:
  /// Is not called for blank lines.
  virtual void parse(std::string_view line) = 0;

  /// Parses a last line that has no line break, during which `cut_short` is true.
  void flush() {
    cut_short_ = true;
    take(partial_);
    --line_;
  }
  [[nodiscard]] bool cut_short() const { return cut_short_; }
  [[nodiscard]] std::uint64_t line_number() const { return line_; }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw Error("line " + std::to_string(line_) + ": " + reason);
  }

  template <class Number>
  Number number(std::string_view field, const char* meaning) const {
    if constexpr (std::is_integral_v<Number>) {
      if (const auto whole = parse_whole<Number>(field)) return *whole;
    } else if (const auto decimal = parse_decimal(field)) {
      if (std::abs(*decimal) <= std::numeric_limits<Number>::max())
        return static_cast<Number>(*decimal);
    }
    std::string shown(field.substr(0, 30));
    for (char& c : shown) c = c >= ' ' && c <= '~' ? c : '?';
    refuse(std::string("expected ") + meaning +
           (shown.empty() ? ", but the line ends" : ", not \"" + shown + '"'));
  }

 private:
  void take(std::string_view line) {
    if (!Fields(line).empty()) parse(line);
    ++line_;
  }

  std::string partial_;
  std::uint64_t line_ = 1;
  bool cut_short_ = false;
};

}  // namespace killick
