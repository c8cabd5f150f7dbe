#pragma once

#include "killick/calibration.h"

namespace killick {

/// For an update of `old` with the corpus: the old and the new documents each have their share of
/// the say. A model that had no calibration gets none.
void renew_calibration(const Model& old, const StoredCorpus& corpus, Model& grown,
                       Workers& workers);

}  // namespace killick
