// An Analyzer as the model file and the corpus manifest hold it.
#pragma once

#include <nlohmann/json.hpp>

#include "killick/analyzer.h"

namespace killick {

/// An object with an entry for each field. Every name sorts after "content", which must come first
/// in a model's header.
nlohmann::json analyzer_fields(const Analyzer& analyzer);

/// A field that is missing takes its default, and one that is not known is ignored. Throws Error
/// for an analyzer that cannot be followed, and nlohmann's exceptions for a wrong type.
Analyzer analyzer_from_fields(const nlohmann::json& fields);

/// The same for model format 3 and corpus format 1. They held all stop words in one readable list,
/// and the limits and the languages as strings in `recorded`.
Analyzer analyzer_from_first_release(const nlohmann::json& fields, const nlohmann::json& recorded);

}  // namespace killick
