// The choice of k, stability, labels and the map of topics.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "effects.h"
#include "killick/killick.h"
#include "killick/near_copies.h"
#include "killick/topic_map.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

void bind_choice(nb::module_& m) {
  nb::class_<Candidate>(m, "Candidate")
      .def_ro("topics", &Candidate::topics)
      .def_ro("log_likelihood", &Candidate::log_likelihood)
      .def_ro("coherence", &Candidate::coherence)
      .def_ro("distinctiveness", &Candidate::distinctiveness)
      .def_ro("stability", &Candidate::stability);
  nb::class_<Choice>(m, "Choice")
      .def_ro("candidates", &Choice::candidates)
      .def_ro("unigram_log_likelihood", &Choice::unigram_log_likelihood)
      .def_ro("recommended", &Choice::recommended)
      .def_ro("reason", &Choice::reason);
  m.def(
      "choose_k",
      [](const StoredCorpus& corpus, std::vector<std::size_t> values, const FitOptions& options,
         Workers& workers) {
        if (values.empty()) {
          values = default_sweep(corpus.learning_counts(), options.themes.size(), options.tuning);
        }
        return choose_k(corpus.learning_counts(), corpus.vocabulary, std::move(values), options,
                        workers, merges_near_copies(corpus.analyzer));
      },
      "corpus"_a, "values"_a, "options"_a, "workers"_a, Release());
}

void bind_stability(nb::module_& m) {
  nb::class_<Stability>(m, "Stability")
      .def_ro("returned", &Stability::returned)
      .def_ro("similarity", &Stability::similarity);
  m.def(
      "stability",
      [](const Model& model, const StoredCorpus& corpus, std::size_t resamples,
         const Storage& storage,
         Workers& workers) { return stability(model, corpus.counts, workers, resamples, storage); },
      "model"_a, "corpus"_a, "resamples"_a, "storage"_a, "workers"_a, Release());
  nb::class_<Refit>(m, "Refit")
      .def("take_model", [](Refit& self) { return std::move(self.model); })
      .def_ro("similarity", &Refit::similarity);
  nb::class_<Refits>(m, "Refits")
      .def(
          "__init__",
          [](Refits* self, const Model& model, const StoredCorpus& corpus, const Storage& storage,
             Workers& workers) { new (self) Refits(model, corpus.counts, workers, storage); },
          "model"_a, "corpus"_a, "storage"_a, "workers"_a, nb::keep_alive<1, 2>(),
          nb::keep_alive<1, 3>(), nb::keep_alive<1, 5>(), Release())
      .def("of_half", &Refits::of_half, "number"_a, Release());
  m.attr("LEAST_PARTNER_SIMILARITY") = Tuning{}.min_inherited_similarity;
  m.attr("DEFAULT_RESAMPLES") = Stability::kDefaultResamples;
  m.attr("MAX_RESAMPLES") = Stability::kMaxResamples;
}

void bind_labels(nb::module_& m) {
  nb::class_<Label>(m, "Label")
      .def_prop_ro("status", [](const Label& self) { return status_name(self.status); })
      .def_ro("theme", &Label::theme)
      .def_ro("second", &Label::second)
      .def_ro("parent", &Label::parent)
      .def_ro("share", &Label::share)
      .def_ro("evidence", &Label::evidence);
  m.def(
      "label",
      [](const Model& model, const TextCorpus& corpus, double min_evidence, bool of_parents,
         Workers& workers) {
        return label(model, corpus, {.min_evidence = min_evidence, .of_parents = of_parents},
                     workers);
      },
      "model"_a, "corpus"_a, "min_evidence"_a, "of_parents"_a, "workers"_a, Release());
  m.def(
      "evidence_for",
      [](const Model& model, const TextCorpus& corpus, const std::vector<std::int64_t>& ids,
         std::size_t count,
         Workers& workers) { return evidence_for(model, corpus.counts, ids, count, workers); },
      "model"_a, "corpus"_a, "ids"_a, "count"_a, "workers"_a, Release());
  m.attr("DEFAULT_MIN_EVIDENCE") = LabelOptions{}.min_evidence;
}

void bind_topic_map(nb::module_& m) {
  nb::class_<TopicMap>(m, "TopicMap")
      .def_ro("points", &TopicMap::points)
      .def_ro("neighbours", &TopicMap::neighbours);
  m.def(
      "map_topics",
      [](const Rows<double>& joint, Workers& workers) {
        return map_topics(to_table(joint), workers);
      },
      "topic_cooccurrence"_a, "workers"_a, Release());
}

}  // namespace

void bind_answers(nb::module_& m) {
  bind_choice(m);
  bind_stability(m);
  bind_labels(m);
  bind_topic_map(m);
  bind_effects(m);
}

}  // namespace killick::python
