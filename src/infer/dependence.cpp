#include "infer/dependence.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "infer/lasso.h"
#include "kernels/sums.h"
#include "killick/error.h"

namespace killick {
namespace {

// Topics may be dependent only up to their rounding, so a δ on the very edge is not trusted.
constexpr double kMargin = 1e-5;
// The δ that is suggested is rounded up to three decimals, for a person to type.
constexpr double kStepsInOne = 1000;
// This δ is feasible for any topics.
constexpr double kAlwaysFeasible = 0.5;

// Dinkelbach's method: each δ that fails gives a null vector that raises it.
double least_feasible_from(double delta, const Geometry& geometry, Workers& workers) {
  for (const std::size_t topic : geometry.dependent) {
    std::vector<double> unit(geometry.topic_count());
    unit[topic] = 1;
    Lasso lasso(geometry.gram);
    while (delta < kAlwaysFeasible) {
      workers.poll();
      double needed = delta;
      if (delta > kMargin) {
        if (lasso.solve(unit, delta - kMargin)) break;
        needed = std::max(delta, lasso.ray()[topic] / one_norm(lasso.ray()));
      }
      delta = std::min(kAlwaysFeasible, std::ceil((needed + kMargin) * kStepsInOne) / kStepsInOne);
    }
  }
  return delta;
}

}  // namespace

void check_invertible(std::span<const Topic> records, const Geometry& geometry, double delta,
                      Workers& workers) {
  const double least = least_feasible_from(delta, geometry, workers);
  if (least == delta) return;
  constexpr std::size_t kMostNamed = 12;
  const auto& dependent = geometry.dependent;
  const std::size_t named = std::min(dependent.size(), kMostNamed);
  std::ostringstream message;
  message << "topics ";
  for (std::size_t i = 0; i < named; ++i) {
    if (i > 0) message << (i + 1 == dependent.size() ? " and " : ", ");
    const Topic& topic = records[dependent[i]];
    message << topic.id << " (" << topic.name << ")";
  }
  if (named < dependent.size()) message << " and " << dependent.size() - named << " more";
  message << " are duplicates or linearly dependent, so no inverse tells them apart with a bias of "
          << delta
          << ". Merge them with `merge()`, or use the method auto or mle. The least feasible "
             "bias is delta = "
          << least
          << (least < kAlwaysFeasible ? ", which tli, the bounds and diagnose can take"
                                      : ", at which an inverse says nothing");
  throw Error(ErrorCode::kDependentTopics, message.str(), "delta");
}

}  // namespace killick
