#include "text/terms.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "text/document_languages.h"
#include "text/unknown_words.h"
#include "text/word_rules.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;

// The number in `distinct` of each word's stem, or of the word itself if there are no stems.
std::vector<std::uint32_t> intern_stems(const std::vector<std::string_view>& words,
                                        const std::vector<std::string>& stems, Interner& distinct) {
  std::vector<std::uint32_t> ids(words.size());
  if (stems.empty()) {
    distinct.intern(words, ids.data());
  } else {
    distinct.intern(std::vector<std::string_view>(stems.begin(), stems.end()), ids.data());
  }
  return ids;
}

DocumentFilter language_filter(const Analyzer& analyzer, const Interner& words) {
  if (analyzer.stop_lists.empty()) return {};
  return [languages = DocumentLanguages(analyzer.stop_lists, words)](auto document) {
    languages.remove_stop_words(document);
  };
}

// Those of the chosen words that are unknown, given that the vocabulary lacks them.
std::vector<std::size_t> unknown_among(const std::vector<std::size_t>& chosen,
                                       std::span<const std::string_view> words,
                                       std::span<const std::string> stems,
                                       const PreparedAnalyzer& prepared) {
  if (chosen.empty()) return {};
  std::vector<std::string_view> own_words;
  std::vector<std::string> own_stems;
  for (const auto word : chosen) {
    own_words.push_back(words[word]);
    if (!stems.empty()) own_stems.push_back(stems[word]);
  }
  const auto barred = barred_words(own_words, own_stems, prepared);
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::string_view stem = stems.empty() ? std::string_view() : own_stems[i];
    if (!barred[i] && is_unknown_word(own_words[i], stem, prepared.analyzer)) {
      unknown.push_back(chosen[i]);
    }
  }
  return unknown;
}

// How often each word occurs where the filter leaves it in.
std::vector<double> tokens_after(const DocumentFilter& filter, const TokenStream& stream) {
  if (!filter) return stream.tokens();
  return stream.sum_over_documents(stream.words().size(), [&](auto document, auto tokens) {
    filter(document);
    for (const auto word : document) {
      if (word != kAbsent) ++tokens[word];
    }
  });
}

// The stem of each word that counts.
struct StemmedWords {
  std::vector<std::string> stems;  // Empty without a stemmer.
  std::vector<std::optional<Removal>> barred;
  std::vector<double> tokens;  // Where the filter leaves the word in.
  Terms terms;                 // Without columns.

  StemmedWords(const TokenStream& stream, const PreparedAnalyzer& prepared) {
    const auto strings = stream.words().strings();
    stems = stems_of(strings, prepared.stemmer);
    barred = barred_words(strings, stems, prepared);
    terms.filter = language_filter(prepared.analyzer, stream.words());
    tokens = tokens_after(terms.filter, stream);
    if (prepared.stemmer) {
      Interner distinct;
      terms.stem_of = intern_stems(strings, stems, distinct);
    } else {
      terms.stem_of.resize(strings.size());
      std::iota(terms.stem_of.begin(), terms.stem_of.end(), 0);
    }
    for (std::uint32_t word = 0; word < strings.size(); ++word) {
      if (barred[word] || tokens[word] == 0) terms.stem_of[word] = kAbsent;
    }
  }
};

// Two words that stand side by side.
struct Neighbours {
  std::uint64_t stems;
  double times;
  std::uint32_t first;
  std::uint32_t second;

  [[nodiscard]] std::string spelt(const Interner& words) const {
    return std::string(words[first]).append(" ").append(words[second]);
  }
};

// Each pair of wanted words once, if its two stems differ and hash to one part of so many.
std::vector<Neighbours> neighbours_in(const TokenStream& stream, const Terms& terms,
                                      std::vector<bool> wanted, std::size_t part,
                                      std::size_t parts) {
  const auto& stem_of = terms.stem_of;
  for (std::size_t word = 0; word < wanted.size(); ++word) {
    // A given token may be a phrase already.
    wanted[word] = wanted[word] && stem_of[word] != kAbsent &&
                   stream.words()[word].find(' ') == std::string_view::npos;
  }
  const auto is_wanted = [&](std::uint32_t first, std::uint32_t second) {
    return wanted[first] && wanted[second] && stem_of[first] != stem_of[second] &&
           mix(pair_of(stem_of[first], stem_of[second])) % parts == part;
  };
  std::vector<Neighbours> found;
  for (const auto pair : stream.neighbours(terms.filter, is_wanted)) {
    const auto first = static_cast<std::uint32_t>(pair >> 32U);
    const auto second = static_cast<std::uint32_t>(pair);
    if (found.empty() || pair_of(found.back().first, found.back().second) != pair) {
      found.push_back({.stems = pair_of(stem_of[first], stem_of[second]),
                       .times = 0,
                       .first = first,
                       .second = second});
    }
    ++found.back().times;
  }
  return found;
}

