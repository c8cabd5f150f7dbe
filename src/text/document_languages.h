// Gives each document of a corpus in several languages its own language's stop list.
//
// A document's language is the one whose list has the most of its distinct words, leaving aside the
// ambiguous ones. In a tie each of the leading lists applies. With no such word, none does.
//
// The ambiguous words are found from the documents whose language is clear by all listed words.
// Let t_A(w) be the tokens of w in the documents of language A. Quotations bring a share q of A's
// function words into the documents of B, which is estimated as the median of t_B / t_A over A's
// commonest ones. A word of A's list is a word of B too if t_B is well above q t_A. If only
// quotations bring it into other languages, it is left out of every document.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "killick/analyzer.h"
#include "text/interner.h"

namespace killick {

/// The distinct words of some stop lists.
struct ListedWords {
  using Lists = std::uint64_t;  // A bit for each list.
  static constexpr std::size_t kMaxLists = 64;

  /// Throws Error for too many lists.
  explicit ListedWords(const std::vector<StopList>& stop_lists);

  std::size_t lists;
  Interner words;
  std::vector<Lists> lists_of;
  std::vector<bool> ambiguous;

  /// A table of usage has a row for each list: t(w) for each word, and last all the tokens.
  [[nodiscard]] std::size_t row_size() const { return words.size() + 1; }
};

/// Works on documents given as ids of `words`, any of which may be Interner::kAbsent.
class DocumentLanguages {
 public:
  DocumentLanguages(const std::vector<StopList>& stop_lists, const Interner& words);

  /// Replaces by kAbsent the stop words of the document's language.
  void remove_stop_words(std::span<std::uint32_t> document) const;

  [[nodiscard]] std::size_t usage_size() const { return listed_.lists * listed_.row_size(); }

  /// Adds the document to its language's row, if that is clear.
  void add_usage(std::span<const std::uint32_t> document, std::span<double> usage) const;

 private:
  [[nodiscard]] std::uint32_t listed_as(std::uint32_t word) const {
    return word == Interner::kAbsent ? word : listed_as_[word];
  }
  [[nodiscard]] std::vector<std::size_t> evidence_in(std::span<const std::uint32_t> document) const;

  ListedWords listed_;
  std::vector<std::uint32_t> listed_as_;
};

/// From the usage of the analyzer's lists, marks their ambiguous words and adds to the stop words
/// of every document those that other languages only quote.
void compare_languages(std::span<const double> usage, Analyzer& analyzer);

}  // namespace killick
