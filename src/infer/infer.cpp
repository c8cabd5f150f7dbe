#include "killick/infer.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>

#include "infer/document_solver.h"
#include "infer/gibbs_sampler.h"
#include "infer/intervals.h"
#include "infer/invert_topics.h"
#include "infer/likelihood_solver.h"
#include "infer/linear_estimator.h"
#include "infer/uncertainty.h"
#include "infer/variational.h"
#include "kernels/views.h"
#include "killick/error.h"
#include "killick/meaning.h"

namespace killick {
namespace {

using Start = MethodSteps::Start;

bool is_whole(const kernels::Document& document) {
  return std::all_of(document.counts, document.counts + document.size,
                     [](float count) { return count == std::floor(count); });
}

// Enough cheap documents to outweigh handing out a task. Costly ones go singly, so that the threads
// end together.
std::size_t documents_in_task(const InferOptions& options, bool sketched) {
  constexpr std::size_t kLinearDocuments = 64;
  constexpr std::size_t kSweptDocuments = 16;
  if (options.standard_errors) return sketched ? StandardErrors::kMostAtOnce : 1;
  if (steps_of(options.method).is_linear()) return kLinearDocuments;
  return options.method == Method::kAuto ? kSweptDocuments : 1;
}

// A model from variational Bayes gives the proportions that its own tool would.
const MethodSteps& steps_for(const Model& model, Method method) {
  const bool is_variational = method == Method::kAuto && model.variational_topics.rows() > 0;
  return steps_of(is_variational ? Method::kVariational : method);
}

void check_can_sample(const Counts& counts) {
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    if (!is_whole(kernels::document_of(counts, d)) || counts.length(d) > GibbsSampler::kMaxTokens) {
      throw Error(
          "gibbs needs whole counts and at most 10 million tokens in a document, which row " +
          std::to_string(d) + " breaks; use the method auto");
    }
  }
}

double sum(std::span<const double> shares) { return std::reduce(shares.begin(), shares.end()); }

// The topics from k on are the hidden ones.
void rescale_intervals(std::size_t k, std::span<double> low, std::span<double> high) {
  const double most_kept = 1 - sum(low.subspan(k));
  const double least_kept = 1 - sum(high.subspan(k));
  for (std::size_t j = 0; j < k; ++j) {
    if (low[j] > 0) low[j] /= std::max(most_kept, low[j]);
    high[j] = high[j] < least_kept ? high[j] / least_kept : 1;
  }
}

// Turns shares of the whole document into shares of what the visible topics hold.
void leave_out_hidden(const Model& model, const InferOptions& options, Inference& result) {
  const std::size_t k = model.topic_count();
  const auto first_columns = [k](const Table<double>& whole) {
    Table<double> kept(whole.rows(), k);
    for (std::size_t d = 0; d < whole.rows(); ++d) std::copy_n(whole.data(d), k, kept.data(d));
    return kept;
  };
  for (std::size_t d = 0; d < result.dropped.size(); ++d) {
    const auto shares = result.proportions.row(d);
    result.dropped[d] = sum(shares.subspan(k));
    if (!options.normalise) continue;
    const double kept = sum(shares.first(k));
    for (std::size_t j = 0; j < k; ++j) {
      shares[j] = kept > 0 ? shares[j] / kept : model.records[j].share;
      if (!options.standard_errors) continue;
      double& error = result.standard_errors(d, j);
      error = error < kept ? error / kept : 1;
    }
    if (options.confidence != 0) rescale_intervals(k, result.low.row(d), result.high.row(d));
  }
  for (auto* table : {&result.proportions, &result.low, &result.high, &result.standard_errors}) {
    *table = first_columns(*table);
  }
}

Inference infer_from_both(const Model& model, const Counts& words, const Counts& extra_words,
                          const InferOptions& options, Workers& workers) {
  Inference result = infer(joint_model(model), joined(words, extra_words), workers, options);
  for (std::size_t d = 0; d < words.documents(); ++d) {
    result.tokens[d] = 0;
    for (std::size_t i = 0; i < words.words(d).size(); ++i) {
      if (model.knows(words.words(d)[i])) result.tokens[d] += words.counts(d)[i];
    }
  }
  return result;
}

}  // namespace

std::string_view status_name(Status status) {
  if (status == Status::kOk) return "ok";
  return status == Status::kEmpty ? "empty" : "no_known_words";
}

