#include "text/analyzer_json.h"

#include <algorithm>

#include "base/lines.h"
#include "killick/error.h"
#include "text/word_rules.h"

namespace killick {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(StopListChoice, {{StopListChoice::kOfLanguages, "auto"},
                                              {StopListChoice::kNamed, "named"},
                                              {StopListChoice::kOwnWordsOnly, "list"},
                                              {StopListChoice::kNone, "none"}})
// `phrases` is not here because it has had a field of its own since the first release.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(AnalyzerOptions, languages, stop_lists,
                                                named_stop_list, stem, min_documents,
                                                max_document_share, max_words, clean)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Cleaning, addresses, markup, links, mail, chat,
                                                broken_words, boilerplate, near_copies, spelling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Passages, words, most_words)
NLOHMANN_JSON_SERIALIZE_ENUM(BoilerplateKind, {{BoilerplateKind::kPassage, "passage"},
                                               {BoilerplateKind::kHeader, "header"},
                                               {BoilerplateKind::kFooter, "footer"},
                                               {BoilerplateKind::kPageHeader, "page_header"},
                                               {BoilerplateKind::kFormLetter, "form_letter"},
                                               {BoilerplateKind::kPlaceholder, "placeholder"}})
// The quotation may be private.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Boilerplate, kind, words, documents, shingles,
                                                reach, keeps_slots, opening, closing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(HiddenWords, words, stems)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WordSplitter, language, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StopList, language, words, ambiguous)

namespace {

template <class AnyAnalyzer, class Visit>
void for_each_field(AnyAnalyzer& analyzer, Visit visit) {
  visit("text_options", analyzer.options);
  visit("phrases", analyzer.options.phrases);
  visit("languages", analyzer.languages);
  visit("text_cleaning", analyzer.cleaning);
  visit("language", analyzer.language);
  visit("unicode_version", analyzer.unicode_version);
  visit("splitters", analyzer.splitters);
  visit("tokeniser", analyzer.tokeniser);
  visit("text_boilerplate", analyzer.boilerplate);
  visit("stop_words", analyzer.stop_words);
  visit("stop_lists", analyzer.stop_lists);
  visit("hidden_words", analyzer.hidden_words);
  visit("text_common_words", analyzer.common_words);
  visit("stemmer", analyzer.stemmer);
  visit("passages", analyzer.passages);
}

// Such as "english, german".
std::vector<std::string> names_in(std::string listed) {
  std::vector<std::string> names;
  std::ranges::replace(listed, ',', ' ');
  for (Fields fields(listed); !fields.empty();) names.emplace_back(fields.take());
  return names;
}

}  // namespace

Json analyzer_fields(const Analyzer& analyzer) {
  Json fields;
  for_each_field(analyzer, [&](const char* name, const auto& value) { fields[name] = value; });
  return fields;
}

Analyzer analyzer_from_fields(const Json& fields) {
  Analyzer analyzer;
  for_each_field(analyzer, [&](const char* name, auto& value) {
    if (fields.contains(name)) fields.at(name).get_to(value);
  });
  analyzer.check();
  return analyzer;
}

Analyzer analyzer_from_first_release(const Json& fields, const Json& recorded) {
  Analyzer analyzer = analyzer_from_fields(fields);
  analyzer.unicode_version = 1;
  // Only the English list can be told from the user's own words, so the rest are hidden.
  std::vector<std::string> others = std::move(analyzer.stop_words);
  analyzer.stop_words = take_english_list(others);
  analyzer.hidden_words = HiddenWords::of(others);
  analyzer.languages = names_in(recorded.value("languages", ""));

  AnalyzerOptions& options = analyzer.options;
  if (analyzer.stop_words.empty()) options.stop_lists = StopListChoice::kOwnWordsOnly;
  options.clean = false;
  options.stem = !analyzer.stemmer.empty();
  const auto read_limit = [&](const char* name, auto& limit) {
    const std::string written = recorded.value(name, "auto");
    if (written != "auto") Json::parse(written).get_to(limit);
  };
  read_limit("min_documents", options.min_documents);
  read_limit("max_document_share", options.max_document_share);
  read_limit("max_words", options.max_words);
  analyzer.check();
  return analyzer;
}

std::string Analyzer::to_json() const { return analyzer_fields(*this).dump(); }

Analyzer Analyzer::from_json(std::string_view json) try {
  return analyzer_from_fields(Json::parse(json));
} catch (const Json::exception& error) {
  throw Error(std::string("the analyzer is malformed: ") + error.what());
}

}  // namespace killick
