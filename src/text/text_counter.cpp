#include <algorithm>
#include <numeric>
#include <utility>

#include "base/in_order.h"
#include "killick/error.h"
#include "killick/text.h"
#include "text/document_languages.h"
#include "text/tally.h"
#include "text/terms.h"
#include "text/token_stream.h"
#include "text/vocabulary.h"
#include "text/word_rules.h"

namespace killick {
namespace {

// Only so many of the commonest words are counted at all, or twice the largest vocabulary.
constexpr std::size_t kMostWords = 1'000'000;

StoredCounts keep_columns(const StoredCounts& counts, const std::vector<std::uint32_t>& kept,
                          const Storage& storage, Workers& workers) {
  std::vector<std::uint32_t> column_of(counts.vocabulary_size(), Interner::kAbsent);
  for (std::uint32_t column = 0; column < kept.size(); ++column) column_of[kept[column]] = column;
  Tallies tallies(kept.size(), workers.size());
  const auto make = [&](std::size_t block, std::size_t worker) {
    const Counts some = counts.read(block);
    return tallies.block_of(some.documents(), worker,
                            [&](std::size_t d, Tally& tally) { tally.set(some, d, column_of); });
  };
  StoredCounts fewer(kept.size(), storage);
  in_order(workers, counts.blocks(), make,
           [&](std::size_t, StoredCounts::Block block) { fewer.append(std::move(block)); });
  return fewer;
}

// For each term, whether one of the given words counts as it.
std::vector<bool> terms_among(const std::vector<std::string>& words, const Terms& terms,
                              const TokenStream& stream, const TextSettings& settings,
                              const Language& language, const Stemmer& stemmer) {
  std::vector<bool> among(terms.columns);
  if (words.empty()) return among;
  const Terms own = known_terms(stream, words, settings, language, stemmer);
  for (std::size_t word = 0; word < own.stem_of.size(); ++word) {
    const auto stem = own.stem_of[word];
    if (stem == Interner::kAbsent || own.column_of[stem] == Interner::kAbsent) continue;
    if (terms.stem_of[word] == Interner::kAbsent) continue;
    among[terms.column_of[terms.stem_of[word]]] = true;
  }
  return among;
}

std::vector<double> usage_of_lists(const std::vector<StopList>& lists, const TokenStream& stream) {
  const DocumentLanguages languages(lists, stream.words());
  return stream.sum_over_documents(languages.usage_size(), [&](auto document, auto usage) {
    languages.add_usage(document, usage);
  });
}

// Lets another Language read text for a "unicode" vocabulary, as far as that needs no Unicode data.
class StandIn : public Language {
 public:
  explicit StandIn(const Language& language) : language_(language) {}

  [[nodiscard]] std::string name() const override { return language_.name(); }

  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override {
    for (const auto piece : pieces) {
      if (PlainLanguage::agrees_with_unicode(piece)) continue;
      throw Error("the vocabulary was made with Unicode's rules, which the Language \"" + name() +
                  "\" lacks, and the text \"" +
                  std::string(piece.substr(0, PlainLanguage::kMaxWordBytes)) +
                  "\" needs them; use the Python package, or a Language named \"unicode\" that "
                  "follows them");
    }
    return language_.words(pieces);
  }

 private:
  const Language& language_;
};

TextCorpus in_memory(StoredCorpus stored) {
  sort_by_frequency(stored.removed);
  return {.counts = stored.counts.read(0, stored.counts.blocks()),
          .vocabulary = std::move(stored.vocabulary),
          .blank = std::move(stored.blank),
          .settings = std::move(stored.settings),
          .removed = std::move(stored.removed),
          .rare_words = std::move(stored.rare_words)};
}

}  // namespace

void sort_by_frequency(std::vector<RemovedWord>& words) {
  std::ranges::sort(words, {}, [](const RemovedWord& removed) {
    return std::pair(-removed.tokens, std::string_view(removed.word));
  });
}

TextCounter::TextCounter(Workers& workers, Storage storage)
    : workers_(workers),
      storage_(std::move(storage)),
      stream_(std::make_unique<TokenStream>(workers, storage_)) {}

TextCounter::~TextCounter() = default;

void TextCounter::add(std::span<const std::string> documents) {
  add(std::vector<std::string_view>(documents.begin(), documents.end()));
}

void TextCounter::add(std::span<const std::string_view> documents) { stream_->add(documents); }

void TextCounter::add_tokens(std::span<const std::vector<std::string_view>> documents) {
  stream_->add_tokens(documents);
}

void TextCounter::find_words(const Language& language) {
  auto stream = std::exchange(stream_, std::make_unique<TokenStream>(workers_, storage_));
  stream->find_words(language, Cleaning::all(), kMostWords);
  stream_ = std::move(stream);
}

std::vector<double> TextCounter::stop_list_usage(const VocabularyOptions& options,
                                                 const Language& language) {
  if (options.stop_lists.size() < 2) return {};
  find_words(language);
  return usage_of_lists(normal_stop_lists(options, language, stream_->of_tokens()), *stream_);
}

std::vector<std::pair<std::string, double>> TextCounter::frequent_words(std::size_t count,
                                                                        const Language& language) {
  find_words(language);
  const auto& tokens = stream_->tokens();
  const double total = std::reduce(tokens.begin(), tokens.end());
  std::vector<std::uint32_t> order(tokens.size());
  std::iota(order.begin(), order.end(), 0);
  const auto last = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, order.size()));
  std::ranges::partial_sort(
      order, last, {}, [&](auto word) { return std::pair(-tokens[word], stream_->words()[word]); });
  std::vector<std::pair<std::string, double>> frequent;
  std::for_each(order.begin(), last, [&](auto word) {
    frequent.emplace_back(stream_->words()[word], tokens[word] / total);
  });
  return frequent;
}

