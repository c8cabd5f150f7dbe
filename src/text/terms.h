// Decides what each word of a text counts as: nothing, itself, the commonest word with its stem, or
// half of a phrase (`is_phrase` in killick/vocabulary.h).
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "killick/vocabulary.h"
#include "text/token_stream.h"
#include "text/word_rules.h"

namespace killick {

/// Counts everything but the barred words (word_rules.h). `spellings` gets the columns' names.
Terms find_terms(const TokenStream& stream, const PreparedAnalyzer& prepared, Interner& spellings,
                 std::vector<RemovedWord>& removed);

/// What find_terms decides by, for one part of a corpus.
TermForms forms_of(const TokenStream& stream, const PreparedAnalyzer& prepared);

/// The columns of a given vocabulary, for streams of one kind. A word that is listed twice goes to
/// its first. The analyzer must outlive this.
class KnownWords {
 public:
  KnownWords(const std::vector<std::string>& vocabulary, const PreparedAnalyzer& prepared,
             bool of_tokens);

  /// Takes time for the stream's words only.
  [[nodiscard]] Terms terms_of(const TokenStream& stream) const;

  /// The same with one more column, the last, for all the unknown words (unknown_words.h).
  [[nodiscard]] Terms terms_with_unknown(const TokenStream& stream) const;

 private:
  [[nodiscard]] Terms terms_of(const TokenStream& stream, bool with_unknown) const;

  const PreparedAnalyzer& prepared_;
  StopWords stop_words_;
  Interner stems_;
  std::shared_ptr<const Columns> columns_;
  std::shared_ptr<const Columns> columns_with_unknown_;
};

}  // namespace killick
