#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <string>
#include <utility>

#include "killick/names.h"
#include "killick/parents.h"
#include "text/interner.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;

// The numbers of killick/names.h: the powers a, b, d and c, and the cost of a word.
constexpr double kPowerOfOrder = 0.2;
constexpr double kPowerOfFrequency = 0.15;
constexpr double kPowerOfRelevance = 0.65;
constexpr double kPowerOfOwnership = 0.25;
constexpr double kCostOfWord = 0.12;
constexpr double kCostOfFunctionWord = 0.03;
// A lone word says less than its relevance promises, and so does a phrase that barely qualifies.
constexpr double kWorthOfLoneWord = 0.65;
constexpr double kShrinkagePassages = 3;
// A name tries to hold so many of the top words. Once it has enough words, a further one needs this
// relevance, and before that a lower one.
constexpr std::size_t kWantedWords = 5;
constexpr double kLeastForMore = 0.6;
constexpr double kLeastForEnough = 0.25;
// A run of many words is nearer to a quotation, so each word past the second needs more documents.
constexpr std::size_t kDocumentsForLongerPhrase = 2;
constexpr std::size_t kMostLetters = 44;
constexpr std::size_t kMostPhrases = 3;
constexpr std::size_t kEnoughWords = 3;
constexpr std::size_t kPassagesInTask = 256;

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0U) != 0x80U; });
}

// As "rate" and "rates" do, or "decline" and "declining".
bool share_a_root(std::string_view a, std::string_view b) {
  constexpr std::size_t kShortestRoot = 3;
  constexpr std::size_t kLongestEnding = 3;
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const std::size_t shorter = std::min(a.size(), b.size());
  return a == b ||
         (common >= kShortestRoot && std::max(a.size(), b.size()) <= common + kLongestEnding &&
          (common == shorter || (common + 1 == shorter && common > kShortestRoot)));
}

// "iPhone" stays as it is. Latin-1, Greek and Cyrillic have their capitals 32 code points lower.
std::string with_capital(std::string text) {
  const std::string_view first = std::string_view(text).substr(0, text.find_first_of(" ,"));
  if (std::ranges::any_of(first, [](char c) { return c >= 'A' && c <= 'Z'; })) return text;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead >= 'a' && lead <= 'z') text[0] = static_cast<char>(lead - 'a' + 'A');
  if ((lead & 0xE0U) != 0xC0U || text.size() < 2) return text;
  const unsigned point = ((lead & 0x1FU) << 6U) | (static_cast<unsigned char>(text[1]) & 0x3FU);
  const bool is_small = (point >= U'à' && point <= U'þ' && point != U'÷') ||
                        (point >= U'α' && point <= U'ω') || (point >= U'а' && point <= U'я');
  if (!is_small) return text;
  text[0] = static_cast<char>(0xC0U | ((point - 32) >> 6U));
  text[1] = static_cast<char>(0x80U | ((point - 32) & 0x3FU));
  return text;
}

struct Candidate {
  std::uint32_t phrase;
  double score;
};

// Names the topics of one level.
class Namer {
 public:
  Namer(const Model& level, const PhraseSample& sample, const std::vector<std::uint32_t>& rows,
        Workers& workers)
      : level_(level), sample_(sample), rows_(rows), passage_frequencies_(sample.spellings.size()) {
    const std::vector<double> shares = level.overall_shares();
    shares_.assign(shares.begin(), shares.end());
    for (const std::uint32_t row : rows) {
      const float* chances = row == kAbsent ? nullptr : level.topics.data(row);
      const double overall =
          chances == nullptr ? 0 : std::inner_product(shares.begin(), shares.end(), chances, 0.0);
      over_frequency_.push_back(overall > 0 ? static_cast<float>(1 / overall) : 0);
    }
    assign_passages(workers);
    std::vector<std::uint32_t> last(passage_frequencies_.size(), kAbsent);
    for (std::uint32_t passage = 0; passage < sample.documents.size(); ++passage) {
      for (const std::uint32_t phrase : sample.phrases_of_passages[passage]) {
        passage_frequencies_[phrase] += std::exchange(last[phrase], passage) != passage ? 1 : 0;
      }
    }
  }

  // Empty if no phrase suits the topic, or all its names are taken.
  std::string name(std::size_t topic, const std::set<std::string>& taken) {
    const std::vector<Candidate> candidates = candidates_of(topic);
    std::vector<std::uint32_t> wanted = most_relevant_words();
    for (; !wanted.empty(); wanted.erase(wanted.begin())) {
      std::string name = compose(wanted, candidates, taken);
      if (!taken.contains(name) && name != Model::kUnassigned) return name;
    }
    return {};
  }

 private:
  struct Tally {
    std::uint32_t passages = 0;
    std::uint32_t documents = 0;
    std::uint32_t last_passage = kAbsent;
  };

