#include "killick/markers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "effects/false_discoveries.h"
#include "effects/student.h"
#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/infer.h"

namespace killick {
namespace {

constexpr std::uint32_t kParts = 4;
constexpr std::size_t kEntriesAtOnce = 1U << 21U;
constexpr std::size_t kColumnsInTask = 256;
// As a part of the mean of M's diagonal. It keeps a topic that no document has from the inverse.
constexpr double kRidge = 1e-7;

// Calls visit(counts, first row) for runs of blocks. A corpus of one run is unpacked only once.
class Runs {
 public:
  explicit Runs(const StoredCounts& stored) : stored_(stored) {
    if (stored.entries() <= kEntriesAtOnce) whole_ = stored.read(0, stored.blocks());
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    if (stored_.entries() <= kEntriesAtOnce) {
      visit(whole_, 0);
      return;
    }
    for (std::size_t block = 0, end = 0; block < stored_.blocks(); block = end) {
      const std::size_t most = stored_.first_entry(block) + kEntriesAtOnce;
      while (end < stored_.blocks() && stored_.first_entry(end) < most) ++end;
      visit(stored_.read(block, end), stored_.first_row(block));
    }
  }

 private:
  const StoredCounts& stored_;
  Counts whole_;
};

struct Margins {
  std::vector<double> lengths;  // n, or zero for a document that does not count.
  // For each column: its documents, Σ y and Σ y² / n.
  std::vector<std::size_t> document_frequencies;
  std::vector<double> tokens;
  std::vector<double> squares;
  double all_tokens = 0;
  std::size_t documents = 0;

  Margins(const Model& model, const Runs& runs)
      : document_frequencies(model.word_count()),
        tokens(document_frequencies.size()),
        squares(document_frequencies.size()) {
    std::vector<bool> known(document_frequencies.size());
    for (std::size_t w = 0; w < known.size(); ++w) known[w] = model.knows(w);
    std::unordered_set<std::uint64_t> seen;
    runs.for_each([&](const Counts& some, std::size_t) {
      for (std::size_t d = 0; d < some.documents(); ++d) {
        const auto words = some.words(d);
        const bool counts = std::ranges::any_of(words, [&](std::uint32_t w) { return known[w]; }) &&
                            (model.text.from_counts() || seen.insert(some.fingerprint(d)).second);
        lengths.push_back(counts ? some.length(d) : 0);
        all_tokens += lengths.back();
        documents += counts ? 1 : 0;
        for (std::size_t i = 0; i < words.size() && counts; ++i) {
          const double count = some.counts(d)[i];
          ++document_frequencies[words[i]];
          tokens[words[i]] += count;
          squares[words[i]] += count * count / lengths.back();
        }
      }
    });
  }
};

Counts without_part(const Counts& counts, std::uint32_t part) {
  Counts rest(counts.vocabulary_size());
  rest.reserve(counts.entries());
  std::vector<std::uint32_t> words;
  std::vector<float> times;
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    words.clear();
    times.clear();
    for (std::size_t i = 0; i < counts.words(d).size(); ++i) {
      if (counts.words(d)[i] % kParts == part) continue;
      words.push_back(counts.words(d)[i]);
      times.push_back(counts.counts(d)[i]);
    }
    rest.add_document(words, times);
  }
  return rest;
}

// What one part's tests share.
struct Design {
  Table<double> weights;  // h
  // For each topic: s, Σ h² n, Σ h² n², and the effective number of documents.
  std::vector<double> shares;
  std::vector<double> by_length;
  std::vector<double> by_squared_length;
  std::vector<double> freedom;

  Design(const Table<double>& proportions, const Margins& margins, Workers& workers)
      : shares(proportions.columns()),
        by_length(shares.size()),
        by_squared_length(shares.size()),
        freedom(shares.size()) {
    const std::size_t k = shares.size();
    Table<double> moments = inner_products(
        view(proportions), view(scale_rows(proportions, margins.lengths, workers)), workers);
    Table<double> mean(1, k);
    for (std::size_t j = 0; j < k; ++j) {
      shares[j] = mean(0, j) =
          std::reduce(moments.row(j).begin(), moments.row(j).end()) / margins.all_tokens;
      moments(j, j) += kRidge * margins.all_tokens / static_cast<double>(k);
    }
    const Table<double> solver = inverse(moments, workers);
    mean = product(view(mean), solver, workers);
    weights = product(view(proportions), solver, workers);
    for (std::size_t d = 0; d < weights.rows(); ++d) {
      const double length = margins.lengths[d];
      for (std::size_t j = 0; j < k; ++j) {
        const double weight = weights(d, j) = length > 0 ? weights(d, j) - mean(0, j) : 0;
        const double variance = weight * weight * length;
        by_length[j] += variance;
        by_squared_length[j] += variance * length;
        freedom[j] += variance * variance;
      }
    }
    for (std::size_t j = 0; j < k; ++j) {
      freedom[j] =
          freedom[j] > 0 ? std::max((by_length[j] * by_length[j] / freedom[j]) - 1, 1.0) : 1;
    }
  }
};

// For each of a part's columns and each topic: Σ h y, and Σ h² y (y − 2 n p).
struct Sums {
  Table<double> departures;
  Table<double> squares;