TextCorpus TextCounter::count(const VocabularyOptions& options, const Language& language) {
  return in_memory(store(options, language));
}

StoredCorpus TextCounter::store(const VocabularyOptions& options, const Language& language) {
  if (stream_->blank().empty()) throw Error("there are no documents to learn from");
  const bool share_in_range = options.max_document_share >= 0 && options.max_document_share <= 1;
  if (!share_in_range) throw Error("the largest share of documents must be between 0 and 1");
  if (options.max_words == 0) throw Error("the vocabulary must be allowed at least one word");
  if (options.stemmer_name.empty() == static_cast<bool>(options.stemmer)) {
    throw Error("a stemmer and its name must be given together");
  }
  const auto stream = std::exchange(stream_, std::make_unique<TokenStream>(workers_, storage_));
  workers_.report("counting words", 0);
  stream->find_words(language, Cleaning::all(),
                     std::max(kMostWords, 2 * std::min(options.max_words, Counts::kMaxVocabulary)));

  StoredCorpus corpus;
  corpus.blank = stream->blank();
  corpus.settings = settings_for(options, language, stream->of_tokens(),
                                 [&](const auto& lists) { return usage_of_lists(lists, *stream); });
  const auto kept_words = kept_words_of(options, language, stream->of_tokens());
  Interner spellings;
  const Terms terms = find_terms(*stream, corpus.settings, language, options.stemmer, kept_words,
                                 spellings, corpus.removed);
  const StoredCounts all = stream->count(terms);
  workers_.report("counting words", 0.6);
  const auto wanted =
      terms_among(kept_words, terms, *stream, corpus.settings, language, options.stemmer);
  const CorpusUsage usage = usage_of(all, storage_, workers_);
  Interner known;
  for (const auto& word : options.earlier_words) known.intern(word);
  corpus.vocabulary = options.earlier_words;
  const auto kept = choose_vocabulary(usage, spellings, wanted, options, corpus);
  for (const auto term : kept) {
    if (known.find(spellings[term]) == Interner::kAbsent)
      corpus.vocabulary.emplace_back(spellings[term]);
  }
  // The words of a phrase that was dropped count alone again, as they will in new text.
  corpus.counts = options.phrases || !options.earlier_words.empty()
                      ? stream->count(known_terms(*stream, corpus.vocabulary, corpus.settings,
                                                  language, options.stemmer))
                      : keep_columns(all, kept, storage_, workers_);

  return corpus;
}

TextCorpus TextCounter::count_known(const std::vector<std::string>& vocabulary,
                                    const TextSettings& settings, const Language& language,
                                    const Stemmer& stemmer) {
  if (settings.stemmer.empty() == static_cast<bool>(stemmer)) {
    throw Error("the text must be stemmed exactly when the vocabulary was; its stemmer is \"" +
                settings.stemmer + "\"");
  }
  if (!settings.tokeniser.empty() && !stream_->of_tokens() && !stream_->blank().empty()) {
    throw Error("the vocabulary comes from another tool's tokeniser, so give its tokens: " +
                settings.tokeniser);
  }
  const auto stream = std::exchange(stream_, std::make_unique<TokenStream>(workers_, storage_));
  const StandIn stand_in(language);
  const bool stands_in =
      settings.language == TextSettings::kUnicode && language.name() != settings.language;
  stream->find_words(stands_in ? stand_in : language, settings.cleaning, Interner::kMaxSize);
  const auto counts = stream->count(known_terms(*stream, vocabulary, settings, language, stemmer));
  return {.counts = counts.read(0, counts.blocks()),
          .vocabulary = vocabulary,
          .blank = stream->blank(),
          .settings = settings,
          .removed = {}};
}

}  // namespace killick