struct Inferrer::Plan {
  Plan(const Model& source, const InferOptions& asked)
      : model(source),
        options(asked),
        steps(steps_for(source, asked.method)),
        prior(source.prior()),
        shares(source.overall_shares()) {}

  const Model& model;
  InferOptions options;
  MethodSteps steps;
  std::vector<float> prior;
  std::vector<double> shares;
  std::optional<Inverse> own_inverse;
  const Inverse* inverse = nullptr;
  std::optional<LinearEstimator> linear;
  std::optional<Intervals> intervals;
  std::optional<Sketch> sketch;  // For the standard errors.
};

class Inferrer::Thread {
 public:
  Thread(const Plan& plan, std::function<void()> poll)
      : plan_(plan),
        poll_(std::move(poll)),
        solver_(plan.model.topics, plan.prior, kInferenceSweeps),
        likelihood_(plan.model, plan.options),
        sampler_(plan.model, plan.options),
        errors_(plan.model.topics, plan.sketch ? &*plan.sketch : nullptr, poll_) {}

  bool saw_fraction = false;

  void infer(const Counts& counts, std::size_t begin, std::size_t end, Inference& result) {
    if (plan_.linear) sums_ = plan_.linear->apply(counts, begin, end);
    for (std::size_t row = begin; row < end; ++row) infer_one(counts, row, row - begin, result);
    if (!plan_.options.standard_errors) return;
    std::vector<StandardErrors::Document> documents;
    for (std::size_t row = begin; row < end; ++row) {
      documents.push_back({.proportions = result.proportions.row(row),
                           .tokens = result.tokens[row],
                           .out = result.standard_errors.row(row)});
    }
    errors_.find(documents);
  }

 private:
  void infer_one(const Counts& counts, std::size_t row, std::size_t place, Inference& result) {
    const InferOptions& options = plan_.options;
    const kernels::Document document = known_part(kernels::document_of(counts, row));
    const double tokens = std::transform_reduce(document.counts, document.counts + document.size,
                                                0.0, std::plus{}, [](double x) { return x; });
    result.tokens[row] = tokens;
    const auto proportions = result.proportions.row(row);
    if (document.size == 0) {
      result.status[row] = counts.words(row).empty() ? Status::kEmpty : Status::kNoKnownWords;
      std::ranges::copy(plan_.shares, proportions.begin());
    } else if (!estimate(document, place, tokens, proportions)) {
      result.converged[row] = 0;
    }
    if (plan_.intervals) add_intervals(*plan_.intervals, document, row, result);
    if (options.confidence != 0 || options.standard_errors) saw_fraction |= !is_whole(document);
  }

  void add_intervals(const Intervals& intervals, const kernels::Document& document, std::size_t row,
                     Inference& result) {
    const double tokens = result.tokens[row];
    const std::vector<double> centres = intervals.centres(document, tokens);
    intervals.bound(document, tokens, centres, result.low.row(row), result.high.row(row));
    const auto proportions = result.proportions.row(row);
    std::vector<double> likely(proportions.begin(), proportions.end());
    if (plan_.options.method != Method::kAuto) {
      solver_.solve(document);
      solver_.proportions(likely);
    }
    result.misfit[row] = intervals.is_misfit(tokens, centres, likely) ? 1 : 0;
  }

  kernels::Document known_part(const kernels::Document& document) {
    const auto known = [&](std::uint32_t word) { return plan_.model.knows(word); };
    if (std::all_of(document.words, document.words + document.size, known)) return document;
    buffer_.clear();
    for (std::size_t i = 0; i < document.size; ++i) {
      if (known(document.words[i])) buffer_.add(document.words[i], document.counts[i]);
    }
    return buffer_.view();
  }

  // Returns whether it converged.
  bool estimate(const kernels::Document& document, std::size_t place, double tokens,
                std::span<double> out) {
    switch (plan_.steps.start) {
      case Start::kSweeps:
        solver_.solve(document);
        solver_.proportions(out);
        break;
      case Start::kTli:
      case Start::kLeastSquares:
        if (plan_.linear) plan_.linear->estimate(sums_.row(place), tokens, out);
        break;
      case Start::kVariational:
        variational_proportions(plan_.model, document, out);
        break;
      case Start::kSampling:
        sampler_.sample(document, poll_, out);
        break;
    }
    if (!plan_.steps.maximises) return true;
    return likelihood_.solve(document, out);
  }

