#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/lines.h"
#include "killick/count_files.h"

namespace killick {

class MalletStateReader::Parser : public LineParser {
 public:
  Model finish() {
    flush();
    if (vocabulary_.empty()) refuse("the file ends without any tokens");
    const std::size_t k = prior_.size();
    Matrix topics(vocabulary_.size(), k);
    for (std::size_t w = 0; w < vocabulary_.size(); ++w)
      std::ranges::fill(topics.row(w), smoothing_);
    std::vector<double> totals(k);
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      topics(i / k, i % k) += static_cast<float>(counts_[i]);
      totals[i % k] += counts_[i];
    }
    Model model = Model::from_topics(std::move(topics), std::move(vocabulary_), prior_);
    model.totals.tokens = std::reduce(totals.begin(), totals.end());
    model.totals.smoothing = smoothing_;
    for (std::size_t j = 0; j < k; ++j) model.records[j].share = totals[j] / model.totals.tokens;
    model.name_topics();
    return model;
  }

 protected:
  void parse(std::string_view line) override {
    if (line.starts_with("#alpha :") && vocabulary_.empty()) {
      for (Fields fields(line.substr(8)); !fields.empty();) {
        if (prior_.size() == Model::kMaxTopics)
          refuse("there are more than the limit of 5,000 topics");
        prior_.push_back(alpha_in(fields.take()));
      }
    } else if (line.starts_with("#beta :")) {
      smoothing_ = number<float>(Fields(line.substr(7)).take(), "the value of beta");
    } else if (!line.starts_with("#doc")) {
      parse_token(Fields(line));
    }
  }

 private:
  // MALLET's optimiser drives the alpha of a topic with no tokens toward zero, as far as 1e-300.
  [[nodiscard]] float alpha_in(std::string_view field) const {
    const auto alpha = number<double>(field, "a value of alpha");
    const bool in_range = alpha >= 0 && alpha <= Model::kLargestPrior;
    if (!in_range) refuse("a value of alpha must be from 0 to a million");
    return std::max(static_cast<float>(alpha), Model::kLeastPrior);
  }

  // The second field is a path that may hold spaces, so the fields are taken from the right.
  void parse_token(Fields fields) {
    constexpr std::size_t kMaxEntries = 1'000'000'000;
    if (prior_.empty() || !std::isfinite(smoothing_) || smoothing_ <= 0) {
      refuse("a state file starts with #alpha and a positive #beta");
    }
    const auto topic = number<std::size_t>(fields.take_last(), "a topic's number");
    const std::string_view word = fields.take_last();
    const auto index = number<std::uint64_t>(fields.take_last(), "a word's number");
    number<std::uint64_t>(fields.take_last(), "a position");
    if (topic >= prior_.size()) refuse("topic " + std::to_string(topic) + " has no alpha");
    const auto [entry, fresh] = rows_.try_emplace(index, vocabulary_.size());
    if (fresh) {
      if (counts_.size() > kMaxEntries) refuse("words times topics is over the limit of a billion");
      vocabulary_.emplace_back(word);
      counts_.resize(counts_.size() + prior_.size());
    }
    if (vocabulary_[entry->second] != word)
      refuse("word " + std::to_string(index) + " has two spellings");
    ++counts_[(entry->second * prior_.size()) + topic];
  }

  std::vector<float> prior_;
  float smoothing_ = 0;
  std::unordered_map<std::uint64_t, std::size_t> rows_;
  std::vector<std::string> vocabulary_;
  std::vector<std::uint32_t> counts_;
};

MalletStateReader::MalletStateReader() : parser_(std::make_unique<Parser>()) {}
MalletStateReader::~MalletStateReader() = default;
void MalletStateReader::feed(std::string_view bytes) { parser_->feed(bytes); }
Model MalletStateReader::finish() { return parser_->finish(); }

}  // namespace killick
