// The half of TokenStream that reads its runs back.
#include <algorithm>
#include <numeric>
#include <utility>

#include "text/passages.h"
#include "text/pieces.h"
#include "text/tally.h"
#include "text/token_runs.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;

// Replaces a document's words by their columns.
void join_phrases(const Terms& terms, std::vector<std::uint32_t>& words) {
  const auto stem_at = [&](std::size_t i) {
    return i < words.size() && words[i] != kAbsent ? terms.stem_of[words[i]] : kAbsent;
  };
  const Columns& columns = *terms.columns;
  std::size_t count = 0;
  if (columns.of_phrase.empty()) {
    for (const auto word : words) {
      const std::uint32_t column = words[count] = terms.column_of(word);
      count += column != kAbsent ? 1 : 0;
    }
    words.resize(count);
    return;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint32_t stem = stem_at(i);
    if (stem == kAbsent) continue;
    if (const auto phrase = columns.of_phrase.find(pair_of(stem, stem_at(i + 1)));
        phrase != columns.of_phrase.end()) {
      words[count++] = phrase->second;
      ++i;
    } else if (columns.of_stem[stem] != kAbsent) {
      words[count++] = columns.of_stem[stem];
    }
  }
  words.resize(count);
}

template <class Expansion>
void spell_with_breaks(std::span<const std::uint32_t> pieces, const Expansion& expansion,
                       std::vector<std::uint32_t>& words) {
  words.clear();
  std::uint32_t mark = 0;
  for (const auto piece : pieces) {
    mark |= piece & kAfterBreak;
    for (const auto word : expansion.of(piece & ~kAfterBreak)) {
      if (word != kAbsent) words.push_back(word | std::exchange(mark, 0));
    }
  }
}

}  // namespace

// With kAbsent wherever two words are not side by side.
void TokenStream::spell_whole(const Run& run, const Expansion& expansion, std::size_t document,
                              std::vector<std::uint32_t>& words) {
  const auto pieces = run.pieces_of(document);
  words.resize(2 * pieces.size());
  std::size_t size = 0;
  for (const auto piece : pieces) {
    const std::uint32_t only = expansion.only_word[piece & ~kAfterBreak];
    // Breaks come at random, so a branch for them would often go wrong.
    words[size] = kAbsent;
    size += (piece & kAfterBreak) / kAfterBreak;
    if (only != Expansion::kSeveral) {
      words[size++] = only;
      continue;
    }
    const auto some = expansion.of(piece & ~kAfterBreak);
    words.resize(words.size() + some.size() - 1);
    for (const auto word : some) words[size++] = word;
  }
  words.resize(size);
}

bool TokenStream::loses_words(const Run& run, std::size_t document) const {
  return left_out_ && losers_[run.number][document];
}

void TokenStream::spell_out(const Run& run, const Expansion& expansion, std::size_t document,
                            std::vector<std::uint32_t>& words) const {
  spell_whole(run, expansion, document, words);
  if (loses_words(run, document)) left_out_(words);
}

void TokenStream::leave_out(const DocumentFilter& first_time, DocumentFilter filter) {
  struct Losses {
    std::vector<std::uint32_t> words;
    std::vector<bool> losers;
    std::vector<bool> emptied;
  };
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t) {
    Losses losses;
    std::vector<std::uint32_t> words;
    std::vector<std::uint32_t> left;
    for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
      spell_whole(run, expansion, d, words);
      first_time(left = words);
      const bool loses = left != words;
      for (std::size_t i = 0; loses && i < words.size(); ++i) {
        if (left[i] != words[i]) losses.words.push_back(words[i]);
      }
      losses.losers.push_back(loses);
      losses.emptied.push_back(
          loses && std::ranges::all_of(left, [](auto word) { return word == kAbsent; }));
    }
    return losses;
  };
  std::size_t document = 0;
  losers_.clear();
  for_each_run(std::identity{}, make, [&](std::size_t, const Losses& losses) {
    losers_.push_back(losses.losers);
    for (const auto word : losses.words) --found_.tokens[word];
    for (const bool emptied : losses.emptied) {
      if (emptied) blank_[document] = true;
      ++document;
    }
  });
  left_out_ = std::move(filter);
}

void TokenStream::select_documents(std::span<const std::uint64_t> values,
                                   const std::function<bool(std::uint64_t)>& wanted,
                                   const VisitDocument& visit) const {
  const auto with_sums = [&](Expansion expansion) {
    expansion.sums.resize(expansion.starts.size() - 1);
    for (std::uint32_t piece = 0; piece < expansion.sums.size(); ++piece) {
      for (const auto word : expansion.of(piece)) {
        if (word != kAbsent) expansion.sums[piece] += values[word];
      }
    }
    return expansion;
  };
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t) {
    std::vector<std::uint32_t> words;
    for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
      const auto pieces = run.pieces_of(d);
      std::uint64_t sum = 0;
      for (const auto piece : pieces) sum += expansion.sums[piece & ~kAfterBreak];
      if (!wanted(sum)) continue;
      spell_with_breaks(pieces, expansion, words);
      visit(sum, words);
    }
    return 0;
  };
  for_each_run(with_sums, make, [](std::size_t, int) {});
}

