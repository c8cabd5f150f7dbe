#include "killick/simulate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "killick/error.h"
#include "simulate/distributions.h"

namespace killick {
namespace {

// Enough work to outweigh handing out a task. The results do not depend on these.
constexpr std::size_t kDrawsInTask = 200'000;
constexpr std::size_t kDocumentsInTask = 256;

enum class Stream : std::uint8_t { kProportions, kWords };

Random random_for(std::uint64_t seed, std::size_t document, Stream stream) {
  return Random(mix(mix(seed) + document) + static_cast<std::uint64_t>(stream));
}

void check_size(std::size_t documents, std::size_t length, std::size_t k) {
  constexpr std::size_t kMaxLength = 10'000'000;
  const auto rows = static_cast<double>(documents);
  if (documents < 1 || length < 1 || length > kMaxLength ||
      rows * static_cast<double>(length) > SimulateOptions::kMaxTokens ||
      rows * static_cast<double>(Matrix::padded(k)) > SimulateOptions::kMaxShares) {
    throw Error(
        "a simulation has at least one document, from 1 to 10 million words in each, at most 4 "
        "billion in all, and at most a billion for documents times topics");
  }
}

void draw_few(std::size_t count, bool even, Random& random, std::span<double> out) {
  std::vector<double> weights(count, 1);
  if (even) {
    softmax(weights);
  } else {
    draw_dirichlet(weights, random);
  }
  std::vector<std::size_t> order(out.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(order[i], order[i + draw_below(order.size() - i, random)]);
    out[order[i]] = weights[i];
  }
}

// The softmax of k normal scores with variance σ² has about k·exp(−σ²/2) topics that matter.
void draw_logistic_normal(double topics, std::size_t groups, double correlation, Random& random,
                          std::span<double> out) {
  const double variance = 1 + (2 * std::log(static_cast<double>(out.size()) / topics));
  for (std::size_t group = 0; group < groups; ++group) {
    const double shared = std::sqrt(variance * correlation) * draw_normal(random);
    for (std::size_t j = group; j < out.size(); j += groups) {
      out[j] = shared + (std::sqrt(variance * (1 - correlation)) * draw_normal(random));
    }
  }
  softmax(out);
}

// The groups' α sums to 1, so a document keeps to one or two, and within each α sums to r.
void draw_pachinko(double topics, std::size_t groups, Random& random, std::span<double> out) {
  std::vector<double> weights(groups, 1 / static_cast<double>(groups));
  draw_dirichlet(weights, random);
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t size = (out.size() - group + groups - 1) / groups;
    std::vector<double> within(size, topics / static_cast<double>(size));
    draw_dirichlet(within, random);
    for (std::size_t i = 0; i < size; ++i) out[group + (i * groups)] = weights[group] * within[i];
  }
}

void draw_proportions(const Model& model, const SimulateOptions& options, Random& random,
                      std::span<double> out) {
  const auto k = static_cast<double>(out.size());
  const std::size_t few = std::min(options.topics_per_document, out.size());
  const auto topics = static_cast<double>(few);
  const std::size_t groups = options.groups > 0 ? options.groups : std::lround(std::sqrt(k));
  switch (options.proportions) {
    case Proportions::kSparse:
    case Proportions::kEven:
      draw_few(few, options.proportions == Proportions::kEven, random, out);
      break;
    case Proportions::kSingle:
      draw_few(1, /*even=*/true, random, out);
      break;
    case Proportions::kDirichlet:
      std::ranges::fill(out, topics / k);
      draw_dirichlet(out, random);
      break;
    case Proportions::kPrior:
      std::ranges::transform(model.visible(), out.begin(), &Topic::prior);
      draw_dirichlet(out, random);
      break;
    case Proportions::kLogisticNormal:
      draw_logistic_normal(topics, groups, options.correlation, random, out);
      break;
    case Proportions::kPachinko:
      draw_pachinko(topics, groups, random, out);
      break;
  }
}

void check_proportions(const Table<double>& proportions, std::size_t k) {
  if (proportions.columns() != k) {
    throw Error("the proportions need one column for each of the " + std::to_string(k) + " topics");
  }
  for (std::size_t d = 0; d < proportions.rows(); ++d) {
    const auto row = proportions.row(d);
    const double total = std::reduce(row.begin(), row.end());
    if (!std::isfinite(total) || total <= 0 || std::ranges::min(row) < 0) {
      throw Error("the proportions in row " + std::to_string(d) +
                  " must be finite, not negative and not all zero");
    }
  }
}

std::vector<AliasTable> word_tables(const Model& model, Workers& workers) {
  const Matrix& topics = model.topics;
  std::vector<AliasTable> tables(model.topic_count());
  workers.for_each(tables.size(), [&](std::size_t topic, std::size_t) {
    std::vector<double> chances(topics.rows());
    for (std::size_t w = 0; w < chances.size(); ++w) chances[w] = topics(w, topic);
    tables[topic] = AliasTable(chances);
  });
  return tables;
}

}  // namespace

Counts draw_documents(const Model& model, const Table<double>& proportions, std::size_t length,
                      std::uint64_t seed, Workers& workers) {
  check_size(proportions.rows(), length, model.topic_count());
  check_proportions(proportions, model.topic_count());
  const auto tables = word_tables(model, workers);
  const std::size_t documents = proportions.rows();
  const std::size_t grain = 1 + (kDrawsInTask / (length + model.topic_count()));
  std::vector<Counts> parts((documents + grain - 1) / grain, Counts(model.word_count()));
  workers.for_ranges(documents, grain, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    if (worker == 0)
      workers.report("simulating", static_cast<double>(begin) / static_cast<double>(documents));
    std::vector<std::uint32_t> words(length);
    const std::vector<float> ones(length, 1);
    for (std::size_t d = begin; d < end; ++d) {
      Random random = random_for(seed, d, Stream::kWords);
      const AliasTable topics(proportions.row(d));
      for (auto& word : words) word = tables[topics.draw(random)].draw(random);
      parts[begin / grain].add_document(words, ones);
    }
  });
  Counts counts(model.word_count());
  counts.reserve(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus{},
                                       [](const Counts& part) { return part.entries(); }));
  for (Counts& part : parts) {
    counts.append(part);
    part = Counts();
  }
  return counts;
}

Simulation simulate(const Model& model, const SimulateOptions& options, Workers& workers) {
  check_size(options.documents, options.length, model.topic_count());
  if (options.topics_per_document < 1) {
    throw Error(ErrorCode::kInvalidOption, "a document needs at least one topic",
                "topics_per_document");
  }
  if (options.groups > model.topic_count()) {
    throw Error(ErrorCode::kInvalidOption, "there cannot be more groups than topics", "groups");
  }
  if (!std::isfinite(options.correlation) || options.correlation < 0 || options.correlation > 1) {
    throw Error(ErrorCode::kInvalidOption, "the correlation must be from 0 to 1", "correlation");
  }
  workers.report("simulating", 0);
  Table<double> proportions(options.documents, model.topic_count());
  workers.for_ranges(options.documents, kDocumentsInTask,
                     [&](std::size_t begin, std::size_t end, std::size_t) {
                       for (std::size_t d = begin; d < end; ++d) {
                         Random random = random_for(options.seed, d, Stream::kProportions);
                         draw_proportions(model, options, random, proportions.row(d));
                       }
                     });
  Counts counts = draw_documents(model, proportions, options.length, options.seed, workers);
  return {.counts = std::move(counts), .proportions = std::move(proportions)};
}

}  // namespace killick
