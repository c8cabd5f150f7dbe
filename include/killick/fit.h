#pragma once

#include "killick/counts.h"
#include "killick/model.h"
#include "killick/options.h"
#include "killick/stored.h"
#include "killick/text.h"
#include "killick/workers.h"

namespace killick {

/// Learns topics, largest share first. The same documents and options give the same model, in any
/// order, on any number of threads and in any memory. Throws Error if the documents cannot give
/// that many topics, or the storage's memory cannot hold them.
Model fit(const StoredCounts& counts, const FitOptions& options, Workers& workers);

/// The model also records the vocabulary and how it was made. If the corpus has passages
/// (passages.h), the topics come from those, and the prior from the whole documents.
Model fit(const StoredCorpus& corpus, const FitOptions& options, Workers& workers);

/// The options that fit a model as this one was fitted. Its themes have their present names and
/// the seeds that it kept.
FitOptions refit_options(const Model& model);

}  // namespace killick