// Finds those whose two stems hash to one part of so many.
void add_phrases(const TokenStream& stream, const std::vector<double>& tokens, const Terms& terms,
                 std::size_t part, std::size_t parts, Columns& columns, Interner& spellings) {
  const double total = std::reduce(stream.tokens().begin(), stream.tokens().end());
  std::vector<double> stem_tokens(columns.of_stem.size());
  for (std::size_t word = 0; word < tokens.size(); ++word) {
    if (terms.stem_of[word] != kAbsent) stem_tokens[terms.stem_of[word]] += tokens[word];
  }
  std::vector<bool> wanted(tokens.size());
  for (std::size_t word = 0; word < tokens.size(); ++word) {
    wanted[word] =
        terms.stem_of[word] != kAbsent && stem_tokens[terms.stem_of[word]] >= kLeastTimesOfPhrase;
  }
  auto forms = neighbours_in(stream, terms, std::move(wanted), part, parts);
  std::ranges::sort(forms, {}, &Neighbours::stems);
  for (auto begin = forms.begin(), end = begin; begin != forms.end(); begin = end) {
    double together = 0;
    for (; end != forms.end() && end->stems == begin->stems; ++end) together += end->times;
    if (!is_phrase(together, stem_tokens[terms.stem_of[begin->first]],
                   stem_tokens[terms.stem_of[begin->second]], total)) {
      continue;
    }
    const auto commonest = std::ranges::min_element(begin, end, {}, [&](const Neighbours& form) {
      return std::pair(-form.times, form.spelt(stream.words()));
    });
    columns.of_phrase.emplace(begin->stems, spellings.intern(commonest->spelt(stream.words())));
  }
}

std::vector<std::uint32_t> commonest_of_each_stem(const Interner& words,
                                                  const std::vector<double>& tokens,
                                                  const std::vector<std::uint32_t>& stem_of) {
  std::vector<std::uint32_t> commonest(words.size(), kAbsent);
  const auto rank = [&](std::uint32_t word) { return std::pair(-tokens[word], words[word]); };
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    if (stem_of[word] == kAbsent) continue;
    auto& best = commonest[stem_of[word]];
    if (best == kAbsent || rank(word) < rank(best)) best = word;
  }
  return commonest;
}

}  // namespace

bool is_phrase(double together, double of_first, double of_second, double all_tokens) {
  constexpr double kLeastAssociation = 0.5;
  return together >= kLeastTimesOfPhrase &&
         std::log(together * all_tokens / (of_first * of_second)) >=
             kLeastAssociation * std::log(all_tokens / together);
}

TermForms forms_of(const TokenStream& stream, const PreparedAnalyzer& prepared) {
  const Interner& words = stream.words();
  const StemmedWords stemmed(stream, prepared);
  const auto stem = [&](std::uint32_t word) -> std::string_view {
    return stemmed.stems.empty() || stemmed.stems[word].empty() ? words[word] : stemmed.stems[word];
  };
  TermForms found;
  const auto add = [&](std::string_view form, std::string_view first, std::string_view second,
                       double tokens) {
    found.forms.emplace_back(form);
    found.stems.emplace_back(first);
    found.second_stems.emplace_back(second);
    found.tokens.push_back(tokens);
  };
  add("", "", "", std::reduce(stream.tokens().begin(), stream.tokens().end()));
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    if (stemmed.terms.stem_of[word] != kAbsent)
      add(words[word], stem(word), "", stemmed.tokens[word]);
  }
  if (!prepared.analyzer.options.phrases) return found;
  const std::vector<bool> all(words.size(), true);
  for (const Neighbours& pair : neighbours_in(stream, stemmed.terms, all, 0, 1)) {
    add(pair.spelt(words), stem(pair.first), stem(pair.second), pair.times);
  }
  return found;
}

