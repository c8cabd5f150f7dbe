#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "corpus/interner.h"
#include "corpus/pieces.h"
#include "corpus/vocabulary.h"
#include "killick/error.h"
#include "killick/text.h"

namespace killick {
namespace {

constexpr std::size_t kRunBytes = std::size_t{1} << 18U;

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
};

// Counts one document at a time, in time that does not depend on the size of the vocabulary.
class Tally {
 public:
  explicit Tally(std::size_t vocabulary_size) : times_(vocabulary_size) {}

  void add(std::uint32_t word, std::uint32_t times) {
    if (times_[word] == 0) words_.push_back(word);
    times_[word] += times;
  }

  void move_to(Counts& counts) {
    std::ranges::sort(words_);
    values_.clear();
    for (const auto word : words_)
      values_.push_back(static_cast<float>(std::exchange(times_[word], 0)));
    counts.add_document(words_, values_);
    words_.clear();
  }

 private:
  std::vector<std::uint32_t> times_;
  std::vector<std::uint32_t> words_;
  std::vector<float> values_;
};

// Builds a matrix from parts that are made in parallel, by fill(part, tally, counts).
template <class Fill>
Counts count_in_parts(std::size_t count, std::size_t vocabulary_size, Workers& workers, Fill fill) {
  std::vector<Counts> parts(count, Counts(vocabulary_size));
  std::vector<std::unique_ptr<Tally>> tallies(workers.size());
  workers.for_each(count, [&](std::size_t part, std::size_t worker) {
    if (!tallies[worker]) tallies[worker] = std::make_unique<Tally>(vocabulary_size);
    fill(part, *tallies[worker], parts[part]);
  });
  Counts whole(vocabulary_size);
  whole.reserve(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus{},
                                      [](const Counts& part) { return part.entries(); }));
  for (Counts& part : parts) whole.append(std::exchange(part, Counts()));
  return whole;
}

Counts keep_columns(const Counts& counts, const std::vector<std::uint32_t>& kept,
                    Workers& workers) {
  constexpr std::size_t kGrain = 256;
  std::vector<std::uint32_t> column_of(counts.vocabulary_size(), Interner::kAbsent);
  for (std::uint32_t column = 0; column < kept.size(); ++column) column_of[kept[column]] = column;
  const auto fill = [&](std::size_t part, Tally& tally, Counts& out) {
    for (auto d = part * kGrain; d < std::min(counts.documents(), (part + 1) * kGrain); ++d) {
      const auto words = counts.words(d);
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (column_of[words[i]] == Interner::kAbsent) continue;
        tally.add(column_of[words[i]], static_cast<std::uint32_t>(counts.counts(d)[i]));
      }
      tally.move_to(out);
    }
  };
  return count_in_parts((counts.documents() + kGrain - 1) / kGrain, kept.size(), workers, fill);
}

template <class Visit>
void for_each_word(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (!word.empty()) visit(word);
    words.remove_prefix(std::min(words.size(), word.size() + 1));
  }
}

}  // namespace

struct TextCounter::State {
  explicit State(std::size_t workers) : pieces(workers) {}

  // Asks the language about each distinct piece once. id_of(word) may be Interner::kAbsent.
  template <class IdOf>
  [[nodiscard]] std::vector<Expansion> expand(const Language& language, IdOf id_of) const {
    Interner distinct;
    std::vector<std::vector<std::uint32_t>> distinct_ids(pieces.size());
    for (std::size_t worker = 0; worker < pieces.size(); ++worker) {
      for (std::size_t piece = 0; piece < pieces[worker].size(); ++piece) {
        distinct_ids[worker].push_back(distinct.intern(pieces[worker][piece]));
      }
    }
    std::vector<std::string_view> spellings(distinct.size());
    for (std::size_t id = 0; id < distinct.size(); ++id) spellings[id] = distinct[id];
    const auto words = language.words(spellings);
    if (words.size() != spellings.size()) throw Error("a Language must answer for every piece");

    std::vector<Expansion> expansions(pieces.size());
    for (std::size_t worker = 0; worker < pieces.size(); ++worker) {
      Expansion& expansion = expansions[worker];
      for (const auto id : distinct_ids[worker]) {
        for_each_word(words[id], [&](std::string_view word) {
          const std::uint32_t word_id = id_of(word);
          if (word_id != Interner::kAbsent) expansion.words.push_back(word_id);
        });
        expansion.starts.push_back(static_cast<std::uint32_t>(expansion.words.size()));
      }
    }
    return expansions;
  }