  const Plan& plan_;
  std::function<void()> poll_;
  DocumentSolver solver_;
  LikelihoodSolver likelihood_;
  GibbsSampler sampler_;
  StandardErrors errors_;
  DocumentBuffer buffer_;
  Matrix sums_;  // By, for the range in hand.
};

Inferrer::Inferrer(const Model& model, const InferOptions& options, Workers& workers,
                   const Inverse* inverse)
    : plan_(std::make_unique<Plan>(model, options)) {
  options.check();
  Plan& plan = *plan_;
  if (options.standard_errors)
    check_few_enough_to_invert(model.topics.columns(), "standard errors");
  if (options.needs_inverse()) {
    if (inverse == nullptr && model.inverse && model.inverse->meets(options.inverse)) {
      inverse = &*model.inverse;
    }
    // A given or stored inverse covers only the visible topics.
    if (inverse == nullptr || !model.hidden().empty()) {
      plan.own_inverse = invert_topics(model.topics, model.records, options.inverse, workers);
      inverse = &*plan.own_inverse;
    }
    inverse->check(model.topics);
    plan.inverse = inverse;
  }
  workers.report("inferring", 0);
  if (options.confidence != 0) plan.intervals.emplace(model, *plan.inverse, options, workers);
  if (options.standard_errors) plan.sketch = sketch_for_standard_errors(model.topics, workers);
  if (plan.steps.start == Start::kTli) plan.linear.emplace(*plan.inverse, options);
  if (plan.steps.start == Start::kLeastSquares) plan.linear.emplace(model, options, workers);
}

Inferrer::~Inferrer() = default;

Inference Inferrer::infer(const Counts& counts, Workers& workers) const {
  const InferOptions& options = plan_->options;
  plan_->model.check_columns(counts.vocabulary_size());
  if (options.method == Method::kGibbs) check_can_sample(counts);
  const std::size_t documents = counts.documents();
  const auto table_if = [&](bool wanted) {
    return Table<double>(wanted ? documents : 0, plan_->model.topics.columns());
  };
  Inference result{.proportions = table_if(true),
                   .tokens = std::vector<double>(documents),
                   .status = std::vector<Status>(documents),
                   .dropped = std::vector<double>(documents),
                   .converged = std::vector<std::uint8_t>(documents, 1),
                   .low = table_if(options.confidence != 0),
                   .high = table_if(options.confidence != 0),
                   .misfit = std::vector<std::uint8_t>(options.confidence != 0 ? documents : 0),
                   .standard_errors = table_if(options.standard_errors)};

  std::atomic<std::size_t> done = 0;
  const auto report = [&] {
    workers.report("inferring", static_cast<double>(done) / static_cast<double>(documents));
  };
  workers.report("inferring", 0);
  std::vector<std::unique_ptr<Thread>> threads(workers.size());
  const auto infer_range = [&](std::size_t begin, std::size_t end, std::size_t worker) {
    const auto poll = [&, worker] {
      if (worker == 0) report();
    };
    poll();
    if (!threads[worker]) threads[worker] = std::make_unique<Thread>(*plan_, poll);
    threads[worker]->infer(counts, begin, end, result);
    done += end - begin;
  };
  workers.for_ranges(documents, documents_in_task(options, plan_->sketch.has_value()), infer_range);
  result.weighted =
      std::ranges::any_of(threads, [](const auto& t) { return t && t->saw_fraction; });
  if (!plan_->model.hidden().empty() && !options.include_hidden) {
    leave_out_hidden(plan_->model, options, result);
  }
  return result;
}

Inference Inferrer::infer(const TextCorpus& corpus, Workers& workers) const {
  const InferOptions& options = plan_->options;
  Inference result =
      corpus.placement && options.takes_embeddings()
          ? infer_from_both(plan_->model, corpus.counts, corpus.placement->counts, options, workers)
          : infer(corpus.counts, workers);
  for (std::size_t d = 0; d < result.status.size(); ++d) {
    if (result.status[d] == Status::kEmpty && !corpus.blank.at(d)) {
      result.status[d] = Status::kNoKnownWords;
    }
  }
  return result;
}

Inference infer(const Model& model, const Counts& counts, Workers& workers,
                const InferOptions& options) {
  return Inferrer(model, options, workers).infer(counts, workers);
}

Inference infer(const Model& model, const TextCorpus& corpus, Workers& workers,
                const InferOptions& options) {
  return Inferrer(model, options, workers).infer(corpus, workers);
}

}  // namespace killick
