#include "evaluate/coherence.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace killick {
namespace {

using Documents = std::vector<std::size_t>;

double npmi(const Documents& a, const Documents& b, double documents) {
  Documents common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  const auto share = [&](const Documents& some) {
    return static_cast<double>(some.size()) / documents;
  };
  if (common.empty()) return -1;
  if (share(common) == 1) return 0;  // Words that are everywhere say nothing about each other.
  return std::log(share(common) / (share(a) * share(b))) / -std::log(share(common));
}

}  // namespace

Coherence coherence_of(const std::vector<std::vector<std::size_t>>& top, const Counts& counts,
                       Workers& workers) {
  Coherence result;
  std::map<std::size_t, Documents> documents_of;
  std::vector<Documents*> list_of_word(counts.vocabulary_size());
  double listed = 0;
  for (const auto& words : top) {
    for (const auto word : words) list_of_word[word] = &documents_of[word];
    listed += static_cast<double>(words.size());
  }
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    for (const auto word : counts.words(d)) {
      if (list_of_word[word] != nullptr) list_of_word[word]->push_back(d);
    }
  }
  result.diversity = static_cast<double>(documents_of.size()) / listed;
  for (const auto& [word, documents] : documents_of) {
    if (documents.empty()) result.absent_words.push_back(word);
  }
  result.by_topic.resize(top.size());
  workers.for_each(top.size(), [&](std::size_t topic, std::size_t) {
    const auto& words = top[topic];
    const auto pairs = static_cast<double>(words.size() * (words.size() - 1)) / 2;
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        result.by_topic[topic] += npmi(*list_of_word[words[i]], *list_of_word[words[j]],
                                       static_cast<double>(counts.documents())) /
                                  pairs;
      }
    }
  });
  return result;
}

}  // namespace killick
