// killick._core: converts arguments, releases the GIL and calls the library.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "callbacks.h"
#include "errors.h"
#include "killick/killick.h"
#include "killick/machine.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

nb::object plan_of(const Diagnostics& diagnostics) {
  if (!diagnostics.plan) return nb::none();
  nb::dict plan;
  for_each_plan_field(*diagnostics.plan, [&](const char* name, auto value) { plan[name] = value; });
  return plan;
}

nb::dict diagnostics_of(const Model& model) {
  const Diagnostics& from = model.diagnostics;
  nb::dict to;
  to["documents"] = from.documents;
  to["copies"] = from.copies;
  to["near_copies"] = from.near_copies;
  to["too_short"] = from.too_short;
  to["passages"] = from.passages;
  to["eigenvalues"] = from.eigenvalues;
  to["next_eigenvalue"] = from.next_eigenvalue;
  to["anchor_separations"] = from.anchor_separations;
  to["plan"] = plan_of(from);
  to["least_anchor_probability"] = from.least_anchor_probability;
  to["cooccurrence_condition"] = from.cooccurrence_condition;
  to["imbalance"] = from.imbalance;
  to["refined"] = from.refined;
  to["passes"] = from.passes;
  to["converged"] = from.converged;
  to["held_out_perplexity"] = from.held_out_perplexity;
  to["unigram_perplexity"] = from.unigram_perplexity;
  to["warnings"] = from.warnings;
  return to;
}

nb::bytes bytes_of(const Model& model) {
  const std::string bytes = model.to_bytes();
  return nb::bytes(bytes.data(), bytes.size());
}

Model model_from(const nb::bytes& bytes) {
  return Model::from_bytes({bytes.c_str(), bytes.size()});
}

// One field of each topic that Python shows.
template <auto Member>
auto of_visible(const Model& model) {
  std::vector<std::remove_cvref_t<decltype(Topic().*Member)>> values;
  values.reserve(model.topic_count());
  for (const Topic& topic : model.visible()) values.push_back(topic.*Member);
  return values;
}

// A row for each visible topic.
nb::ndarray<nb::numpy, double> components_of(const Model& model) {
  constexpr std::size_t kWordsAtOnce = 64;  // Their rows stay in the cache.
  const std::size_t visible = model.topic_count();
  const std::size_t words = model.word_count();
  detail::AlignedVector<double> values(visible * words);
  for (std::size_t first = 0; first < words; first += kWordsAtOnce) {
    const std::size_t last = std::min(words, first + kWordsAtOnce);
    for (std::size_t j = 0; j < visible; ++j) {
      for (std::size_t w = first; w < last; ++w) values[(j * words) + w] = model.topics(w, j);
    }
  }
  return adopt(std::move(values), {visible, words});
}

std::vector<std::int64_t> dropped_ids(const Model& model) {
  std::vector<std::int64_t> ids(model.hidden().size());
  std::ranges::transform(model.hidden(), ids.begin(), &Topic::id);
  return ids;
}

std::map<std::int64_t, std::vector<std::size_t>> seeds_by_id(const Model& model) {
  std::map<std::int64_t, std::vector<std::size_t>> seeds;
  for (const Topic& theme : model.themes()) seeds[theme.id] = theme.seeds;
  return seeds;
}

void bind_model(nb::module_& m) {
  nb::class_<Model>(m, "Model", nb::is_weak_referenceable())
      .def_static("from_topics",
                  [](const Rows<float>& components, std::vector<std::string> vocabulary,
                     std::vector<float> prior) {
                    return Model::from_topics(to_table(components).transposed(),
                                              std::move(vocabulary), std::move(prior));
                  })
      .def_static("load", &Model::load, "path"_a, Release())
      .def("save", &Model::save, "path"_a, Release())
      .def("to_bytes", bytes_of)
      .def_static("from_bytes", model_from)
      .def("__getstate__", bytes_of)
      .def("__setstate__",
           [](Model* self, const nb::bytes& bytes) { new (self) Model(model_from(bytes)); })
      .def(
          "add_warning",
          [](Model& self, const std::string& message) {
            self.diagnostics.warnings.push_back(message);
          },
          "message"_a)
      .def("components", components_of)
      .def("topic_cooccurrence",
           [](const Model& self) { return to_numpy(self.topic_cooccurrence); })
      .def("top_words", &Model::top_words, "count"_a, "distinctiveness"_a = Model::kDistinctiveness)
      .def("word", &Model::word, "row"_a)
      .def(
          "stored_inverse",
          [](const Model& self) { return self.inverse ? &*self.inverse : nullptr; },
          nb::rv_policy::reference_internal)
      .def("with_inverse",
           [](Model copy, const Inverse& inverse) {
             copy.inverse = inverse;
             return copy;
           })
      .def("with_source",
           [](Model copy, std::string tokeniser, const std::vector<std::string>& stop_words,
              const Rows<float>& variational, const std::vector<double>& shares) {
             if (!tokeniser.empty()) copy.text.language = Analyzer::kTokens;
             copy.text.tokeniser = std::move(tokeniser);
             copy.text.hidden_words = HiddenWords::of(stop_words);
             if (variational.size() > 0)
               copy.variational_topics = to_table(variational).transposed();
             if (!shares.empty() && shares.size() != copy.records.size()) {
               throw Error("the parts of the model disagree on the number of topics");
             }
             for (std::size_t j = 0; j < shares.size(); ++j) copy.records[j].share = shares[j];
             copy.check();
             for (Topic& topic : copy.records) topic.name.clear();
             copy.name_topics();
             return copy;
           })
      .def("copy", [](const Model& self) { return self; })
      .def("position_of", &Model::position_of, "id"_a)
      .def("rename", &Model::rename, "id"_a, "name"_a)
      .def("merge", &Model::merge, "ids"_a)
      .def("drop", &Model::drop, "ids"_a)
      .def("move", &Model::move, "id"_a, "parent"_a)
      .def_prop_ro("parent_ids", of_visible<&Topic::parent>)
      .def_prop_ro("parents",
                   [](const Model& self) {
                     std::map<std::int64_t, std::string> names;
                     for (const Parent& parent : self.parents) names[parent.id] = parent.name;
                     return names;
                   })
      .def_prop_ro("dropped_ids", dropped_ids)
      .def_ro("analyzer", &Model::text)
      .def_prop_ro("seeds", seeds_by_id)
      .def_ro("edits", &Model::edits)
      .def("options", refit_options)
      .def_prop_rw(
          "choice", [](const Model& self) { return self.diagnostics.choice; },
          [](Model& self, std::string reason) { self.diagnostics.choice = std::move(reason); })
      .def("diagnostics", diagnostics_of)
      .def_prop_ro("has_landmarks", [](const Model& self) { return self.landmarks.has_value(); })
      .def_prop_ro("encoder",
                   [](const Model& self) { return self.landmarks ? self.landmarks->encoder : ""; })
      .def_prop_ro("word_count", &Model::word_count)
      .def_prop_ro("has_words", [](const Model& self) { return !self.vocabulary.empty(); })
      .def_ro("vocabulary", &Model::vocabulary)
      .def_prop_ro("ids", of_visible<&Topic::id>)
      .def_prop_ro("names", of_visible<&Topic::name>)
      .def_prop_ro("anchors", of_visible<&Topic::anchor>)
      .def_prop_ro("prior", of_visible<&Topic::prior>)
      .def_prop_ro("shares", of_visible<&Topic::share>);
}

