#include "text/boilerplate/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "text/boilerplate/sampling.h"

namespace killick::boilerplate {
namespace {

// Lengths in words. Shorter runs are everyday phrases. A middling one is a whole sentence, and
// people who write for themselves hardly ever agree on a long one.
constexpr std::size_t kShortest = 5;
constexpr std::size_t kMiddling = 12;
constexpr std::size_t kLong = 30;

// A tag line such as "Powered by Acme" is shorter still. It must be in one document in so many.
constexpr std::size_t kShortestTagLine = 3;
constexpr std::size_t kDocumentsForEachTagLine = 10;

// In fewer documents than this a marker would not show, so the passage must have more words. A
// short passage also needs one document in a hundred.
constexpr std::size_t kEnoughHolders = 10;
constexpr std::size_t kLeastInFewHolders = 20;
constexpr std::size_t kDocumentsForEachHolder = 100;

// A document with fewer words of its own may have only a name and a place filled in.
constexpr std::size_t kEnoughOwnWords = 4;

// So many words may stand between a passage and the edge, such as a greeting. For a passage of
// middling length, only the document's own words count.
constexpr std::size_t kNearEdge = 2;
constexpr std::size_t kOwnWordsNearEdge = 10;

// The p − q that is tolerated for each word of a passage, or twice as much if punctuation sets it
// off.
constexpr double kToleranceForEachWord = 0.015;

// Half of G. Chance gives as much to about one word in 100,000.
constexpr double kSignificant = 10;

// p − q if that is significant, for a feature of `with` of the holders and `others_with` of the
// others.
double excess(std::size_t with, std::size_t holders, std::size_t others_with, std::size_t others) {
  if (others == 0) return 0;
  const auto log_likelihood = [](std::size_t some, std::size_t all) {
    const auto term = [&](std::size_t count) {
      const auto times = static_cast<double>(count);
      return count == 0 ? 0 : times * std::log(times / static_cast<double>(all));
    };
    return term(some) + term(all - some);
  };
  others_with = std::min(others_with, others);
  const double gain = log_likelihood(with, holders) + log_likelihood(others_with, others) -
                      log_likelihood(with + others_with, holders + others);
  if (gain < kSignificant) return 0;
  return (static_cast<double>(with) / static_cast<double>(holders)) -
         (static_cast<double>(others_with) / static_cast<double>(others));
}

template <class Items, class Test>
bool mostly(const Items& items, Test test) {
  return 2 * static_cast<std::size_t>(std::ranges::count_if(items, test)) > items.size();
}

template <class Items, class Test>
bool nearly_always(const Items& items, Test test) {
  return 5 * static_cast<std::size_t>(std::ranges::count_if(items, test)) >= 4 * items.size();
}

// Whether words are filled in between fixed words.
bool has_inner_slot(const std::vector<Code>& codes) {
  for (std::size_t i = 1; i + 1 < codes.size(); ++i) {
    if (codes[i] == Pattern::kSlot && is_word(codes[i - 1]) && is_word(codes[i + 1])) return true;
  }
  return false;
}

// One slot counts as a word, as in a copyright line. More make a loose formula, which people do
// arrive at by themselves.
std::size_t length_of(const Pattern& pattern, std::size_t fixed) {
  constexpr std::size_t kWordsForEachSlot = 2;
  const std::size_t slots = pattern.slots();
  if (slots <= 1) return fixed + (has_inner_slot(pattern.codes) ? 1 : 0);
  return fixed - std::min(fixed, kWordsForEachSlot * (slots - 1));
}

std::size_t least_words(bool is_common, bool has_enough_holders, std::size_t shortest) {
  if (is_common) return shortest;
  return has_enough_holders ? kMiddling : kLeastInFewHolders;
}

}  // namespace

// What a document has before or after a pattern.
struct Judge::Side {
  std::size_t left = 0;
  std::size_t own = 0;
  Code neighbour = kCut;  // The nearest word that is left.
  bool set_off = false;   // Whether punctuation stands between.
};

// A document with the pattern, at the first place where it has it.
struct Judge::Holder {
  std::size_t document = 0;
  Pattern::Occurrence at{};
  Side before;
  Side after;
  std::size_t taken = 0;       // Of the words within the pattern.
  std::size_t own_within = 0;  // Those that fill its slots.
};

const std::vector<Judge::Document>& Judge::documents() {
  for (std::size_t d = documents_.size(); d < text_.documents(); ++d) {
    Document& document = documents_.emplace_back();
    for (Place place = text_.starts[d]; place < text_.starts[d + 1]; ++place) {
      if (!text_.is_left(place)) continue;
      if (document.left++ == 0) document.first = text_.words[place];
      document.last = text_.words[place];
      document.own += text_.is_own(place) ? 1 : 0;
    }
  }
  return documents_;
}

Judge::Side Judge::side_from(Place place, bool forwards) {
  // No test tells larger numbers apart, so a long document is not read to its edges.
  constexpr std::size_t kFarthest = kOwnWordsNearEdge + 1;
  Side side;
  const Code edge = forwards ? kEnd : kStart;
  side.set_off = text_.words[place] != edge && text_.after_break[forwards ? place + 1 : place] != 0;
  while (text_.words[place] != edge && side.own < kFarthest) {
    place = forwards ? place + 1 : place - 1;
    ++work_;
    if (!text_.is_left(place)) continue;
    if (side.left++ == 0) side.neighbour = text_.words[place];
    side.own += text_.is_own(place) ? 1 : 0;
  }
  return side;
}

std::vector<Judge::Holder> Judge::holders_of(const Pattern& pattern) {
  std::vector<Holder> holders;
  for (const auto& one : pattern.occurrences) {
    if (!holders.empty() && one.first < text_.starts[holders.back().document + 1]) continue;
    Holder& holder = holders.emplace_back();
    holder.document = text_.document_at(one.first);
    holder.at = one;
    holder.before = side_from(one.first, false);
    holder.after = side_from(one.last, true);
    for (Place place = one.first; place <= one.last; ++place) {
      holder.taken += is_word(text_.words[place]) && text_.taken[place] != 0 ? 1 : 0;
      holder.own_within += text_.is_own(place) ? 1 : 0;
    }
  }
  return holders;
}

// If most documents end with a news agency's name, that name stands before a footer but is no part
// of it. Taking it from the holders alone would set them apart.
void Judge::trim_usual_endings(Pattern& pattern) {
  const auto is_usual = [&](Code word, Code Document::* edge) {
    if (text_.documents() < pattern.occurrences.size() + kEnoughHolders) return false;
    const auto times = static_cast<std::size_t>(std::ranges::count(documents(), word, edge));
    return 2 * times > text_.documents() - pattern.occurrences.size();
  };
  auto& codes = pattern.codes;
  if (codes.back() == kEnd && is_word(codes[1]) && is_usual(codes.front(), &Document::last)) {
    codes.erase(codes.begin());
    for (auto& one : pattern.occurrences) ++one.first;
  } else if (codes.front() == kStart && is_word(codes[codes.size() - 2]) &&
             is_usual(codes.back(), &Document::first)) {
    codes.pop_back();
    for (auto& one : pattern.occurrences) --one.last;
  }
}

// A phrase that an author repeats comes at uneven distances, and a page's header at even ones.
bool Judge::heads_pages(const Pattern& pattern) const {
  constexpr std::size_t kShortestPage = 50;
  constexpr double kUnevenness = 0.35;
  constexpr double kEvenShare = 0.7;  // A quarter of random distances are so near their median.
  constexpr std::size_t kEnoughPages = 20;
  // A table's rows come at even distances too, but pages fill their documents.
  constexpr double kPagedShare = 0.4;
  const auto& all = pattern.occurrences;
  double words = 0;
  std::vector<double> pages;
  std::size_t holders = 0;
  Place stop = 0;
  Place next_document = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].first < stop) {
      pages.push_back(all[i].first - all[i - 1].first);
      continue;
    }
    stop = *std::ranges::lower_bound(text_.stops, all[i].first);
    if (all[i].first < next_document) continue;
    ++holders;
    const std::size_t document = text_.document_at(all[i].first);
    next_document = text_.starts[document + 1];
    words += next_document - text_.starts[document];
  }
  if (holders < text_.least_documents || pages.size() < std::max(holders, kEnoughPages))
    return false;
  std::ranges::sort(pages);
  const double usual = pages[pages.size() / 2];
  const auto even = std::ranges::count_if(
      pages, [&](double page) { return std::abs(page - usual) <= kUnevenness * usual; });
  return usual >= kShortestPage && usual * static_cast<double>(even) >= kPagedShare * words &&
         static_cast<double>(even) >= kEvenShare * static_cast<double>(pages.size());
}

