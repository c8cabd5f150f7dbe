// One theme for each document, and the words that show it.
//
// In a short text a few everyday words can outnumber the one that says what it is about. So where
// the shares are too close to call, evidence decides. Word w gives topic j the evidence
//
//     y_w γ_wj P(j | w)²,
//
// its tokens that went to the topic, weighed by how surely the word alone points there. For γ, the
// document is given two more tokens of average text, which keeps other readings of a title open.
// Topic j is too close to call if its tokens n_j are within 2 √(n_j + n_max) of the largest
// topic's.
//
// Beside a few themes, a free topic may be so large that most words point to it by its size alone.
// So with seeds, only what P(j | w) has above the topic's share π_j counts: (P − π_j) / (1 − π_j).
// A seeded topic needs a least amount of evidence, and in the choice among topics each of its
// seeds, which the user vouches for, counts as five words.
//
// In a model with parents, the parent is chosen first, as if the parents were the topics. All of a
// document's words then speak to one broad question, which is more often answered rightly. The
// theme is the strongest of that parent's children. A theme's seed overrules this.
//
// Before all that, a document that is too unlike the training text is off-topic (calibration.h).
//
// With embeddings (meaning.h), landmarks give evidence as words do, though only words are listed.
// A document whose meaning is as close to its landmarks as most training documents' is neither
// off-topic nor without a theme for lack of known words. One that is further from them than nearly
// all is off-topic, whatever its words are, unless it holds a seed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "killick/model.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

enum class LabelStatus : std::uint8_t {
  kOk,
  kEmpty,
  kNoKnownWords,
  kTooMixed,
  kDroppedTopic,
  kLittleEvidence,
  kOffTopic
};

/// "ok", "empty", "no_known_words", "too_mixed", "dropped_topic", "little_evidence" or "off_topic".
std::string_view status_name(LabelStatus status);

struct LabelOptions {
  /// A document is too mixed if its theme has less of its evidence than this. The default is just
  /// above an even mixture of three.
  double min_evidence = 0.35;
  std::size_t evidence_words = 5;
  /// Whether the themes are parents. The model must have some.
  bool of_parents = false;
};

/// Only the status is set unless it is kOk.
struct Label {
  static constexpr std::int64_t kNone = -1;

  LabelStatus status = LabelStatus::kOk;
  std::int64_t theme = kNone;           // A topic's id.
  std::int64_t second = kNone;          // If another topic has a fifth of the evidence.
  std::int64_t parent = kNone;          // The theme's.
  double share = 0;                     // The theme's proportion, as `infer` gives it.
  std::vector<std::uint32_t> evidence;  // Rows of the model, the strongest first.
};

std::vector<Label> label(const Model& model, const TextCorpus& corpus, const LabelOptions& options,
                         Workers& workers);

/// For each document, up to `count` words that show the topic whose id is given for it.
std::vector<std::vector<std::uint32_t>> evidence_for(const Model& model, const Counts& counts,
                                                     std::span<const std::int64_t> topic_ids,
                                                     std::size_t count, Workers& workers);

}  // namespace killick
