// Counting the words of a vocabulary that is chosen already.
#include "killick/vectorizer.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "killick/error.h"
#include "killick/stored.h"
#include "killick/text.h"
#include "text/boilerplate/learning.h"
#include "text/frequency_limits.h"
#include "text/phrases/mining.h"
#include "text/prepared_analyzer.h"
#include "text/terms.h"
#include "text/unknown_words.h"

namespace killick {
namespace {

void check_needs_no_tokeniser(const Analyzer& analyzer, const TokenStream& stream) {
  if (analyzer.tokeniser.empty() || stream.of_tokens() || stream.blank().empty()) return;
  throw Error("the vocabulary comes from another tool's tokeniser, so give its tokens: " +
              analyzer.tokeniser);
}

// The last column is that of the unknown words.
TextCorpus with_unknown_apart(const StoredCounts& counts) {
  const std::size_t known = counts.vocabulary_size() - 1;
  TextCorpus corpus;
  corpus.counts = Counts(known);
  corpus.counts.reserve(counts.entries());
  for (std::size_t block = 0; block < counts.blocks(); ++block) {
    const Counts some = counts.read(block);
    for (std::size_t d = 0; d < some.documents(); ++d) {
      const auto words = some.words(d);
      const bool has_unknown = !words.empty() && words.back() == known;
      const std::size_t size = words.size() - (has_unknown ? 1 : 0);
      corpus.counts.add_document(words.first(size), some.counts(d).first(size));
      corpus.unknown_tokens.push_back(as_unknown_tokens(has_unknown ? some.counts(d).back() : 0));
    }
  }
  return corpus;
}

TextCorpus count_with(const KnownWords& known, const PreparedAnalyzer& prepared,
                      TokenStream& stream) {
  stream.find_words(*prepared.language, prepared.analyzer.cleaning, Interner::kMaxSize);
  boilerplate::take_out(prepared.analyzer.boilerplate, stream);
  TextCorpus corpus;
  if (counts_unknown_words(prepared.analyzer)) {
    corpus = with_unknown_apart(stream.count(known.terms_with_unknown(stream)));
  } else {
    const StoredCounts counts = stream.count(known.terms_of(stream));
    corpus.counts = counts.read(0, counts.blocks());
  }
  corpus.blank = stream.blank();
  return corpus;
}

}  // namespace

struct Vectorizer::Prepared {
  std::vector<std::string> vocabulary;
  PreparedAnalyzer rules;

  // Each is made at its first use, since most callers give only one kind of document.
  std::mutex mutex;
  std::optional<KnownWords> in_text;
  std::optional<KnownWords> in_tokens;

