#pragma once

#include <memory>
#include <string>
#include <vector>

#include "killick/analyzer.h"
#include "killick/language.h"

namespace killick {

/// A vocabulary with its Analyzer, prepared once for TextCounter::count_known to count any number
/// of batches. It can serve many threads at once if the libraries can.
///
///     const Vectorizer vectorizer(model.vocabulary, model.text);
class Vectorizer {
 public:
  /// Throws Error if the analyzer needs a stemmer or a Language that the libraries lack.
  Vectorizer(std::vector<std::string> vocabulary, Analyzer analyzer,
             const LanguageLibraries& libraries = {});
  Vectorizer(Vectorizer&& other) noexcept;
  Vectorizer& operator=(Vectorizer&& other) noexcept;
  ~Vectorizer();

  [[nodiscard]] const std::vector<std::string>& vocabulary() const;
  [[nodiscard]] const Analyzer& analyzer() const;

  struct SeedWords {
    std::vector<std::string> words;
    std::vector<std::string> warnings;  // Of seeds that fell into several words.
  };

  /// A theme's seeds as the vocabulary spells them. One that comes to no word stays as it is, so
  /// that the fit can name it.
  [[nodiscard]] SeedWords seed_words(const std::vector<std::string>& seeds) const;

 private:
  friend class TextCounter;
  struct Prepared;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace killick
