#include "killick/label.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <ranges>

#include "infer/familiarity.h"
#include "kernels/sums.h"
#include "killick/error.h"
#include "killick/infer.h"
#include "killick/meaning.h"
#include "killick/parents.h"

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
constexpr double kShrinkageTokens = 2;
// A second theme needs this part of all the evidence, so that a stray word does not give one.
constexpr double kLeastForSecond = 0.2;
constexpr double kMajority = 0.5;
// In a short text each stray word brings a topic of its own, so only the strongest few show whether
// it is a mixture. A model with no calibration needs the rest, to turn away text of another kind.
constexpr double kMostTokensInShortText = 30;
constexpr std::size_t kRivalsInShortText = 3;
// A parent is chosen only if its children have this part of the share of the strongest topic.
constexpr double kLeastPartOfBest = 0.1;
// Keeps a quotient of probabilities finite.
constexpr double kTinyProbability = 1e-40;

// What labelling reads from a model for every document, gathered once.
struct Topics {
  Topics(const Model& source, std::size_t real_words)
      : model(source), words(real_words), shares(source.overall_shares()) {
    for (std::size_t j = 0; j < shares.size(); ++j) {
      strength += source.records[j].prior;
      if (source.records[j].seeds.empty()) continue;
      has_themes = true;
      share_of_themes += shares[j];
    }
  }

  [[nodiscard]] bool is_joint() const { return words < model.word_count(); }

