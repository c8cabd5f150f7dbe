#include "learn/calibration.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/random.h"
#include "infer/familiarity.h"
#include "killick/error.h"
#include "killick/stored.h"
#include "killick/vocabulary.h"
#include "text/frequency_limits.h"

namespace killick {
namespace {

// The sample of long documents is smaller, which bounds the work. Their scores vary less.
constexpr std::size_t kSampleEntries = 1U << 16U;
constexpr std::size_t kLeastSampled = 64;
// Fewer documents say nothing of a low quantile.
constexpr std::size_t kLeastToCalibrate = 30;
constexpr std::size_t kDocumentsInTask = 64;

// The share of a narrow corpus's own documents that may be called off-topic. With those that are
// too mixed, it stays under one in twenty.
constexpr double kMostFalseAlarms = 0.027;
// Past this share of unknown tokens a corpus is broad: an unfamiliar document is then more likely
// one of its own, so the false alarms fall with the square of the share.
constexpr double kUnknownInNarrowCorpus = 0.09;

// However little a corpus's scores vary, a document of m tokens is on-topic if it reaches
// kMostOfMedian - leeway / √m of the median.
constexpr double kMostOfMedian = 0.8;
constexpr double kLeeway = 0.25;
// A corpus with hardly any unknown words, such as one filled in from templates, shows nothing of
// how people's wording varies. The leeway grows to this as their share falls to zero.
constexpr double kLeewayWithoutUnknown = 0.9;
constexpr double kUnknownInFreeText = 0.04;

// The sample says nothing of documents that are shorter than nearly all of its own, so their cut
// falls with the square root of their length. Ten words are enough for any corpus.
constexpr double kShortQuantile = 0.005;
constexpr double kLongestShort = 10;

// The documents with the lowest keys, as many as the limits allow, in whatever order they come.
class Sample {
 public:
  struct Document {
    std::vector<std::uint32_t> words;
    std::vector<float> counts;
    double unknown_tokens = 0;
  };

  void add(const Counts& counts, std::size_t row, std::size_t unknown_tokens) {
    const std::int64_t key = sample_key(counts, row, unknown_tokens);
    if (!wants(key)) return;
    const auto words = counts.words(row);
    const auto values = counts.counts(row);
    insert(key, {.words = {words.begin(), words.end()},
                 .counts = {values.begin(), values.end()},
                 .unknown_tokens = static_cast<double>(unknown_tokens)});
  }

  void take_from(Sample& other) {
    for (auto& [key, document] : other.documents_) {
      if (wants(key)) insert(key, std::move(document));
    }
    ceiling_ = std::min(ceiling_, other.ceiling_);
    while (!documents_.empty() && documents_.rbegin()->first >= ceiling_) drop_last();
  }

  [[nodiscard]] const std::map<std::int64_t, Document>& documents() const { return documents_; }

 private:
  [[nodiscard]] bool wants(std::int64_t key) const {
    return key < ceiling_ && !documents_.contains(key);
  }

  void insert(std::int64_t key, Document document) {
    entries_ += document.words.size();
    documents_.emplace(key, std::move(document));
    while (documents_.size() > Calibration::kSampleDocuments ||
           (entries_ > kSampleEntries && documents_.size() > kLeastSampled)) {
      ceiling_ = documents_.rbegin()->first;
      drop_last();
    }
  }

  void drop_last() {
    const auto last = std::prev(documents_.end());
    entries_ -= last->second.words.size();
    documents_.erase(last);
  }

