#include "corpus/token_stream.h"

#include <algorithm>
#include <tuple>

#include "base/bytes.h"
#include "base/in_order.h"
#include "corpus/pieces.h"
#include "corpus/tally.h"
#include "killick/error.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;
// What a distinct piece or word costs, in all the tables that come to hold it.
constexpr std::size_t kBytesOfAWord = 400;

void tally_with_phrases(std::span<const std::uint32_t> words, const Terms& terms, Tally& tally) {
  const auto stem_at = [&](std::size_t i) {
    return i < words.size() && words[i] != kAbsent ? terms.stem_of[words[i]] : kAbsent;
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (stem_at(i) == kAbsent) continue;
    if (const auto phrase = terms.phrases.find(pair_of(stem_at(i), stem_at(i + 1)));
        phrase != terms.phrases.end()) {
      tally.add(phrase->second, 1);
      ++i;
    } else if (terms.column_of[stem_at(i)] != kAbsent) {
      tally.add(terms.column_of[stem_at(i)], 1);
    }
  }
}

}  // namespace

TokenStream::TokenStream(Workers& workers, const Storage& storage)
    : workers_(workers),
      storage_(storage),
      store_(storage.for_one_store(), storage.folder),
      pieces_(workers.size()) {}

void TokenStream::settle_kind(bool tokens) {
  if (!blank_.empty() && tokens != of_tokens_) {
    throw Error("some documents are texts and some are lists of tokens; give one kind");
  }
  of_tokens_ = tokens;
  most_found_ = 0;
}

template <class Document, class Split>
void TokenStream::add_runs(std::span<const Document> documents, std::size_t run_size, Split split) {
  constexpr std::size_t kRunsAtOnce = 64;
  constexpr std::size_t kLeastPieces = 1000;
  const std::size_t most_pieces =
      std::max(kLeastPieces, 2 * storage_.for_one_store() / kBytesOfAWord);
  for (std::size_t d = 0; d < documents.size();) {
    std::vector<std::size_t> cuts{d};
    for (std::size_t size = 0; d < documents.size() && cuts.size() <= kRunsAtOnce;) {
      size += documents[d++].size() + 1;
      if (size < run_size && d < documents.size()) continue;
      cuts.push_back(d);
      size = 0;
    }
    const auto make = [&](std::size_t task, std::size_t worker) {
      Run run;
      WordList& own = pieces_[worker];
      for (std::size_t i = cuts[task]; i < cuts[task + 1]; ++i) {
        split(documents[i], own.words, run.pieces);
        run.starts.push_back(run.pieces.size());
      }
      own.tokens.resize(own.words.size());
      for (const auto piece : run.pieces) ++own.tokens[piece & ~kAfterBreak];
      std::string bytes;
      append_value(bytes, worker);
      append_vector(bytes, run.starts);
      append_vector(bytes, run.pieces);
      return bytes;
    };
    in_order(workers_, cuts.size() - 1, make, [&](std::size_t, std::string bytes) {
      open_runs_.push_back(store_.add(std::move(bytes)));
    });
    std::size_t pieces = 0;
    for (const WordList& own : pieces_) pieces += own.words.size();
    if (pieces > most_pieces) end_epoch();
  }
}

void TokenStream::add(std::span<const std::string_view> documents) {
  if (documents.empty()) return;
  settle_kind(false);
  add_runs(documents, std::size_t{1} << 18U, intern_pieces);
  for (const auto text : documents) {
    blank_.push_back(text.find_first_not_of(" \t\r\n\f\v") == std::string_view::npos);
  }
}

void TokenStream::add_tokens(std::span<const std::vector<std::string_view>> documents) {
  if (documents.empty()) return;
  settle_kind(true);
  add_runs(documents, std::size_t{1} << 15U, [](const auto& tokens, Interner& pieces, auto& ids) {
    for (const auto token : tokens) ids.push_back(pieces.intern(token));
  });
  for (const auto& tokens : documents) blank_.push_back(tokens.empty());
}

void TokenStream::end_epoch() {
  if (open_runs_.empty()) return;
  Epoch& epoch = epochs_.emplace_back();
  epoch.runs = std::exchange(open_runs_, {});
  for (WordList& own : pieces_) epoch.pieces.push_back(store_.add(std::exchange(own, {}).pack()));
}

void TokenStream::ask_language(Epoch& epoch, const Language& language) {
  std::string buffer;
  WordList distinct;
  std::vector<std::vector<std::uint32_t>> distinct_ids(epoch.pieces.size());
  for (std::size_t worker = 0; worker < distinct_ids.size(); ++worker) {
    for_each_packed(store_.get(epoch.pieces[worker], buffer), [&](auto piece, double times) {
      distinct_ids[worker].push_back(distinct.add(piece, times));
    });
  }
  std::vector<std::string_view> spellings(distinct.words.size());
  for (std::size_t id = 0; id < spellings.size(); ++id) spellings[id] = distinct.words[id];
  const auto answers = of_tokens_ ? std::vector<std::string>(spellings.begin(), spellings.end())
                                  : language.words(spellings);
  if (answers.size() != spellings.size()) throw Error("a Language must answer for every piece");

  WordList words;
  Expansion all;
  for (std::size_t id = 0; id < answers.size(); ++id) {
    const auto add_word = [&](std::string_view word) {
      all.words.push_back(words.add(word, distinct.tokens[id]));
    };
    if (!of_tokens_) {
      for_each_word(answers[id], add_word);
    } else if (!answers[id].empty()) {
      add_word(answers[id]);
    }
    all.starts.push_back(static_cast<std::uint32_t>(all.words.size()));
  }
  std::string bytes;
  for (const auto& ids : distinct_ids) {
    Expansion own;
    for (const auto id : ids) {
      std::ranges::copy(all.of(id), std::back_inserter(own.words));
      own.starts.push_back(static_cast<std::uint32_t>(own.words.size()));
    }
    append_vector(bytes, own.words);
    append_vector(bytes, own.starts);
  }
  epoch.words = store_.add(words.pack());
  epoch.expansions = store_.add(std::move(bytes));
  epoch.listed = words.tokens.size();
}

