// Text to counts, and the settings that say how.
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>

#include "arrays.h"
#include "callbacks.h"
#include "killick/model.h"
#include "killick/stored.h"
#include "parts.h"
#include "text/vocabulary.h"

namespace killick::python {
namespace {

using namespace nb::literals;

void bind_hidden_words(nb::module_& m) {
  using State = std::pair<std::vector<std::uint64_t>, std::vector<std::uint64_t>>;
  nb::class_<HiddenWords>(m, "HiddenWords", "Words to leave out, in a form that cannot be read.")
      .def(nb::init<>())
      .def_static("of",
                  [](const std::vector<std::string>& words) { return HiddenWords::of(words); })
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
      [](const std::vector<std::string>& words, const nb::callable& normalise, nb::handle stem) {
        return hide_words(words, UnicodeLanguage(normalise), stemmer_of(stem));
      },
      "words"_a, "normalise"_a, "stem"_a.none());
}

void bind_settings(nb::module_& m) {
  nb::class_<StopList>(m, "StopList")
      .def("__init__",
           [](StopList* self, std::string language, std::vector<std::string> words) {
             new (self) StopList{.language = std::move(language), .words = std::move(words)};
           })
      .def_ro("language", &StopList::language)
      .def_ro("words", &StopList::words)
      .def_ro("ambiguous", &StopList::ambiguous);
  nb::class_<TextSettings>(m, "TextSettings")
      .def_ro("language", &TextSettings::language)
      .def_ro("unicode_version", &TextSettings::unicode_version)
      .def_ro("stop_words", &TextSettings::stop_words)
      .def_ro("stop_lists", &TextSettings::stop_lists)
      .def_ro("hidden_words", &TextSettings::hidden_words)
      .def_ro("stemmer", &TextSettings::stemmer);
  nb::class_<VocabularyOptions>(m, "VocabularyOptions")
      .def(nb::init<>())
      .def_rw("stop_words", &VocabularyOptions::stop_words)
      .def_rw("min_documents", &VocabularyOptions::min_documents)
      .def_rw("max_document_share", &VocabularyOptions::max_document_share)
      .def_rw("max_words", &VocabularyOptions::max_words)
      .def_rw("phrases", &VocabularyOptions::phrases)
      .def_rw("stemmer_name", &VocabularyOptions::stemmer_name)
      .def_rw("kept_words", &VocabularyOptions::kept_words)
      .def_rw("earlier_documents", &VocabularyOptions::earlier_documents)
      .def_rw("hidden_words", &VocabularyOptions::hidden_words)
      .def_rw("stop_lists", &VocabularyOptions::stop_lists)
      .def_rw("stop_list_usage", &VocabularyOptions::stop_list_usage);
  m.attr("UNICODE_VERSION") = TextSettings::kUnicodeVersion;
  m.def("english_stop_words", english_stop_words);
}

std::unique_ptr<Language> language_of(const VocabularyOptions& options, nb::handle normalise) {
  return language_for(options.earlier_settings.value_or(TextSettings()), normalise);
}

void bind_counter(nb::module_& m) {
  nb::class_<TextCounter>(m, "TextCounter")
      .def(nb::init<Workers&, Storage>(), nb::keep_alive<1, 2>())
      .def(
          "add",
          [](TextCounter& self, const std::vector<std::string_view>& texts) { self.add(texts); },
          Release())
      .def(
          "add_tokens",
          [](TextCounter& self, const std::vector<std::vector<std::string_view>>& documents) {
            self.add_tokens(documents);
          },
          Release())
      .def(
          "frequent_words",
          [](TextCounter& self, std::size_t count, const nb::callable& normalise) {
            return self.frequent_words(count, UnicodeLanguage(normalise));
          },
          Release())
      .def(
          "stop_list_usage",
          [](TextCounter& self, const VocabularyOptions& options, const nb::callable& normalise) {
            return self.stop_list_usage(options, UnicodeLanguage(normalise));
          },
          Release())
      .def(
          "store",
          [](TextCounter& self, VocabularyOptions options, const nb::callable& normalise,
             nb::handle stem) {
            options.stemmer = stemmer_of(stem);
            return self.store(options, *language_of(options, normalise));
          },
          "options"_a, "normalise"_a, "stem"_a.none(), Release())
      .def(
          "count_known",
          [](TextCounter& self, const Model& model, const nb::callable& normalise,
             nb::handle stem) {
            return self.count_known(model.vocabulary, model.text,
                                    *language_for(model.text, normalise), stemmer_of(stem));
          },
          "model"_a, "normalise"_a, "stem"_a.none(), Release())
      .def(
          "count_known",
          [](TextCounter& self, const StoredCorpus& like, const nb::callable& normalise,
             nb::handle stem) {
            return self.count_known(like.vocabulary, like.settings,
                                    *language_for(like.settings, normalise), stemmer_of(stem));
          },
          "like"_a, "normalise"_a, "stem"_a.none(), Release());
}

StoredCorpus vocabulary_of(const std::vector<std::string_view>& words, const Vector<double>& tokens,
                           const Vector<std::int64_t>& holders, std::size_t documents,
                           VocabularyOptions options, bool of_tokens, const nb::callable& normalise,
                           nb::handle stem) {
  CorpusUsage usage{.of_word = {}, .documents = documents};
  for (std::size_t i = 0; i < std::min(tokens.size(), holders.size()); ++i) {
    usage.of_word.push_back(
        {.tokens = tokens(i), .documents = static_cast<std::size_t>(holders(i))});
  }
  options.stemmer = stemmer_of(stem);
  return vocabulary_from_usage(words, std::move(usage), options, *language_of(options, normalise),
                               of_tokens);
}

}  // namespace

void bind_text(nb::module_& m) {
  bind_hidden_words(m);
  bind_settings(m);
  bind_counter(m);
  m.def("vocabulary_of", vocabulary_of, "words"_a, "tokens"_a, "holders"_a, "documents"_a,
        "options"_a, "of_tokens"_a, "normalise"_a, "stem"_a.none());
}

}  // namespace killick::python
