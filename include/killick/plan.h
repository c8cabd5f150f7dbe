#pragma once

namespace killick {

/// What the learner decided from the spectrum of the co-occurrence. A clear gap after the k-th
/// eigenvalue says that the corpus has exactly k topics. Most real text has no such gap.
struct Plan {
  /// The first eigenvalue left out over the last one kept. It is near 0 when k topics explain a
  /// large corpus, and near 1 when the corpus is small or has no true number of topics.
  double noise_ratio = 1;
  bool clear_gap = false;
  bool wide_gap = false;

  /// The observed diagonal may be tried even though words repeat much within documents.
  bool tolerates_repeats = false;
  /// The diagonal is imputed and the eigenpairs are found again, for as long as that matters.
  bool imputes_diagonal = false;
  /// Words in many documents are favoured as anchors.
  bool prefers_broad_anchors = false;
  /// The anchor topics are solved for precisely.
  bool precise_recovery = false;
  /// Refinement begins with one topic more, which may gather the general words.
  bool tries_background = false;
  /// The refined topics must predict better by the wider margin to replace the anchor topics.
  bool wide_margin = false;
  /// Every subject seems to have a topic, so the themes' words are limited only loosely.
  bool loose_ceilings = false;
};

/// Calls visit(name, field) for each field, to save it or to show it.
template <class AnyPlan, class Visit>
void for_each_plan_field(AnyPlan& plan, Visit visit) {
  visit("noise_ratio", plan.noise_ratio);
  visit("clear_gap", plan.clear_gap);
  visit("wide_gap", plan.wide_gap);
  visit("tolerates_repeats", plan.tolerates_repeats);
  visit("imputes_diagonal", plan.imputes_diagonal);
  visit("prefers_broad_anchors", plan.prefers_broad_anchors);
  visit("precise_recovery", plan.precise_recovery);
  visit("tries_background", plan.tries_background);
  visit("wide_margin", plan.wide_margin);
  visit("loose_ceilings", plan.loose_ceilings);
}

}  // namespace killick