  const Model& model;
  std::size_t words;  // The rows after these are a joint model's extra words (meaning.h).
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
    const double shrinkage =
        kShrinkageTokens / (counts.length(row) + topics.strength + kShrinkageTokens);
    std::ranges::transform(
        proportions, topics.shares, proportions_.begin(),
        [&](double own, double usual) { return std::lerp(own, usual, shrinkage); });
    const auto words = counts.words(row);
    words_.reserve(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (!topics.model.knows(words[i])) continue;
      const float* chances = topics.model.topics.data(words[i]);
      const auto under = [&](const std::vector<double>& mixture) {
        return kTinyProbability + sum_of_products<double>(mixture.data(), chances, mixture.size());
      };
      words_.push_back({.row = words[i],
                        .count = counts.counts(row)[i],
                        .here = under(proportions_),
                        .overall = under(topics.shares)});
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
    const std::span real(words_.begin(),
                         std::ranges::lower_bound(words_, topics_.words, {}, &Word::row));
    for (const Word& word : real) {
      const double probability = topics_.model.topics(word.row, topic);
      const bool telling =
          2 * probability * proportions_[topic] >= word.here && probability > word.overall;
      if (telling) ranked.emplace_back(-of(word, topic), word.row);
    }
    // With landmarks, the theme may owe nothing to any word.
    if (ranked.empty() && !words_.empty() && !topics_.is_joint()) {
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
    double specificity = probability * topics_.shares[topic] * (1 / word.overall);
    if (topics_.has_themes) {
      const double chance = std::min(topics_.shares[topic], kMostByChance);
      specificity = std::max(0.0, specificity - chance) / (1 - chance);
    }
    return word.count / word.here * probability * proportions_[topic] * specificity * specificity;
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

template <class Positions>
std::size_t strongest(const std::vector<Claim>& claims, const Positions& among) {
  std::size_t best =
      std::ranges::max(among, {}, [&](std::size_t j) { return claims[j].weighed_tokens(); });
  const double most = claims[best].weighed_tokens();
  for (const std::size_t j : among) {
    const double own = claims[j].weighed_tokens();
    const bool close = most - own <= kDeviationsToCall * std::sqrt(most + own);
    if (!close || !claims[j].stands) continue;
    if (!claims[best].stands || claims[j].weighed_evidence() > claims[best].weighed_evidence()) {
      best = j;
    }
  }
  return best;
}

enum class Closeness : std::uint8_t { kClose, kUnsure, kFar };

Closeness closeness_of(const Model& model, const TextCorpus& corpus, std::size_t row) {
  if (!model.landmarks || !corpus.placement || corpus.placement->counts.words(row).empty()) {
    return Closeness::kUnsure;
  }
  const double closeness = corpus.placement->closeness[row];
  if (closeness >= model.landmarks->low_closeness) return Closeness::kClose;
  return closeness < model.landmarks->least_closeness ? Closeness::kFar : Closeness::kUnsure;
}

// The user vouches for a theme's seeds, however rare they are, unless unknown words outweigh them.
bool is_off_topic(const Model& model, const TextCorpus& corpus, std::size_t row, const Claim& best,
                  FamiliarityScorer& scorer) {
  const Closeness closeness = closeness_of(model, corpus, row);
  if (!model.calibration || closeness == Closeness::kClose) return false;
  if (closeness == Closeness::kFar && best.seeds == 0) return true;
  const double unknown = corpus.unknown_tokens.empty() ? 0 : corpus.unknown_tokens.at(row);
  const Familiarity familiarity = scorer.of_new(corpus.counts, row, unknown);
  if (best.seeds > 0 && kWeightOfSeed * best.seeds >= familiarity.unknown) return false;
  return familiarity.score < model.calibration->cut(familiarity.tokens());
}

// One document, as the topics of one level explain it.
class Reading {
 public:
  Reading(const Topics& topics, const Counts& counts, const Inference& found, std::size_t row)
      : topics_(topics),
        proportions_(found.proportions.row(row)),
        tokens_(found.tokens[row]),
        evidence_(topics, counts, row, proportions_),
        claims_(claims_of(topics, evidence_, proportions_, tokens_)) {}

  [[nodiscard]] const Claim& claim(std::size_t topic) const { return claims_[topic]; }
  [[nodiscard]] std::size_t best() const {
    return strongest(claims_, std::views::iota(std::size_t{0}, claims_.size()));
  }
  [[nodiscard]] std::size_t best_of(const std::vector<std::size_t>& topics) const {
    return strongest(claims_, topics);
  }

  // Of what the hidden topics leave.
  [[nodiscard]] double share(std::size_t topic) const {
    const auto kept = proportions_.first(topics_.model.topic_count());
    return proportions_[topic] / std::reduce(kept.begin(), kept.end());
  }

  [[nodiscard]] LabelStatus status(std::size_t best, const LabelOptions& options) const {
    if (!claims_[best].stands) return LabelStatus::kLittleEvidence;
    // Against a seed, the free topics count for less, but other themes do not.
    std::vector<double> rivals;
    rivals.reserve(claims_.size());
    for (const Claim& claim : claims_) {
      const bool yields = claims_[best].seeds > 0 && !claim.is_seeded;
      rivals.push_back(yields ? claim.evidence / kWeightOfSeed : claim.evidence);
    }
    const bool is_short =
        topics_.is_joint() || (topics_.model.calibration && tokens_ <= kMostTokensInShortText);
    if (is_short && rivals.size() > kRivalsInShortText) {
      std::ranges::partial_sort(rivals, rivals.begin() + kRivalsInShortText, std::greater{});
      rivals.resize(kRivalsInShortText);
    }
    const double contested = std::accumulate(rivals.begin(), rivals.end(), 0.0);
    // A topic that plainly holds most of a document is its theme, whatever its words are like.
    if (claims_[best].evidence < options.min_evidence * contested &&
        proportions_[best] <= std::max(kMajority, options.min_evidence)) {
      return LabelStatus::kTooMixed;
    }
    return best < topics_.model.topic_count() ? LabelStatus::kOk : LabelStatus::kDroppedTopic;
  }

  [[nodiscard]] Label label(std::size_t best, const LabelOptions& options) const {
    const std::span<const Topic> visible = topics_.model.visible();
    Label result{.theme = visible[best].id,
                 .parent = visible[best].parent,
                 .share = share(best),
                 .evidence = evidence_.words_for(best, options.evidence_words)};
    double least = 0;
    for (const Claim& claim : claims_) least += kLeastForSecond * claim.evidence;
    for (std::size_t j = 0; j < visible.size(); ++j) {
      if (j == best || claims_[j].evidence <= least || !claims_[j].stands) continue;
      least = claims_[j].evidence;
      result.second = visible[j].id;
    }
    return result;
  }

 private:
  const Topics& topics_;
  std::span<const double> proportions_;
  double tokens_;
  Evidence evidence_;
  std::vector<Claim> claims_;
};

Label without_theme(LabelStatus status) { return {.status = status, .evidence = {}}; }

// The parents of a model, and what they make of some documents.
class ParentLevel {
 public:
  ParentLevel(const Topics& fine, const Counts& counts, Workers& workers)
      : counts_(counts),
        places_(parent_positions(fine.model)),
        children_(fine.model.parents.size()),
        level_(level_for(fine.model, counts_)),
        topics_(level_, fine.words),
        found_(infer(level_, counts, workers, {.include_hidden = true})) {
    for (std::size_t j = 0; j < places_.size(); ++j) children_[places_[j]].push_back(j);
  }

  [[nodiscard]] Label label(const Reading& fine, std::size_t row,
                            const LabelOptions& options) const {
    const Reading coarse(topics_, counts_, found_, row);
    std::size_t best = fine.best();
    if (fine.claim(best).seeds > 0 || best >= places_.size()) {
      const LabelStatus status = fine.status(best, options);
      if (status != LabelStatus::kOk) return without_theme(status);
    } else {
      const std::size_t parent = coarse.best();
      const LabelStatus status = coarse.status(parent, options);
      if (status == LabelStatus::kOk && is_borne_out(parent, fine, best)) {
        best = fine.best_of(children_[parent]);
      } else if (const LabelStatus own = fine.status(best, options); own != LabelStatus::kOk) {
        return without_theme(own);
      }
    }
    if (!options.of_parents) return fine.label(best, options);
    Label result = coarse.label(places_[best], options);
    result.share = share_of(places_[best], fine);
    return result;
  }

 private:
  static Model level_for(const Model& model, const Counts& counts) {
    std::vector<bool> is_used(model.word_count());
    for (std::size_t d = 0; d < counts.documents(); ++d) {
      for (const std::uint32_t word : counts.words(d)) is_used[word] = true;
    }
    Model level = bare_parent_model(model, is_used);
    level.calibration = model.calibration;
    return level;
  }

  [[nodiscard]] double share_of(std::size_t parent, const Reading& fine) const {
    double share = 0;
    for (const std::size_t child : children_[parent]) share += fine.share(child);
    return share;
  }

  [[nodiscard]] bool is_borne_out(std::size_t parent, const Reading& fine, std::size_t best) const {
    return fine.claim(fine.best_of(children_[parent])).stands &&
           share_of(parent, fine) >= kLeastPartOfBest * fine.share(best);
  }

  const Counts& counts_;
  std::vector<std::size_t> places_;
  std::vector<std::vector<std::size_t>> children_;
  Model level_;
  Topics topics_;
  Inference found_;
};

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
  const std::optional<Placement>& placement = corpus.placement;
  const Model joint = placement ? joint_model(model) : Model();
  const Counts both = placement ? joined(corpus.counts, placement->counts) : Counts();
  const Counts& counts = placement ? both : corpus.counts;
  const Topics topics(placement ? joint : model, model.word_count());
  const Inference found = infer(topics.model, counts, workers, {.include_hidden = true});
  std::optional<ParentLevel> parents;
  if (!model.parents.empty() || options.of_parents) parents.emplace(topics, counts, workers);
  const auto label_of = [&](std::size_t d, FamiliarityScorer& scorer) {
    if (found.status[d] == Status::kEmpty && corpus.blank.at(d)) {
      return without_theme(LabelStatus::kEmpty);
    }
    const bool is_close = closeness_of(model, corpus, d) == Closeness::kClose;
    const auto is_known = [&](std::uint32_t word) { return model.knows(word); };
    if (!is_close && std::ranges::none_of(corpus.counts.words(d), is_known)) {
      return without_theme(LabelStatus::kNoKnownWords);
    }
    const Reading reading(topics, counts, found, d);
    const std::size_t best = reading.best();
    if (is_off_topic(model, corpus, d, reading.claim(best), scorer)) {
      return without_theme(LabelStatus::kOffTopic);
    }
    if (parents) return parents->label(reading, d, options);
    const LabelStatus status = reading.status(best, options);
    return status == LabelStatus::kOk ? reading.label(best, options) : without_theme(status);
  };
  std::vector<Label> labels(found.status.size());
  workers.for_ranges(labels.size(), kDocumentsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       FamiliarityScorer scorer(model);
                       for (std::size_t d = begin; d < end; ++d) labels[d] = label_of(d, scorer);
                     });
  return labels;
}

std::vector<std::vector<std::uint32_t>> evidence_for(const Model& model, const Counts& counts,
                                                     std::span<const std::int64_t> topic_ids,
                                                     std::size_t count, Workers& workers) {
  if (topic_ids.size() != counts.documents()) throw Error("each document needs one topic");
  const Topics topics(model, model.word_count());
  const Inference found = infer(model, counts, workers, {.include_hidden = true});
  std::vector<std::vector<std::uint32_t>> words(topic_ids.size());
  workers.for_each(words.size(), [&](std::size_t d, std::size_t) {
    words[d] = Evidence(topics, counts, d, found.proportions.row(d))
                   .words_for(model.position_of(topic_ids[d]), count);
  });
  return words;
}

}  // namespace killick
