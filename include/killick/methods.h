// The ways to estimate a document's proportions. docs/method.md compares them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace killick {

enum class Method : std::uint8_t {
  kAuto,           // Collapsed sweeps that favour few topics; kVariational for variational topics.
  kTli,            // By/n with the minimum-variance inverse, thresholded.
  kLinear,         // The same with the unbiased B of least variance for an average document.
  kPseudoinverse,  // The same with B = (AᵀA)⁻¹Aᵀ.
  kTliMle,         // Maximum likelihood over the topics that kTli keeps.
  kMle,            // Maximum likelihood over all topics.
  kMap,            // Ascent on the Dirichlet posterior from kTli.
  kVariational,    // Mean-field updates, as in gensim and scikit-learn.
  kGibbs,          // Collapsed sampling. It needs whole counts.
};

/// How a method works, which also decides the options that it takes.
struct MethodSteps {
  /// What gives the first estimate.
  enum class Start : std::uint8_t { kSweeps, kTli, kLeastSquares, kVariational, kSampling };

  Method method;
  const char* name;
  Start start;
  /// Whether Newton's method then takes that estimate to a maximum.
  bool maximises = false;

  [[nodiscard]] constexpr bool starts_linear() const {
    return start == Start::kTli || start == Start::kLeastSquares;
  }
  [[nodiscard]] constexpr bool is_linear() const { return starts_linear() && !maximises; }

  /// Whether the member of InferOptions with this name has any effect on the method.
  [[nodiscard]] bool takes(std::string_view option) const;
};

/// Hosts get the methods' names from here.
inline constexpr auto kMethods = [] {
  using enum MethodSteps::Start;
  return std::to_array<MethodSteps>({
      {.method = Method::kAuto, .name = "auto", .start = kSweeps},
      {.method = Method::kTli, .name = "tli", .start = kTli},
      {.method = Method::kLinear, .name = "linear", .start = kLeastSquares},
      {.method = Method::kPseudoinverse, .name = "pseudoinverse", .start = kLeastSquares},
      {.method = Method::kTliMle, .name = "tli-mle", .start = kTli, .maximises = true},
      {.method = Method::kMle, .name = "mle", .start = kSweeps, .maximises = true},
      {.method = Method::kMap, .name = "map", .start = kTli, .maximises = true},
      {.method = Method::kVariational, .name = "variational", .start = kVariational},
      {.method = Method::kGibbs, .name = "gibbs", .start = kSampling},
  });
}();

const MethodSteps& steps_of(Method method);

}  // namespace killick
