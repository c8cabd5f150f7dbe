#include "effects/student.h"

#include <cmath>
#include <numbers>

#include "base/roots.h"

namespace killick {
namespace {

// The fraction settles to this within about a hundred terms, whatever the freedom.
constexpr double kTolerance = 1e-15;
constexpr int kMostTerms = 1000;
// From here on the series for Γ(a + ½) / Γ(a) is exact to rounding. Γ itself overflows at 171.
constexpr double kSeriesFrom = 100;
// The logarithm of a critical value lies within this of zero, for any confidence that a double
// holds.
constexpr double kLogRange = 100;

/// 1 / B(a, ½).
double reciprocal_beta(double a) {
  if (a < kSeriesFrom) return std::tgamma(a + 0.5) / std::tgamma(a) * std::numbers::inv_sqrtpi;
  const double series =
      (-1 / (8 * a)) + (1 / (192 * std::pow(a, 3))) - (1 / (640 * std::pow(a, 5)));
  return std::sqrt(a) * std::exp(series) * std::numbers::inv_sqrtpi;
}

/// I_x(a, b) over xᵃ (1 − x)ᵇ / B(a, b), by Lentz's method. It needs x < (a + 1) / (a + b + 2).
double beta_fraction(double x, double a, double b) {
  double fraction = 1;
  double numerators = 1;    // The ratio of successive ones.
  double denominators = 0;  // Likewise, inverted.
  const auto add_term = [&](double term) {
    numerators = 1 + (term / numerators);
    denominators = 1 / (1 + (term * denominators));
    fraction *= numerators * denominators;
  };
  for (int step = 0; step < kMostTerms; ++step) {
    const double m = step;
    const double before = fraction;
    add_term(-(a + m) * (a + b + m) * x / ((a + (2 * m)) * (a + (2 * m) + 1)));
    add_term((m + 1) * (b - m - 1) * x / ((a + (2 * m) + 1) * (a + (2 * m) + 2)));
    if (std::abs(fraction - before) <= kTolerance * std::abs(fraction)) break;
  }
  return 1 / (a * fraction);
}

template <class Tails>
double critical_value(double chance, Tails tails) {
  const auto excess = [&](double log_value) { return tails(std::exp(log_value)) - chance; };
  return std::exp(falling_root(excess, -kLogRange, kLogRange, kTolerance));
}

}  // namespace

double student_tails(double t, double freedom) {
  const double a = freedom / 2;
  const double odds = t * t / freedom;
  const double x = 1 / (1 + odds);
  const double rest = odds / (1 + odds);
  const double front = std::exp(-a * std::log1p(odds)) * std::sqrt(rest) * reciprocal_beta(a);
  if (x < (a + 1) / (a + 2.5)) return front * beta_fraction(x, a, 0.5);
  return 1 - (front * beta_fraction(rest, 0.5, a));
}

double normal_tails(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

double student_critical_value(double chance, double freedom) {
  return critical_value(chance, [&](double t) { return student_tails(t, freedom); });
}

double normal_critical_value(double chance) { return critical_value(chance, normal_tails); }

}  // namespace killick
