#include "text/clean/scan.h"

#include <numeric>

namespace killick::scan {

Phrases::Phrases(std::string_view listed) : first_with_initial_(257) {
  while (!listed.empty()) {
    const std::string_view phrase = sorted_.emplace_back(listed.substr(0, listed.find('|')));
    ++first_with_initial_[static_cast<unsigned char>(phrase.front()) + 1];
    listed.remove_prefix(std::min(listed.size(), phrase.size() + 1));
  }
  std::ranges::sort(sorted_);
  std::partial_sum(first_with_initial_.begin(), first_with_initial_.end(),
                   first_with_initial_.begin());
}

std::span<const std::string_view> Phrases::with_initial_of(std::string_view text) const {
  const auto initial = static_cast<unsigned char>(ascii_lower(at(text, 0)));
  const std::size_t first = first_with_initial_[initial];
  return std::span(sorted_).subspan(first, first_with_initial_[initial + 1] - first);
}

bool Phrases::has(std::string_view text) const {
  return std::ranges::any_of(with_initial_of(text),
                             [&](std::string_view phrase) { return equals(text, phrase); });
}

std::size_t Phrases::starting(std::string_view text) const {
  std::size_t longest = 0;
  for (const auto phrase : with_initial_of(text)) {
    if (starts_with(text, phrase)) longest = phrase.size();
  }
  return longest;
}

bool Phrases::one_ends(std::string_view text) const {
  return !text.empty() && std::ranges::any_of(sorted_, [&](std::string_view phrase) {
    return text.back() == phrase.back() && text.ends_with(phrase);
  });
}

bool Phrases::one_is_in(std::string_view text) const {
  return std::ranges::any_of(sorted_,
                             [&](std::string_view phrase) { return contains(text, phrase); });
}

WordCount count_words(std::string_view text) {
  WordCount words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_space(text[i]) || !is_space(at(text, i - 1))) continue;
    ++words.all;
    // The small letters of Cyrillic are U+0430 to U+045F.
    const bool cyrillic =
        text[i] == '\xd1' ||
        (text[i] == '\xd0' && static_cast<unsigned char>(at(text, i + 1)) >= 0xb0);
    if (is_lower(text[i]) || cyrillic) ++words.lower_case;
  }
  return words;
}

bool is_name(std::string_view text) {
  constexpr std::size_t kMostBytes = 48;
  constexpr std::size_t kMostWords = 4;
  if (text.size() > kMostBytes || text.find_first_of("?!:;=") != kNone) return false;
  const WordCount words = count_words(text);
  // A particle, as in "Ann van Oak".
  const std::size_t particles =
      words.all > 2 && !is_lower(text.front()) && !is_lower(at(text, text.rfind(' ') + 1)) ? 1 : 0;
  return words.all > 0 && words.all <= kMostWords && words.lower_case <= particles;
}

Stretches find_code(std::string_view text) {
  constexpr std::string_view kFence = "```";
  const auto is_backtick = [](char c) { return c == '`'; };
  std::vector<Stretch> code;
  for (std::size_t begin = text.find('`'); begin != kNone;) {
    std::size_t end = skip(text, begin, is_backtick);
    const bool is_fence = end - begin >= kFence.size();
    if (const auto closing = text.find(is_fence ? kFence : "`", end); closing != kNone) {
      const std::size_t after = skip(text, closing, is_backtick);
      // A backtick also serves as an apostrophe, and to open a quotation.
      if (is_fence || (!is_alphanumeric(at(text, begin - 1)) && !is_alphanumeric(at(text, after)) &&
                       !contains(text.substr(end, closing - end), "\n"))) {
        code.push_back({.begin = begin, .end = after});
        end = after;
      }
    }
    begin = text.find('`', end);
  }
  return Stretches(std::move(code));
}

}  // namespace killick::scan
