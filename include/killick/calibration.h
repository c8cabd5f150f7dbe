// What a model has learned of how familiar its own kind of text is, so that `label` can tell text
// of another kind.
//
// A document has n tokens of known words, with the counts y, and u tokens of unknown words. If
// word w was in d_w training documents, the document's *familiarity* is
//
//     (Σ_w y_w log(1 + d_w) + 2c) / (n + u² / (n + u) + 1).
//
// An unknown word adds nothing above the line. Below it, each weighs u / (n + u), so that a name or
// a typing error among known words costs little. The *agreement* c says how much better one topic
// explains the distinct words than word frequencies do, and is kept between 0 and a ceiling:
//
//     c = log Σ_j π_j Π_w (½ + ½ P(w | j) / P(w)).
//
// A document of one token can show no agreement, so its familiarity is just log(1 + d_w).
//
// The fit scores a sample of its documents, each as if it had been left out: its words lose one
// document, and those that would then have been too rare become unknown.
#pragma once

#include <cstddef>
#include <cstdint>

namespace killick {

class Counts;
class Workers;
struct Model;
struct StoredCorpus;

struct Calibration {
  /// The sample is the distinct documents with the lowest `sample_key`, up to this many. It puts
  /// the share of documents that are wrongly called off-topic within about 0.2% of its aim.
  static constexpr std::size_t kSampleDocuments = 8192;

  /// Of the sample's familiarities: a low quantile, and the median.
  double low = 0;
  double median = 0;
  /// The share of the sample's tokens that are unknown.
  double unknown_share = 0;
  /// Hardly any of the sample's documents have fewer tokens.
  double short_length = 1;

  /// A document of so many tokens, known and unknown, is off-topic below this familiarity.
  [[nodiscard]] double cut(double tokens) const;

  /// Throws Error unless every number is in range.
  void check() const;
};

std::int64_t sample_key(const Counts& counts, std::size_t row, std::size_t unknown_tokens);

/// `fit` does this itself. After `fit_remote`, give a corpus that holds at least the sample.
/// The model gets no calibration if the corpus has no `unknown_tokens`, or too few documents.
void calibrate(Model& model, const StoredCorpus& corpus, Workers& workers);

}  // namespace killick
