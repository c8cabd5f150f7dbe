#include "corpus/preparation.h"

#include <algorithm>
#include <numeric>

#include "corpus/copies.h"
#include "killick/error.h"

namespace killick {
namespace {

constexpr double kGiantOverMedian = 10;
// Passes add up in 64-bit fixed point.
constexpr double kMaxTokens = 1e12;

double median_length(const std::vector<KeyedDocument>& documents,
                     const std::vector<double>& length_of_row) {
  std::vector<double> lengths;
  lengths.reserve(documents.size());
  for (const auto& document : documents) lengths.push_back(length_of_row[document.row]);
  const auto middle = lengths.begin() + static_cast<std::ptrdiff_t>((lengths.size() - 1) / 2);
  std::ranges::nth_element(lengths, middle);
  return *middle;
}

}  // namespace

PreparedCorpus prepare(const Counts& counts, Workers& workers) {
  if (counts.documents() == 0) throw Error("there are no documents to learn from");
  std::vector<double> lengths(counts.documents());
  workers.for_ranges(lengths.size(), 1024, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) lengths[row] = counts.length(row);
  });
  if (std::accumulate(lengths.begin(), lengths.end(), 0.0) > kMaxTokens) {
    throw Error("the counts add up to more than 1e12, which is the limit");
  }

  PreparedCorpus prepared;
  auto documents = without_copies(counts, workers);
  prepared.copies = counts.documents() - documents.size();
  prepared.too_short = std::erase_if(documents, [&](auto d) { return lengths[d.row] < 2; });
  if (documents.empty()) {
    throw Error(
        "no document has two or more words, and topics are learned from words that occur "
        "together; if the rows of a matrix are proportions, pass the counts instead");
  }
  const double giant = kGiantOverMedian * median_length(documents, lengths);

  std::vector<std::uint32_t> word_of_column(counts.vocabulary_size());
  std::array<std::size_t, kFolds> entries{};
  for (const auto& [key, row] : documents) {
    for (const auto column : counts.words(row)) word_of_column[column] = 1;
    entries[key % kFolds] += counts.words(row).size();
  }
  for (std::uint32_t column = 0; column < word_of_column.size(); ++column) {
    if (word_of_column[column] == 0) continue;
    word_of_column[column] = static_cast<std::uint32_t>(prepared.columns.size());
    prepared.columns.push_back(column);
  }

  workers.for_each(kFolds, [&](std::size_t fold, std::size_t) {
    FoldPart& part = prepared.shard[fold];
    part.counts = Counts(prepared.columns.size());
    part.counts.reserve(entries[fold]);
    std::vector<std::uint32_t> words;
    for (const auto& [key, row] : documents) {
      if (key % kFolds != fold) continue;
      words.resize(counts.words(row).size());
      std::ranges::transform(counts.words(row), words.begin(),
                             [&](std::uint32_t column) { return word_of_column[column]; });
      part.counts.add_document(words, counts.counts(row));
      part.weights.push_back(static_cast<float>(std::min(1.0, giant / lengths[row])));
      part.lengths.push_back(static_cast<float>(lengths[row]));
      part.keys.push_back(key);
    }
  });
  return prepared;
}

}  // namespace killick
