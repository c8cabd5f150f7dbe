#include "infer/completion.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/random.h"
#include "kernels/dispatch.h"
#include "kernels/views.h"

namespace killick {
namespace {

// A fraction of a token goes to one half whole. Past 64 tokens, each coin decides for several.
float seen_part(float count, std::uint64_t coins) {
  constexpr float kCoins = 64;
  if (count >= kCoins) return count * static_cast<float>(std::popcount(coins)) / kCoins;
  const auto whole = static_cast<unsigned>(count);
  const auto heads = static_cast<float>(std::popcount(coins & ((std::uint64_t{1} << whole) - 1)));
  return heads + ((coins >> 63U) != 0 ? count - static_cast<float>(whole) : 0);
}

}  // namespace

Completer::Completer(const Matrix& topics, std::span<const float> prior, Sweeps sweeps)
    : topics_(topics),
      solver_(topics, prior, sweeps),
      proportions_(topics.columns()),
      padded_proportions_(1, topics.columns()) {}

Completion Completer::complete(const kernels::Document& document, std::uint64_t seed) {
  Completion result;
  seen_.clear();
  hidden_.clear();
  Random coins(seed);
  for (std::size_t i = 0; i < document.size; ++i) {
    const float count = document.counts[i];
    const float seen = seen_part(count, coins.bits());
    if (!solver_.knows(document.words[i])) {
      result.unknown_tokens += count;
      continue;
    }
    if (seen > 0) seen_.add(document.words[i], seen);
    if (seen < count) hidden_.add(document.words[i], count - seen);
  }
  solver_.solve(seen_.view());
  solver_.proportions(proportions_);
  std::ranges::copy(proportions_, padded_proportions_.data());

  const kernels::Document hidden = hidden_.view();
  for (std::size_t i = 0; i < hidden.size; ++i) {
    float probability = 0;
    kernels::active().dot_rows(kernels::rows_of(topics_, hidden.words[i]), 1,
                               padded_proportions_.data(), &probability);
    result.log_likelihood += hidden.counts[i] * std::log(double{probability});
    result.hidden_tokens += hidden.counts[i];
  }
  return result;
}

}  // namespace killick