  void assign_passages(Workers& workers) {
    const Lists& passages = sample_.words_of_passages;
    std::vector<std::size_t> topics(passages.size());
    workers.for_ranges(topics.size(), kPassagesInTask,
                       [&](std::size_t begin, std::size_t end, std::size_t) {
                         std::vector<float> evidence(shares_.size());
                         for (std::size_t passage = begin; passage < end; ++passage) {
                           std::ranges::fill(evidence, 0.0F);
                           for (const std::uint32_t word : passages[passage]) {
                             const float scale = over_frequency_[word];
                             if (scale == 0) continue;
                             const float* chances = level_.topics.data(rows_[word]);
                             for (std::size_t j = 0; j < evidence.size(); ++j) {
                               const float membership = chances[j] * shares_[j] * scale;
                               evidence[j] += membership * membership;
                             }
                           }
                           topics[passage] = std::ranges::max_element(evidence) - evidence.begin();
                         }
                       });
    passages_of_.resize(shares_.size());
    for (std::uint32_t passage = 0; passage < topics.size(); ++passage) {
      passages_of_[topics[passage]].push_back(passage);
    }
  }

  // Sets the tallies of the topic's words and phrases, and returns the phrases that have one.
  std::vector<std::uint32_t> tally(std::size_t topic) {
    const auto count = [&](std::uint32_t passage, Tally& one) {
      if (one.last_passage == passage) return;
      const bool is_new =
          one.passages == 0 || sample_.documents[one.last_passage] != sample_.documents[passage];
      one = {.passages = one.passages + 1,
             .documents = one.documents + (is_new ? 1 : 0),
             .last_passage = passage};
    };
    of_words_.assign(rows_.size(), {});
    of_phrases_.resize(passage_frequencies_.size());
    std::vector<std::uint32_t> phrases;
    for (const std::uint32_t passage : passages_of_[topic]) {
      for (const auto word : sample_.words_of_passages[passage]) count(passage, of_words_[word]);
      for (const auto phrase : sample_.phrases_of_passages[passage]) {
        if (of_phrases_[phrase].passages == 0) phrases.push_back(phrase);
        count(passage, of_phrases_[phrase]);
      }
    }
    return phrases;
  }

  void measure_relevance(std::size_t topic) {
    relevance_.assign(rows_.size(), 0);
    double largest = 0;
    for (std::size_t word = 0; word < rows_.size(); ++word) {
      if (of_words_[word].passages == 0 || over_frequency_[word] == 0) continue;
      relevance_[word] = level_.topics(rows_[word], topic) *
                         std::pow(over_frequency_[word], Model::kDistinctiveness);
      largest = std::max(largest, relevance_[word]);
    }
    for (double& one : relevance_) one = one > 0 ? std::pow(one / largest, kPowerOfRelevance) : 0;
  }

  [[nodiscard]] double worth_of(std::uint32_t phrase) const {
    const auto words = sample_.words_of_phrases[phrase];
    const auto spaces =
        static_cast<std::size_t>(std::ranges::count(sample_.spellings[phrase], ' '));
    const std::size_t function_words = std::max(spaces + 1, words.size()) - words.size();
    double worth = -kCostOfFunctionWord * static_cast<double>(function_words);
    for (auto word = words.begin(); word != words.end(); ++word) {
      const bool is_repeat = std::find(words.begin(), word, *word) != word;
      worth += (is_repeat ? 0 : relevance_[*word]) - kCostOfWord;
    }
    return worth * (words.size() == 1 && spaces == 0 ? kWorthOfLoneWord : 1);
  }

  // The best first.
  std::vector<Candidate> candidates_of(std::size_t topic) {
    const std::vector<std::uint32_t> phrases = tally(topic);
    measure_relevance(topic);
    std::vector<Candidate> candidates;
    for (const std::uint32_t phrase : phrases) {
      const Tally own = std::exchange(of_phrases_[phrase], {});
      const std::size_t further =
          std::max<std::size_t>(sample_.words_of_phrases[phrase].size(), 2) - 2;
      if (own.documents < PhraseSample::kLeastDocuments + (kDocumentsForLongerPhrase * further))
        continue;
      const double worth = worth_of(phrase);
      if (worth <= 0 || letters_in(sample_.spellings[phrase]) > kMostLetters) continue;
      double commonest = own.passages;
      for (const std::uint32_t word : sample_.words_of_phrases[phrase]) {
        commonest = std::max<double>(commonest, of_words_[word].passages);
      }
      const double passages = own.passages;
      const double support = std::pow(passages / commonest, kPowerOfOrder) *
                             std::pow(passages / passage_frequencies_[phrase], kPowerOfOwnership) *
                             std::pow(passages, kPowerOfFrequency) * passages /
                             (passages + kShrinkagePassages);
      candidates.push_back({.phrase = phrase, .score = support * worth});
    }
    std::ranges::sort(candidates, {},
                      [](const Candidate& one) { return std::pair(-one.score, one.phrase); });
    return candidates;
  }

  [[nodiscard]] bool repeats_any(std::uint32_t phrase,
                                 const std::vector<std::uint32_t>& used) const {
    return std::ranges::any_of(sample_.words_of_phrases[phrase], [&](std::uint32_t word) {
      return std::ranges::any_of(used, [&](std::uint32_t other) {
        return share_a_root(sample_.words[word], sample_.words[other]);
      });
    });
  }

