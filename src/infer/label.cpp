#include "killick/label.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "infer/familiarity.h"
#include "killick/error.h"
#include "killick/infer.h"

namespace killick {
namespace {

constexpr std::size_t kDocumentsInTask = 64;

// In words. A seed outweighs the few other words of a title, but not those of a paragraph.
constexpr double kWeightOfSeed = 5;
// A word that is surely one topic's gives an evidence of 1. A theme needs what a word gives that is
// mostly its own, or less if themes hold most tokens, so that any document is likely about one.
constexpr double kLeastForSeeded = 0.3;
constexpr double kLeastAmongThemes = 0.1;
// So that a topic with nearly all the tokens can still have evidence.
constexpr double kMostByChance = 0.9;
// A topic's tokens are too close to the leader's to call within this many standard deviations of
// their difference.
constexpr double kDeviationsToCall = 2;
// A title's proportions settle on one reading, which may swallow the word that tells most. So its
// words are weighed as if it also had this many tokens of average text.
constexpr double kTokensOfDoubt = 2;
// A second theme needs this part of all the evidence, so that a stray word does not give one.
constexpr double kLeastForSecond = 0.2;
constexpr double kMajority = 0.5;
// In a short text each stray word brings a topic of its own, so only the strongest few show whether
// it is a mixture. A model with no calibration needs the rest, to turn away text of another kind.
constexpr double kMostTokensInShortText = 30;
constexpr std::size_t kRivalsInShortText = 3;
// Keeps a quotient of probabilities finite.
constexpr double kTinyProbability = 1e-40;

// What labelling reads from a model for every document, gathered once.
struct Topics {
  explicit Topics(const Model& source) : model(source), shares(source.overall_shares()) {
    for (std::size_t j = 0; j < shares.size(); ++j) {
      strength += source.records[j].prior;
      if (source.records[j].seeds.empty()) continue;
      has_themes = true;
      share_of_themes += shares[j];
    }
  }

  const Model& model;
  std::vector<double> shares;
  double strength = 0;  // Of the prior.
  bool has_themes = false;
  double share_of_themes = 0;
};

class Evidence {
 public:
  Evidence(const Topics& topics, const Counts& counts, std::size_t row,
           std::span<const double> proportions)
      : topics_(topics), proportions_(proportions.size()) {
    const double doubt = kTokensOfDoubt / (counts.length(row) + topics.strength + kTokensOfDoubt);
    std::ranges::transform(proportions, topics.shares, proportions_.begin(),
                           [&](double own, double usual) { return std::lerp(own, usual, doubt); });
    const auto words = counts.words(row);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (!topics.model.knows(words[i])) continue;
      const float* chances = topics.model.topics.data(words[i]);
      const double here =
          std::inner_product(proportions_.begin(), proportions_.end(), chances, kTinyProbability);
      const double overall =
          std::inner_product(topics.shares.begin(), topics.shares.end(), chances, kTinyProbability);
      words_.push_back(
          {.row = words[i], .count = counts.counts(row)[i], .here = here, .overall = overall});
    }
  }

  [[nodiscard]] std::vector<double> by_topic() const {
    std::vector<double> sums(proportions_.size());
    for (const Word& word : words_) {
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += of(word, j);
    }
    return sums;
  }

  [[nodiscard]] double tokens_among(const std::vector<std::size_t>& rows) const {
    double tokens = 0;
    for (const Word& word : words_) {
      if (std::ranges::find(rows, word.row) != rows.end()) tokens += word.count;
    }
    return tokens;
  }

