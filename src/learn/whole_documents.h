// Topics that were learned from passages (killick/passages.h) answer for whole documents.
//
// A passage has one or two topics and a whole document has many, so the passages' prior is far too
// sparse for it. With the topics fixed, the prior is learned again from the whole documents.
//
// The fixed point of refine/prior.h crawls on long documents, so this takes steps of EM to the same
// answer. A pass over D documents gives the mean of E[log θ_j] as
// ψ(α_j) − ψ(Σα) + (tables_j / α_j − exposure) / D, and the next prior is the Dirichlet with those
// means. Σα stays within a passage's length, since one book or a few alike would otherwise give a
// prior that drowns any shorter text.
#pragma once

#include "killick/model.h"
#include "killick/passes.h"
#include "killick/preparation.h"

namespace killick {

/// For a model that was just fitted to passages: sets its prior and its numbers of documents.
void suit_whole_documents(PassRunner& documents, const Preparation& preparation, Model& model);

/// The model with the prior that it had for passages.
Model as_for_passages(Model model);

/// For a model that has just grown from `old` by the passages of these documents: sets its prior
/// and its numbers of documents to those of the old and the new documents together.
void add_whole_documents(const Model& old, PassRunner& documents, const Preparation& preparation,
                         Model& grown);

/// Adds to the numbers of documents, duplicates and documents that were too short.
void count_documents(const Preparation& preparation, Diagnostics& diagnostics);

}  // namespace killick
