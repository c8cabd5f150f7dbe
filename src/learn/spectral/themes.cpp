#include "learn/spectral/themes.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "kernels/dense.h"
#include "killick/error.h"
#include "learn/spectral/anchors.h"
#include "model/names.h"

namespace killick {
namespace {

// The share of a topic that its seeds must make up, as its first twenty or so words each do.
constexpr double kLeastProminence = 0.005;

std::string listed(const std::set<std::string>& words) {
  std::string text;
  for (const auto& word : words) text.append(text.empty() ? "\"" : ", \"").append(word + "\"");
  return text;
}

std::vector<std::size_t> seeds_of(const Theme& theme,
                                  const std::map<std::string, std::size_t>& found,
                                  const std::map<std::string, std::set<std::string>>& themes_of,
                                  std::vector<std::string>& warnings) {
  std::vector<std::size_t> kept;
  std::set<std::string> seen;
  std::set<std::string> missing;
  std::set<std::string> shared;
  for (const auto& word : theme.words) {
    if (!found.contains(word)) {
      missing.insert(word);
    } else if (themes_of.at(word).size() > 1) {
      shared.insert(word);
    } else if (seen.insert(word).second) {
      kept.push_back(found.at(word));
    }
  }
  std::string lost = missing.empty() ? "" : "the documents lack " + listed(missing);
  if (!shared.empty()) {
    lost.append(lost.empty() ? "" : ", and ").append("another theme also has " + listed(shared));
  }
  if (kept.empty()) {
    throw Error("the theme " + theme.name + " has no seed word left" +
                (lost.empty() ? "" : ": " + lost) + "; give it other words");
  }
  if (!lost.empty()) warnings.push_back("the theme " + theme.name + " loses seed words: " + lost);
  return kept;
}

}  // namespace

Seeds find_seeds(const std::vector<Theme>& themes, const std::vector<std::string>& vocabulary,
                 const std::vector<std::uint32_t>& columns, std::vector<std::string>& warnings) {
  std::map<std::string, std::set<std::string>> themes_of;
  std::set<std::string> names;
  for (const Theme& theme : themes) {
    check_topic_name(theme.name);
    if (!names.insert(theme.name).second) throw Error("two themes are named " + theme.name);
    for (const auto& word : theme.words) themes_of[word].insert(theme.name);
  }
  std::map<std::string, std::size_t> found;
  for (std::size_t w = 0; w < columns.size() && !themes.empty(); ++w) {
    auto word = vocabulary.empty() ? std::to_string(columns[w]) : vocabulary[columns[w]];
    if (themes_of.contains(word)) found.emplace(std::move(word), w);
  }
  Seeds seeds;
  for (const Theme& theme : themes) {
    seeds.push_back(seeds_of(theme, found, themes_of, warnings));
  }
  return seeds;
}

Seeds place_themes(Seeds themes, const WordTotals& totals, Matrix& points,
                   std::vector<std::size_t>& anchors) {
  std::ranges::sort(themes, {}, [&](const auto& words) {
    return std::pair(-sum_over(words, totals.tokens), words.front());
  });
  const std::size_t k = anchors.size();
  const std::vector<double> centre = centre_of(points, totals);
  std::vector<bool> taken(k);
  Seeds narrow;
  for (auto& words : themes) {
    const double tokens = std::max(sum_over(words, totals.tokens), 1e-9);
    Table<double> point(2, k);
    std::ranges::copy(centre, point.data(1));
    for (const auto w : words) {
      for (std::size_t j = 0; j < k; ++j) point(0, j) += points(w, j) * totals.tokens[w] / tokens;
    }
    const auto solved = product(point, inverse(select_rows(points, anchors).cast<double>()));
    const auto parts = solved.row(0);
    const std::size_t nearest = std::ranges::max_element(parts) - parts.begin();
    const double all = std::accumulate(parts.begin(), parts.end(), 1e-6,
                                       [](double sum, double x) { return sum + std::max(x, 0.0); });
    const double its_tokens = solved(1, nearest) * totals.all_tokens();
    if (taken[nearest] || 2 * parts[nearest] < all || tokens < kLeastProminence * its_tokens) {
      narrow.push_back(std::move(words));
      continue;
    }
    taken[nearest] = true;
    anchors[nearest] = words.front();
    std::ranges::transform(point.row(0), points.data(words.front()),
                           [](double x) { return static_cast<float>(x); });
  }
  return narrow;
}

double sum_over(const std::vector<std::size_t>& words, const std::vector<double>& by_word) {
  return std::accumulate(words.begin(), words.end(), 0.0,
                         [&](double sum, std::size_t w) { return sum + by_word[w]; });
}

double largest_share(double seed_documents, double documents) {
  constexpr double kTimesItsDocuments = 3;
  return kTimesItsDocuments * (seed_documents + 1) / documents;
}

void confine_seeds(const Seeds& by_topic, Matrix& table) {
  for (std::size_t j = 0; j < by_topic.size(); ++j) {
    for (const auto word : by_topic[j]) {
      const float own = table(word, j);
      std::ranges::fill(table.row(word), 0.0F);
      table(word, j) = own;
    }
  }
}

}  // namespace killick
