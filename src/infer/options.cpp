// Which options go with which method, and the range of each.
#include <algorithm>
#include <string>

#include "killick/error.h"
#include "killick/infer.h"
#include "killick/methods.h"

namespace killick {
namespace {

using Start = MethodSteps::Start;

std::string methods_that_take(std::string_view option) {
  std::string names;
  for (const MethodSteps& steps : kMethods) {
    if (!steps.takes(option)) continue;
    if (!names.empty()) names += ", ";
    names += steps.name;
  }
  return names;
}

bool strictly_within_one(double value) { return value > 0 && value < 1; }

}  // namespace

const MethodSteps& steps_of(Method method) {
  const auto* found = std::ranges::find(kMethods, method, &MethodSteps::method);
  if (found == kMethods.end()) throw invalid_option("method", "one of the values of Method");
  return *found;
}

bool MethodSteps::takes(std::string_view option) const {
  if (option == "delta") return start == Start::kTli;
  if (option == "threshold" || option == "top") return starts_linear();
  if (option == "normalise") return is_linear();
  if (option == "tolerance" || option == "max_iterations") return maximises;
  if (option == "seed" || option == "burn_in" || option == "samples") {
    return start == Start::kSampling;
  }
  return true;
}

bool InferOptions::needs_inverse() const {
  return confidence != 0 || steps_of(method).start == Start::kTli;
}

void InferOptions::check() const {
  if (confidence != 0 && !strictly_within_one(confidence)) {
    throw invalid_option("confidence", "above 0 and below 1, such as 0.95");
  }
  if (!strictly_within_one(tolerance)) throw invalid_option("tolerance", "above 0 and below 1");
  if (max_iterations < 1) throw invalid_option("max_iterations", "at least 1");
  if (burn_in < 0) throw invalid_option("burn_in", "at least 0");
  if (samples < 1) throw invalid_option("samples", "at least 1");
  const bool is_linear = steps_of(method).is_linear();
  if (standard_errors && is_linear) {
    throw Error(ErrorCode::kInvalidOption,
                "standard errors describe maximum likelihood, and a linear estimate is much "
                "noisier; use the method mle or auto",
                "method");
  }
  if (!normalise && !is_linear) {
    throw Error(ErrorCode::kInvalidOption,
                "only tli, linear and pseudoinverse can leave their proportions unnormalised",
                "normalise");
  }
}

void InferOptions::check_given(const std::vector<std::string>& names) const {
  const auto is_given = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  const MethodSteps& steps = steps_of(method);
  const auto misplaced = [&](const std::string& name, const std::string& uses) {
    return Error(ErrorCode::kInvalidOption, name + " is for " + uses + ", not for " + steps.name,
                 "method");
  };
  if (is_given("bound") && confidence == 0) {
    throw Error(ErrorCode::kInvalidOption,
                "bound is for intervals; give a confidence too, such as 0.95", "confidence");
  }
  if (is_given("delta") && !needs_inverse()) {
    throw misplaced("delta", "bounds and " + methods_that_take("delta"));
  }
  if (is_given("top") && is_given("threshold")) {
    throw Error(ErrorCode::kInvalidOption,
                "top takes the place of a threshold; give one of the two", "top");
  }
  for (const std::string& name : names) {
    if (name != "delta" && !steps.takes(name)) throw misplaced(name, methods_that_take(name));
  }
}

}  // namespace killick
