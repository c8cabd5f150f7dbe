// The options of a fit. One table, in src/model/options.cpp, gives the name and range of each that
// decides a model's numbers. The checks, the model file and the hosts all go by that table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "killick/storage.h"
#include "killick/tuning.h"

namespace killick {

enum class Recovery : std::uint8_t {
  kSimplex,    // Least squares over the anchors' simplex, which stands up to noise.
  kAlgebraic,  // The 2012 method: one linear solve.
};

/// A topic that the caller asks for by name. Its seed words belong to it alone.
struct Theme {
  std::string name;
  /// As the vocabulary spells them, or the numbers of unnamed columns. One that no document holds,
  /// or that two themes share, is left out with a warning. A theme with none left is an Error.
  std::vector<std::string> words;
};

/// A value as a host or a file holds it. A choice is a word, such as "simplex".
using OptionValue = std::variant<bool, std::int64_t, double, std::string>;
using NamedValues = std::vector<std::pair<std::string, OptionValue>>;

struct FitOptions {
  static constexpr int kChooseParents = -1;

  std::size_t topics = 20;
  /// How many parents group the topics (parents.h): none, a number, or kChooseParents.
  int parents = 0;
  /// Without refinement a fit takes a fraction of the time, but on real text its topics share many
  /// top words and predict worse.
  bool refine = true;
  Recovery recovery = Recovery::kSimplex;
  /// Refinement ends when an epoch, which visits every document once, moves less than this share of
  /// the tokens between topics. Halving it nearly doubles the time, for a few tenths of a percent
  /// in perplexity. It shrinks with few topics and grows with many (Tuning::full_tolerance_topics).
  double tolerance = 0.02;
  /// Or it ends after this many epochs, with a warning.
  int max_passes = 50;
  /// How many of the eight folds refinement updates in one round: 1, 2 or 4. More take fewer and
  /// larger rounds, which suits a cluster, but more epochs and on a small corpus some quality.
  std::size_t folds_per_round = 1;

  // NOLINTBEGIN(readability-redundant-member-init): callers may then leave them out unwarned.
  Tuning tuning = {};
  /// They count among the topics, and the rest are free.
  std::vector<Theme> themes = {};

  // The rest change no result, and a model does not save them.
  Storage storage = {};
  /// A folder from which the same fit can resume if it is killed. A fit that ends removes its
  /// files.
  std::filesystem::path checkpoints = {};
  // NOLINTEND(readability-redundant-member-init)
  /// If false, only a long fit saves, and only as often as costs it a few percent.
  bool save_every_pass = true;
  /// For a caller that removes them itself, once the model is safely stored.
  bool keep_checkpoints = false;

  /// Throws Error unless each is in its range, and they suit counts with that many columns.
  void check(std::size_t columns = 0) const;

  /// The fields above `tuning`, and those of `tuning`, by their names.
  [[nodiscard]] NamedValues values() const;
  [[nodiscard]] NamedValues tuning_values() const;

  /// Each throws Error for an unknown name, or a value of the wrong type or out of range.
  void set(std::string_view name, const OptionValue& value);
  void set_tuning(std::string_view name, const OptionValue& value);

  /// A copy with only the values and the tuning, as a model keeps them.
  [[nodiscard]] FitOptions saved_part() const;
};

}  // namespace killick
