#include "killick/options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

#include "base/decimals.h"
#include "killick/error.h"
#include "killick/model.h"

namespace killick {
namespace {

// A number must be from `least` to `most`.
template <class Owner>
struct Field {
  std::string_view name;
  std::variant<bool Owner::*, int Owner::*, std::size_t Owner::*, double Owner::*,
               Recovery Owner::*>
      member;
  double least = 0;
  double most = 1;
};

constexpr double kMany = std::numeric_limits<int>::max();

// NOLINTBEGIN(modernize-use-designated-initializers): these are tables, with a row for each field.
constexpr auto kOptionFields = std::to_array<Field<FitOptions>>({
    {"topics", &FitOptions::topics, 1, Model::kMaxTopics},
    {"parents", &FitOptions::parents, FitOptions::kChooseParents, Model::kMaxTopics},
    {"refine", &FitOptions::refine},
    {"recovery", &FitOptions::recovery},
    {"tolerance", &FitOptions::tolerance, 0, 1},
    {"max_passes", &FitOptions::max_passes, 1, kMany},
    {"folds_per_round", &FitOptions::folds_per_round, 1, 4},
});

// These ranges keep the arithmetic sound. Most values in them give worse topics than the default.
constexpr auto kTuningFields = std::to_array<Field<Tuning>>({
    {"frequency_offset", &Tuning::frequency_offset, 0.01, 1000},
    {"max_offset_share", &Tuning::max_offset_share, 1e-6, 1000},
    {"eigen_tolerance", &Tuning::eigen_tolerance, 0, 1},
    {"eigen_loosening_topics", &Tuning::eigen_loosening_topics, 1, kMany},
    {"max_eigen_loosening", &Tuning::max_eigen_loosening, 1, 100},
    {"max_restarts", &Tuning::max_restarts, 0, 1000},
    {"large_corpus_tokens", &Tuning::large_corpus_tokens, 0, kMany},
    {"max_power_step_ratio", &Tuning::max_power_step_ratio, 0, 1},
    {"max_topics_in_full", &Tuning::max_topics_in_full, 1, Model::kMaxTopics},
    {"spread_dimensions", &Tuning::spread_dimensions, 2, 1000},
    {"spread_eigen_tolerance", &Tuning::spread_eigen_tolerance, 0, 1},
    {"counting_steps", &Tuning::counting_steps, 2, 200},
    {"cosine_squarings", &Tuning::cosine_squarings, 0, 10},
    {"clear_gap", &Tuning::clear_gap, 0, 1},
    {"wide_gap", &Tuning::wide_gap, 0, 1},
    {"steep_spectrum", &Tuning::steep_spectrum, 1, kMany},
    {"min_gap_fall", &Tuning::min_gap_fall, 0, 100},
    {"gap_times_usual_fall", &Tuning::gap_times_usual_fall, 0, 1000},
    {"gap_following_values", &Tuning::gap_following_values, 0, 1000},
    {"max_repeats", &Tuning::max_repeats, 0, 1000},
    {"max_repeats_to_try", &Tuning::max_repeats_to_try, 0, 1000},
    {"max_repeats_to_try_with_gap", &Tuning::max_repeats_to_try_with_gap, 0, 1000},
    {"low_leverage", &Tuning::low_leverage, 0, 1},
    {"allowed_bias", &Tuning::allowed_bias, 0, 100},
    {"max_imputations", &Tuning::max_imputations, 1, 1000},
    {"candidate_one_document_in", &Tuning::candidate_one_document_in, 1, kMany},
    {"candidate_one_document_in_with_gap", &Tuning::candidate_one_document_in_with_gap, 1, kMany},
    {"candidate_min_documents", &Tuning::candidate_min_documents, 1, kMany},
    {"candidate_enough_documents", &Tuning::candidate_enough_documents, 1, kMany},
    {"min_candidates_per_topic", &Tuning::min_candidates_per_topic, 1, 1000},
    {"shrinkage_standard_errors", &Tuning::shrinkage_standard_errors, 0, 100},
    {"broad_anchor_documents", &Tuning::broad_anchor_documents, 0, 10000},
    {"anchor_swap_gain", &Tuning::anchor_swap_gain, 1, 100},
    {"anchor_kept_share", &Tuning::anchor_kept_share, 0, 1},
    {"anchor_shrinkage_tokens", &Tuning::anchor_shrinkage_tokens, 1, kMany},
    {"precise_recovery_tolerance", &Tuning::precise_recovery_tolerance, 0, 1},
    {"precise_recovery_iterations", &Tuning::precise_recovery_iterations, 0, 10000},
    {"rough_recovery_tolerance", &Tuning::rough_recovery_tolerance, 0, 1},
    {"rough_recovery_iterations", &Tuning::rough_recovery_iterations, 0, 10000},
    {"min_theme_anchor_part", &Tuning::min_theme_anchor_part, 0.01, 1},
    {"min_seed_prominence", &Tuning::min_seed_prominence, 0, 1},
    {"narrow_theme_growth", &Tuning::narrow_theme_growth, 0.01, 1000},
    {"oversize_penalty_power", &Tuning::oversize_penalty_power, 0, 100},
    {"theme_leading_words", &Tuning::theme_leading_words, 1, 1000},
    {"company_smoothing_documents", &Tuning::company_smoothing_documents, 0.01, kMany},
    {"max_dilution", &Tuning::max_dilution, 0, 1000},
    {"page_tokens", &Tuning::page_tokens, 1, kMany},
    {"loose_ceiling_factor", &Tuning::loose_ceiling_factor, 1, 1000},
    {"loose_ceiling_tokens", &Tuning::loose_ceiling_tokens, 0, kMany},
    {"head_start_standard_errors", &Tuning::head_start_standard_errors, 0, 100},
    {"max_head_start", &Tuning::max_head_start, 0, 1},
    {"min_company_lift", &Tuning::min_company_lift, 0, 100},
    {"min_expected_in_company", &Tuning::min_expected_in_company, 0, kMany},
    {"max_share_left_out", &Tuning::max_share_left_out, 0, 1},
    {"momentum", &Tuning::momentum, 0, 1},
    {"full_tolerance_topics", &Tuning::full_tolerance_topics, 1, kMany},
    {"max_tolerance_growth", &Tuning::max_tolerance_growth, 1, kMany},
    {"small_topic_help", &Tuning::small_topic_help, 0, 1},
    {"first_smoothing", &Tuning::first_smoothing, 1e-4, 100},
    {"min_smoothing", &Tuning::min_smoothing, 1e-4, 100},
    {"smoothing_excess", &Tuning::smoothing_excess, 1, kMany},
    {"shaping_epochs", &Tuning::shaping_epochs, 0, kMany},
    {"final_smoothing_share", &Tuning::final_smoothing_share, 0.01, 1},
    {"first_prior_strength", &Tuning::first_prior_strength, 0.01, 1000},
    {"min_prior", &Tuning::min_prior, 1e-5, 1},
    {"prior_memory", &Tuning::prior_memory, 0, 1},
    {"min_prior_strength", &Tuning::min_prior_strength, 1e-4, 10000},
    {"max_prior_strength", &Tuning::max_prior_strength, 1e-4, 10000},
    {"max_topics_for_background", &Tuning::max_topics_for_background, 0, Model::kMaxTopics},
    {"max_background_part", &Tuning::max_background_part, 0.01, 1},
    {"background_epochs", &Tuning::background_epochs, 0, 1000},
    {"merges_tried", &Tuning::merges_tried, 0, 1000},
    {"merge_size_power", &Tuning::merge_size_power, 0, 10},
    {"min_documents_to_hold_out", &Tuning::min_documents_to_hold_out, 0, kMany},
    {"refinement_margin", &Tuning::refinement_margin, 0, 100},
    {"refinement_margin_with_gap", &Tuning::refinement_margin_with_gap, 0, 100},
    {"gain_over_first_round", &Tuning::gain_over_first_round, 1, kMany},
    {"light_unigram_smoothing", &Tuning::light_unigram_smoothing, 1e-4, 1000},
    {"heavy_unigram_smoothing", &Tuning::heavy_unigram_smoothing, 1e-4, 1000},
    {"min_gain_over_unigram", &Tuning::min_gain_over_unigram, 0, 10},
    {"luck_of_one_token", &Tuning::luck_of_one_token, 0, 100},
    {"surplus_standard_errors", &Tuning::surplus_standard_errors, 0, 100},
    {"surplus_burst_tokens", &Tuning::surplus_burst_tokens, 0, kMany},
    {"min_inherited_similarity", &Tuning::min_inherited_similarity, 0.01, 1},
    {"new_word_growth", &Tuning::new_word_growth, 1, kMany},
    {"new_word_evidence", &Tuning::new_word_evidence, 0, kMany},
    {"new_subject_evidence", &Tuning::new_subject_evidence, 0, kMany},
    {"new_subject_documents", &Tuning::new_subject_documents, 1, kMany},
    {"new_subject_share", &Tuning::new_subject_share, 0, 1},
    {"same_subject_cosine", &Tuning::same_subject_cosine, 0, 1},
    {"old_subject_overlap", &Tuning::old_subject_overlap, 0, 1},
    {"coarse_epochs", &Tuning::coarse_epochs, 1, 1000},
    {"weight_of_shared_words", &Tuning::weight_of_shared_words, 0, 1000},
    {"stable_parents", &Tuning::stable_parents, 0, 1},
    {"sweep_values", &Tuning::sweep_values, 2, 100},
    {"sweep_documents_per_topic", &Tuning::sweep_documents_per_topic, 1, kMany},
    {"sweep_min_largest", &Tuning::sweep_min_largest, 2, Model::kMaxTopics},
    {"sweep_max_largest", &Tuning::sweep_max_largest, 2, Model::kMaxTopics},
    {"sweep_epochs", &Tuning::sweep_epochs, 1, 1000},
    {"sweep_ample_documents_per_topic", &Tuning::sweep_ample_documents_per_topic, 1, kMany},
    {"sweep_top_words", &Tuning::sweep_top_words, 2, 100},
    {"sweep_clear_gain", &Tuning::sweep_clear_gain, 0, 10},
    {"sweep_min_stability", &Tuning::sweep_min_stability, 0, 1},
    {"sweep_enough_gain", &Tuning::sweep_enough_gain, 0, 1},
    {"embedding_axes", &Tuning::embedding_axes, 2, 1024},
    {"embedding_whitening", &Tuning::embedding_whitening, 0, 0.5},
    {"least_embedding_agreement", &Tuning::least_embedding_agreement, 0, 1},
    {"weight_of_word_meanings", &Tuning::weight_of_word_meanings, 0, 100},
    {"weight_of_word_topics", &Tuning::weight_of_word_topics, 0, 100},
    {"word_topic_epochs", &Tuning::word_topic_epochs, 1, 1000},
    {"landmark_sets", &Tuning::landmark_sets, 1, 16},
    {"landmarks_per_topic", &Tuning::landmarks_per_topic, 1, 1000},
    {"documents_per_landmark", &Tuning::documents_per_landmark, 1, 100'000},
    {"nearest_landmarks", &Tuning::nearest_landmarks, 1, 32},
    {"landmark_tokens_per_word", &Tuning::landmark_tokens_per_word, 0, 100},
    {"description_tokens", &Tuning::description_tokens, 1, 100},
    {"description_deviations", &Tuning::description_deviations, 0, 10},
});
// NOLINTEND(modernize-use-designated-initializers)
static_assert(kTuningFields.size() * sizeof(double) == sizeof(Tuning),
              "every field of Tuning needs a row in the table");

// In the order of the enumeration.
constexpr std::array<std::string_view, 2> kRecoveryNames{"simplex", "algebraic"};

std::string text_of(const OptionValue& value) {
  if (const auto* word = std::get_if<std::string>(&value)) return "'" + *word + "'";
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  return decimal_text(std::get<double>(value));
}

std::optional<double> number_in(const OptionValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

// What a field allows, and the value that it was offered.
struct Offer {
  std::string_view name;
  double least;
  double most;
  OptionValue value;

  [[noreturn]] void refuse(const std::string& requirement) const {
    const std::string subject = name == "topics" ? "the number of topics" : std::string(name);
    throw Error(ErrorCode::kInvalidOption,
                subject + " must be " + requirement + ", not " + text_of(value), name);
  }

  void assign_to(bool& field) const {
    if (const auto* truth = std::get_if<bool>(&value)) {
      field = *truth;
      return;
    }
    const auto number = number_in(value);
    if (number != 0 && number != 1) refuse("true or false");
    field = number == 1;
  }

  void assign_to(Recovery& field) const {
    const auto* word = std::get_if<std::string>(&value);
    for (std::size_t i = 0; i < kRecoveryNames.size(); ++i) {
      if (word == nullptr || *word != kRecoveryNames[i]) continue;
      field = static_cast<Recovery>(i);
      return;
    }
    refuse("'simplex' or 'algebraic'");
  }

  template <class Number>
  void assign_to(Number& field) const {
    constexpr bool kWhole = std::is_integral_v<Number>;
    const double number = number_in(value).value_or(NAN);
    const bool in_range = number >= least && number <= most;
    if (!in_range || (kWhole && number != std::floor(number))) {
      const std::string kind = kWhole ? "a whole number" : "a number";
      refuse(kind + " from " + decimal_text(least) + " to " + decimal_text(most));
    }
    field = static_cast<Number>(number);
  }
};

OptionValue value_of(bool field) { return field; }
OptionValue value_of(int field) { return std::int64_t{field}; }
OptionValue value_of(std::size_t field) { return static_cast<std::int64_t>(field); }
OptionValue value_of(double field) { return field; }
OptionValue value_of(Recovery field) {
  return std::string(kRecoveryNames.at(static_cast<std::size_t>(field)));
}

template <class Owner, std::size_t Size>
NamedValues values_of(const Owner& owner, const std::array<Field<Owner>, Size>& fields) {
  NamedValues values;
  for (const Field<Owner>& field : fields) {
    const auto read = [&](auto member) { return value_of(owner.*member); };
    values.emplace_back(field.name, std::visit(read, field.member));
  }
  return values;
}

// Returns false if no field has the name.
template <class Owner, std::size_t Size>
bool set_field(Owner& owner, const std::array<Field<Owner>, Size>& fields, std::string_view name,
               const OptionValue& value) {
  for (const Field<Owner>& field : fields) {
    if (field.name != name) continue;
    const Offer offer{.name = field.name, .least = field.least, .most = field.most, .value = value};
    std::visit([&](auto member) { offer.assign_to(owner.*member); }, field.member);
    return true;
  }
  return false;
}

}  // namespace

NamedValues FitOptions::values() const { return values_of(*this, kOptionFields); }

NamedValues FitOptions::tuning_values() const { return values_of(tuning, kTuningFields); }

void FitOptions::set(std::string_view name, const OptionValue& value) {
  if (set_field(*this, kOptionFields, name, value)) return;
  throw Error(ErrorCode::kInvalidOption, "a fit has no option named " + std::string(name));
}

void FitOptions::set_tuning(std::string_view name, const OptionValue& value) {
  if (set_field(tuning, kTuningFields, name, value)) return;
  throw Error(ErrorCode::kInvalidOption,
              "tuning has no number named " + std::string(name) + "; killick/tuning.h lists them",
              "tuning");
}

FitOptions FitOptions::saved_part() const {
  FitOptions saved;
  for (const auto& [name, value] : values()) saved.set(name, value);
  for (const auto& [name, value] : tuning_values()) saved.set_tuning(name, value);
  return saved;
}

void FitOptions::check(std::size_t columns) const {
  constexpr double kMaxTopicEntries = 2e9;
  static_cast<void>(saved_part());  // Setting each field checks its range.
  if (folds_per_round == 3) throw invalid_option("folds_per_round", "1, 2 or 4");
  if (static_cast<double>(topics * columns) > kMaxTopicEntries) {
    throw Error(ErrorCode::kInvalidOption,
                "topics times words is limited to 2e9; ask for fewer topics or drop columns",
                "topics");
  }
  if (std::cmp_greater(parents, topics)) {
    throw Error(ErrorCode::kInvalidOption,
                "each of the " + std::to_string(parents) +
                    " parents needs a topic, but there are " + std::to_string(topics) +
                    "; lower `parents`, or raise `topics`",
                "parents");
  }
  if (themes.size() > topics) {
    throw Error(ErrorCode::kInvalidOption,
                "the " + std::to_string(themes.size()) +
                    " themes count among the topics; ask for at least as many",
                "topics");
  }
}

}  // namespace killick