  // Each task has its own columns, so every sum is taken in the documents' order.
  void add(const Counts& counts, std::size_t first, std::uint32_t part, const Margins& margins,
           const Design& design, Workers& workers) {
    workers.for_each(workers.size(), [&](std::size_t task, std::size_t) {
      const std::size_t columns = counts.vocabulary_size();
      for (std::size_t d = 0; d < counts.documents(); ++d) {
        const auto words = counts.words(d);
        const auto weights = design.weights.row(first + d);
        const double length = margins.lengths[first + d] / margins.all_tokens;
        const auto end = std::ranges::lower_bound(words, (task + 1) * columns / workers.size());
        for (auto at = std::ranges::lower_bound(words, task * columns / workers.size()); at != end;
             ++at) {
          if (*at % kParts != part) continue;
          const double count = counts.counts(d)[at - words.begin()];
          const double square = count * (count - (2 * length * margins.tokens[*at]));
          const auto own = departures.row(*at / kParts);
          const auto own_squares = squares.row(*at / kParts);
          for (std::size_t j = 0; j < own.size(); ++j) {
            own[j] += weights[j] * count;
            own_squares[j] += weights[j] * weights[j] * square;
          }
        }
      }
    });
  }
};

void test_part(std::uint32_t part, const Margins& margins, const Design& design, const Sums& sums,
               double confidence, Markers& result, Workers& workers) {
  const std::size_t k = sums.departures.columns();
  std::vector<double> critical(k);
  for (std::size_t j = 0; j < k; ++j)
    critical[j] = student_critical_value(1 - confidence, design.freedom[j]);
  const double half_token = 0.5 / margins.all_tokens;
  const auto test_column = [&](std::size_t i) {
    const std::size_t w = result.columns[i];
    const double rate = margins.tokens[w] / margins.all_tokens;
    const double dispersion = (margins.squares[w] - (rate * margins.tokens[w])) /
                              static_cast<double>(margins.documents - 1);
    const auto part_of = [&](std::size_t j) {
      return design.shares[j] * std::max(rate + sums.departures(w / kParts, j), 0.0);
    };
    double all_parts = 0;
    for (std::size_t j = 0; j < k; ++j) all_parts += part_of(j);
    for (std::size_t j = 0; j < k; ++j) {
      const double share = std::min(design.shares[j], 1 - half_token);
      const auto log_ratio = [&](double departure, double least_of_others) {
        const double own = std::max(rate + departure, 0.0);
        const double others = std::max((rate - (share * own)) / (1 - share), least_of_others);
        const double smoothing = half_token / std::max(share, half_token);
        return std::log((own + smoothing) / (others + smoothing));
      };
      // Neither side's rate can be below zero.
      const double departure = std::clamp(sums.departures(w / kParts, j), -rate,
                                          rate * (1 - share) / std::max(share, half_token));
      const double error = std::sqrt(
          std::max(sums.squares(w / kParts, j) + (rate * rate * design.by_squared_length[j]),
                   std::max(dispersion, rate) * design.by_length[j]));
      const double of_others = all_parts > 0 ? 1 - (part_of(j) / all_parts) : 0;
      const double least = rate * std::min(of_others / (1 - share), 1.0);
      const std::size_t place = (i * k) + j;
      result.log_ratio[place] = log_ratio(departure, least);
      result.low[place] = log_ratio(departure - (critical[j] * error), least);
      result.high[place] = log_ratio(departure + (critical[j] * error), 0);
      result.p[place] = error > 0 ? student_tails(departure / error, design.freedom[j]) : 1;
    }
  };
  workers.for_ranges(result.columns.size(), kColumnsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t i = begin; i < end; ++i) {
                         if (result.columns[i] % kParts == part) test_column(i);
                       }
                     });
}

}  // namespace

Markers find_markers(const Model& model, const StoredCounts& counts, double confidence,
                     Workers& workers) {
  const bool in_range = confidence > 0 && confidence < 1;
  if (!in_range) throw invalid_option("confidence", "between 0 and 1");
  model.check_columns(counts.vocabulary_size());
  const std::size_t k = model.topic_count();
  if (model.records.size() < 2) throw Error("a model of one topic has no other to compare it with");
  const Runs runs(counts);
  const Margins margins(model, runs);
  Markers result;
  result.documents = margins.documents;
  for (std::size_t w = 0; w < margins.document_frequencies.size(); ++w) {
    if (margins.document_frequencies[w] >= Markers::kLeastDocuments) result.columns.push_back(w);
  }
  if (result.columns.empty() || margins.documents <= 2 * model.records.size()) {
    throw Error("markers need more than two documents for each topic, and a word that five hold");
  }
  for (auto* values : {&result.log_ratio, &result.low, &result.high, &result.p}) {
    values->resize(result.columns.size() * k);
  }
  const Inferrer inferrer(model, {.include_hidden = true}, workers);
  for (std::uint32_t part = 0; part < kParts; ++part) {
    const Workers::Stage stage(workers, "testing", static_cast<double>(part) / kParts);
    Table<double> proportions(counts.documents(), model.records.size());
    runs.for_each([&](const Counts& some, std::size_t first) {
      const Table<double> found = inferrer.infer(without_part(some, part), workers).proportions;
      std::copy(found.data(), found.data(found.rows()), proportions.data(first));
    });
    const Design design(proportions, margins, workers);
    const std::size_t columns = (model.word_count() / kParts) + 1;
    Sums sums{.departures = Table<double>(columns, k), .squares = Table<double>(columns, k)};
    runs.for_each([&](const Counts& some, std::size_t first) {
      sums.add(some, first, part, margins, design, workers);
    });
    test_part(part, margins, design, sums, confidence, result, workers);
  }
  result.q = q_values(result.p);
  return result;
}

}  // namespace killick
