#include "corpus/token_stream.h"

#include <algorithm>

#include "corpus/pieces.h"
#include "corpus/tally.h"
#include "killick/error.h"

namespace killick {

void TokenStream::settle_kind(bool tokens) {
  if (!blank_.empty() && tokens != of_tokens_) {
    throw Error("some documents are texts and some are lists of tokens; give one kind");
  }
  of_tokens_ = tokens;
  expansions_.clear();
}

template <class Document, class Split>
void TokenStream::add_runs(std::span<const Document> documents, std::size_t run_size, Split split) {
  std::vector<std::size_t> cuts{0};
  std::size_t size = 0;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    size += documents[d].size() + 1;
    if (size < run_size && d + 1 < documents.size()) continue;
    cuts.push_back(d + 1);
    size = 0;
  }
  std::vector<Run> runs(cuts.size() - 1);
  workers_.for_each(runs.size(), [&](std::size_t task, std::size_t worker) {
    Run run;
    run.worker = worker;
    for (std::size_t d = cuts[task]; d < cuts[task + 1]; ++d) {
      split(documents[d], pieces_[worker], run.pieces);
      run.starts.push_back(run.pieces.size());
    }
    run.pieces.shrink_to_fit();
    runs[task] = std::move(run);
  });
  std::ranges::move(runs, std::back_inserter(runs_));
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

void TokenStream::find_words(const Language& language) {
  if (!expansions_.empty()) return;
  Interner distinct;
  std::vector<std::vector<std::uint32_t>> distinct_ids(pieces_.size());
  for (std::size_t worker = 0; worker < pieces_.size(); ++worker) {
    for (std::size_t piece = 0; piece < pieces_[worker].size(); ++piece) {
      distinct_ids[worker].push_back(distinct.intern(pieces_[worker][piece]));
    }
  }
  std::vector<std::string_view> spellings(distinct.size());
  for (std::size_t id = 0; id < distinct.size(); ++id) spellings[id] = distinct[id];
  const auto answers = of_tokens_ ? std::vector<std::string>(spellings.begin(), spellings.end())
                                  : language.words(spellings);
  if (answers.size() != spellings.size()) throw Error("a Language must answer for every piece");

  words_ = Interner();
  expansions_.resize(pieces_.size());
  for (std::size_t worker = 0; worker < pieces_.size(); ++worker) {
    Expansion& expansion = expansions_[worker];
    const auto add_word = [&](std::string_view word) {
      expansion.words.push_back(words_.intern(word));
    };
    for (const auto id : distinct_ids[worker]) {
      if (!of_tokens_) {
        for_each_word(answers[id], add_word);
      } else if (!answers[id].empty()) {
        add_word(answers[id]);
      }
      expansion.starts.push_back(static_cast<std::uint32_t>(expansion.words.size()));
    }
  }
  tokens_.clear();
}

const std::vector<double>& TokenStream::tokens() {
  if (tokens_.size() == words_.size()) return tokens_;
  std::vector<std::vector<std::uint64_t>> times(pieces_.size());
  workers_.for_each(times.size(), [&](std::size_t owner, std::size_t) {
    times[owner].resize(pieces_[owner].size());
    for (const Run& run : runs_) {
      if (run.worker != owner) continue;
      for (const auto piece : run.pieces) ++times[owner][piece & ~kAfterBreak];
    }
  });
  tokens_.assign(words_.size(), 0);
  for (std::size_t owner = 0; owner < times.size(); ++owner) {
    for (std::uint32_t piece = 0; piece < times[owner].size(); ++piece) {
      for (const auto word : expansions_[owner].of(piece))
        tokens_[word] += static_cast<double>(times[owner][piece]);
    }
  }
  return tokens_;
}

// With Interner::kAbsent wherever two words are not side by side.
void TokenStream::spell_out(const Run& run, std::size_t document,
                            std::vector<std::uint32_t>& words) const {
  words.clear();
  for (std::size_t token = run.starts[document]; token < run.starts[document + 1]; ++token) {
    const auto some = expansions_[run.worker].of(run.pieces[token] & ~kAfterBreak);
    if (some.empty() || (run.pieces[token] & kAfterBreak) != 0) words.push_back(Interner::kAbsent);
    words.insert(words.end(), some.begin(), some.end());
  }
}

std::vector<std::uint64_t> TokenStream::neighbours(const std::vector<bool>& wanted) const {
  std::vector<std::vector<std::uint64_t>> parts(runs_.size());
  workers_.for_each(runs_.size(), [&](std::size_t part, std::size_t) {
    const auto is_wanted = [&](std::uint32_t word) {
      return word != Interner::kAbsent && wanted[word];
    };
    std::vector<std::uint32_t> words;
    for (std::size_t d = 0; d + 1 < runs_[part].starts.size(); ++d) {
      spell_out(runs_[part], d, words);
      for (std::size_t i = 1; i < words.size(); ++i) {
        if (is_wanted(words[i - 1]) && is_wanted(words[i]))
          parts[part].push_back(pair_of(words[i - 1], words[i]));
      }
    }
  });
  std::vector<std::uint64_t> pairs;
  for (auto& part : parts) std::ranges::copy(std::exchange(part, {}), std::back_inserter(pairs));
  std::ranges::sort(pairs);
  return pairs;
}

Counts TokenStream::count_with_phrases(const Terms& terms) const {
  return count_in_parts(
      runs_.size(), terms.columns, workers_, [&](auto part, Tally& tally, Counts& out) {
        std::vector<std::uint32_t> words;
        const auto stem_at = [&](std::size_t i) {
          return i < words.size() && words[i] != Interner::kAbsent ? terms.stem_of[words[i]]
                                                                   : Interner::kAbsent;
        };
        for (std::size_t d = 0; d + 1 < runs_[part].starts.size(); ++d) {
          spell_out(runs_[part], d, words);
          for (std::size_t i = 0; i < words.size(); ++i) {
            if (stem_at(i) == Interner::kAbsent) continue;
            if (const auto phrase = terms.phrases.find(pair_of(stem_at(i), stem_at(i + 1)));
                phrase != terms.phrases.end()) {
              tally.add(phrase->second, 1);
              ++i;
            } else if (terms.column_of[stem_at(i)] != Interner::kAbsent) {
              tally.add(terms.column_of[stem_at(i)], 1);
            }
          }
          tally.move_to(out);
        }
      });
}

TokenStream::Expansion TokenStream::to_columns(const Expansion& words, const Terms& terms) {
  Expansion columns;
  for (std::uint32_t piece = 0; piece + 1 < words.starts.size(); ++piece) {
    for (const auto word : words.of(piece)) {
      const auto stem = terms.stem_of[word];
      if (stem != Interner::kAbsent && terms.column_of[stem] != Interner::kAbsent) {
        columns.words.push_back(terms.column_of[stem]);
      }
    }
    columns.starts.push_back(static_cast<std::uint32_t>(columns.words.size()));
  }
  return columns;
}

Counts TokenStream::count(const Terms& terms, bool again) {
  if (!terms.phrases.empty()) return count_with_phrases(terms);
  std::vector<Expansion> columns(expansions_.size());
  workers_.for_each(columns.size(), [&](std::size_t i, std::size_t) {
    columns[i] = to_columns(expansions_[i], terms);
  });
  return count_in_parts(
      runs_.size(), terms.columns, workers_, [&](auto part, Tally& tally, Counts& out) {
        Run& run = runs_[part];
        const Expansion& expansion = columns[run.worker];
        for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
          for (std::size_t token = run.starts[d]; token < run.starts[d + 1]; ++token) {
            for (const auto column : expansion.of(run.pieces[token] & ~kAfterBreak))
              tally.add(column, 1);
          }
          tally.move_to(out);
        }
        if (!again) run = Run();
      });
}

}  // namespace killick
