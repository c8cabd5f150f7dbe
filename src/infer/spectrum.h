// Eigenvectors by Householder reflections and the implicit QL method. Eigen's solver does the same,
// but cannot be stopped, and takes many seconds for a thousand topics or more.
#pragma once

#include "kernels/dense.h"

namespace killick {

/// Of a whole symmetric matrix. The workers' listener can cancel it at any point.
SymmetricEigen<double> spectrum_of(Table<double> matrix, Workers& workers);

}  // namespace killick
