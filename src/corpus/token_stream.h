// Documents as sequences of interned pieces, and the words that those pieces stand for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "corpus/interner.h"
#include "killick/text.h"

namespace killick {

/// Where each word of a stream is counted. Any entry may be Interner::kAbsent.
struct Terms {
  std::size_t columns = 0;
  std::vector<std::uint32_t> stem_of;    // For each word. Without a stemmer, each has its own.
  std::vector<std::uint32_t> column_of;  // For each stem.
  /// The column of two stems side by side. Pairs are taken from the left.
  std::unordered_map<std::uint64_t, std::uint32_t> phrases;
};

constexpr std::uint64_t pair_of(std::uint32_t first, std::uint32_t second) {
  return (std::uint64_t{first} << 32U) | second;
}

/// Visits the words in one answer of a Language.
template <class Visit>
void for_each_word(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (!word.empty()) visit(word);
    words.remove_prefix(std::min(words.size(), word.size() + 1));
  }
}

class TokenStream {
 public:
  explicit TokenStream(Workers& workers) : workers_(workers), pieces_(workers.size()) {}

  void add(std::span<const std::string_view> documents);
  void add_tokens(std::span<const std::vector<std::string_view>> documents);

  [[nodiscard]] bool of_tokens() const { return of_tokens_; }
  [[nodiscard]] const std::vector<bool>& blank() const { return blank_; }

  /// Asks the language about each distinct piece, unless that is done. All below needs it. The
  /// words' ids depend on the threads, so nothing may be ordered by them.
  void find_words(const Language& language);

  [[nodiscard]] const Interner& words() const { return words_; }

  /// How often each word occurs.
  const std::vector<double>& tokens();

  /// Each occurrence of two wanted words side by side, sorted.
  [[nodiscard]] std::vector<std::uint64_t> neighbours(const std::vector<bool>& wanted) const;

  /// Unless it is to count again, the stream may free its documents as it goes.
  Counts count(const Terms& terms, bool again);

 private:
  // Consecutive documents as the piece ids of the worker that split them.
  struct Run {
    std::size_t worker = 0;
    std::vector<std::uint32_t> pieces;
    std::vector<std::size_t> starts{0};
  };

  // The words of each of one worker's pieces.
  struct Expansion {
    std::vector<std::uint32_t> words;
    std::vector<std::uint32_t> starts{0};

    [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t piece) const {
      return {words.data() + starts[piece], words.data() + starts[piece + 1]};
    }
  };

  void settle_kind(bool tokens);
  template <class Document, class Split>
  void add_runs(std::span<const Document> documents, std::size_t run_size, Split split);
  void spell_out(const Run& run, std::size_t document, std::vector<std::uint32_t>& words) const;
  [[nodiscard]] Counts count_with_phrases(const Terms& terms) const;
  static Expansion to_columns(const Expansion& words, const Terms& terms);

  Workers& workers_;
  bool of_tokens_ = false;
  std::vector<Interner> pieces_;  // Each worker has its own.
  std::vector<Run> runs_;
  std::vector<bool> blank_;
  std::vector<Expansion> expansions_;
  Interner words_;
  std::vector<double> tokens_;
};

}  // namespace killick