  std::map<std::int64_t, Document> documents_;
  std::size_t entries_ = 0;
  std::int64_t ceiling_ = INT64_MAX;  // The lowest key that was dropped.
};

Sample sample_of(const StoredCorpus& corpus, Workers& workers) {
  std::vector<Sample> samples(workers.size());
  workers.for_each(corpus.counts.blocks(), [&](std::size_t block, std::size_t worker) {
    const Counts some = corpus.counts.read(block);
    const std::size_t first = corpus.counts.first_row(block);
    for (std::size_t row = 0; row < some.documents(); ++row) {
      samples[worker].add(some, row, corpus.unknown_tokens.at(first + row));
    }
  });
  for (std::size_t i = 1; i < samples.size(); ++i) samples.front().take_from(samples[i]);
  return std::move(samples.front());
}

// Of the documents that keep a known word. The others would have the status kNoKnownWords.
std::vector<Familiarity> left_out_scores(const Model& model, const StoredCorpus& corpus,
                                         Workers& workers) {
  const Sample sample = sample_of(corpus, workers);
  Counts counts(corpus.counts.vocabulary_size());
  std::vector<double> unknown_tokens;
  for (const auto& [key, document] : sample.documents()) {
    counts.add_document(document.words, document.counts);
    unknown_tokens.push_back(document.unknown_tokens);
  }
  // An update leaves out the new words that only documents of one word hold.
  if (counts.vocabulary_size() != model.word_count()) {
    counts = match_columns(counts, corpus.vocabulary, model.vocabulary);
  }
  const auto least = static_cast<double>(min_documents_for(
      model.text.options, model.diagnostics.documents - model.diagnostics.copies));
  std::vector<Familiarity> scores(counts.documents());
  workers.for_ranges(scores.size(), kDocumentsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       FamiliarityScorer scorer(model);
                       for (std::size_t d = begin; d < end; ++d) {
                         scores[d] = scorer.left_out(counts, d, unknown_tokens[d], least);
                       }
                     });
  std::erase_if(scores, [](const Familiarity& one) { return one.known == 0; });
  return scores;
}

// A new document falls below it with a chance of at most `share`, or of 1 / (n + 1) if that is
// more.
template <class Measure>
double quantile(std::vector<Familiarity>& scores, double share, Measure measure) {
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(scores.size() + 1));
  const auto place = scores.begin() + std::max<std::ptrdiff_t>(rank - 1, 0);
  std::ranges::nth_element(scores, place, {}, measure);
  return std::invoke(measure, *place);
}

std::optional<Calibration> calibration_from(const Model& model, const StoredCorpus& corpus,
                                            Workers& workers) {
  if (corpus.unknown_tokens.empty()) return std::nullopt;
  std::vector<Familiarity> scores = left_out_scores(model, corpus, workers);
  if (scores.size() < kLeastToCalibrate) return std::nullopt;
  double unknown = 0;
  double tokens = 0;
  for (const Familiarity& one : scores) {
    unknown += one.unknown;
    tokens += one.tokens();
  }
  const double breadth = std::max(1.0, unknown / tokens / kUnknownInNarrowCorpus);
  return Calibration{
      .low = quantile(scores, kMostFalseAlarms / (breadth * breadth), &Familiarity::score),
      .median = quantile(scores, 0.5, &Familiarity::score),
      .unknown_share = unknown / tokens,
      .short_length =
          std::clamp(quantile(scores, kShortQuantile, &Familiarity::tokens), 1.0, kLongestShort)};
}

// What a word of the training text adds to a familiarity, on average.
double mean_log_frequency(const Model& model) {
  double sum = 0;
  double weight = 0;
  for (const double documents : model.totals.document_frequencies) {
    sum += documents * std::log1p(documents);
    weight += documents;
  }
  return sum / weight;
}

}  // namespace

double Calibration::cut(double tokens) const {
  const double leeway =
      std::lerp(kLeewayWithoutUnknown, kLeeway, std::min(1.0, unknown_share / kUnknownInFreeText));
  const double most = median * (kMostOfMedian - (leeway / std::sqrt(tokens)));
  return std::min(low, most) * std::sqrt(std::min(1.0, tokens / short_length));
}

void Calibration::check() const {
  const bool in_range = low >= 0 && median >= low && std::isfinite(median) && unknown_share >= 0 &&
                        unknown_share <= 1 && short_length >= 1;
  if (!in_range) throw Error("the calibration is out of range");
}

std::int64_t sample_key(const Counts& counts, std::size_t row, std::size_t unknown_tokens) {
  return static_cast<std::int64_t>(mix(counts.fingerprint(row) + unknown_tokens));
}

void calibrate(Model& model, const StoredCorpus& corpus, Workers& workers) {
  model.check_columns(corpus.counts.vocabulary_size());
  if (model.totals.document_frequencies.empty()) {
    throw Error("this model came from another tool, and has no counts to be calibrated by");
  }
  model.calibration = calibration_from(model, corpus, workers);
}

void renew_calibration(const Model& old, const StoredCorpus& corpus, Model& grown,
                       Workers& workers) {
  if (!old.calibration) return;
  // The old documents are gone, but their words are now in more documents.
  Calibration renewed = *old.calibration;
  const double growth = mean_log_frequency(grown) / mean_log_frequency(old);
  renewed.low *= growth;
  renewed.median *= growth;
  if (const auto added = calibration_from(grown, corpus, workers)) {
    const double say = 1 - (old.totals.documents / grown.totals.documents);
    renewed.median = std::lerp(renewed.median, added->median, say);
    renewed.low = std::min(renewed.median, std::lerp(renewed.low, added->low, say));
    renewed.unknown_share = std::lerp(renewed.unknown_share, added->unknown_share, say);
    renewed.short_length = std::lerp(renewed.short_length, added->short_length, say);
  }
  grown.calibration = renewed;
}

}  // namespace killick