void bind_work(nb::module_& m) {
  m.def("fit", nb::overload_cast<const StoredCorpus&, const FitOptions&, Workers&>(fit), "corpus"_a,
        "options"_a, "workers"_a, Release());
  nb::class_<Update>(m, "Update")
      .def("take_model", [](Update& self) { return std::move(self.model); })
      .def_ro("new_topics", &Update::new_topics)
      .def_ro("subjects_left_out", &Update::subjects_left_out)
      .def_ro("moved", &Update::moved)
      .def_ro("new_shares", &Update::new_shares)
      .def_ro("unexplained", &Update::unexplained)
      .def_ro("unexplained_words", &Update::unexplained_words);
  nb::class_<UpdateOptions>(m, "UpdateOptions")
      .def(nb::init<>())
      .def_rw("most_new_topics", &UpdateOptions::most_new_topics)
      .def_rw("half_life", &UpdateOptions::half_life);
  m.def("update",
        nb::overload_cast<const Model&, const StoredCorpus&, const FitOptions&, Workers&,
                          const UpdateOptions&>(update),
        "model"_a, "corpus"_a, "options"_a, "workers"_a, "growth"_a, Release());
  m.def("inherit", inherit, "model"_a, "earlier"_a, "workers"_a, Release());

  nb::class_<Evaluation>(m, "Evaluation")
      .def_ro("perplexity", &Evaluation::perplexity)
      .def_ro("unigram_perplexity", &Evaluation::unigram_perplexity)
      .def_ro("scored_tokens", &Evaluation::scored_tokens)
      .def_ro("coherence", &Evaluation::coherence)
      .def_ro("absent_words", &Evaluation::absent_words)
      .def_ro("diversity", &Evaluation::diversity);
  m.def(
      "evaluate",
      [](const Model& model, const StoredCorpus& corpus, std::size_t top_words, Workers& workers) {
        return evaluate(model, corpus.counts, workers, top_words);
      },
      "model"_a, "corpus"_a, "top_words"_a, "workers"_a, Release());
}

}  // namespace

NB_MODULE(_core, m) {
  bind_errors(m);
  nb::class_<Workers>(m, "Workers")
      .def(
          "__init__",
          [](Workers* self, std::size_t threads, nb::object progress) {
            new (self) Workers(threads, interruptible(std::move(progress)));
          },
          "threads"_a, "progress"_a.none());
  bind_text(m);
  bind_paragraphs(m);
  bind_corpus(m);
  bind_fit_options(m);
  bind_model(m);
  bind_work(m);
  bind_inference(m);
  bind_answers(m);
  bind_cluster(m);
  bind_levels(m);
  bind_markers(m);
  bind_meaning(m);
  bind_joint_fit(m);
  bind_simulation(m);
  m.def("simd_level", simd_level,
        "The name of the instruction set that the hot loops use on this processor, such as avx2.");
  m.def("usable_processors", usable_processors);
  m.def("usable_memory", usable_memory);
  m.def("confine_process", confine_process, "bytes"_a);
  m.def("check_not_held", check_not_held, "path"_a);
  m.def("rename_over", rename_over, "source"_a, "target"_a, "name"_a, Release());
  m.attr("__version__") = KILLICK_VERSION;
  m.attr("UNASSIGNED") = Model::kUnassigned;
  m.attr("MAX_TOPICS") = Model::kMaxTopics;
}

}  // namespace killick::python
