#include "learn/spectral/cooccurrence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace killick {
namespace {

// With its observed diagonal, S Q S has norm at most 2.
constexpr float kUnit = 0x1p29F;
constexpr std::size_t kGrain = 2048;

}  // namespace

std::vector<double> word_scaling(const std::vector<double>& tokens, const Tuning& tuning) {
  const double share = tuning.frequency_offset / static_cast<double>(tokens.size());
  const double offset =
      std::min(share, tuning.max_offset_share) * std::accumulate(tokens.begin(), tokens.end(), 0.0);
  std::vector<double> scaling(tokens.size());
  std::ranges::transform(tokens, scaling.begin(),
                         [&](double p) { return 1 / std::sqrt(p + offset); });
  return scaling;
}

Cooccurrence::Cooccurrence(PassRunner& corpus, FoldSet folds, const WordTotals& totals,
                           const Tuning& tuning, Workers& workers)
    : corpus_(corpus), workers_(workers), scaling_(word_scaling(totals.tokens, tuning)) {
  request_.folds = folds;
  for (std::size_t w = 0; w < scaling_.size(); ++w) {
    observed_diagonal_.push_back(totals.self_pairs[w] * scaling_[w] * scaling_[w]);
    request_.units.push_back(static_cast<float>(scaling_[w]) * kUnit);
  }
}

void Cooccurrence::apply(const Matrix& in, const std::vector<double>& diagonal, Matrix& out) {
  const std::size_t words = scaling_.size();
  const std::size_t stride = in.stride();
  request_.vectors.reshape(words, in.columns());
  result_.product.reshape(words, in.columns());
  workers_.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      const auto scale = static_cast<float>(scaling_[w]);
      std::transform(in.data(w), in.data(w) + stride, request_.vectors.data(w),
                     [scale](float x) { return x * scale; });
    }
  });
  corpus_.run(request_, result_);
  workers_.for_ranges(words, kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t w = begin; w < end; ++w) {
      const auto change = static_cast<float>(diagonal[w] - observed_diagonal_[w]);
      std::transform(in.data(w), in.data(w) + stride, result_.product.data(w), out.data(w),
                     [change](float x, std::uint32_t sum) {
                       return (static_cast<float>(static_cast<std::int32_t>(sum)) / kUnit) +
                              (change * x);
                     });
    }
    std::fill(result_.product.data(begin), result_.product.data(end), 0U);
  });
}

}  // namespace killick
