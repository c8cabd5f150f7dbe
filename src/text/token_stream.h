// Documents as sequences of interned pieces, and the words that those pieces stand for.
//
// Memory is bounded. The documents go to a store as they are split. So do the pieces' spellings,
// whenever there are too many: that ends an "epoch", and the next one numbers its pieces afresh.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/blobs.h"
#include "killick/stored.h"
#include "text/interner.h"
#include "text/phrases/spelt_document.h"
#include "text/word_list.h"

namespace killick {

/// Takes words out of one document, by replacing them with Interner::kAbsent.
using DocumentFilter = std::function<void(std::span<std::uint32_t>)>;

/// Where stems are counted.
struct Columns {
  std::size_t size = 0;
  std::vector<std::uint32_t> of_stem;  // Any entry may be Interner::kAbsent.
  /// The column of two stems side by side. Pairs are taken from the left.
  std::unordered_map<std::uint64_t, std::uint32_t> of_phrase;
};

/// Where each word of a stream is counted.
struct Terms {
  DocumentFilter filter;  // If there is one, it comes first.
  /// For each word, or Interner::kAbsent. Without a stemmer, each word has a stem of its own.
  std::vector<std::uint32_t> stem_of;
  std::shared_ptr<const Columns> columns;  // A known vocabulary's serve every stream.

  [[nodiscard]] std::uint32_t column_of(std::uint32_t word) const {
    const std::uint32_t stem = word == Interner::kAbsent ? word : stem_of[word];
    return stem == Interner::kAbsent ? stem : columns->of_stem[stem];
  }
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
  /// Without a cleaning, text is held until `find_words` gives one.
  TokenStream(Workers& workers, const Storage& storage, const std::optional<Cleaning>& cleaning);

  void add(std::span<const std::string_view> documents);
  void add_tokens(std::span<const std::vector<std::string_view>> documents);

  [[nodiscard]] bool of_tokens() const { return of_tokens_; }
  [[nodiscard]] const std::vector<bool>& blank() const { return blank_; }

  /// Asks the language about each distinct piece, unless that is done, and keeps up to `most` of
  /// the commonest words. All below needs it. The words' ids depend on the threads and the memory,
  /// so nothing may be ordered by them.
  void find_words(const Language& language, const Cleaning& cleaning, std::size_t most);

  /// Lets `find_words` ask another language.
  void forget_words();

  [[nodiscard]] const Interner& words() const { return found_.words; }

  /// How often each word occurs.
  [[nodiscard]] const std::vector<double>& tokens() const { return found_.tokens; }

  /// Until words are found anew, all that follows reads the documents as if they lacked what
  /// `filter` takes out, and one that loses all its words is blank. `first_time` does the same as
  /// `filter`, and is called now, once for each document.
  void leave_out(const DocumentFilter& first_time, DocumentFilter filter);

  /// On all threads, calls wanted(the sum of the `values` of a document's words) for each document,
  /// which is fast. Only if so, it calls visit(that sum, the words), and these are marked with
  /// kAfterBreak (pieces.h). It sees words that are left out, too.
  using VisitDocument = std::function<void(std::uint64_t, std::span<const std::uint32_t>)>;
  void select_documents(std::span<const std::uint64_t> values,
                        const std::function<bool(std::uint64_t)>& wanted,
                        const VisitDocument& visit) const;

  /// Each occurrence of two words side by side that is wanted, sorted.
  [[nodiscard]] std::vector<std::uint64_t> neighbours(
      const DocumentFilter& filter,
      const std::function<bool(std::uint32_t, std::uint32_t)>& wanted) const;

  /// Calls add(a document's words, sums) for each. It must add whole numbers, whose total does not
  /// depend on the order.
  using AddDocument = std::function<void(std::span<std::uint32_t>, std::span<double>)>;
  [[nodiscard]] std::vector<double> sum_over_documents(std::size_t size,
                                                       const AddDocument& add) const;

  [[nodiscard]] StoredCounts count(const Terms& terms) const;

  /// With a row for each passage of a long document.
  [[nodiscard]] StoredCounts count_passages(const Terms& terms, const Passages& passages) const;

  /// The stretches that killick/phrases.h takes, with those of one document together.
  [[nodiscard]] std::vector<SpeltDocument> sample_as_written() const;

