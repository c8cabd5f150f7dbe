#include "text/boilerplate/learning.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>

#include "base/atomic_sum.h"
#include "text/boilerplate/placeholders.h"
#include "text/boilerplate/sampling.h"
#include "text/boilerplate/verdict.h"

namespace killick {
namespace boilerplate {
namespace {

constexpr std::size_t kMostPassages = 100;
constexpr std::size_t kMostRounds = 3;
// Real text needs a few steps for each word of the sample. This stops text that repeats itself
// in endless ways.
constexpr std::size_t kStepsForEachWord = 100;

struct Learned {
  Boilerplate passage;
  std::vector<Code> codes;  // As in a Pattern.
};

class Learner {
 public:
  Learner(const DocumentSample& sample, const std::vector<Boilerplate>* earlier)
      : text_(sample), counts_(text_), is_update_(earlier != nullptr) {
    if (is_update_) text_.take(Matcher(*earlier));
  }

  std::vector<Learned> run(const DocumentCensus& census) && {
    for (std::size_t round = 0; round < kMostRounds && find_passages(); ++round) {
    }
    for (auto& words : find_placeholders(text_, counts_, census)) {
      Boilerplate passage;
      passage.kind = BoilerplateKind::kPlaceholder;
      passage.words = words.size();
      passage.shingles = {hash_of_all(words)};
      learned_.push_back({.passage = std::move(passage), .codes = std::move(words)});
    }
    return std::move(learned_);
  }

 private:
  // Returns whether it found any.
  bool find_passages() {
    const std::size_t before = learned_.size();
    std::optional<Judge> judge(std::in_place, text_, counts_, is_update_);
    // For each shingle of a pattern that was refused, the occurrences of that pattern.
    std::unordered_map<std::uint32_t, std::size_t> refused;
    for (std::vector<Place> places : text_.frequent) {
      if (learned_.size() == kMostPassages) break;
      if (work_ + judge->work() > kStepsForEachWord * text_.words.size()) break;
      std::erase_if(places, [&](Place place) {
        return std::ranges::count(std::span(text_.taken).subspan(place, kShingleWords), 1) > 0;
      });
      if (places.size() < text_.least_documents) continue;
      // With nearly the same occurrences, it would grow into the same pattern.
      const auto earlier = refused.find(shingle_at(&text_.words[places.front()]));
      if (earlier != refused.end() && 10 * places.size() <= 11 * earlier->second) continue;

      const Pattern pattern = grow(text_, counts_, places);
      auto passage = judge->verdict(pattern);
      if (!passage) {
        for (const auto hash : pattern.hashed().shingles) {
          refused[hash] = pattern.occurrences.size();
        }
        continue;
      }
      text_.take(Matcher({*passage}));
      learned_.push_back({.passage = std::move(*passage), .codes = pattern.codes});
      work_ += judge->work();
      judge.emplace(text_, counts_, is_update_);
    }
    work_ += judge->work();
    return learned_.size() > before;
  }

  SampleText text_;
  WordCounts counts_;
  bool is_update_;
  std::vector<Learned> learned_;
  std::size_t work_ = 0;
};

std::string quotation_of(std::span<const Code> codes,
                         const std::unordered_map<Code, std::string_view>& spellings) {
  constexpr std::size_t kQuotedWords = 10;
  std::string quotation;
  std::size_t quoted = 0;
  for (const Code code : codes) {
    if (code == kStart || code == kEnd) continue;
    const std::string_view word = spellings.at(code);
    const bool is_shown = !word.empty() && quoted++ < kQuotedWords;
    if (!is_shown && quotation.ends_with("…")) continue;
    quotation.append(quotation.empty() ? "" : " ").append(is_shown ? word : "…");
  }
  return quotation;
}

// Slots are left out, and so is any word with a digit, which may be a number to call.
void quote(std::vector<Learned>& learned, const Interner& words, std::span<const Code> codes) {
  if (learned.empty()) return;
  std::unordered_map<Code, std::string_view> spellings;
  for (const Learned& one : learned) {
    for (const Code code : one.codes) spellings[code];
  }
  for (std::size_t word = 0; word < codes.size(); ++word) {
    const auto wanted = spellings.find(codes[word]);
    if (wanted == spellings.end() || words[word].find_first_of("0123456789") != std::string::npos) {
      continue;
    }
    wanted->second = std::max(wanted->second, words[word]);
  }
  for (Learned& one : learned) one.passage.quotation = quotation_of(one.codes, spellings);
}

class Remover {
 public:
  Remover(const std::vector<Boilerplate>& passages, const Interner& words)
      : matcher_(passages), codes_(codes_of(words)) {}

  // Returns the numbers of the passages that it took out.
  std::vector<std::size_t> operator()(std::span<std::uint32_t> words) const {
    std::vector<Code> document(words.size() + 2);
    std::size_t size = 0;
    document[size++] = kStart;
    for (const auto word : words) {
      if (word != Interner::kAbsent) document[size++] = codes_[word];
    }
    document[size++] = kEnd;
    std::vector<std::uint8_t> taken(size);
    auto found = matcher_.mark({document.data(), size}, taken);
    if (found.empty()) return found;
    std::size_t place = 0;
    for (auto& word : words) {
      if (word != Interner::kAbsent && taken[++place] != 0) word = Interner::kAbsent;
    }
    return found;
  }

 private:
  Matcher matcher_;
  std::vector<Code> codes_;
};

}  // namespace

std::vector<std::size_t> take_out(const std::vector<Boilerplate>& passages, TokenStream& stream) {
  std::vector<std::size_t> documents(passages.size());
  if (passages.empty() || stream.of_tokens()) return documents;
  const auto remover = std::make_shared<Remover>(passages, stream.words());
  const auto remove_and_count = [&](std::span<std::uint32_t> words) {
    for (const auto passage : (*remover)(words)) {
      add_atomically<std::size_t>(documents[passage], 1);
    }
  };
  stream.leave_out(remove_and_count, [remover](auto words) { (*remover)(words); });
  return documents;
}

std::vector<Boilerplate> learn_and_take_out(const Cleaning& cleaning,
                                            const std::vector<Boilerplate>* earlier,
                                            TokenStream& stream) {
  if (!cleaning.boilerplate || stream.of_tokens()) return {};
  const auto codes = codes_of(stream.words());
  const DocumentCensus census = census_of(stream, codes);
  Learner learner(sample_of(stream, codes, census), earlier);
  auto learned = std::move(learner).run(census);
  quote(learned, stream.words(), codes);
  auto known = earlier != nullptr ? *earlier : std::vector<Boilerplate>();
  for (Learned& one : learned) known.push_back(std::move(one.passage));
  const auto documents = take_out(known, stream);
  for (std::size_t i = 0; i < known.size(); ++i) known[i].documents = documents[i];
  return known;
}

}  // namespace boilerplate

std::vector<Boilerplate> learn_boilerplate(const DocumentCensus& census,
                                           const DocumentSample& sample) {
  std::vector<Boilerplate> passages;
  for (auto& one : boilerplate::Learner(sample, nullptr).run(census)) {
    passages.push_back(std::move(one.passage));
  }
  return passages;
}

}  // namespace killick
