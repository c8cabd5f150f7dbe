// Inner products of the columns of tables with hundreds or thousands of them. The threads share out
// the result, where those of kernels/dense.h share out the words and need a result each.
#pragma once

#include "kernels/dense.h"

namespace killick {

/// aᵀ a
template <class T>
Table<T> gram_of(Columns<const T> a, Workers& workers);

/// aᵀ b
Table<double> cross_products(Columns<const double> a, Columns<const double> b, Workers& workers);

}  // namespace killick