bool Judge::lengthens(std::span<const Holder> holders, std::size_t words) {
  constexpr double kShareOfLength = 0.7;
  double of_holders = 0;
  for (const Holder& holder : holders) {
    of_holders += static_cast<double>(documents()[holder.document].left);
  }
  double of_others = -of_holders;
  for (const Document& document : documents()) of_others += static_cast<double>(document.left);
  const auto others = static_cast<double>(text_.documents() - holders.size());
  const double length = of_holders / static_cast<double>(holders.size());
  // With nothing to compare them to, the documents must have more than a number besides.
  constexpr std::size_t kLeastRest = 2;
  if (others == 0) return length >= static_cast<double>(words + kLeastRest);
  return length - (of_others / others) >= kShareOfLength * static_cast<double>(words);
}

double Judge::word_marker(std::span<const Holder> holders, bool own_only) {
  struct Seen {
    std::size_t documents = 0;
    const Holder* last = nullptr;
  };
  std::unordered_map<Code, Seen> seen;
  for (const Holder& holder : holders) {
    const std::size_t d = holder.document;
    work_ += text_.starts[d + 1] - text_.starts[d];
    for (Place place = text_.starts[d]; place < text_.starts[d + 1]; ++place) {
      if (place >= holder.at.first && place <= holder.at.last) continue;
      if (own_only ? !text_.is_own(place) : !text_.is_left(place)) continue;
      Seen& word = seen[text_.words[place]];
      word.documents += std::exchange(word.last, &holder) != &holder ? 1 : 0;
    }
  }
  double most = 0;
  for (const auto& [word, times] : seen) {
    most = std::max(
        most, excess(times.documents, holders.size(), counts_.documents(word) - times.documents,
                     text_.documents() - holders.size()));
  }
  return most;
}

