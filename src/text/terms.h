// Decides what each word of a text counts as: nothing, itself, the commonest word with its stem, or
// half of a phrase.
//
// Two stems a and b make a phrase if they stand side by side at least five times, and their
// normalised pointwise mutual information, log(p_ab / (p_a p_b)) / −log p_ab, is at least a half.
#pragma once

#include <string>
#include <vector>

#include "text/token_stream.h"

namespace killick {

/// Counts everything but the barred words (word_rules.h). `spellings` gets the columns' names.
Terms find_terms(const TokenStream& stream, const TextSettings& settings, const Language& language,
                 const Stemmer& stemmer, const std::vector<std::string>& kept_words,
                 Interner& spellings, std::vector<RemovedWord>& removed);

/// The columns of a given vocabulary. A word that is listed twice goes to its first.
Terms known_terms(const TokenStream& stream, const std::vector<std::string>& vocabulary,
                  const TextSettings& settings, const Language& language, const Stemmer& stemmer);

}  // namespace killick
