// Topics from words and embeddings together.
//
// Each document's embedding becomes a few extra words (landmarks.h), and the one learner fits both
// kinds side by side. The model keeps the two halves of each topic apart: `topics` has the real
// words, and `landmark_topics` the extra ones. A document's proportions θ explain both halves,
//
//     words ~ A θ   and   landmarks ~ L θ,
//
// so whatever reads words alone still holds for the same θ. `infer` with its default method,
// `label` and `unbiased_shares` use both halves once `place` has been called. Other methods,
// intervals and standard errors use the words alone, since landmarks are not independent draws.
#pragma once

#include <string>
#include <vector>

#include "killick/embeddings.h"
#include "killick/fit.h"
#include "killick/update.h"

namespace killick {

/// A theme that is given by what it means, and has no seed words.
struct DescribedTheme {
  std::string name;
  std::vector<float> embedding;  // From the documents' encoder.
};

/// As `fit` in fit.h, with the same bytes in any order and on any number of threads. The model has
/// no landmarks, and a warning that says why, if documents that share a word have embeddings no
/// more alike than chance, or if most documents have none or are long (passages.h).
Model fit(const StoredCorpus& corpus, const Embeddings& embeddings, const FitOptions& options,
          Workers& workers, const std::vector<DescribedTheme>& described = {});

/// Sets the corpus's `placement`. Throws Error if the model has no landmarks, or the embeddings
/// have another shape or plainly come from another encoder.
void place(const Model& model, const Embeddings& embeddings, TextCorpus& corpus, Workers& workers);

/// As `update` in update.h. The landmarks stay where they are, and a new subject gets its own.
Update update(const Model& model, const StoredCorpus& corpus, const Embeddings& embeddings,
              const FitOptions& options, Workers& workers, const UpdateOptions& growth = {});

/// The part of the average training document's tokens that are extra words, or zero.
double part_of_extra_words(const Model& model);

/// A model with no landmarks, whose words are this one's and then its extra words. With `joined`
/// counts, it lets anything that works on words, such as stability.h, work on both.
Model joint_model(const Model& model);
Counts joined(const Counts& words, const Counts& extra_words);

/// Takes the topics and their shares from a joint model that has the same records.
void set_joint_topics(const Model& joint, Model& model);

}  // namespace killick
