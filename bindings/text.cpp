// Text to counts, and the Analyzer that says how.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "arrays.h"
#include "callbacks.h"
#include "killick/boilerplate_sample.h"
#include "killick/model.h"
#include "killick/stored.h"
#include "killick/vectorizer.h"
#include "killick/vocabulary.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;
using Words = std::vector<std::string>;

void bind_hidden_words(nb::module_& m) {
  using State = std::pair<std::vector<std::uint64_t>, std::vector<std::uint64_t>>;
  nb::class_<HiddenWords>(m, "HiddenWords", "Words to leave out, in a form that cannot be read.")
      .def(nb::init<>())
      .def_static(
          "of", [](const Words& words) { return HiddenWords::of(words); }, "words"_a)
      .def("__or__",
           [](HiddenWords both, const HiddenWords& others) {
             both.add(others);
             return both;
           })
      .def(
          "__eq__", [](const HiddenWords& self, const HiddenWords& other) { return self == other; },
          nb::is_operator())
      .def("__contains__", &HiddenWords::has_word)
      .def("__bool__", [](const HiddenWords& self) { return !self.empty(); })
      .def("__repr__", [](const HiddenWords&) { return "<hidden words>"; })
      .def("__getstate__", [](const HiddenWords& self) { return State(self.words, self.stems); })
      .def("__setstate__", [](HiddenWords* self, const State& state) {
        new (self) HiddenWords{.words = state.first, .stems = state.second};
      });
  m.def(
      "hide_words",
      [](const Words& words, const std::optional<Analyzer>& analyzer) {
        const LanguageLibraries libraries = python_libraries();
        if (!analyzer) return hide_words_in_any_language(words, libraries);
        const std::string& stemmer = analyzer->stemmer;
        return hide_words(words, *language_for(*analyzer, libraries),
                          stemmer.empty() ? Stemmer() : libraries.stemmer(stemmer));
      },
      "words"_a, "analyzer"_a.none());
}

void bind_languages(nb::module_& m) {
  using State = std::pair<std::string, Words>;
  nb::class_<StopList>(m, "StopList")
      .def_ro("language", &StopList::language)
      .def_ro("words", &StopList::words)
      .def("__getstate__", [](const StopList& self) { return State(self.language, self.words); })
      .def("__setstate__", [](StopList* self, const State& state) {
        new (self) StopList{.language = state.first, .words = state.second};
      });
  m.attr("UNICODE_VERSION") = UnicodeLanguage::kLatestVersion;
  m.def("english_stop_words", english_stop_words,
        "The English function words, which a fit of English text leaves out by default.\n\n"
        "Returns\n-------\nlist of str");
  m.def("language_names", language_names);
  m.def("language_named", language_named, "name_or_code"_a);
  m.def(
      "stop_list_of",
      [](const std::string& language) { return stop_list_of(language, python_libraries()); },
      "language"_a);
  m.def(
      "detect_languages",
      [](const WordShares& frequent) { return detect_languages(frequent, python_libraries()); },
      "frequent_words"_a);
}

void bind_analyzer(nb::module_& m) {
  nb::enum_<StopListChoice>(m, "StopListChoice")
      .value("of_languages", StopListChoice::kOfLanguages)
      .value("named", StopListChoice::kNamed)
      .value("own_words_only", StopListChoice::kOwnWordsOnly)
      .value("none", StopListChoice::kNone);
  nb::class_<AnalyzerOptions>(m, "AnalyzerOptions")
      .def(nb::init<>())
      .def_rw("languages", &AnalyzerOptions::languages)
      .def_rw("stop_lists", &AnalyzerOptions::stop_lists)
      .def_rw("named_stop_list", &AnalyzerOptions::named_stop_list)
      .def_rw("stem", &AnalyzerOptions::stem)
      .def_rw("phrases", &AnalyzerOptions::phrases)
      .def_rw("min_documents", &AnalyzerOptions::min_documents)
      .def_rw("max_document_share", &AnalyzerOptions::max_document_share)
      .def_rw("max_words", &AnalyzerOptions::max_words)
      .def_rw("clean", &AnalyzerOptions::clean)
      .def_prop_ro("cleaning", &AnalyzerOptions::cleaning);
  m.attr("DEFAULT_MAX_WORDS") = AnalyzerOptions::kDefaultMaxWords;
  nb::class_<UserWords>(m, "UserWords")
      .def(nb::init<Words, HiddenWords, Words>(), "stop_words"_a, "hidden_words"_a, "seeds"_a)
      .def_ro("seeds", &UserWords::seeds);
  nb::class_<Analyzer>(m, "Analyzer")
      .def(nb::init<>())
      .def_ro("options", &Analyzer::options)
      .def_ro("languages", &Analyzer::languages)
      .def_ro("cleaning", &Analyzer::cleaning)
      .def_prop_ro("cleaning_for_update", &Analyzer::cleaning_for_update)
      .def_prop_ro("has_own_spelling", &Analyzer::has_own_spelling)
      .def_prop_ro("splitters",
                   [](const Analyzer& self) {
                     std::vector<std::pair<std::string, std::string>> named;
                     named.reserve(self.splitters.size());
                     for (const auto& [language, name] : self.splitters)
                       named.emplace_back(language, name);
                     return named;
                   })
      .def(
          "words_of",
          [](const Analyzer& self, const std::vector<std::string_view>& pieces) {
            return language_for(self, python_libraries())->words(pieces);
          },
          "pieces"_a)
      .def_ro("tokeniser", &Analyzer::tokeniser)
      .def_rw("boilerplate", &Analyzer::boilerplate, nb::rv_policy::copy)
      .def_ro("stop_words", &Analyzer::stop_words)
      .def_ro("stop_lists", &Analyzer::stop_lists)
      .def_ro("hidden_words", &Analyzer::hidden_words)
      .def_ro("stemmer", &Analyzer::stemmer)
      .def_prop_ro("from_counts", &Analyzer::from_counts)
      .def_prop_ro("from_text", &Analyzer::from_text)
      .def("__getstate__", &Analyzer::to_json)
      .def("__setstate__", [](Analyzer* self, std::string_view json) {
        new (self) Analyzer(Analyzer::from_json(json));
      });
}

