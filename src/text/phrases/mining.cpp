#include "text/phrases/mining.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <string_view>

#include "base/random.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;
constexpr std::size_t kLongestPhrase = 7;
constexpr std::size_t kLetters = 26;
// A passage ends at the first punctuation after so many words of the vocabulary.
constexpr std::size_t kWordsInPassage = 60;
// A particle belongs to the phrase before it if it follows this share of its occurrences.
constexpr double kLeastWithParticle = 0.5;

// The documents come in no order, so a spelling that is this many votes ahead has won.
constexpr int kDecisiveLead = 8;

enum class Role : std::uint8_t { kBarred, kContent, kFunction, kNegation, kParticle };

Role role_of_function_word(std::string_view word) {
  constexpr auto kNegations = std::to_array<std::string_view>({"no", "not", "never", "cannot"});
  constexpr auto kParticles = std::to_array<std::string_view>({"up", "down", "off", "out"});
  if (word.ends_with("n't") || std::ranges::count(kNegations, word) > 0) return Role::kNegation;
  return std::ranges::count(kParticles, word) > 0 ? Role::kParticle : Role::kFunction;
}

// The role of each word where it is not counted, and kBarred for all but the function words.
std::vector<Role> roles_as_function_words(const Interner& words, const Analyzer& analyzer) {
  std::vector<Role> roles(words.size(), Role::kBarred);
  const auto add = [&](const std::vector<std::string>& listed) {
    for (const std::string& word : listed) {
      const std::uint32_t id = words.find(word);
      if (id != kAbsent && !analyzer.hidden_words.has_word(word)) {
        roles[id] = role_of_function_word(word);
      }
    }
  };
  add(analyzer.stop_words);
  for (const StopList& list : analyzer.stop_lists) add(list.words);
  return roles;
}

// The sample's stretches end to end. A token that no phrase may hold has the word kAbsent.
struct Tokens {
  std::vector<std::uint32_t> words;
  std::vector<Role> roles;
  std::vector<std::uint32_t> columns;
  std::vector<std::uint32_t> stretches;
  // These two have an entry for each stretch.
  std::vector<std::uint32_t> firsts;
  std::vector<std::uint32_t> documents;

  [[nodiscard]] std::uint32_t document_of(std::size_t token) const {
    return documents[stretches[token]];
  }
};

// The columns of a document's words. Both halves of a pair that is counted as one get its column.
void append_columns(const std::vector<std::uint32_t>& kept, const Terms& terms,
                    std::vector<std::uint32_t>& columns) {
  const auto stem_at = [&](std::size_t i) {
    return i < kept.size() && kept[i] < SpeltDocument::kFirstLetter ? terms.stem_of[kept[i]]
                                                                    : kAbsent;
  };
  const auto& pairs = terms.columns->of_phrase;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::uint32_t stem = stem_at(i);
    const auto pair = pairs.empty() ? pairs.end() : pairs.find(pair_of(stem, stem_at(i + 1)));
    if (pair != pairs.end()) {
      columns.insert(columns.end(), 2, pair->second);
      ++i;
    } else {
      columns.push_back(stem == kAbsent ? kAbsent : terms.columns->of_stem[stem]);
    }
  }
}

Tokens tokens_of(const std::vector<SpeltDocument>& sample, const Interner& words,
                 const Terms& terms, const Analyzer& analyzer) {
  const std::vector<Role> uncounted = roles_as_function_words(words, analyzer);
  Tokens tokens;
  std::size_t size = 0;
  for (const SpeltDocument& document : sample) size += document.words.size() + 1;
  for (auto* list : {&tokens.words, &tokens.columns, &tokens.stretches}) list->reserve(size);
  tokens.roles.reserve(size);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t d = 0; d < sample.size(); ++d) {
    const SpeltDocument& document = sample[d];
    const std::size_t first = tokens.words.size();
    tokens.firsts.push_back(static_cast<std::uint32_t>(first));
    const bool goes_on = d > 0 && sample[d - 1].document == document.document;
    tokens.documents.push_back(goes_on ? tokens.documents.back() : d);
    if (terms.filter) document.apply(terms.filter, kept);
    append_columns(terms.filter ? kept : document.words, terms, tokens.columns);
    tokens.columns.push_back(kAbsent);
    const std::size_t end = tokens.columns.size();
    tokens.words.resize(end, kAbsent);
    tokens.roles.resize(end, Role::kBarred);
    tokens.stretches.resize(end, d);
    for (std::size_t i = 0; i < document.words.size(); ++i) {
      std::uint32_t word = document.words[i];
      if (word == kAbsent) continue;
      Role role = Role::kContent;
      if (SpeltDocument::is_letter(word)) {
        role = Role::kFunction;
        word = static_cast<std::uint32_t>(words.size()) + (word - SpeltDocument::kFirstLetter);
      } else if (tokens.columns[first + i] == kAbsent) {
        role = uncounted[word];
      }
      tokens.roles[first + i] = role;
      if (role != Role::kBarred) tokens.words[first + i] = word;
    }
  }
  return tokens;
}

