// Parents, which group a model's topics. src/learn/parents/grouping.h says how a fit finds them.
//
// A parent's words are the mixture of its children's, by their shares. Its share of anything is the
// sum of theirs, so it is never inferred from that mixture.
#pragma once

#include <cstddef>
#include <vector>

#include "killick/model.h"
#include "killick/table.h"
#include "killick/unbiased.h"

namespace killick {

/// For each visible topic, where its parent is in `model.parents`. Throws Error for a flat model.
std::vector<std::size_t> parent_positions(const Model& model);

/// A flat model whose topics are the parents, and whose hidden topics are the same.
Model parent_model(const Model& model);

/// The same with only the records and the topics, and of those only the rows that are `wanted`.
Model bare_parent_model(const Model& model, const std::vector<bool>& wanted);

/// From a column for each visible topic to one for each parent.
Table<double> sum_by_parent(const Model& model, const Table<double>& shares);
UnbiasedShares sum_by_parent(const Model& model, UnbiasedShares shares);

}  // namespace killick
