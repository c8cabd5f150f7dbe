#include "text/prepared_analyzer.h"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "killick/error.h"
#include "text/contact_details.h"
#include "text/document_languages.h"
#include "text/spelling.h"
#include "text/word_rules.h"

namespace killick {
namespace {

// Lets another Language read text for a "unicode" vocabulary, as far as that needs no Unicode data.
class StandIn : public Language {
 public:
  explicit StandIn(std::shared_ptr<const Language> language) : language_(std::move(language)) {}

  [[nodiscard]] std::string name() const override { return language_->name(); }

  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override {
    for (const auto piece : pieces) {
      if (PlainLanguage::agrees_with_unicode(piece)) continue;
      throw Error("the vocabulary was made with Unicode's rules, which the Language \"" + name() +
                  "\" lacks, and the text \"" +
                  std::string(piece.substr(0, PlainLanguage::kMaxWordBytes)) +
                  "\" needs them; use the Python package, or a Language named \"unicode\" that "
                  "follows them");
    }
    return language_->words(pieces);
  }

 private:
  std::shared_ptr<const Language> language_;
};

std::shared_ptr<const Language> lent_language(int version, const LanguageLibraries& libraries) {
  if (libraries.language) return libraries.language(version);
  return std::make_shared<PlainLanguage>();
}

std::shared_ptr<const Language> language_named_by(const Analyzer& analyzer,
                                                  const LanguageLibraries& libraries) {
  auto lent = lent_language(analyzer.unicode_version, libraries);
  if (!analyzer.from_text() || lent->name() == analyzer.language) return lent;
  if (analyzer.language == PlainLanguage::kName) return std::make_shared<PlainLanguage>();
  if (analyzer.language == UnicodeLanguage::kName)
    return std::make_shared<StandIn>(std::move(lent));
  throw Error("the vocabulary was made with the Language \"" + analyzer.language +
              "\", which this program lacks; count the words with that Language");
}

Stemmer stemmer_named(const std::string& name, const LanguageLibraries& libraries) {
  if (name.empty()) return {};
  Stemmer stemmer = libraries.stemmer ? libraries.stemmer(name) : Stemmer();
  if (!stemmer) {
    throw Error("the words are stemmed, and this program lacks the stemmer \"" + name +
                "\"; use the Python package, or give a Stemmer");
  }
  return stemmer;
}

// An e-mail address is never kept.
std::vector<std::string> kept_words_of(std::vector<std::string> seeds, const Language& language,
                                       bool tokens) {
  std::erase_if(seeds, [](const std::string& seed) {
    return seed.find(' ') != std::string::npos || !find_addresses(seed).empty();
  });
  return normal_words(seeds, language, tokens);
}

std::vector<StopList> stop_lists_of(const std::vector<std::string>& languages,
                                    const LanguageLibraries& libraries) {
  std::vector<StopList> lists;
  lists.reserve(languages.size());
  for (const auto& language : languages) lists.push_back(stop_list_of(language, libraries));
  return lists;
}

// A kept word stays on a list only if it is ambiguous, and so means something else there.
void spare_kept_words(PreparedAnalyzer& prepared) {
  const std::vector<std::string>& kept = prepared.kept_words;
  Analyzer& analyzer = prepared.analyzer;
  const auto is_kept = [&](const auto& word) { return std::ranges::binary_search(kept, word); };
  std::erase_if(analyzer.stop_words, is_kept);
  for (StopList& list : analyzer.stop_lists) {
    std::erase_if(list.words, [&](const auto& word) {
      return is_kept(word) && !std::ranges::binary_search(list.ambiguous, word);
    });
  }
  analyzer.hidden_words.remove(HiddenWords::of(kept, stems_of(views_of(kept), prepared.stemmer)));
}

// Finishes an analyzer that has its options, its Language and its stemmer.
void settle_stop_words(std::vector<StopList> lists, const UserWords& words,
                       const TextSurvey& survey, PreparedAnalyzer& prepared) {
  Analyzer& analyzer = prepared.analyzer;
  const Language& language = *prepared.language;
  analyzer.language = survey.of_tokens ? std::string(Analyzer::kTokens) : language.name();

  analyzer.hidden_words = hide_words(words.stop_words, language, prepared.stemmer);
  analyzer.hidden_words.add(words.hidden_words);
  if (!prepared.stemmer) analyzer.hidden_words.stems.clear();

  for (StopList& list : lists) {
    std::vector<std::string> as_surveyed = list.words;
    list.words = normal_words(list.words, language, survey.of_tokens);
    if (lists.size() > 1 && analyzer.has_own_spelling()) {
      // The lists are compared on words that were found without their languages' own rules.
      add_respellings(as_surveyed);
      std::ranges::move(as_surveyed, std::back_inserter(list.words));
      sort_distinct(list.words);
    }
    list.ambiguous.clear();
  }
  if (lists.size() == 1) {
    std::ranges::move(lists.front().words, std::back_inserter(analyzer.stop_words));
  } else if (lists.size() > 1) {
    analyzer.stop_lists = std::move(lists);
    compare_languages(survey.stop_list_usage(analyzer.stop_lists), analyzer);
  }
  sort_distinct(analyzer.stop_words);

  prepared.kept_words = kept_words_of(words.seeds, language, survey.of_tokens);
  spare_kept_words(prepared);
}

}  // namespace

void AnalyzerOptions::check() const {
  const bool share_in_range = max_document_share >= 0 && max_document_share <= 1;
  if (!share_in_range) throw invalid_option("max_document_share", "between 0 and 1");
  if (max_words == 0) throw invalid_option("max_words", "at least 1");
  std::vector<std::string> named = languages;
  if (stop_lists == StopListChoice::kNamed) named.push_back(named_stop_list);
  for (const auto& name : named) {
    if (language_named(name) != name) {
      throw invalid_option("languages", "written in full, as '" + language_named(name) + "'");
    }
  }
}

bool Analyzer::has_own_spelling() const {
  return from_text() && cleaning.spelling &&
         (!splitters.empty() || killick::has_own_spelling(languages));
}

Cleaning Analyzer::cleaning_for_update() const {
  Cleaning own = from_counts() ? options.cleaning() : cleaning;
  own.addresses = true;
  if (from_counts()) own.spelling = false;
  return own;
}

void Analyzer::check() const {
  options.check();
  if (unicode_version > UnicodeLanguage::kLatestVersion) {
    throw Error(ErrorCode::kUnreadableFile,
                "its rules for Unicode are newer than this killick has; upgrade killick");
  }
  if (!std::ranges::is_sorted(hidden_words.words) || !std::ranges::is_sorted(hidden_words.stems)) {
    throw Error(ErrorCode::kUnreadableFile, "its hidden words are out of order");
  }
}

EarlierWords::EarlierWords(std::vector<std::string> vocabulary, Analyzer analyzer,
                           std::size_t documents, RareWords rare_words)
    : vocabulary(std::move(vocabulary)),
      analyzer(std::move(analyzer)),
      documents(documents),
      rare_words(std::move(rare_words)) {}

std::shared_ptr<const Language> borrowed(const Language& language) {
  return {std::shared_ptr<void>(), &language};
}

std::shared_ptr<const Language> latest_language(const Cleaning& cleaning,
                                                const LanguageLibraries& libraries) {
  auto language = lent_language(UnicodeLanguage::kLatestVersion, libraries);
  return cleaning.spelling ? with_spelling(std::move(language)) : language;
}

std::shared_ptr<const Language> language_for(const Analyzer& analyzer,
                                             const LanguageLibraries& libraries) {
  auto language = language_named_by(analyzer, libraries);
  // A vocabulary of tokens or counts has its own spellings, which text must meet.
  if (!analyzer.from_text() || !analyzer.cleaning.spelling) return language;
  return with_spelling(std::move(language), analyzer.languages, analyzer.splitters, libraries);
}

AnalyzerOptions checked_options(const VocabularyOptions& options) {
  if (options.stemmer_name.empty() == static_cast<bool>(options.stemmer)) {
    throw Error(ErrorCode::kInvalidOption, "a stemmer and its name must be given together");
  }
  AnalyzerOptions saved{.stem = static_cast<bool>(options.stemmer),
                        .phrases = options.phrases,
                        .min_documents = options.min_documents,
                        .max_document_share = options.max_document_share,
                        .max_words = options.max_words,
                        .clean = options.clean};
  saved.check();
  return saved;
}

void check_same_kind(const Analyzer& of_model, bool of_tokens) {
  if (of_model.from_counts() || of_model.from_tokens() == of_tokens) return;
  const std::string kind = of_model.from_tokens() ? "lists of tokens" : "text";
  throw Error("this model learned from " + kind + ", so give it " + kind);
}

Analyzer prepare_analyzer(const AnalyzerOptions& options, const UserWords& words,
                          const TextSurvey& survey, const LanguageLibraries& libraries) {
  options.check();
  Analyzer analyzer;
  analyzer.options = options;
  analyzer.languages = options.languages;
  if (options.languages.empty()) {
    analyzer.languages = detect_languages(survey.frequent_words(kWordsForDetection), libraries);
  }
  if (options.stem) {
    if (analyzer.languages.empty()) {
      throw Error(ErrorCode::kInvalidOption,
                  "the text's language is not known; name it, or turn stemming off", "stem");
    }
    analyzer.stemmer = analyzer.languages.front();
  }
  analyzer.cleaning = options.cleaning();
  analyzer.language = survey.of_tokens ? std::string(Analyzer::kTokens)
                                       : latest_language(Cleaning(), libraries)->name();
  if (analyzer.cleaning.spelling && !survey.of_tokens) {
    analyzer.splitters = splitters_for(analyzer.languages, libraries);
  }
  std::vector<std::string> listed;
  if (options.stop_lists == StopListChoice::kOfLanguages) listed = analyzer.languages;
  if (options.stop_lists == StopListChoice::kNamed) listed.push_back(options.named_stop_list);

  auto prepared = PreparedAnalyzer::of(std::move(analyzer), libraries);
  std::vector<StopList> lists = stop_lists_of(listed, libraries);
  if (options.clean && !survey.of_tokens) {
    // These are listed as remains of links. Where links go whole, they name a subject.
    for (StopList& list : lists) {
      std::erase_if(list.words, [](const auto& word) { return word == "http" || word == "https"; });
    }
  }
  settle_stop_words(std::move(lists), words, survey, prepared);
  return std::move(prepared.analyzer);
}

PreparedAnalyzer PreparedAnalyzer::of(Analyzer analyzer, const LanguageLibraries& libraries,
                                      const UserWords& words) {
  PreparedAnalyzer prepared;
  prepared.language = language_for(analyzer, libraries);
  prepared.stemmer = stemmer_named(analyzer.stemmer, libraries);
  prepared.kept_words = kept_words_of(words.seeds, *prepared.language, analyzer.from_tokens());
  prepared.analyzer = std::move(analyzer);
  return prepared;
}

PreparedAnalyzer PreparedAnalyzer::of(const VocabularyOptions& options, const TextSurvey& survey,
                                      const Language& language) {
  PreparedAnalyzer prepared;
  prepared.language = borrowed(language);
  prepared.stemmer = options.stemmer;
  Analyzer& analyzer = prepared.analyzer;
  analyzer.options = checked_options(options);
  analyzer.cleaning = analyzer.options.cleaning();
  analyzer.stemmer = options.stemmer_name;
  UserWords words{.stop_words = options.stop_words, .seeds = options.kept_words};
  analyzer.stop_words = take_english_list(words.stop_words);
  if (analyzer.stop_words.empty() && options.stop_lists.empty()) {
    analyzer.options.stop_lists = StopListChoice::kOwnWordsOnly;
  }
  settle_stop_words(options.stop_lists, words, survey, prepared);
  return prepared;
}

PreparedAnalyzer PreparedAnalyzer::for_update(const EarlierWords& earlier, const TextSurvey& survey,
                                              const LanguageLibraries& libraries) {
  PreparedAnalyzer prepared = of(earlier.analyzer, libraries);
  prepared.analyzer.cleaning = earlier.analyzer.cleaning_for_update();
  if (!earlier.analyzer.from_counts()) return prepared;

  const auto languages = detect_languages(survey.frequent_words(kWordsForDetection), libraries);
  std::vector<StopList> lists = stop_lists_of(languages, libraries);
  const std::unordered_set<std::string_view> known(earlier.vocabulary.begin(),
                                                   earlier.vocabulary.end());
  for (StopList& list : lists) {
    std::erase_if(list.words, [&](const auto& word) { return known.contains(word); });
  }
  settle_stop_words(std::move(lists), {}, survey, prepared);
  return prepared;
}

}  // namespace killick