void TokenStream::find_words(const Language& language, std::size_t most) {
  if (most_found_ == most) return;
  end_epoch();
  for (; epochs_asked_ < epochs_.size(); ++epochs_asked_) {
    workers_.report("counting words", 0);
    ask_language(epochs_[epochs_asked_], language);
  }
  std::size_t listed = 0;
  for (const Epoch& epoch : epochs_) listed += epoch.listed;
  const auto source = [&](const WordVisit& visit) {
    std::string buffer;
    workers_.report("counting words", 0);
    for (const Epoch& epoch : epochs_) for_each_packed(store_.get(epoch.words, buffer), visit);
  };
  found_ = {};
  found_ = commonest_words(source, listed, most);
  std::ignore = storage_.left_after(static_cast<double>(found_.tokens.size() * kBytesOfAWord));
  most_found_ = most;
}

// Calls make(run, its expansion once adapted, worker) on all threads, and take(...) in order.
template <class Make, class Take>
void TokenStream::for_each_run(const std::function<Expansion(Expansion)>& adapt, Make make,
                               Take take) const {
  std::vector<std::string> buffers(workers_.size());
  for (const Epoch& epoch : epochs_) {
    std::vector<std::uint32_t> kept;
    for_each_packed(store_.get(epoch.words, buffers[0]),
                    [&](std::string_view word, double) { kept.push_back(words().find(word)); });
    std::vector<Expansion> expansions;
    for (ByteReader reader(store_.get(epoch.expansions, buffers[0])); !reader.rest().empty();) {
      Expansion own{.words = reader.vector<std::uint32_t>(),
                    .starts = reader.vector<std::uint32_t>()};
      for (auto& word : own.words) word = kept[word];
      expansions.push_back(adapt(std::move(own)));
    }
    const auto load_and_make = [&](std::size_t task, std::size_t worker) {
      ByteReader reader(store_.get(epoch.runs[task], buffers[worker]));
      const Expansion& expansion = expansions[reader.value<std::size_t>()];
      const Run run{.starts = reader.vector<std::size_t>(),
                    .pieces = reader.vector<std::uint32_t>()};
      return make(run, expansion, worker);
    };
    in_order(workers_, epoch.runs.size(), load_and_make, take);
  }
}

// With kAbsent wherever two words are not side by side.
void TokenStream::spell_out(const Run& run, const Expansion& expansion, std::size_t document,
                            std::vector<std::uint32_t>& words) {
  words.clear();
  for (std::size_t token = run.starts[document]; token < run.starts[document + 1]; ++token) {
    const auto some = expansion.of(run.pieces[token] & ~kAfterBreak);
    if (some.empty() || (run.pieces[token] & kAfterBreak) != 0) words.push_back(kAbsent);
    words.insert(words.end(), some.begin(), some.end());
  }
}

std::vector<std::uint64_t> TokenStream::neighbours(
    const std::function<bool(std::uint32_t, std::uint32_t)>& wanted) const {
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t) {
    std::vector<std::uint64_t> some;
    std::vector<std::uint32_t> words;
    for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
      spell_out(run, expansion, d, words);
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

TokenStream::Expansion TokenStream::columns_of(const Expansion& words, const Terms& terms) {
  Expansion columns;
  for (std::uint32_t piece = 0; piece + 1 < words.starts.size(); ++piece) {
    for (const auto word : words.of(piece)) {
      const auto stem = word == kAbsent ? kAbsent : terms.stem_of[word];
      if (stem != kAbsent && terms.column_of[stem] != kAbsent) {
        columns.words.push_back(terms.column_of[stem]);
      }
    }
    columns.starts.push_back(static_cast<std::uint32_t>(columns.words.size()));
  }
  return columns;
}

StoredCounts TokenStream::count(const Terms& terms) const {
  // Without phrases, a piece's columns do not depend on its neighbours.
  const auto to_columns = [&](Expansion words) {
    if (!terms.phrases.empty()) return words;
    return columns_of(words, terms);
  };
  Tallies tallies(terms.columns, workers_.size());
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t worker) {
    std::vector<std::uint32_t> words;
    return tallies.block_of(run.starts.size() - 1, worker, [&](std::size_t d, Tally& tally) {
      if (!terms.phrases.empty()) {
        spell_out(run, expansion, d, words);
        tally_with_phrases(words, terms, tally);
        return;
      }
      for (std::size_t token = run.starts[d]; token < run.starts[d + 1]; ++token) {
        for (const auto column : expansion.of(run.pieces[token] & ~kAfterBreak))
          tally.add(column, 1);
      }
    });
  };
  StoredCounts counts(terms.columns, storage_);
  for_each_run(to_columns, make,
               [&](std::size_t, StoredCounts::Block block) { counts.append(std::move(block)); });
  return counts;
}

}  // namespace killick
