#include "killick/gensim.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <sstream>
#include <utility>

#include "base/digamma.h"
#include "base/roots.h"
#include "killick/error.h"

namespace killick {
namespace {

// These bracket ln Σλ, which is found to within the tolerance.
constexpr double kLeastLogTotal = -3;
constexpr double kMostLogTotal = 30;
constexpr double kTolerance = 1e-6;
// ψ is inverted on a grid of ln λ that reaches past them, and is fine enough for that tolerance.
constexpr double kGridStart = -7;
constexpr double kGridEnd = 32;
constexpr std::size_t kGridPoints = 20'000;
constexpr double kGridStep = (kGridEnd - kGridStart) / (kGridPoints - 1);
// The file does not hold η. A guess at it may decide this much of a topic's probability at most.
constexpr double kMostGuessed = 0.01;

double log_at(double place) { return kGridStart + (place * kGridStep); }

class InverseDigamma {
 public:
  InverseDigamma() : digammas_(kGridPoints) {
    for (std::size_t i = 0; i < kGridPoints; ++i) {
      digammas_[i] = digamma(std::exp(log_at(static_cast<double>(i))));
    }
  }

  /// It is quickest for arguments that come in order.
  double operator()(double value) {
    value = std::clamp(value, digammas_.front(), digammas_.back());
    if (value < digammas_[below_] || value > digammas_[below_ + 1]) {
      const auto above = std::lower_bound(digammas_.begin() + 1, digammas_.end(), value);
      below_ = static_cast<std::size_t>(above - digammas_.begin()) - 1;
    }
    const double part = (value - digammas_[below_]) / (digammas_[below_ + 1] - digammas_[below_]);
    return std::exp(log_at(static_cast<double>(below_) + part));
  }

 private:
  std::vector<double> digammas_;
  std::size_t below_ = 0;
};

/// One row of E.
class SavedTopic {
 public:
  SavedTopic(std::span<const double> row, std::optional<double> beta, InverseDigamma& inverse)
      : beta_(beta), inverse_(inverse) {
    std::vector<double> sorted(row.begin(), row.end());
    std::ranges::sort(sorted);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      if (sorted[i] == 0) {
        ++underflows_;
      } else if (i > 0 && sorted[i] == sorted[i - 1]) {
        ++values_.back().words;
      } else {
        values_.push_back({.log = std::log(sorted[i])});
      }
    }
  }

  /// By how much the logarithm of the sum of the λ_w exceeds the ln Σλ that they came from.
  [[nodiscard]] double excess(double log_total) const {
    const double shift = digamma(std::exp(log_total));
    double sum = underflows_ * underflowed(shift);
    for (const Value& value : values_) sum += value.words * inverse_(value.log + shift);
    return std::log(sum) - log_total;
  }

  /// Replaces the row by λ, and returns the part of Σλ that belongs to values which underflowed.
  [[nodiscard]] double solve(std::span<double> row) const {
    const double log_total = falling_root([&](double guess) { return excess(guess); },
                                          kLeastLogTotal, kMostLogTotal, kTolerance);
    const double shift = digamma(std::exp(log_total));
    const double least = underflowed(shift);
    for (double& value : row) value = value == 0 ? least : inverse_(std::log(value) + shift);
    return underflows_ * least / std::accumulate(row.begin(), row.end(), 0.0);
  }

 private:
  struct Value {
    double log;
    double words = 1;
  };

  /// η, or the most that λ_w can have been.
  [[nodiscard]] double underflowed(double shift) const {
    const double most =
        inverse_(std::log(double{std::numeric_limits<float>::denorm_min()}) + shift);
    return std::min(most, beta_.value_or(most));
  }

  std::optional<double> beta_;
  InverseDigamma& inverse_;
  std::vector<Value> values_;  // The distinct ones above zero, in order.
  double underflows_ = 0;
};

}  // namespace

Table<double> gensim_parameters(Table<double> saved, std::optional<double> beta,
                                const std::string& name) {
  const std::string refusal =
      name + " is not gensim's expElogbeta, whose rows are not negative and sum to under 1";
  if (saved.rows() == 0 || saved.columns() == 0) throw Error(refusal);
  if (beta && (std::isnan(*beta) || *beta <= 0)) {
    throw Error("beta, which is gensim's eta, must be above 0");
  }
  InverseDigamma inverse;
  double guessed = 0;
  for (std::size_t j = 0; j < saved.rows(); ++j) {
    const auto row = saved.row(j);
    if (!std::ranges::all_of(row, [](double value) { return value >= 0; })) throw Error(refusal);
    const SavedTopic topic(row, beta, inverse);
    if (topic.excess(kLeastLogTotal) <= 0 || topic.excess(kMostLogTotal) >= 0) throw Error(refusal);
    guessed = std::max(guessed, topic.solve(row));
  }
  if (!beta && guessed > kMostGuessed) {
    std::ostringstream message;
    message << name << ": gensim rounded its small values to zero (float32 underflow), so the "
            << "topics cannot be found without the model's eta. Pass it as `beta`: it is "
            << 1 / static_cast<double>(saved.rows())
            << " unless you set it. Or use TopicModel.from_gensim";
    throw Error(message.str());
  }
  return saved;
}

}  // namespace killick
