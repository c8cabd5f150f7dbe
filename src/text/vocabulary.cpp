#include "text/vocabulary.h"

#include <algorithm>
#include <string>

#include "corpus/copies.h"
#include "killick/error.h"
#include "text/document_languages.h"
#include "text/word_rules.h"

namespace killick {
namespace {

std::size_t default_min_documents(std::size_t documents) {
  return documents < 50 ? 1 : std::clamp<std::size_t>(documents / 500, 2, 5);
}

// Function words come in crowds. A few common words are more likely the corpus's main subject.
double default_max_share(const std::vector<Usage>& usage, std::size_t documents) {
  constexpr std::size_t kCrowd = 10;
  std::size_t common_words = 0;
  double common_less_rest = 0;
  for (const Usage& word : usage) {
    const bool common = 2 * word.documents > documents;
    if (common) ++common_words;
    common_less_rest += common ? word.tokens : -word.tokens;
  }
  return common_words >= kCrowd && common_less_rest < 0 ? 0.5 : 1;
}

// Words with one stem share a hash, since another of them may be the commonest in the next update.
std::vector<std::uint64_t> stem_hashes(const std::vector<std::string_view>& words,
                                       const Stemmer& stemmer) {
  const auto stems = stems_of(words, stemmer);
  std::vector<std::uint64_t> hashes(words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    hashes[i] = word_hash(stemmer ? stems[i] : words[i]);
  return hashes;
}

// Each word's documents, with those of earlier updates if it is in fewer than `least` of these.
std::vector<std::size_t> documents_so_far(const std::vector<Usage>& usage, const Interner& words,
                                          std::size_t least, const VocabularyOptions& options,
                                          std::optional<RareWords>& rare_words) {
  std::vector<std::size_t> documents(usage.size());
  std::ranges::transform(usage, documents.begin(), &Usage::documents);
  if (!options.earlier_rare_words) return documents;
  const auto hashes = stem_hashes(words.strings(), options.stemmer);
  std::vector<RareWords::Sighting> sightings;
  for (std::size_t word = 0; word < usage.size(); ++word) {
    if (documents[word] == 0 || documents[word] >= least) continue;
    sightings.emplace_back(hashes[word], static_cast<std::uint32_t>(documents[word]));
    documents[word] += options.earlier_rare_words->documents_with(hashes[word]);
  }
  const auto& known = options.earlier_words;
  rare_words = options.earlier_rare_words->after(
      sightings, stem_hashes({known.begin(), known.end()}, options.stemmer));
  return documents;
}

}  // namespace

CorpusUsage usage_of(const StoredCounts& counts, const Storage& storage, Workers& workers) {
  CorpusUsage usage{.of_word = std::vector<Usage>(counts.vocabulary_size())};
  const auto add = [&](const Counts& some, std::size_t row, std::uint64_t, std::size_t times) {
    const auto present = some.words(row);
    if (!present.empty()) usage.documents += times;
    for (std::size_t i = 0; i < present.size(); ++i) {
      usage.of_word[present[i]].tokens += static_cast<double>(times) * some.counts(row)[i];
      usage.of_word[present[i]].documents += times;
    }
  };
  Copies(counts, storage.for_one_store(), workers).for_each_distinct(workers, add);
  return usage;
}

std::vector<std::uint32_t> choose_vocabulary(const CorpusUsage& corpus, const Interner& words,
                                             const std::vector<bool>& wanted,
                                             const VocabularyOptions& options,
                                             StoredCorpus& result) {
  std::vector<RemovedWord>& removed = result.removed;
  const std::vector<Usage>& usage = corpus.of_word;
  const std::size_t documents = corpus.documents;
  const std::size_t least = options.min_documents > 0
                                ? options.min_documents
                                : default_min_documents(documents + options.earlier_documents);
  const double share = options.max_document_share > 0 ? options.max_document_share
                                                      : default_max_share(usage, documents);
  // One document of a small update does not show that a word is common.
  const auto most =
      std::max<std::size_t>(static_cast<std::size_t>(share * static_cast<double>(documents)),
                            options.earlier_documents > 0 ? 1 : 0);
  const auto so_far = documents_so_far(usage, words, least, options, result.rare_words);

  const auto remove = [&](std::uint32_t word, Removal reason) {
    removed.push_back({.word = std::string(words[word]),
                       .reason = reason,
                       .tokens = usage[word].tokens,
                       .counted_as = {}});
  };
  removed.reserve(usage.size());
  std::vector<std::uint32_t> kept;
  for (std::uint32_t word = 0; word < usage.size(); ++word) {
    const std::size_t holders = usage[word].documents;
    if (wanted[word] ? holders > 0 : so_far[word] >= least && holders <= most) {
      kept.push_back(word);
    } else if (holders > 0) {
      remove(word, so_far[word] < least ? Removal::kRare : Removal::kCommon);
    }
  }
  if (kept.empty() && options.earlier_documents > 0) return kept;
  if (documents == 0) {
    throw Error("no words are left after filtering: the text has only stop words, or no words");
  }
  if (kept.empty()) {
    throw Error("no words are left after filtering: none is in at least " + std::to_string(least) +
                " and at most " + std::to_string(most) + " of the " + std::to_string(documents) +
                " documents; add documents, or loosen the limits on rare and common words");
  }
  std::ranges::sort(kept, {},
                    [&](auto word) { return std::pair(-usage[word].tokens, words[word]); });
  std::size_t size = std::min(kept.size(), options.max_words);
  for (auto i = size; i < kept.size(); ++i) {
    if (wanted[kept[i]]) {
      kept[size++] = kept[i];
    } else {
      remove(kept[i], Removal::kBeyondMaxWords);
    }
  }
  kept.resize(size);
  return kept;
}

StoredCorpus vocabulary_from_usage(const std::vector<std::string_view>& words, CorpusUsage usage,
                                   const VocabularyOptions& options, const Language& language,
                                   bool tokens) {
  StoredCorpus corpus;
  corpus.settings = settings_for(options, language, tokens, [](const auto&) -> std::vector<double> {
    throw Error("several stop lists need their usage");
  });
  const auto kept_words = kept_words_of(options, language, tokens);
  const auto barred =
      barred_words(words, stems_of(words, options.stemmer), corpus.settings, language, kept_words);
  // The counts of an update were made without the model's lists, and tell no document's language.
  const ListedWords listed(options.earlier_settings ? corpus.settings.stop_lists
                                                    : std::vector<StopList>());
  Interner spellings;
  std::vector<bool> wanted;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto id = listed.words.find(words[i]);
    if (barred[i] || (id != Interner::kAbsent && !listed.ambiguous[id])) continue;
    usage.of_word.at(spellings.intern(words[i])) = usage.of_word.at(i);
    wanted.push_back(std::ranges::binary_search(kept_words, words[i]));
  }
  usage.of_word.resize(spellings.size());
  for (const auto word : choose_vocabulary(usage, spellings, wanted, options, corpus)) {
    corpus.vocabulary.emplace_back(spellings[word]);
  }
  corpus.counts = StoredCounts(corpus.vocabulary.size());
  return corpus;
}

}  // namespace killick