Terms find_terms(const TokenStream& stream, const PreparedAnalyzer& prepared, Interner& spellings,
                 std::vector<RemovedWord>& removed) {
  const Interner& words = stream.words();
  StemmedWords stemmed(stream, prepared);
  Terms terms = std::move(stemmed.terms);
  const auto& tokens = stemmed.tokens;
  const auto& barred = stemmed.barred;
  // A stem has the column of its commonest word, and the other words' columns stay empty.
  spellings = words;
  Columns columns;
  columns.of_stem = commonest_of_each_stem(words, tokens, terms.stem_of);
  const auto& commonest = columns.of_stem;
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    const auto stem = terms.stem_of[word];
    if (stem != kAbsent && commonest[stem] == word) continue;
    if (stream.tokens()[word] == 0) continue;  // It stood only in boilerplate.
    removed.push_back(
        {.word = std::string(words[word]),
         .reason = stem == kAbsent ? barred[word].value_or(Removal::kStopWord) : Removal::kStemmed,
         .tokens = stem == kAbsent ? stream.tokens()[word] : tokens[word],
         .counted_as = std::string(stem == kAbsent ? "" : words[commonest[stem]])});
  }
  // A token costs up to about 32 bytes here, and half of the memory is free for them.
  const std::size_t parts =
      1 + (static_cast<std::size_t>(std::reduce(tokens.begin(), tokens.end())) * 8 /
           std::max<std::size_t>(stream.storage().for_one_store(), 1U << 16U));
  for (std::size_t part = 0; prepared.analyzer.options.phrases && part < parts; ++part) {
    add_phrases(stream, tokens, terms, part, parts, columns, spellings);
  }
  columns.size = spellings.size();
  terms.columns = std::make_shared<Columns>(std::move(columns));
  return terms;
}

KnownWords::KnownWords(const std::vector<std::string>& vocabulary, const PreparedAnalyzer& prepared,
                       bool of_tokens)
    : prepared_(prepared), stop_words_(prepared.analyzer) {
  const Analyzer& analyzer = prepared.analyzer;
  // Each entry is a word and its column. The two halves of each phrase follow them all.
  std::vector<std::string_view> entries(vocabulary.begin(), vocabulary.end());
  std::vector<std::uint32_t> columns(entries.size());
  std::iota(columns.begin(), columns.end(), 0);
  // Text could not otherwise meet a vocabulary from elsewhere where that has capitals.
  std::vector<std::string> normal;
  if (!analyzer.from_text() && !of_tokens) normal = prepared.language->words(entries);
  for (std::uint32_t column = 0; column < normal.size(); ++column) {
    const std::string_view word = normal[column];
    if (word.empty() || word.find(' ') + 1 < word.size() ||
        word.size() <= vocabulary[column].size())
      continue;
    entries.push_back(word.substr(0, word.size() - 1));
    columns.push_back(column);
  }
  const std::size_t whole = entries.size();
  for (std::uint32_t column = 0; column < vocabulary.size() && analyzer.options.phrases; ++column) {
    const std::string_view phrase = vocabulary[column];
    if (const auto space = phrase.find(' '); space != std::string_view::npos) {
      entries.insert(entries.end(), {phrase.substr(0, space), phrase.substr(space + 1)});
      columns.insert(columns.end(), {column, column});
    }
  }

  const auto ids = intern_stems(entries, stems_of(entries, prepared.stemmer), stems_);
  Columns known;
  known.size = vocabulary.size();
  known.of_stem.assign(stems_.size(), kAbsent);
  for (std::size_t i = whole; i-- > 0;) known.of_stem[ids[i]] = columns[i];
  for (std::size_t i = whole; i < ids.size(); i += 2) {
    known.of_phrase.emplace(pair_of(ids[i], ids[i + 1]), columns[i]);
  }
  columns_ = std::make_shared<Columns>(known);
  // The unknown words share a stem, which follows the vocabulary's.
  known.of_stem.push_back(static_cast<std::uint32_t>(known.size++));
  columns_with_unknown_ = std::make_shared<Columns>(std::move(known));
}

Terms KnownWords::terms_of(const TokenStream& stream) const { return terms_of(stream, false); }

Terms KnownWords::terms_with_unknown(const TokenStream& stream) const {
  return terms_of(stream, true);
}

Terms KnownWords::terms_of(const TokenStream& stream, bool with_unknown) const {
  const auto words = stream.words().strings();
  const auto stems = stems_of(words, prepared_.stemmer);
  Terms terms{.filter = language_filter(prepared_.analyzer, stream.words()),
              .stem_of = std::vector<std::uint32_t>(words.size(), kAbsent),
              .columns = with_unknown ? columns_with_unknown_ : columns_};
  std::vector<std::size_t> lacking;
  for (std::size_t word = 0; word < words.size(); ++word) {
    const std::string_view stem = stems.empty() ? std::string_view() : stems[word];
    if (stop_words_.has(words[word], stem)) continue;
    terms.stem_of[word] = stems_.find(stems.empty() ? words[word] : stem);
    if (with_unknown && terms.stem_of[word] == kAbsent) lacking.push_back(word);
  }
  const auto unknown = unknown_among(lacking, words, stems, prepared_);
  for (const auto word : unknown) terms.stem_of[word] = static_cast<std::uint32_t>(stems_.size());
  return terms;
}

}  // namespace killick