// A run of words, with the evidence for it.
struct Gram {
  std::uint32_t documents = 0;
  std::uint32_t last_document = kAbsent;
  std::uint32_t occurrences = 0;
  std::uint32_t phrase = kAbsent;

  void add(std::uint32_t document) {
    documents += document != last_document ? 1 : 0;
    last_document = document;
    ++occurrences;
  }
};

// Where a gram of the present length begins, which one it is, and the shorter one that it extends.
struct Occurrence {
  std::uint32_t start;
  std::uint32_t gram;
  std::uint32_t prefix_occurrences;
};

// Numbers pairs in the order of their arrival.
class PairNumbers {
 public:
  explicit PairNumbers(std::size_t most) : slots_(std::bit_ceil(most + (most / 4) + 2), kAbsent) {
    pairs_.reserve(most);
  }

  std::uint32_t number_of(std::uint64_t pair) {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t slot = mix(pair) & mask;; slot = (slot + 1) & mask) {
      if (slots_[slot] == kAbsent) {
        slots_[slot] = static_cast<std::uint32_t>(pairs_.size());
        pairs_.push_back(pair);
      }
      if (pairs_[slots_[slot]] == pair) return slots_[slot];
    }
  }

 private:
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> pairs_;
};

// Boyer and Moore's running majority. Headlines and first words have capitals that say nothing, so
// a spelling without any has two votes.
struct Spelling {
  std::string_view text;
  int lead = 0;

  void vote_for(std::string_view other) {
    const int votes =
        std::ranges::any_of(other, [](char c) { return c >= 'A' && c <= 'Z'; }) ? 1 : 2;
    lead += other == text ? votes : -votes;
    if (lead < 0) *this = {.text = other, .lead = -lead};
  }
};

class Miner {
 public:
  Miner(const std::vector<SpeltDocument>& sample, Tokens tokens, std::size_t distinct_words,
        const std::vector<std::string>& vocabulary)
      : sample_(sample), tokens_(std::move(tokens)), grams_(distinct_words + kLetters) {
    cut_passages(vocabulary);
    occurrences_.reserve(tokens_.words.size());
    found_.reserve(tokens_.words.size());
    for (std::uint32_t i = 0; i < tokens_.words.size(); ++i) {
      if (tokens_.words[i] == kAbsent) continue;
      grams_[tokens_.words[i]].add(tokens_.document_of(i));
      occurrences_.push_back({.start = i, .gram = tokens_.words[i], .prefix_occurrences = 0});
    }
  }

  PhraseSample mine() {
    for (std::size_t length = 1; !occurrences_.empty(); ++length) {
      std::erase_if(occurrences_, [&](const Occurrence& one) {
        return grams_[one.gram].documents < PhraseSample::kLeastDocuments;
      });
      for (const Occurrence& one : occurrences_) {
        if (is_phrase(one, length)) record(one, length);
      }
      if (length == kLongestPhrase) break;
      lengthen(length);
    }
    for (const Spelling& one : spellings_) result_.spellings.emplace_back(one.text);
    list_phrases_of_passages();
    return std::move(result_);
  }

