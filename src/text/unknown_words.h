// A document's *unknown* words are those that say something of its subject and that a vocabulary
// lacks. Stop words, cleaned text and words that were too common are not among them, and nor are
// words with a digit, such as order numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "killick/analyzer.h"
#include "killick/text.h"

namespace killick {

inline bool counts_unknown_words(const Analyzer& analyzer) {
  return analyzer.options.clean && !analyzer.from_counts();
}

/// Of a word that the vocabulary lacks and that is not barred. The stem may be empty.
inline bool is_unknown_word(std::string_view word, std::string_view stem,
                            const Analyzer& analyzer) {
  return word.find_first_of("0123456789") == std::string_view::npos &&
         !analyzer.common_words.has_word(word) && !analyzer.common_words.has_stem(stem);
}

inline UnknownTokens as_unknown_tokens(double tokens) {
  return static_cast<UnknownTokens>(
      std::min<double>(tokens, std::numeric_limits<UnknownTokens>::max()));
}

/// Each document's tokens in the marked columns.
inline std::vector<UnknownTokens> tokens_in(const Counts& counts, const std::vector<bool>& marked) {
  std::vector<UnknownTokens> tokens(counts.documents());
  for (std::size_t d = 0; d < tokens.size(); ++d) {
    const auto words = counts.words(d);
    const auto values = counts.counts(d);
    float sum = 0;
    for (std::size_t i = 0; i < words.size(); ++i) sum += marked[words[i]] ? values[i] : 0;
    tokens[d] = as_unknown_tokens(sum);
  }
  return tokens;
}

}  // namespace killick