void bind_vectorizer(nb::module_& m) {
  using State = std::pair<Words, Analyzer>;
  nb::class_<Vectorizer>(m, "Vectorizer")
      .def(
          "__init__",
          [](Vectorizer* self, const Words& vocabulary, const Analyzer& analyzer) {
            new (self) Vectorizer(vocabulary, analyzer, python_libraries());
          },
          "vocabulary"_a, "analyzer"_a)
      .def(
          "__init__",
          [](Vectorizer* self, const Model& model) {
            new (self) Vectorizer(model.vocabulary, model.text, python_libraries());
          },
          "model"_a)
      .def(
          "__init__",
          [](Vectorizer* self, const StoredCorpus& corpus) {
            new (self) Vectorizer(corpus.vocabulary, corpus.analyzer, python_libraries());
          },
          "corpus"_a)
      .def_prop_ro("analyzer", &Vectorizer::analyzer)
      .def_prop_ro("word_count", [](const Vectorizer& self) { return self.vocabulary().size(); })
      .def(
          "seed_words",
          [](const Vectorizer& self, const Words& seeds) {
            auto [words, warnings] = self.seed_words(seeds);
            return std::pair(std::move(words), std::move(warnings));
          },
          "seeds"_a, Release())
      .def("__getstate__",
           [](const Vectorizer& self) { return State(self.vocabulary(), self.analyzer()); })
      .def("__setstate__", [](Vectorizer* self, const State& state) {
        new (self) Vectorizer(state.first, state.second, python_libraries());
      });
}

void bind_counter(nb::module_& m) {
  nb::class_<TextCounter>(m, "TextCounter")
      .def(nb::init<Workers&, Storage, const Cleaning&>(), "workers"_a, "storage"_a, "cleaning"_a,
           nb::keep_alive<1, 2>())
      .def(
          "add",
          [](TextCounter& self, const std::vector<std::string_view>& texts) { self.add(texts); },
          "texts"_a, Release())
      .def(
          "add_tokens",
          [](TextCounter& self, const std::vector<std::vector<std::string_view>>& documents) {
            self.add_tokens(documents);
          },
          "documents"_a, Release())
      .def(
          "analyze",
          [](TextCounter& self, const AnalyzerOptions& options, const UserWords& words) {
            return self.analyze(options, words, python_libraries());
          },
          "options"_a, "words"_a, Release())
      .def(
          "count_for_update",
          [](TextCounter& self, const Model& model) {
            return self.store(model.update_options(), python_libraries());
          },
          "model"_a, Release())
      .def("count_known", nb::overload_cast<const Vectorizer&>(&TextCounter::count_known),
           "vectorizer"_a, Release())
      .def("skip_phrases", &TextCounter::skip_phrases)
      .def("rows_for_phrases", &TextCounter::rows_for_phrases, "vectorizer"_a, Release())
      .def("phrases", &TextCounter::phrases, "vectorizer"_a, Release())
      .def("count_passages", &TextCounter::count_passages, "vectorizer"_a, Release())
      .def(
          "census",
          [](TextCounter& self, const Analyzer& analyzer) {
            return self.census(analyzer, python_libraries());
          },
          "analyzer"_a, Release())
      .def(
          "sample",
          [](TextCounter& self, const DocumentCensus& census, const Analyzer& analyzer) {
            return self.sample(census, analyzer, python_libraries());
          },
          "census"_a, "analyzer"_a, Release())
      .def(
          "documents_with_boilerplate",
          [](TextCounter& self, const Analyzer& analyzer) {
            return self.documents_with_boilerplate(analyzer, python_libraries());
          },
          "analyzer"_a, Release())
      .def(
          "stop_list_usage",
          [](TextCounter& self, const std::vector<StopList>& lists, const Analyzer& analyzer) {
            return self.stop_list_usage(lists, python_libraries(), analyzer.boilerplate);
          },
          "lists"_a, "analyzer"_a, Release())
      .def(
          "word_frequencies",
          [](TextCounter& self, const Analyzer& analyzer, const Words& seeds) {
            return self.word_frequencies(analyzer, {.seeds = seeds}, python_libraries());
          },
          "analyzer"_a, "seeds"_a, Release())
      .def("word_frequencies", nb::overload_cast<const Vectorizer&>(&TextCounter::word_frequencies),
           "candidates"_a, Release())
      .def(
          "term_forms",
          [](TextCounter& self, const Analyzer& analyzer, const Words& seeds) {
            return self.term_forms(analyzer, {.seeds = seeds}, python_libraries());
          },
          "analyzer"_a, "seeds"_a, Release());
}

