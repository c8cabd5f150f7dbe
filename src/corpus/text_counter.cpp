#include <algorithm>
#include <numeric>
#include <utility>

#include "corpus/tally.h"
#include "corpus/terms.h"
#include "corpus/token_stream.h"
#include "corpus/vocabulary.h"
#include "killick/error.h"
#include "killick/text.h"

namespace killick {
namespace {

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

// In the form that the text's words have, sorted.
std::vector<std::string> normal_words(const std::vector<std::string>& listed,
                                      const Language& language, bool tokens) {
  std::vector<std::string> words = tokens ? listed : std::vector<std::string>();
  for (const auto& some :
       language.words(std::vector<std::string_view>(listed.begin(), listed.end()))) {
    for_each_word(some, [&](std::string_view word) { words.emplace_back(word); });
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

}  // namespace

TextCounter::TextCounter(Workers& workers)
    : workers_(workers), stream_(std::make_unique<TokenStream>(workers)) {}

TextCounter::~TextCounter() = default;

void TextCounter::add(std::span<const std::string> documents) {
  add(std::vector<std::string_view>(documents.begin(), documents.end()));
}

void TextCounter::add(std::span<const std::string_view> documents) { stream_->add(documents); }

void TextCounter::add_tokens(std::span<const std::vector<std::string_view>> documents) {
  stream_->add_tokens(documents);
}

std::vector<std::pair<std::string, double>> TextCounter::frequent_words(std::size_t count,
                                                                        const Language& language) {
  stream_->find_words(language);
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
  if (stream_->blank().empty()) throw Error("there are no documents to learn from");
  const bool share_in_range = options.max_document_share >= 0 && options.max_document_share <= 1;
  if (!share_in_range) throw Error("the largest share of documents must be between 0 and 1");
  if (options.max_words == 0) throw Error("the vocabulary must be allowed at least one word");
  if (options.stemmer_name.empty() == static_cast<bool>(options.stemmer)) {
    throw Error("a stemmer and its name must be given together");
  }
  const auto stream = std::exchange(stream_, std::make_unique<TokenStream>(workers_));
  workers_.report("counting words", 0);
  stream->find_words(language);

  TextCorpus corpus;
  corpus.blank = stream->blank();
  corpus.settings = {
      .language = stream->of_tokens() ? std::string(TextSettings::kTokens) : language.name(),
      .stop_words = normal_words(options.stop_words, language, stream->of_tokens()),
      .stemmer = options.stemmer_name,
      .phrases = options.phrases,
      .tokeniser = {}};
  const auto kept_words = normal_words(options.kept_words, language, stream->of_tokens());
  std::erase_if(corpus.settings.stop_words,
                [&](const auto& word) { return std::ranges::binary_search(kept_words, word); });
  Interner spellings;
  const Terms terms =
      find_terms(*stream, corpus.settings, options.stemmer, spellings, corpus.removed);
  const Counts all = stream->count(terms, options.phrases);
  workers_.report("counting words", 0.6);
  std::vector<bool> wanted(terms.columns);
  if (!kept_words.empty()) {
    const Terms own = known_terms(*stream, kept_words, corpus.settings, language, options.stemmer);
    for (std::size_t word = 0; word < own.stem_of.size(); ++word) {
      const auto stem = own.stem_of[word];
      if (stem == Interner::kAbsent || own.column_of[stem] == Interner::kAbsent) continue;
      wanted[terms.column_of[terms.stem_of[word]]] = true;
    }
  }
  const auto kept = choose_vocabulary(all, spellings, wanted, options, workers_, corpus.removed);
  for (const auto term : kept) corpus.vocabulary.emplace_back(spellings[term]);
  // The words of a phrase that was dropped count alone again, as they will in new text.
  corpus.counts = options.phrases
                      ? stream->count(known_terms(*stream, corpus.vocabulary, corpus.settings,
                                                  language, options.stemmer),
                                      false)
                      : keep_columns(all, kept, workers_);
  std::ranges::sort(corpus.removed, {}, [](const RemovedWord& removed) {
    return std::pair(-removed.tokens, std::string_view(removed.word));
  });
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
  const auto stream = std::exchange(stream_, std::make_unique<TokenStream>(workers_));
  stream->find_words(language);
  return {
      .counts = stream->count(known_terms(*stream, vocabulary, settings, language, stemmer), false),
      .vocabulary = vocabulary,
      .blank = stream->blank(),
      .settings = settings,
      .removed = {}};
}

}  // namespace killick
