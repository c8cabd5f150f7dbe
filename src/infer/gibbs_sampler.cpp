#include "infer/gibbs_sampler.h"

#include <algorithm>
#include <numeric>

namespace killick {

GibbsSampler::GibbsSampler(const Model& model, const InferOptions& options)
    : topics_(model.topics), prior_(model.prior()), options_(options), cumulative_(prior_.size()) {}

std::uint32_t GibbsSampler::draw(const float* chances, double prior_mass, Random& random) {
  double mass = 0;
  for (std::size_t i = 0; i < present_.size(); ++i) {
    mass += chances[present_[i]] * counts_[present_[i]];
    cumulative_[i] = mass;
  }
  double target = random.uniform() * (mass + prior_mass);
  if (target < mass) {
    std::size_t passed = 0;
    for (std::size_t i = 0; i < present_.size(); ++i) passed += cumulative_[i] <= target ? 1 : 0;
    return present_[passed];
  }
  std::uint32_t topic = 0;
  for (std::uint32_t j = 0; j < counts_.size() && target >= mass; ++j) {
    if (chances[j] == 0) continue;
    topic = j;
    target -= double{chances[j]} * prior_[j];
  }
  return topic;
}

void GibbsSampler::sweep(const kernels::Document& document, Random& random, bool first) {
  auto topic = assignments_.begin();
  for (std::size_t i = 0; i < document.size; ++i) {
    const float* chances = topics_.data(document.words[i]);
    for (const auto end = topic + static_cast<std::ptrdiff_t>(document.counts[i]); topic != end;
         ++topic) {
      if (!first && --counts_[*topic] == 0) std::erase(present_, *topic);
      *topic = draw(chances, prior_masses_[i], random);
      if (counts_[*topic]++ == 0) present_.push_back(*topic);
    }
  }
}

void GibbsSampler::sample(const kernels::Document& document, const std::function<void()>& poll,
                          std::span<double> out) {
  std::uint64_t seed = mix(options_.seed);
  std::size_t tokens = 0;
  prior_masses_.clear();
  for (std::size_t i = 0; i < document.size; ++i) {
    const auto count = static_cast<std::uint64_t>(document.counts[i]);
    tokens += count;
    seed = mix(seed ^ ((count << 32U) | document.words[i]));
    prior_masses_.push_back(
        std::inner_product(prior_.begin(), prior_.end(), topics_.data(document.words[i]), 0.0));
  }
  assignments_.resize(tokens);
  counts_.assign(out.size(), 0);
  present_.clear();
  Random random(seed);
  sweep(document, random, /*first=*/true);

  std::ranges::fill(out, 0);
  for (int done = -options_.burn_in; done < options_.samples; ++done) {
    poll();
    sweep(document, random, /*first=*/false);
    if (done < 0) continue;
    for (const auto topic : present_) out[topic] += counts_[topic];
  }
  const double total = std::accumulate(prior_.begin(), prior_.end(), static_cast<double>(tokens));
  for (std::size_t j = 0; j < out.size(); ++j) {
    out[j] = ((out[j] / options_.samples) + prior_[j]) / total;
  }
}

}  // namespace killick