std::vector<std::uint64_t> TokenStream::neighbours(
    const DocumentFilter& filter,
    const std::function<bool(std::uint32_t, std::uint32_t)>& wanted) const {
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t) {
    std::vector<std::uint64_t> some;
    std::vector<std::uint32_t> words;
    for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
      spell_out(run, expansion, d, words);
      if (filter) filter(words);
      for (std::size_t i = 1; i < words.size(); ++i) {
        if (words[i - 1] != kAbsent && words[i] != kAbsent && wanted(words[i - 1], words[i]))
          some.push_back(pair_of(words[i - 1], words[i]));
      }
    }
    return some;
  };
  std::vector<std::uint64_t> pairs;
  for_each_run(std::identity{}, make, [&](std::size_t, const auto& some) {
    pairs.insert(pairs.end(), some.begin(), some.end());
  });
  std::ranges::sort(pairs);
  return pairs;
}

std::vector<double> TokenStream::sum_over_documents(std::size_t size,
                                                    const AddDocument& add) const {
  std::vector<std::vector<double>> sums(workers_.size());
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t worker) {
    sums[worker].resize(size);
    std::vector<std::uint32_t> words;
    for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
      spell_out(run, expansion, d, words);
      add(words, sums[worker]);
    }
    return 0;
  };
  for_each_run(std::identity{}, make, [](std::size_t, int) {});
  std::vector<double> total(size);
  for (const auto& own : sums) std::ranges::transform(own, total, total.begin(), std::plus{});
  return total;
}

void TokenStream::Expansion::find_only_words() {
  only_word.assign(starts.size() - 1, kAbsent);
  for (std::uint32_t piece = 0; piece < only_word.size(); ++piece) {
    const auto some = of(piece);
    if (!some.empty()) only_word[piece] = some.size() == 1 ? some.front() : kSeveral;
  }
}

void TokenStream::Expansion::find_columns(const Terms& terms) {
  only_column.assign(only_word.size(), kAbsent);
  for (std::uint32_t piece = 0; piece < only_column.size(); ++piece) {
    std::uint32_t& only = only_column[piece];
    for (const auto word : of(piece)) {
      const auto column = terms.column_of(word);
      if (column != kAbsent) only = only == kAbsent ? column : kSeveral;
    }
  }
}

// About half of all pieces are stop words, so a branch to pass over them would often go wrong.
void TokenStream::Expansion::list_columns(std::span<const std::uint32_t> pieces, const Terms& terms,
                                          std::vector<std::uint32_t>& columns) const {
  columns.resize(pieces.size());
  std::uint32_t* next = columns.data();
  const std::uint32_t* column_of = only_column.data();
  bool several = false;
  for (const auto piece : pieces) {
    const std::uint32_t column = *next = column_of[piece & ~kAfterBreak];
    next += (~column) >> 31U;
    several |= column == kSeveral;
  }
  columns.resize(next - columns.data());
  for (const auto piece : several ? pieces : pieces.first(0)) {
    if (column_of[piece & ~kAfterBreak] != kSeveral) continue;
    for (const auto word : of(piece & ~kAfterBreak)) {
      if (const auto column = terms.column_of(word); column != kAbsent) columns.push_back(column);
    }
  }
}

void TokenStream::columns_in_order(const Run& run, const Expansion& expansion, std::size_t document,
                                   const Terms& terms, std::vector<std::uint32_t>& columns) const {
  spell_out(run, expansion, document, columns);
  if (terms.filter) terms.filter(columns);
  join_phrases(terms, columns);
}

StoredCounts TokenStream::count(const Terms& terms) const {
  // Otherwise a piece's columns are the same wherever it stands.
  const bool context_matters = !terms.columns->of_phrase.empty() || terms.filter;
  const auto to_columns = [&](Expansion words) {
    if (!context_matters) words.find_columns(terms);
    return words;
  };
  Tallies tallies(terms.columns->size, workers_.size());
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t worker) {
    std::vector<std::uint32_t> words;
    return tallies.block_of(run.starts.size() - 1, worker, [&](std::size_t d, Tally& tally) {
      if (context_matters || loses_words(run, d)) {
        columns_in_order(run, expansion, d, terms, words);
      } else {
        expansion.list_columns(run.pieces_of(d), terms, words);
      }
      tally.set(words);
    });
  };
  StoredCounts counts(terms.columns->size, storage_);
  for_each_run(to_columns, make,
               [&](std::size_t, StoredCounts::Block block) { counts.append(std::move(block)); });
  return counts;
}

StoredCounts TokenStream::count_passages(const Terms& terms, const Passages& passages) const {
  Tallies tallies(terms.columns->size, workers_.size());
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t worker) {
    std::vector<std::vector<std::uint32_t>> documents(run.starts.size() - 1);
    std::vector<std::span<const std::uint32_t>> rows;
    for (std::size_t d = 0; d < documents.size(); ++d) {
      columns_in_order(run, expansion, d, terms, documents[d]);
      std::ranges::copy(cut_into_passages(documents[d], passages), std::back_inserter(rows));
    }
    return tallies.block_of(rows.size(), worker,
                            [&](std::size_t row, Tally& tally) { tally.set(rows[row]); });
  };
  StoredCounts counts(terms.columns->size, storage_);
  for_each_run(std::identity{}, make,
               [&](std::size_t, StoredCounts::Block block) { counts.append(std::move(block)); });
  return counts;
}

}  // namespace killick
