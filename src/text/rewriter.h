#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace killick {

/// A text that is changed in steps. Each step reads `text()`, replaces stretches of it from left to
/// right, and sees none of its own changes. A step that replaces nothing copies nothing.
class Rewriter {
 public:
  /// With `origins`, it also keeps track of where each byte came from (killick/cleaning.h).
  void start(std::string_view text, std::vector<std::size_t>* origins = nullptr);

  [[nodiscard]] std::string_view text() const { return text_; }

  /// Whatever lies before the end of the step's last replacement stays as that left it.
  void replace(std::size_t begin, std::size_t end, std::string_view with);

  /// Returns whether the step changed anything.
  bool finish_step();

 private:
  void copy_up_to(std::size_t end);

  std::string_view text_;
  std::string current_;
  std::string next_;
  std::size_t copied_ = 0;
  bool changed_ = false;
  std::vector<std::size_t>* origins_ = nullptr;
  std::vector<std::size_t> next_origins_;
};

}  // namespace killick