  Counts count(const std::vector<Expansion>& expansions, std::size_t words, Workers& workers) {
    return count_in_parts(runs.size(), words, workers, [&](auto part, Tally& tally, Counts& out) {
      const Run run = std::move(runs[part]);
      const Expansion& expansion = expansions[run.worker];
      for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
        for (std::size_t token = run.starts[d]; token < run.starts[d + 1]; ++token) {
          const std::uint32_t piece = run.pieces[token];
          for (auto i = expansion.starts[piece]; i < expansion.starts[piece + 1]; ++i) {
            tally.add(expansion.words[i], 1);
          }
        }
        tally.move_to(out);
      }
    });
  }

  std::vector<Interner> pieces;  // Each worker has its own.
  std::vector<Run> runs;
  std::vector<bool> blank;
};

TextCounter::TextCounter(Workers& workers)
    : workers_(workers), state_(std::make_unique<State>(workers.size())) {}

TextCounter::~TextCounter() = default;

void TextCounter::add(std::span<const std::string> documents) {
  add(std::vector<std::string_view>(documents.begin(), documents.end()));
}

void TextCounter::add(std::span<const std::string_view> documents) {
  std::vector<std::size_t> cuts{0};
  std::size_t bytes = 0;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    bytes += documents[d].size() + 1;
    if (bytes < kRunBytes && d + 1 < documents.size()) continue;
    cuts.push_back(d + 1);
    bytes = 0;
  }
  std::vector<Run> runs(cuts.size() - 1);
  workers_.for_each(runs.size(), [&](std::size_t task, std::size_t worker) {
    Run run;
    run.worker = worker;
    for (std::size_t d = cuts[task]; d < cuts[task + 1]; ++d) {
      intern_pieces(documents[d], state_->pieces[worker], run.pieces);
      run.starts.push_back(run.pieces.size());
    }
    run.pieces.shrink_to_fit();
    runs[task] = std::move(run);
  });
  std::ranges::move(runs, std::back_inserter(state_->runs));
  for (const auto text : documents) {
    state_->blank.push_back(text.find_first_not_of(" \t\r\n\f\v") == std::string_view::npos);
  }
}

TextCorpus TextCounter::count(const VocabularyOptions& options, const Language& language) {
  if (state_->blank.empty()) throw Error("there are no documents to learn from");
  const bool share_in_range = options.max_document_share >= 0 && options.max_document_share <= 1;
  if (!share_in_range) throw Error("the largest share of documents must be between 0 and 1");
  if (options.max_words == 0) throw Error("the vocabulary must be allowed at least one word");
  const auto state = std::exchange(state_, std::make_unique<State>(workers_.size()));
  workers_.report("counting words", 0);

  Interner stop_words;
  const std::vector<std::string_view> listed(options.stop_words.begin(), options.stop_words.end());
  for (const std::string& words : language.words(listed)) {
    for_each_word(words, [&](std::string_view word) { stop_words.intern(word); });
  }
  Interner words;
  const auto expansions = state->expand(language, [&](std::string_view word) {
    return stop_words.find(word) == Interner::kAbsent ? words.intern(word) : Interner::kAbsent;
  });
  const Counts all = state->count(expansions, words.size(), workers_);
  workers_.report("counting words", 0.6);
  const auto kept = choose_vocabulary(all, words, options, workers_);

  const std::set<std::string> sorted(options.stop_words.begin(), options.stop_words.end());
  std::vector<std::string> vocabulary;
  vocabulary.reserve(kept.size());
  for (const auto word : kept) vocabulary.emplace_back(words[word]);
  return {.counts = keep_columns(all, kept, workers_),
          .vocabulary = std::move(vocabulary),
          .blank = std::move(state->blank),
          .language = language.name(),
          .stop_words = {sorted.begin(), sorted.end()}};
}

TextCorpus TextCounter::count_known(const std::vector<std::string>& vocabulary,
                                    const Language& language) {
  const auto state = std::exchange(state_, std::make_unique<State>(workers_.size()));
  Interner words;
  std::vector<std::uint32_t> columns;  // A word that is listed twice goes to its first column.
  const auto list = [&](std::string_view word, std::uint32_t column) {
    if (words.intern(word) == columns.size()) columns.push_back(column);
  };
  for (std::uint32_t column = 0; column < vocabulary.size(); ++column)
    list(vocabulary[column], column);
  // Text is lowered, so a vocabulary from elsewhere could not otherwise be met where it has
  // capitals.
  for (std::uint32_t column = 0; column < vocabulary.size(); ++column) {
    std::string lowered = vocabulary[column];
    std::ranges::transform(lowered, lowered.begin(), ascii_lower);
    if (lowered != vocabulary[column]) list(lowered, column);
  }
  const auto expansions = state->expand(language, [&](std::string_view word) {
    const std::uint32_t id = words.find(word);
    return id == Interner::kAbsent ? id : columns[id];
  });
  return {.counts = state->count(expansions, vocabulary.size(), workers_),
          .vocabulary = vocabulary,
          .blank = std::move(state->blank),
          .language = language.name(),
          .stop_words = {}};
}

}  // namespace killick