  const KnownWords& known_words(bool of_tokens) {
    const std::scoped_lock lock(mutex);
    std::optional<KnownWords>& known = of_tokens ? in_tokens : in_text;
    if (!known) known.emplace(vocabulary, rules, of_tokens);
    return *known;
  }
};

Vectorizer::Vectorizer(std::vector<std::string> vocabulary, Analyzer analyzer,
                       const LanguageLibraries& libraries)
    : prepared_(std::make_unique<Prepared>()) {
  prepared_->vocabulary = std::move(vocabulary);
  prepared_->rules = PreparedAnalyzer::of(std::move(analyzer), libraries);
}

Vectorizer::Vectorizer(Vectorizer&& other) noexcept = default;
Vectorizer& Vectorizer::operator=(Vectorizer&& other) noexcept = default;
Vectorizer::~Vectorizer() = default;

const std::vector<std::string>& Vectorizer::vocabulary() const { return prepared_->vocabulary; }

const Analyzer& Vectorizer::analyzer() const { return prepared_->rules.analyzer; }

Vectorizer::SeedWords Vectorizer::seed_words(const std::vector<std::string>& seeds) const {
  const std::vector<std::string>& known = vocabulary();
  Workers alone(1);
  TextCounter counter(alone);
  SeedWords found;
  for (const std::string& seed : seeds) {
    if (known.empty() || std::ranges::find(known, seed) != known.end()) {
      found.words.push_back(seed);
      continue;
    }
    counter.add(std::span(&seed, 1));
    const TextCorpus counted = counter.count_known(*this);
    const auto columns = counted.counts.words(0);
    if (columns.empty()) {
      found.words.push_back(seed);
      continue;
    }
    std::string listed;
    for (const auto column : columns) {
      found.words.push_back(known[column]);
      listed.append(listed.empty() ? "'" : " and '").append(known[column]).append("'");
    }
    const bool is_phrase = known[columns.front()].find(' ') != std::string::npos;
    if (seed.find(' ') != std::string::npos && !is_phrase) {
      std::string& warning = found.warnings.emplace_back("the seed '");
      warning.append(seed).append("' is not one phrase, and counts as ").append(listed);
    }
  }
  return found;
}

TextCorpus TextCounter::count_known(const Vectorizer& vectorizer) {
  Vectorizer::Prepared& prepared = *vectorizer.prepared_;
  check_needs_no_tokeniser(vectorizer.analyzer(), *stream_);
  const auto stream = take_stream();
  return count_with(prepared.known_words(stream->of_tokens()), prepared.rules, *stream);
}

WordFrequencies TextCounter::word_frequencies(const Vectorizer& candidates) {
  return frequencies_of(count_known(candidates).counts, views_of(candidates.vocabulary()));
}

TextCorpus TextCounter::count_passages(const Vectorizer& vectorizer) {
  Vectorizer::Prepared& prepared = *vectorizer.prepared_;
  const Analyzer& analyzer = vectorizer.analyzer();
  check_needs_no_tokeniser(analyzer, *stream_);
  const auto stream = take_stream();
  stream->find_words(*prepared.rules.language, analyzer.cleaning, Interner::kMaxSize);
  boilerplate::take_out(analyzer.boilerplate, *stream);
  const Terms terms = prepared.known_words(stream->of_tokens()).terms_of(*stream);
  StoredCorpus cut;
  cut.counts = stream->count_passages(terms, analyzer.passages);
  return cut.read(0, cut.counts.blocks());
}

std::vector<SampledRow> TextCounter::rows_for_phrases(const Vectorizer& vectorizer) {
  const auto stream = take_stream();
  stream->find_words(*vectorizer.prepared_->rules.language, vectorizer.analyzer().cleaning,
                     Interner::kMaxSize);
  std::vector<SampledRow> rows;
  for (const SpeltDocument& document : stream->sample_as_written()) rows.push_back(document.place);
  return rows;
}

PhraseSample TextCounter::phrases(const Vectorizer& vectorizer) {
  Vectorizer::Prepared& prepared = *vectorizer.prepared_;
  const Analyzer& analyzer = vectorizer.analyzer();
  const auto stream = take_stream();
  stream->find_words(*prepared.rules.language, analyzer.cleaning, Interner::kMaxSize);
  boilerplate::take_out(analyzer.boilerplate, *stream);
  const Terms terms = prepared.known_words(stream->of_tokens()).terms_of(*stream);
  return sample_phrases(*stream, terms, vectorizer.vocabulary(), analyzer);
}

TextCorpus TextCounter::count_known(const std::vector<std::string>& vocabulary,
                                    const Analyzer& analyzer, const Language& language,
                                    const Stemmer& stemmer) {
  if (stemmer && analyzer.stemmer.empty()) {
    throw Error("the vocabulary was not stemmed, so give no stemmer");
  }
  const LanguageLibraries libraries{.language = [&](int) { return borrowed(language); },
                                    .stemmer = [&](const std::string&) { return stemmer; }};
  auto prepared = PreparedAnalyzer::of(analyzer, libraries);
  // The caller's own Language may improve on the plain rules.
  if (analyzer.language == PlainLanguage::kName) {
    prepared.language = borrowed(language);
    if (analyzer.cleaning.spelling) {
      prepared.language = with_spelling(prepared.language, analyzer.languages, analyzer.splitters);
    }
  }
  check_needs_no_tokeniser(analyzer, *stream_);
  const auto stream = take_stream();
  TextCorpus corpus =
      count_with(KnownWords(vocabulary, prepared, stream->of_tokens()), prepared, *stream);
  corpus.vocabulary = vocabulary;
  corpus.analyzer = analyzer;
  return corpus;
}

}  // namespace killick