  [[nodiscard]] const Storage& storage() const { return storage_; }

 private:
  // Consecutive documents as the piece ids of the worker that split them.
  struct Run {
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> pieces;
    std::size_t number = 0;  // Among the runs of all epochs, once it is read back.

    [[nodiscard]] std::span<const std::uint32_t> pieces_of(std::size_t document) const {
      return {pieces.data() + starts[document], pieces.data() + starts[document + 1]};
    }
  };

  // The words of each of one worker's pieces.
  // NOLINTBEGIN(readability-redundant-member-init): callers may then leave members out unwarned.
  struct Expansion {
    std::vector<std::uint32_t> words = {};
    std::vector<std::uint32_t> starts{0};
    std::size_t stored_pieces = 0;  // The number in the store of the pieces' spellings.
    // Most pieces have one word. This is it, or kAbsent if there is none, or else kSeveral.
    std::vector<std::uint32_t> only_word = {};
    // While words are counted: the same for each piece's columns.
    std::vector<std::uint32_t> only_column = {};
    static constexpr std::uint32_t kSeveral = Interner::kAbsent - 1;
    // While documents are selected: the sum of the values of each piece's words, or its hash.
    std::vector<std::uint64_t> sums = {};
    // While a sample is taken: each piece as it was written, in the store or in the buffer.
    std::vector<std::string_view> spellings = {};
    std::shared_ptr<std::string> buffer = {};

    void find_only_words();
    void find_columns(const Terms& terms);
    void list_columns(std::span<const std::uint32_t> pieces, const Terms& terms,
                      std::vector<std::uint32_t>& columns) const;

    [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t piece) const {
      return {words.data() + starts[piece], words.data() + starts[piece + 1]};
    }
  };

  // NOLINTEND(readability-redundant-member-init)

  // Numbers in the store. The last three are set once the language has been asked.
  struct Epoch {
    std::vector<std::size_t> runs;
    std::vector<std::size_t> pieces;  // A WordList for each worker.
    bool asked = false;
    std::size_t words = 0;
    std::size_t expansions = 0;
    std::size_t listed = 0;  // How many words it has.
  };

  void settle_kind(bool tokens);
  template <class Document, class Split>
  void add_runs(std::span<const Document> documents, std::size_t run_size, Split split);
  void split(std::span<const std::string_view> documents);
  void hold(std::span<const std::string_view> documents);
  void settle_cleaning(const Cleaning& cleaning);
  void end_epoch();
  WordList ask_language(Epoch& epoch, std::vector<WordList> pieces, const Language& language,
                        const Cleaning& cleaning);
  void find_commonest_words(const Language& language, const Cleaning& cleaning, std::size_t most);
  template <class Make, class Take>
  void for_each_run(const std::function<Expansion(Expansion)>& adapt, Make make, Take take) const;
  [[nodiscard]] SpeltDocument spelt(const Expansion& expansion,
                                    std::span<const std::uint32_t> pieces, SampledRow place) const;
  [[nodiscard]] bool loses_words(const Run& run, std::size_t document) const;
  void columns_in_order(const Run& run, const Expansion& expansion, std::size_t document,
                        const Terms& terms, std::vector<std::uint32_t>& columns) const;
  static void spell_whole(const Run& run, const Expansion& expansion, std::size_t document,
                          std::vector<std::uint32_t>& words);
  void spell_out(const Run& run, const Expansion& expansion, std::size_t document,
                 std::vector<std::uint32_t>& words) const;

  Workers& workers_;
  Storage storage_;
  Blobs store_;
  Cleaning cleaning_;  // That of the text that is split.
  bool holds_text_;
  std::vector<std::size_t> held_;  // Numbers in the store of batches of text.
  std::size_t held_and_split_ = 0;
  bool of_tokens_ = false;
  std::vector<WordList> pieces_;  // Each worker has its own.
  std::vector<std::size_t> open_runs_;
  std::vector<Epoch> epochs_;
  std::vector<bool> blank_;
  WordList found_;
  DocumentFilter left_out_;
  std::vector<std::vector<bool>> losers_;  // For each run, the documents that that filter changes.
  bool found_are_epochs_ = false;          // Whether they are the only epoch's, with its ids.
  std::size_t most_found_ = 0;             // Zero until words are found.
};

}  // namespace killick
