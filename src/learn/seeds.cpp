#include "learn/seeds.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "killick/error.h"
#include "model/names.h"

namespace killick {
namespace {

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

std::vector<std::size_t> seeds_among(const std::vector<std::size_t>& rows,
                                     const std::vector<std::uint32_t>& columns) {
  std::vector<std::size_t> words;
  for (const auto row : rows) {
    const auto found = std::ranges::lower_bound(columns, row);
    if (found != columns.end() && *found == row) words.push_back(found - columns.begin());
  }
  return words;
}

double sum_over(const std::vector<std::size_t>& words, const std::vector<double>& by_word) {
  return std::accumulate(words.begin(), words.end(), 0.0,
                         [&](double sum, std::size_t w) { return sum + by_word[w]; });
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