double Judge::neighbour_marker(std::span<const Holder> holders, bool after) {
  std::unordered_map<Code, std::pair<std::size_t, std::size_t>> beside_and_at_edge;
  std::vector<bool> holds(text_.documents());
  for (const Holder& holder : holders) {
    holds[holder.document] = true;
    const Code word = (after ? holder.after : holder.before).neighbour;
    if (is_word(word)) ++beside_and_at_edge[word].first;
  }
  work_ += holds.size();
  for (std::size_t d = 0; d < holds.size(); ++d) {
    const auto found = beside_and_at_edge.find(after ? documents()[d].first : documents()[d].last);
    if (!holds[d] && found != beside_and_at_edge.end()) ++found->second.second;
  }
  double most = 0;
  for (const auto& [word, times] : beside_and_at_edge) {
    most = std::max(
        most, excess(times.first, holders.size(), times.second, holds.size() - holders.size()));
  }
  return most;
}

bool Judge::is_at_edge(std::span<const Holder> holders, std::size_t words) {
  const auto is_near = [&](const Side& side) {
    return words < kMiddling ? side.left <= kNearEdge : side.own <= kOwnWordsNearEdge;
  };
  return nearly_always(holders, [&](const Holder& one) { return is_near(one.before); }) ||
         nearly_always(holders, [&](const Holder& one) { return is_near(one.after); });
}

bool Judge::is_independent(std::span<const Holder> holders, const Shape& shape) {
  const bool set_off = nearly_always(
      holders, [&](const Holder& one) { return (shape.leads ? one.after : one.before).set_off; });
  // Without punctuation before it, a tag line must be twice as common.
  const bool is_very_common = holders.size() * kDocumentsForEachTagLine >= 2 * text_.documents();
  if (shape.words < kShortest && !set_off && !is_very_common) return false;
  // All the documents of an update may be on one subject, and then no marker can show.
  if (is_update_ && !set_off && text_.documents() < holders.size() + kEnoughHolders) return false;
  const double tolerated = kToleranceForEachWord *
                           static_cast<double>(std::min(shape.words, kLong)) *
                           (set_off && shape.at_edge ? 2 : 1);
  if (word_marker(holders, shape.has_own_words) > tolerated) return false;
  return !shape.at_edge || neighbour_marker(holders, shape.leads) <= tolerated;
}