 private:
  // It also numbers the sample's own words, which then stand in place of the columns.
  void cut_passages(const std::vector<std::string>& vocabulary) {
    std::vector<std::uint32_t> numbers(vocabulary.size(), kAbsent);
    Lists& passages = result_.words_of_passages;
    passage_of_.resize(tokens_.words.size());
    for (std::size_t i = 0; i < tokens_.words.size(); ++i) {
      passage_of_[i] = static_cast<std::uint32_t>(passages.size());
      if (std::uint32_t& column = tokens_.columns[i]; column != kAbsent) {
        if (numbers[column] == kAbsent) {
          numbers[column] = static_cast<std::uint32_t>(result_.words.size());
          result_.words.push_back(vocabulary[column]);
        }
        column = numbers[column];
        passages.items.push_back(column);
      }
      if (tokens_.words[i] != kAbsent) continue;
      const bool is_last =
          i + 1 == tokens_.words.size() || tokens_.stretches[i + 1] != tokens_.stretches[i];
      if (is_last || passages.items.size() - passages.starts.back() >= kWordsInPassage) {
        passages.end_list();
        result_.documents.push_back(tokens_.document_of(i));
      }
    }
  }

  [[nodiscard]] bool is_phrase(const Occurrence& one, std::size_t length) const {
    const std::size_t last = one.start + length - 1;
    const Role first = tokens_.roles[one.start];
    if (first != Role::kContent && first != Role::kNegation) return false;
    if (tokens_.roles[last] != Role::kParticle) return tokens_.roles[last] == Role::kContent;
    return tokens_.roles[last - 1] == Role::kContent &&
           grams_[one.gram].occurrences >= kLeastWithParticle * one.prefix_occurrences;
  }

  void record(const Occurrence& one, std::size_t length) {
    std::uint32_t& phrase = grams_[one.gram].phrase;
    if (phrase == kAbsent) {
      phrase = static_cast<std::uint32_t>(spellings_.size());
      spellings_.emplace_back();
      for (const std::uint32_t word : std::span(tokens_.columns).subspan(one.start, length)) {
        if (word != kAbsent) result_.words_of_phrases.items.push_back(word);
      }
      result_.words_of_phrases.end_list();
    }
    found_.push_back({passage_of_[one.start], phrase});
    if (spellings_[phrase].lead >= kDecisiveLead) return;
    const std::uint32_t number = tokens_.stretches[one.start];
    const SpeltDocument& document = sample_[number];
    const std::size_t first = one.start - tokens_.firsts[number];
    const std::size_t begin = document.spans[first][0];
    const std::size_t end = document.spans[first + length - 1][1];
    spellings_[phrase].vote_for(std::string_view(document.text).substr(begin, end - begin));
  }

  void lengthen(std::size_t length) {
    PairNumbers numbers(occurrences_.size());
    std::vector<Gram> longer;
    longer.reserve(occurrences_.size());
    std::size_t kept = 0;
    for (std::size_t i = 0; i + 1 < occurrences_.size(); ++i) {
      const Occurrence one = occurrences_[i];
      if (occurrences_[i + 1].start != one.start + 1) continue;
      const std::uint32_t gram =
          numbers.number_of(pair_of(one.gram, tokens_.words[one.start + length]));
      if (gram == longer.size()) longer.emplace_back();
      longer[gram].add(tokens_.document_of(one.start));
      occurrences_[kept++] = {
          .start = one.start, .gram = gram, .prefix_occurrences = grams_[one.gram].occurrences};
    }
    occurrences_.resize(kept);
    grams_ = std::move(longer);
  }

  void list_phrases_of_passages() {
    Lists& lists = result_.phrases_of_passages;
    lists.starts.assign(result_.documents.size() + 1, 0);
    for (const auto& [passage, phrase] : found_) ++lists.starts[passage + 1];
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    std::vector<std::uint32_t> next = lists.starts;
    lists.items.resize(found_.size());
    for (const auto& [passage, phrase] : found_) lists.items[next[passage]++] = phrase;
  }

  const std::vector<SpeltDocument>& sample_;
  Tokens tokens_;
  std::vector<std::uint32_t> passage_of_;  // For each token.
  std::vector<Gram> grams_;
  std::vector<Occurrence> occurrences_;
  std::vector<Spelling> spellings_;                  // For each phrase.
  std::vector<std::array<std::uint32_t, 2>> found_;  // A passage, and a phrase in it.
  PhraseSample result_;
};

}  // namespace

PhraseSample sample_phrases(const TokenStream& stream, const Terms& terms,
                            const std::vector<std::string>& vocabulary, const Analyzer& analyzer) {
  const std::vector<SpeltDocument> sample = stream.sample_as_written();
  Tokens tokens = tokens_of(sample, stream.words(), terms, analyzer);
  return Miner(sample, std::move(tokens), stream.words().size(), vocabulary).mine();
}

}  // namespace killick
