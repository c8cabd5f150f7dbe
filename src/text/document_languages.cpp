#include "text/document_languages.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "killick/error.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;
using Lists = ListedWords::Lists;

// One word ahead may be a chance likeness, such as "war".
constexpr std::size_t kClearLead = 2;
// So many function words are frequent enough to show in any quotation, and few are homographs.
constexpr std::size_t kGaugeWords = 21;
// A word may be quoted so many times as often as the median one, plus so many standard deviations.
constexpr double kQuotingSpread = 3;
// A word that another language uses at a smaller part of its own language's rate, or of its
// tokens, is still good evidence. The second guards against a few tokens in a small language.
constexpr double kLeastRateRatio = 0.05;
constexpr double kLeastTokenRatio = 0.01;

bool has(Lists lists, std::size_t list) { return ((lists >> list) & 1U) != 0; }

class Comparison {
 public:
  Comparison(const ListedWords& listed, std::span<const double> usage)
      : listed_(listed), usage_(usage) {
    for (std::size_t own = 0; own < listed.lists; ++own) {
      for (std::size_t other = 0; other < listed.lists; ++other) {
        quoted_shares_.push_back(quoted_share(own, other));
      }
    }
  }

  enum class Elsewhere : std::uint8_t { kUnseen, kQuoted, kRare, kCommon };

  // The most that any language which does not list the word makes of it.
  [[nodiscard]] Elsewhere use_of(std::uint32_t word) const {
    Elsewhere most = Elsewhere::kUnseen;
    for (std::size_t other = 0; other < listed_.lists; ++other) {
      if (!has(listed_.lists_of[word], other)) most = std::max(most, use_in(other, word));
    }
    return most;
  }

 private:
  [[nodiscard]] double tokens(std::size_t list, std::size_t word) const {
    return usage_[(list * listed_.row_size()) + word];
  }

  [[nodiscard]] double rate(std::size_t list, std::size_t word) const {
    return tokens(list, word) / std::max(1.0, tokens(list, listed_.words.size()));
  }

  [[nodiscard]] double quoted_share(std::size_t own, std::size_t other) const {
    std::vector<std::pair<double, double>> gauges;  // Each word's own tokens, and t_B / t_A.
    for (std::size_t word = 0; word < listed_.words.size(); ++word) {
      const Lists lists = listed_.lists_of[word];
      if (has(lists, own) && !has(lists, other) && tokens(own, word) > 0) {
        gauges.emplace_back(tokens(own, word), tokens(other, word) / tokens(own, word));
      }
    }
    if (gauges.empty()) return 0;
    std::ranges::sort(gauges, std::greater{});
    gauges.resize(std::min(gauges.size(), kGaugeWords));
    std::ranges::sort(gauges, {}, [](const auto& gauge) { return gauge.second; });
    return gauges[(gauges.size() - 1) / 2].second;
  }

  [[nodiscard]] Elsewhere use_in(std::size_t other, std::uint32_t word) const {
    double quoted = 0;
    double own_tokens = 0;
    double own_rate = 0;
    for (std::size_t own = 0; own < listed_.lists; ++own) {
      if (!has(listed_.lists_of[word], own)) continue;
      quoted += quoted_shares_[(own * listed_.lists) + other] * tokens(own, word);
      own_tokens += tokens(own, word);
      own_rate = std::max(own_rate, rate(own, word));
    }
    const double seen = tokens(other, word);
    if (seen <= kQuotingSpread * (quoted + std::sqrt(quoted))) {
      return quoted > 0 ? Elsewhere::kQuoted : Elsewhere::kUnseen;
    }
    const bool common =
        rate(other, word) >= kLeastRateRatio * own_rate && seen >= kLeastTokenRatio * own_tokens;
    return common ? Elsewhere::kCommon : Elsewhere::kRare;
  }

  const ListedWords& listed_;
  std::span<const double> usage_;
  std::vector<double> quoted_shares_;
};

}  // namespace

ListedWords::ListedWords(const std::vector<StopList>& stop_lists) : lists(stop_lists.size()) {
  if (lists > kMaxLists) {
    throw Error("a corpus can have at most " + std::to_string(kMaxLists) + " stop lists");
  }
  for (std::size_t list = 0; list < lists; ++list) {
    for (const auto& word : stop_lists[list].words) {
      const std::uint32_t id = words.intern(word);
      lists_of.resize(words.size());
      lists_of[id] |= Lists{1} << list;
    }
  }
  ambiguous.resize(words.size());
  for (const StopList& list : stop_lists) {
    for (const auto& word : list.ambiguous) {
      if (const auto id = words.find(word); id != kAbsent) ambiguous[id] = true;
    }
  }
}

DocumentLanguages::DocumentLanguages(const std::vector<StopList>& stop_lists, const Interner& words)
    : listed_(stop_lists), listed_as_(words.size(), kAbsent) {
  for (std::uint32_t id = 0; id < listed_.words.size(); ++id) {
    if (const auto word = words.find(listed_.words[id]); word != kAbsent) listed_as_[word] = id;
  }
}

// For each list, how many of its words that are not ambiguous the document has.
std::vector<std::size_t> DocumentLanguages::evidence_in(
    std::span<const std::uint32_t> document) const {
  std::vector<std::size_t> evidence(listed_.lists);
  std::vector<bool> passed_over = listed_.ambiguous;
  for (const auto word : document) {
    const std::uint32_t id = listed_as(word);
    if (id == kAbsent || passed_over[id]) continue;
    passed_over[id] = true;
    for (Lists lists = listed_.lists_of[id]; lists != 0; lists &= lists - 1) {
      ++evidence[std::countr_zero(lists)];
    }
  }
  return evidence;
}

void DocumentLanguages::remove_stop_words(std::span<std::uint32_t> document) const {
  const auto evidence = evidence_in(document);
  const std::size_t most = std::ranges::max(evidence);
  if (most == 0) return;
  Lists leading = 0;
  for (std::size_t list = 0; list < evidence.size(); ++list) {
    if (evidence[list] == most) leading |= Lists{1} << list;
  }
  for (auto& word : document) {
    const std::uint32_t id = listed_as(word);
    if (id != kAbsent && (listed_.lists_of[id] & leading) != 0) word = kAbsent;
  }
}

void DocumentLanguages::add_usage(std::span<const std::uint32_t> document,
                                  std::span<double> usage) const {
  const auto evidence = evidence_in(document);
  const auto best = std::ranges::max_element(evidence);
  const auto is_close = [&](std::size_t words) { return words + kClearLead > *best; };
  if (std::ranges::count_if(evidence, is_close) > 1) return;
  const auto row =
      usage.subspan((best - evidence.begin()) * listed_.row_size(), listed_.row_size());
  for (const auto word : document) {
    if (word != kAbsent) ++row.back();
    if (const std::uint32_t id = listed_as(word); id != kAbsent) ++row[id];
  }
}

void compare_languages(std::span<const double> usage, Analyzer& analyzer) {
  const ListedWords listed(analyzer.stop_lists);
  if (usage.size() != listed.lists * listed.row_size()) {
    throw Error("the usage of the stop lists was measured with other lists");
  }
  const Comparison comparison(listed, usage);
  for (StopList& list : analyzer.stop_lists) {
    for (const auto& word : list.words) {
      const auto use = comparison.use_of(listed.words.find(word));
      if (use == Comparison::Elsewhere::kCommon) list.ambiguous.push_back(word);
      if (use == Comparison::Elsewhere::kQuoted) analyzer.stop_words.push_back(word);
    }
  }
}

}  // namespace killick
