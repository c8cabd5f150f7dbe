#include <algorithm>
#include <numeric>
#include <utility>

#include "base/in_order.h"
#include "killick/error.h"
#include "killick/text.h"
#include "text/boilerplate/learning.h"
#include "text/boilerplate/sampling.h"
#include "text/document_languages.h"
#include "text/frequency_limits.h"
#include "text/passages.h"
#include "text/phrases/mining.h"
#include "text/prepared_analyzer.h"
#include "text/tally.h"
#include "text/terms.h"
#include "text/token_stream.h"
#include "text/unknown_words.h"
#include "text/word_rules.h"

namespace killick {
namespace {

constexpr std::string_view kStage = "counting words";

// The columns that are `unknown`, if any are told, are added up for each document.
StoredCounts keep_columns(const StoredCounts& counts, const std::vector<std::uint32_t>& kept,
                          const std::vector<bool>& unknown,
                          std::vector<UnknownTokens>& unknown_tokens, const Storage& storage,
                          Workers& workers) {
  if (!unknown.empty()) unknown_tokens.resize(counts.documents());
  std::vector<std::uint32_t> column_of(counts.vocabulary_size(), Interner::kAbsent);
  for (std::uint32_t column = 0; column < kept.size(); ++column) column_of[kept[column]] = column;
  Tallies tallies(kept.size(), workers.size());
  const auto make = [&](std::size_t block, std::size_t worker) {
    const Counts some = counts.read(block);
    if (!unknown.empty()) {
      std::ranges::copy(tokens_in(some, unknown), unknown_tokens.data() + counts.first_row(block));
    }
    return tallies.block_of(some.documents(), worker,
                            [&](std::size_t d, Tally& tally) { tally.set(some, d, column_of); });
  };
  StoredCounts fewer(kept.size(), storage);
  in_order(workers, counts.blocks(), make,
           [&](std::size_t, StoredCounts::Block block) { fewer.append(std::move(block)); });
  return fewer;
}

// For each term, whether it is an unknown word; or nothing if those are not counted.
std::vector<bool> unknown_terms(const Interner& spellings, const std::vector<std::uint32_t>& kept,
                                const Analyzer& analyzer) {
  if (!counts_unknown_words(analyzer)) return {};
  std::vector<bool> unknown(spellings.size());
  for (std::uint32_t term = 0; term < unknown.size(); ++term) {
    unknown[term] = is_unknown_word(spellings[term], {}, analyzer);
  }
  for (const auto term : kept) unknown[term] = false;
  return unknown;
}

// Counts the corpus's vocabulary as it will be counted in new text.
void count_again(const TokenStream& stream, PreparedAnalyzer prepared, StoredCorpus& corpus,
                 Workers& workers) {
  prepared.analyzer.common_words = corpus.analyzer.common_words;
  const KnownWords known(corpus.vocabulary, prepared, stream.of_tokens());
  if (!counts_unknown_words(prepared.analyzer)) {
    corpus.counts = stream.count(known.terms_of(stream));
    return;
  }
  std::vector<std::uint32_t> kept(corpus.vocabulary.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::vector<bool> unknown(kept.size());
  unknown.push_back(true);
  corpus.counts = keep_columns(stream.count(known.terms_with_unknown(stream)), kept, unknown,
                               corpus.unknown_tokens, stream.storage(), workers);
}

// For each term, whether one of the kept words counts as it.
std::vector<bool> wanted_terms(const Terms& terms, const TokenStream& stream,
                               const PreparedAnalyzer& prepared) {
  std::vector<bool> wanted(terms.columns->size);
  if (prepared.kept_words.empty()) return wanted;
  const Terms kept = KnownWords(prepared.kept_words, prepared, stream.of_tokens()).terms_of(stream);
  for (std::uint32_t word = 0; word < kept.stem_of.size(); ++word) {
    const auto term = terms.column_of(word);
    if (kept.column_of(word) != Interner::kAbsent && term != Interner::kAbsent) wanted[term] = true;
  }
  return wanted;
}

std::vector<double> usage_of_lists(const std::vector<StopList>& lists, const TokenStream& stream) {
  const DocumentLanguages languages(lists, stream.words());
  return stream.sum_over_documents(languages.usage_size(), [&](auto document, auto usage) {
    languages.add_usage(document, usage);
  });
}

WordShares frequent_words_in(const TokenStream& stream, std::size_t count) {
  const auto& tokens = stream.tokens();
  const double total = std::reduce(tokens.begin(), tokens.end());
  std::vector<std::uint32_t> order(tokens.size());
  std::iota(order.begin(), order.end(), 0);
  const auto last = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, order.size()));
  std::ranges::partial_sort(
      order, last, {}, [&](auto word) { return std::pair(-tokens[word], stream.words()[word]); });
  order.erase(last, order.end());
  WordShares frequent;
  for (const auto word : order) frequent.emplace_back(stream.words()[word], tokens[word] / total);
  return frequent;
}

// Finds the stream's words, so that an analyzer can be prepared from them.
TextSurvey survey_of(TokenStream& stream, const Language& language, const AnalyzerOptions& options,
                     const Cleaning& cleaning, Workers& workers) {
  if (stream.blank().empty()) throw Error("there are no documents to learn from");
  workers.report(kStage, 0);
  stream.find_words(language, cleaning, candidate_words(options));
  return {.of_tokens = stream.of_tokens(),
          .frequent_words = [&](std::size_t count) { return frequent_words_in(stream, count); },
          .stop_list_usage = [&](const auto& lists) { return usage_of_lists(lists, stream); }};
}

// `earlier` is null unless this is an update.
StoredCorpus choose_and_count(const TokenStream& stream, const PreparedAnalyzer& prepared,
                              const EarlierWords* earlier, bool samples_phrases, Workers& workers) {
  StoredCorpus corpus;
  corpus.blank = stream.blank();
  Interner spellings;
  const Terms terms = find_terms(stream, prepared, spellings, corpus.removed);
  const StoredCounts all = stream.count(terms);
  workers.report(kStage, 0.6);
  const auto wanted = wanted_terms(terms, stream, prepared);
  const CorpusUsage usage = distinct_usage_of(all, stream.storage(), workers);
  const auto kept = apply_limits(usage, spellings, wanted, prepared, earlier, corpus);
  if (prepared.analyzer.options.phrases || earlier != nullptr) {
    // The words of a phrase that was dropped count alone again, as they will in new text.
    count_again(stream, prepared, corpus, workers);
  } else {
    corpus.counts = keep_columns(all, kept, unknown_terms(spellings, kept, corpus.analyzer),
                                 corpus.unknown_tokens, stream.storage(), workers);
  }
  Passages& passages = corpus.analyzer.passages;  // An update keeps the model's.
  if (earlier == nullptr && may_be_cut(corpus.analyzer)) {
    passages = passages_for(corpus.counts, usage, kept, stream.storage(), workers);
  }
  if (!passages.used() && !samples_phrases) return corpus;
  const Terms known = KnownWords(corpus.vocabulary, prepared, stream.of_tokens()).terms_of(stream);
  if (passages.used()) corpus.set_passages(stream.count_passages(known, passages));
  if (samples_phrases) {
    corpus.phrases = sample_phrases(stream, known, corpus.vocabulary, prepared.analyzer);
  }
  return corpus;
}

TextCorpus in_memory(StoredCorpus stored) {
  sort_by_frequency(stored.removed);
  std::optional<Counts> passages;
  if (stored.passages) passages = stored.passages->counts.read(0, stored.passages->counts.blocks());
  return {.counts = stored.counts.read(0, stored.counts.blocks()),
          .vocabulary = std::move(stored.vocabulary),
          .blank = std::move(stored.blank),
          .analyzer = std::move(stored.analyzer),
          .removed = std::move(stored.removed),
          .rare_words = std::move(stored.rare_words),
          .passages = std::move(passages),
          .unknown_tokens = std::move(stored.unknown_tokens),
          .phrases = std::move(stored.phrases)};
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
      stream_(std::make_unique<TokenStream>(workers, storage_, cleaning_)) {}

TextCounter::TextCounter(Workers& workers, Storage storage, const Cleaning& cleaning)
    : workers_(workers),
      storage_(std::move(storage)),
      cleaning_(cleaning),
      stream_(std::make_unique<TokenStream>(workers, storage_, cleaning_)) {}

TextCounter::~TextCounter() = default;

void TextCounter::add(std::span<const std::string> documents) {
  add(std::vector<std::string_view>(documents.begin(), documents.end()));
}

void TextCounter::add(std::span<const std::string_view> documents) { stream_->add(documents); }

void TextCounter::add_tokens(std::span<const std::vector<std::string_view>> documents) {
  stream_->add_tokens(documents);
}

std::unique_ptr<TokenStream> TextCounter::take_stream() {
  return std::exchange(stream_, std::make_unique<TokenStream>(workers_, storage_, cleaning_));
}

StoredCorpus TextCounter::analyze(const AnalyzerOptions& options, const UserWords& words,
                                  const LanguageLibraries& libraries) {
  options.check();
  const auto stream = take_stream();
  const TextSurvey survey = survey_of(*stream, *latest_language(options.cleaning(), libraries),
                                      options, options.cleaning(), workers_);
  // This comes first, because a long footer may be in another language than its documents.
  auto repeated = boilerplate::learn_and_take_out(options.cleaning(), nullptr, *stream);
  Analyzer analyzer = prepare_analyzer(options, words, survey, libraries);
  auto prepared = PreparedAnalyzer::of(std::move(analyzer), libraries, words);
  if (prepared.analyzer.has_own_spelling()) {
    stream->forget_words();
    stream->find_words(*prepared.language, prepared.analyzer.cleaning, candidate_words(options));
    if (!repeated.empty()) {
      repeated = boilerplate::learn_and_take_out(options.cleaning(), nullptr, *stream);
    }
  }
  prepared.analyzer.boilerplate = std::move(repeated);
  return choose_and_count(*stream, prepared, nullptr, samples_phrases_, workers_);
}

StoredCorpus TextCounter::store(const VocabularyOptions& options, const Language& language) {
  const AnalyzerOptions checked = checked_options(options);
  const auto stream = take_stream();
  const bool respells = checked.cleaning().spelling && !stream->of_tokens();
  const auto spelt = respells ? with_spelling(borrowed(language)) : borrowed(language);
  const TextSurvey survey = survey_of(*stream, *spelt, checked, checked.cleaning(), workers_);
  auto repeated = boilerplate::learn_and_take_out(checked.cleaning(), nullptr, *stream);
  auto prepared = PreparedAnalyzer::of(options, survey, *spelt);
  prepared.analyzer.boilerplate = std::move(repeated);
  return choose_and_count(*stream, prepared, nullptr, samples_phrases_, workers_);
}

TextCorpus TextCounter::count(const VocabularyOptions& options, const Language& language) {
  return in_memory(store(options, language));
}

StoredCorpus TextCounter::store(const EarlierWords& earlier, const LanguageLibraries& libraries) {
  const auto language = language_for(earlier.analyzer, libraries);
  const auto stream = take_stream();
  const TextSurvey survey = survey_of(*stream, *language, earlier.analyzer.options,
                                      earlier.analyzer.cleaning_for_update(), workers_);
  check_same_kind(earlier.analyzer, survey.of_tokens);
  auto repeated = boilerplate::learn_and_take_out(earlier.analyzer.cleaning,
                                                  &earlier.analyzer.boilerplate, *stream);
  auto prepared = PreparedAnalyzer::for_update(earlier, survey, libraries);
  prepared.analyzer.boilerplate = std::move(repeated);
  return choose_and_count(*stream, prepared, &earlier, samples_phrases_, workers_);
}

WordShares TextCounter::frequent_words(std::size_t count, const Language& language) {
  auto stream = take_stream();
  stream->find_words(language, cleaning_.value_or(Cleaning::all()), candidate_words({}));
  stream_ = std::move(stream);
  return frequent_words_in(*stream_, count);
}

std::vector<double> TextCounter::stop_list_usage(const std::vector<StopList>& lists,
                                                 const LanguageLibraries& libraries,
                                                 const std::vector<Boilerplate>& repeated) {
  const auto stream = take_stream();
  const Cleaning cleaning = cleaning_.value_or(Cleaning::all());
  stream->find_words(*latest_language(cleaning, libraries), cleaning, candidate_words({}));
  boilerplate::take_out(repeated, *stream);
  return usage_of_lists(lists, *stream);
}

std::unique_ptr<TokenStream> TextCounter::take_words(const Analyzer& analyzer,
                                                     const LanguageLibraries& libraries) {
  auto stream = take_stream();
  const Cleaning cleaning = cleaning_.value_or(analyzer.options.cleaning());
  const auto language = analyzer.from_counts() ? latest_language(cleaning, libraries)
                                               : language_for(analyzer, libraries);
  stream->find_words(*language, cleaning, candidate_words(analyzer.options));
  return stream;
}

DocumentCensus TextCounter::census(const Analyzer& analyzer, const LanguageLibraries& libraries) {
  const auto stream = take_words(analyzer, libraries);
  return boilerplate::census_of(*stream, boilerplate::codes_of(stream->words()));
}

DocumentSample TextCounter::sample(const DocumentCensus& of_corpus, const Analyzer& analyzer,
                                   const LanguageLibraries& libraries) {
  const auto stream = take_words(analyzer, libraries);
  return boilerplate::sample_of(*stream, boilerplate::codes_of(stream->words()), of_corpus);
}

std::vector<std::size_t> TextCounter::documents_with_boilerplate(
    const Analyzer& analyzer, const LanguageLibraries& libraries) {
  return boilerplate::take_out(analyzer.boilerplate, *take_words(analyzer, libraries));
}

WordFrequencies TextCounter::word_frequencies(const Analyzer& analyzer, const UserWords& words,
                                              const LanguageLibraries& libraries) {
  const auto stream = take_words(analyzer, libraries);
  boilerplate::take_out(analyzer.boilerplate, *stream);
  auto prepared = PreparedAnalyzer::of(analyzer, libraries, words);
  // An analyzer that is not yet prepared does not know what kind of documents it reads.
  if (stream->of_tokens()) prepared.analyzer.language = Analyzer::kTokens;
  Interner spellings;
  std::vector<RemovedWord> removed;
  const Terms terms = find_terms(*stream, prepared, spellings, removed);
  return frequencies_of(stream->count(terms), spellings.strings());
}

TermForms TextCounter::term_forms(const Analyzer& analyzer, const UserWords& words,
                                  const LanguageLibraries& libraries) {
  const auto stream = take_words(analyzer, libraries);
  boilerplate::take_out(analyzer.boilerplate, *stream);
  return forms_of(*stream, PreparedAnalyzer::of(analyzer, libraries, words));
}

}  // namespace killick
