// Names for topics, made of phrases that their own documents hold (phrases.h).
//
// Each passage of the sample goes to the topic with the largest Σ_w P(j | w)², over its tokens. A
// word's *relevance* to topic j is its score as a top word (model.h) over the best, to the power c.
// A phrase that n of the topic's passages hold, and N of all passages, has the score
//
//     (Σ relevance − a cost for each word) · (n / n₁)^a · (n / N)^b · n^d,
//
// where n₁ is the topic's passages with the commonest of its words. So a long phrase wins if its
// words are the topic's own and often stand in that order. The name begins with the best phrase
// that holds the most relevant word. While it is short, the best phrase for the next such word
// follows.
#pragma once

#include <cstdint>
#include <span>

#include "killick/model.h"
#include "killick/phrases.h"
#include "killick/workers.h"

namespace killick {

/// Names the topics and parents that have these ids, differently from each other and from the
/// rest. One that no phrase suits is named by its top words.
void name_by_phrases(Model& model, const PhraseSample& sample, std::span<const std::int64_t> ids,
                     Workers& workers);

/// Names all of a new model but its themes. `fit` does this itself, and `fit_remote` does not.
void name_by_phrases(Model& model, const PhraseSample& sample, Workers& workers);

}  // namespace killick