// A short remark that people make also comes elsewhere than at one edge, and so do its words.
bool Judge::may_be_tag_line(const Pattern& pattern) const {
  const auto& codes = pattern.codes;
  const std::size_t times = pattern.occurrences.size();
  const auto is_only_here = [&](Code word) {
    return is_word(word) && 10 * counts_.documents(word) <= 11 * times;
  };
  // Such as "and for other purposes".
  const bool continues_sentence =
      std::ranges::any_of(std::array{"and", "or", "but", "for", "of", "in", "with"},
                          [&](std::string_view word) { return code_of(word) == codes.front(); });
  return !is_update_ && !continues_sentence &&
         (codes.front() == kStart) != (codes.back() == kEnd) && pattern.slots() == 0 &&
         times >= 2 * kEnoughHolders && times * kDocumentsForEachTagLine >= text_.documents() &&
         std::ranges::any_of(codes, is_only_here);
}

std::optional<Boilerplate> Judge::verdict(Pattern pattern) {
  work_ += pattern.occurrences.size() * pattern.codes.size();
  if (pattern.fixed_words() >= kShortest) trim_usual_endings(pattern);
  Boilerplate passage = pattern.hashed();
  if (passage.shingles.empty()) return std::nullopt;
  const auto as = [&](BoilerplateKind kind) {
    passage.kind = kind;
    return passage;
  };
  if (heads_pages(pattern)) return as(BoilerplateKind::kPageHeader);
  const std::size_t shortest = may_be_tag_line(pattern) ? kShortestTagLine : kShortest;
  if (length_of(pattern, passage.words) < shortest) return std::nullopt;
  const auto holders = holders_of(pattern);
  if (holders.size() < text_.least_documents) return std::nullopt;

  // It gets no credit for other boilerplate that it runs into.
  std::size_t taken = 0;
  for (const Holder& holder : holders) taken += holder.taken;
  const std::size_t fixed = passage.words - std::min(passage.words, taken / holders.size());
  const std::size_t words = length_of(pattern, fixed);
  const bool has_enough_holders = holders.size() >= kEnoughHolders;
  const bool is_common =
      has_enough_holders && holders.size() * kDocumentsForEachHolder >= text_.documents();
  if (words < least_words(is_common, has_enough_holders, shortest)) return std::nullopt;

  const bool at_edge = is_at_edge(holders, words);
  const bool is_long_and_repeated = words >= kLong && has_enough_holders;
  if (!at_edge && !is_long_and_repeated) return std::nullopt;
  const bool leads =
      mostly(holders, [](const Holder& one) { return one.before.left < one.after.left; });

  passage.keeps_slots =
      mostly(holders, [](const Holder& one) { return one.before.left + one.after.left < 2; });
  const bool has_own_words = mostly(holders, [&](const Holder& one) {
    const std::size_t in_slots = passage.keeps_slots ? one.own_within : 0;
    return one.before.own + one.after.own + in_slots >= kEnoughOwnWords;
  });
  if (passage.keeps_slots && words >= kLong && has_inner_slot(pattern.codes) && is_common) {
    // Where most documents are filled-in forms, the forms are what there is to learn.
    const auto is_written = [](const Document& one) { return one.own >= kEnoughOwnWords; };
    if (mostly(documents(), is_written)) return as(BoilerplateKind::kFormLetter);
  }
  if (!has_own_words && !(has_enough_holders && lengthens(holders, fixed))) return std::nullopt;

  const BoilerplateKind edge_kind = leads ? BoilerplateKind::kHeader : BoilerplateKind::kFooter;
  if (at_edge && is_long_and_repeated) return as(edge_kind);
  if (!is_independent(
          holders,
          {.words = words, .at_edge = at_edge, .leads = leads, .has_own_words = has_own_words}))
    return std::nullopt;
  return as(at_edge ? edge_kind : BoilerplateKind::kPassage);
}

}  // namespace killick::boilerplate