  // Words that went mostly elsewhere, or that are no commoner in the topic, show nothing.
  [[nodiscard]] std::vector<std::uint32_t> words_for(std::size_t topic, std::size_t count) const {
    std::vector<std::pair<double, std::uint32_t>> ranked;
    ranked.reserve(words_.size());
    for (const Word& word : words_) {
      const double probability = topics_.model.topics(word.row, topic);
      const bool telling =
          2 * probability * proportions_[topic] >= word.here && probability > word.overall;
      if (telling) ranked.emplace_back(-of(word, topic), word.row);
    }
    if (ranked.empty() && !words_.empty()) {
      const auto strength = [&](const Word& word) { return of(word, topic); };
      ranked.emplace_back(0, std::ranges::max(words_, {}, strength).row);
    }
    std::ranges::sort(ranked);
    std::vector<std::uint32_t> rows(std::min(count, ranked.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = ranked[i].second;
    return rows;
  }

 private:
  struct Word {
    std::uint32_t row;
    double count;
    double here;     // Its probability in this document,
    double overall;  // and in the corpus.
  };

  [[nodiscard]] double of(const Word& word, std::size_t topic) const {
    const double probability = topics_.model.topics(word.row, topic);
    double specificity = probability * topics_.shares[topic] / word.overall;
    if (topics_.has_themes) {
      const double chance = std::min(topics_.shares[topic], kMostByChance);
      specificity = std::max(0.0, specificity - chance) / (1 - chance);
    }
    return word.count * probability * proportions_[topic] / word.here * specificity * specificity;
  }

  const Topics& topics_;
  std::vector<double> proportions_;
  std::vector<Word> words_;
};

// A topic's part in one document.
struct Claim {
  double tokens;
  double evidence;
  double seeds;  // Those of its tokens that are its seeds.
  bool is_seeded;
  bool stands;  // Whether it has the evidence that it needs.

  [[nodiscard]] double weighed_tokens() const { return tokens + ((kWeightOfSeed - 1) * seeds); }
  [[nodiscard]] double weighed_evidence() const { return evidence + ((kWeightOfSeed - 1) * seeds); }
};

std::vector<Claim> claims_of(const Topics& topics, const Evidence& evidence,
                             std::span<const double> proportions, double tokens) {
  const std::vector<double> sums = evidence.by_topic();
  const double total = tokens + topics.strength;
  const double least = topics.share_of_themes > kMajority ? kLeastAmongThemes : kLeastForSeeded;
  std::vector<Claim> claims;
  claims.reserve(sums.size());
  for (std::size_t j = 0; j < sums.size(); ++j) {
    const Topic& topic = topics.model.records[j];
    const bool is_seeded = !topic.seeds.empty();
    claims.push_back({.tokens = std::max(0.0, (total * proportions[j]) - topic.prior),
                      .evidence = sums[j],
                      .seeds = is_seeded ? evidence.tokens_among(topic.seeds) : 0,
                      .is_seeded = is_seeded,
                      .stands = !is_seeded || sums[j] >= least});
  }
  return claims;
}

std::size_t strongest(const std::vector<Claim>& claims) {
  std::size_t best = std::ranges::max_element(claims, {}, &Claim::weighed_tokens) - claims.begin();
  const double most = claims[best].weighed_tokens();
  for (std::size_t j = 0; j < claims.size(); ++j) {
    const double own = claims[j].weighed_tokens();
    const bool close = most - own <= kDeviationsToCall * std::sqrt(most + own);
    if (!close || !claims[j].stands) continue;
    if (!claims[best].stands || claims[j].weighed_evidence() > claims[best].weighed_evidence()) {
      best = j;
    }
  }
  return best;
}

// The user vouches for a theme's seeds, however rare they are, unless unknown words outweigh them.
bool is_off_topic(const Model& model, const Familiarity& familiarity, const Claim& best) {
  if (!model.calibration) return false;
  if (best.seeds > 0 && kWeightOfSeed * best.seeds >= familiarity.unknown) return false;
  return familiarity.score < model.calibration->cut(familiarity.tokens());
}

Label label_of(const Topics& topics, const Evidence& evidence, std::span<const double> proportions,
               double tokens, const Familiarity& familiarity, const LabelOptions& options) {
  const std::span<const Topic> visible = topics.model.visible();
  const std::vector<Claim> claims = claims_of(topics, evidence, proportions, tokens);
  const std::size_t best = strongest(claims);
  Label result;
  if (is_off_topic(topics.model, familiarity, claims[best])) {
    result.status = LabelStatus::kOffTopic;
    return result;
  }
  if (!claims[best].stands) {
    result.status = LabelStatus::kLittleEvidence;
    return result;
  }
  double all = 0;
  // Against a seed, the free topics count for less, but other themes do not.
  std::vector<double> rivals;
  rivals.reserve(claims.size());
  for (const Claim& claim : claims) {
    all += claim.evidence;
    const bool yields = claims[best].seeds > 0 && !claim.is_seeded;
    rivals.push_back(yields ? claim.evidence / kWeightOfSeed : claim.evidence);
  }
  const bool is_short = topics.model.calibration && tokens <= kMostTokensInShortText;
  if (is_short && rivals.size() > kRivalsInShortText) {
    std::ranges::partial_sort(rivals, rivals.begin() + kRivalsInShortText, std::greater{});
    rivals.resize(kRivalsInShortText);
  }
  const double contested = std::accumulate(rivals.begin(), rivals.end(), 0.0);
  // A topic that plainly holds most of a document is its theme, whatever its words are like.
  if (claims[best].evidence < options.min_evidence * contested &&
      proportions[best] <= std::max(kMajority, options.min_evidence)) {
    result.status = LabelStatus::kTooMixed;
    return result;
  }
  if (best >= visible.size()) {
    result.status = LabelStatus::kDroppedTopic;
    return result;
  }
  result.theme = visible[best].id;
  const auto kept = proportions.first(visible.size());
  result.share = proportions[best] / std::reduce(kept.begin(), kept.end());
  result.evidence = evidence.words_for(best, options.evidence_words);
  double least = kLeastForSecond * all;
  for (std::size_t j = 0; j < visible.size(); ++j) {
    if (j == best || claims[j].evidence <= least || !claims[j].stands) continue;
    least = claims[j].evidence;
    result.second = visible[j].id;
  }
  return result;
}

}  // namespace

std::string_view status_name(LabelStatus status) {
  constexpr std::array kNames{"ok",        "empty",         "no_known_words",
                              "too_mixed", "dropped_topic", "little_evidence",
                              "off_topic"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::vector<Label> label(const Model& model, const TextCorpus& corpus, const LabelOptions& options,
                         Workers& workers) {
  const bool in_range = options.min_evidence >= 0 && options.min_evidence <= 1;
  if (!in_range) throw invalid_option("min_evidence", "from 0 to 1");
  const Topics topics(model);
  const Inference found = infer(model, corpus, workers, {.include_hidden = true});
  std::vector<Label> labels(found.status.size());
  workers.for_ranges(
      labels.size(), kDocumentsInTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        FamiliarityScorer scorer(model);
        for (std::size_t d = begin; d < end; ++d) {
          const auto proportions = found.proportions.row(d);
          if (found.status[d] == Status::kOk) {
            const double unknown = corpus.unknown_tokens.empty() ? 0 : corpus.unknown_tokens.at(d);
            const Familiarity familiarity =
                model.calibration ? scorer.of_new(corpus.counts, d, unknown) : Familiarity{};
            labels[d] = label_of(topics, {topics, corpus.counts, d, proportions}, proportions,
                                 found.tokens[d], familiarity, options);
          } else {
            labels[d].status = found.status[d] == Status::kEmpty ? LabelStatus::kEmpty
                                                                 : LabelStatus::kNoKnownWords;
          }
        }
      });
  return labels;
}

std::vector<std::vector<std::uint32_t>> evidence_for(const Model& model, const Counts& counts,
                                                     std::span<const std::int64_t> topic_ids,
                                                     std::size_t count, Workers& workers) {
  if (topic_ids.size() != counts.documents()) throw Error("each document needs one topic");
  const Topics topics(model);
  const Inference found = infer(model, counts, workers, {.include_hidden = true});
  std::vector<std::vector<std::uint32_t>> words(topic_ids.size());
  workers.for_each(words.size(), [&](std::size_t d, std::size_t) {
    words[d] = Evidence(topics, counts, d, found.proportions.row(d))
                   .words_for(model.position_of(topic_ids[d]), count);
  });
  return words;
}

}  // namespace killick