  [[nodiscard]] std::vector<std::uint32_t> most_relevant_words() const {
    std::vector<std::uint32_t> words;
    for (std::uint32_t word = 0; word < of_words_.size(); ++word) {
      if (of_words_[word].documents >= PhraseSample::kLeastDocuments) words.push_back(word);
    }
    const auto last =
        words.begin() + static_cast<std::ptrdiff_t>(std::min(words.size(), kWantedWords));
    std::ranges::partial_sort(words, last, {},
                              [&](auto word) { return std::pair(-relevance_[word], word); });
    words.erase(last, words.end());
    return words;
  }

  // The best phrase for each wanted word in turn. A name that is taken goes on, however weakly.
  [[nodiscard]] std::string compose(const std::vector<std::uint32_t>& wanted,
                                    const std::vector<Candidate>& candidates,
                                    const std::set<std::string>& taken) const {
    std::string name;
    std::vector<std::uint32_t> used;
    std::size_t phrases = 0;
    for (const std::uint32_t word : wanted) {
      const double least = used.size() < kEnoughWords ? kLeastForEnough : kLeastForMore;
      const bool is_done = relevance_[word] < least || used.size() > kEnoughWords;
      if (phrases == kMostPhrases || (is_done && !name.empty() && !taken.contains(name))) break;
      const auto best = std::ranges::find_if(candidates, [&](const Candidate& one) {
        const std::size_t before = name.empty() ? 0 : letters_in(name) + 2;
        return std::ranges::count(sample_.words_of_phrases[one.phrase], word) > 0 &&
               before + letters_in(sample_.spellings[one.phrase]) <= kMostLetters &&
               !repeats_any(one.phrase, used);
      });
      if (best == candidates.end()) continue;
      const std::string& spelling = sample_.spellings[best->phrase];
      name += name.empty() ? with_capital(spelling) : ", " + spelling;
      ++phrases;
      std::ranges::copy(sample_.words_of_phrases[best->phrase], std::back_inserter(used));
    }
    return name;
  }

  const Model& level_;
  const PhraseSample& sample_;
  const std::vector<std::uint32_t>& rows_;  // In the model, of each of the sample's words.
  std::vector<float> shares_;
  std::vector<float> over_frequency_;               // 1 / P(word), or zero for an unknown word.
  std::vector<std::uint32_t> passage_frequencies_;  // For each phrase, the passages that hold it.
  std::vector<std::vector<std::uint32_t>> passages_of_;
  // These are for the present topic.
  std::vector<Tally> of_words_;
  std::vector<Tally> of_phrases_;
  std::vector<double> relevance_;
};

std::vector<std::uint32_t> rows_of(const PhraseSample& sample, const Model& model) {
  Interner words;
  for (const std::string& word : sample.words) words.intern(word);
  std::vector<std::uint32_t> rows(sample.words.size(), kAbsent);
  for (std::uint32_t row = 0; row < model.vocabulary.size(); ++row) {
    if (const auto word = words.find(model.vocabulary[row]); word != kAbsent) rows[word] = row;
  }
  return rows;
}

// Those of the records that have no name. `skipped` is true of the ids that are to stay so.
template <class Record, class Skipped>
void name_records(Namer namer, std::span<Record> records, Skipped skipped,
                  std::set<std::string>& taken) {
  for (std::size_t j = 0; j < records.size(); ++j) {
    if (!records[j].name.empty() || skipped(records[j].id)) continue;
    records[j].name = namer.name(j, taken);
    taken.insert(records[j].name);
  }
}

}  // namespace

void name_by_phrases(Model& model, const PhraseSample& sample, std::span<const std::int64_t> ids,
                     Workers& workers) {
  if (sample.words.empty() || ids.empty()) return;
  const std::set<std::int64_t> wanted(ids.begin(), ids.end());
  std::set<std::string> taken;
  const auto clear_or_keep = [&](auto& record) {
    if (wanted.contains(record.id)) record.name.clear();
    taken.insert(record.name);
  };
  std::ranges::for_each(model.records, clear_or_keep);
  std::ranges::for_each(model.parents, clear_or_keep);
  const std::vector<std::uint32_t> rows = rows_of(sample, model);

  // Parents choose first, since the most general phrase suits them best.
  if (!model.parents.empty()) {
    const Model parents = bare_parent_model(model, std::vector<bool>(model.word_count(), true));
    const auto has_one_child = [&](std::int64_t id) { return model.children_of(id).size() == 1; };
    name_records(Namer(parents, sample, rows, workers), std::span(model.parents), has_one_child,
                 taken);
  }
  name_records(
      Namer(model, sample, rows, workers), std::span(model.records),
      [](std::int64_t) { return false; }, taken);
  model.name_topics();
}

void name_by_phrases(Model& model, const PhraseSample& sample, Workers& workers) {
  std::vector<std::int64_t> ids;
  for (const Topic& topic : model.visible()) {
    if (topic.seeds.empty()) ids.push_back(topic.id);
  }
  for (const Parent& parent : model.parents) ids.push_back(parent.id);
  name_by_phrases(model, sample, ids, workers);
}

}  // namespace killick
