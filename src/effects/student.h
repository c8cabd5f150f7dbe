// Two-sided tails and critical values of Student's t and of the normal distribution.
//
// With ν degrees of freedom, P(|T| > t) = I_x(ν/2, 1/2) at x = ν / (ν + t²). The incomplete beta
// function I is summed as a continued fraction (DLMF 8.17.22). ν need not be a whole number.
#pragma once

namespace killick {

/// P(|T| > |t|).
double student_tails(double t, double freedom);
double normal_tails(double z);

/// The value whose tails have that chance, which lies between 0 and 1.
double student_critical_value(double chance, double freedom);
double normal_critical_value(double chance);

}  // namespace killick
