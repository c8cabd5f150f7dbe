// Whether topics come back from other documents of the same kind. A fit is the same every time, so
// repeating it says nothing; it is repeated on halves of the documents instead. Half of a sample
// differs from the whole as much as the whole does from its population.
//
// Two topics' similarity is the cosine between their differences from the corpus's word
// frequencies p, each word scaled by (p_w + 8 · mean p)^−½. Topics that share only the common words
// then score about zero. Topics are paired one to one, the most alike first.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "killick/model.h"
#include "killick/stored.h"
#include "killick/workers.h"

namespace killick {

/// One entry for each topic.
struct Stability {
  static constexpr std::size_t kDefaultResamples = 8;
  static constexpr std::size_t kMaxResamples = 14;
  /// From this similarity on, a topic has returned.
  static constexpr double kSameTopic = 0.75;

  std::vector<double> returned;    // The share of the refits in which it did.
  std::vector<double> similarity;  // The mean, to its partners.
};

/// What one half of the documents makes of a model's topics.
struct Refit {
  /// It has the model's words, ids, names and edits, and each topic is replaced by its partner.
  Model model;
  /// For each topic, hidden ones too. One that has no partner has 0, and is left as it was.
  std::vector<double> similarity;
};

/// Refits with the model's seeds, and as many topics as it had before any edit. A merged topic's
/// partner is the sum of as many topics. Each refit costs about half a fit.
class Refits {
 public:
  /// The model and the workers must outlive it.
  Refits(const Model& model, const StoredCounts& counts, Workers& workers,
         const Storage& storage = {});
  ~Refits();

  /// The number is below Stability::kMaxResamples. Halves 0 and 1 make up the whole, and so on.
  [[nodiscard]] Refit of_half(std::size_t number);

 private:
  class Halves;
  std::unique_ptr<Halves> halves_;
};

Stability stability(const Model& model, const StoredCounts& counts, Workers& workers,
                    std::size_t resamples = Stability::kDefaultResamples,
                    const Storage& storage = {});

}  // namespace killick
