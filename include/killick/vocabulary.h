// Choosing a vocabulary for documents that no one TextCounter holds, as on a cluster, and moving
// counts from one vocabulary to another.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "killick/analyzer.h"
#include "killick/counts.h"
#include "killick/stored.h"

namespace killick {

/// How often distinct words occur. Those of a corpus's parts add up, word by word.
struct WordFrequencies {
  std::vector<std::string> words;
  std::vector<double> tokens;
  std::vector<std::size_t> document_frequencies;
  std::size_t documents = 0;  // That have a word.
};

/// With stems or phrases, a vocabulary is chosen in three steps:
///
///  1. Add up the TermForms of the parts, form by form.
///  2. The candidates are the commonest form of each stem, and of each pair of stems that
///     `is_phrase`. Of equally common forms, the first by its bytes wins.
///  3. Give `choose_vocabulary` the frequencies that a Vectorizer of the candidates finds.
struct TermForms {
  /// A word, or two with a space between. The empty form has all the tokens, of stop words too.
  std::vector<std::string> forms;
  std::vector<std::string> stems;
  std::vector<std::string> second_stems;  // Empty for one word.
  std::vector<double> tokens;
};

constexpr double kLeastTimesOfPhrase = 5;

/// Whether two different stems make a phrase: they stand side by side often enough, and their
/// normalised pointwise mutual information, log(p_ab / (p_a p_b)) / −log p_ab, is at least a half.
bool is_phrase(double together, double of_first, double of_second, double all_tokens);

/// What must be measured on the text to prepare an Analyzer. Each is asked at most once.
struct TextSurvey {
  bool of_tokens = false;
  /// Gives that many of the commonest words, before any stop words go.
  std::function<WordShares(std::size_t)> frequent_words;
  /// Gives the sum of TextCounter::stop_list_usage over all the parts.
  std::function<std::vector<double>(const std::vector<StopList>&)> stop_list_usage;
};

/// Settles the languages, the stop words and the stemmer. Throws Error for bad options.
Analyzer prepare_analyzer(const AnalyzerOptions& options, const UserWords& words,
                          const TextSurvey& survey, const LanguageLibraries& libraries);

/// How many of a text's commonest words are candidates for its vocabulary.
std::size_t candidate_words(const AnalyzerOptions& options);

/// A corpus of no documents, with the analyzer and the vocabulary that it chooses among these
/// words. Throws Error if no word is left.
StoredCorpus choose_vocabulary(const WordFrequencies& frequencies, Analyzer analyzer,
                               const UserWords& words, const LanguageLibraries& libraries);

/// Throws Error if the two make such different words that counts by one cannot serve the other.
void check_comparable(const Analyzer& of_counts, const Analyzer& of_model);

/// The counts of `words`, moved to the columns of `vocabulary`. Other words are left out, and a
/// word that is listed twice goes to its first column. Throws Error if the two share no word.
Counts match_columns(const Counts& counts, const std::vector<std::string>& words,
                     const std::vector<std::string>& vocabulary);

/// Each document's tokens of those `words` that are unknown (text.h) to another vocabulary, which
/// the analyzer made. Both vocabularies must come from text.
std::vector<UnknownTokens> unmatched_tokens(const Counts& counts,
                                            const std::vector<std::string>& words,
                                            const std::vector<std::string>& vocabulary,
                                            const Analyzer& analyzer);

/// For an update: the counts with a model's words first, and after them the new ones that its rules
/// admit. Unnamed columns are taken to be the model's. There is no result if the corpus serves as
/// it is. Throws Error if the two cannot be compared.
std::optional<StoredCorpus> match_for_update(const StoredCorpus& corpus,
                                             const EarlierWords& earlier,
                                             const LanguageLibraries& libraries,
                                             const Storage& storage = {});

}  // namespace killick