void bind_choosing(nb::module_& m) {
  nb::class_<WordFrequencies>(m, "WordFrequencies")
      .def(nb::init<Words, std::vector<double>, std::vector<std::size_t>, std::size_t>(), "words"_a,
           "tokens"_a, "document_frequencies"_a, "documents"_a)
      .def_ro("words", &WordFrequencies::words)
      .def_ro("tokens", &WordFrequencies::tokens)
      .def_ro("document_frequencies", &WordFrequencies::document_frequencies)
      .def_ro("documents", &WordFrequencies::documents);
  m.def(
      "prepare_analyzer",
      [](const AnalyzerOptions& options, const UserWords& words, bool of_tokens,
         decltype(TextSurvey::frequent_words) frequent_words,
         decltype(TextSurvey::stop_list_usage) stop_list_usage) {
        const TextSurvey survey{.of_tokens = of_tokens,
                                .frequent_words = std::move(frequent_words),
                                .stop_list_usage = std::move(stop_list_usage)};
        return prepare_analyzer(options, words, survey, python_libraries());
      },
      "options"_a, "words"_a, "of_tokens"_a, "frequent_words"_a, "stop_list_usage"_a);
  nb::class_<TermForms>(m, "TermForms")
      .def_ro("forms", &TermForms::forms)
      .def_ro("stems", &TermForms::stems)
      .def_ro("second_stems", &TermForms::second_stems)
      .def_ro("tokens", &TermForms::tokens);
  m.def("is_phrase", is_phrase, "together"_a, "of_first"_a, "of_second"_a, "all_tokens"_a);
  m.attr("LEAST_TIMES_OF_PHRASE") = kLeastTimesOfPhrase;
  m.def("candidate_words", candidate_words, "options"_a);
  m.def(
      "choose_vocabulary",
      [](const WordFrequencies& frequencies, const Analyzer& analyzer, const UserWords& words) {
        return choose_vocabulary(frequencies, analyzer, words, python_libraries());
      },
      "frequencies"_a, "analyzer"_a, "words"_a, Release());
}

void bind_matching(nb::module_& m) {
  m.def("check_comparable", check_comparable, "of_counts"_a, "of_model"_a);
  m.def(
      "match_columns",
      [](const TextCorpus& batch, const Words& words, const Model& model) {
        TextCorpus moved;
        moved.counts = match_columns(batch.counts, words, model.vocabulary);
        moved.blank = batch.blank;
        // The model may well know the words that were too rare for the batch's own vocabulary.
        if (!batch.unknown_tokens.empty()) {
          moved.unknown_tokens =
              unmatched_tokens(batch.counts, words, model.vocabulary, model.text);
        }
        return moved;
      },
      "batch"_a, "words"_a, "model"_a, Release());
  m.def(
      "match_for_update",
      [](const StoredCorpus& corpus, const Model& model, const Storage& storage) {
        return match_for_update(corpus, model.update_options(), python_libraries(), storage);
      },
      "corpus"_a, "model"_a, "storage"_a, Release());
}

}  // namespace

void bind_text(nb::module_& m) {
  bind_hidden_words(m);
  bind_languages(m);
  bind_cleaning(m);
  bind_boilerplate(m);
  bind_analyzer(m);
  bind_vectorizer(m);
  bind_counter(m);
  bind_choosing(m);
  bind_matching(m);
}

}  // namespace killick::python
