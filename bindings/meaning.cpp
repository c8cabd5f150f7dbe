// Fits, updates and answers that use embeddings.
#include "killick/meaning.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;
using Descriptions = std::vector<std::pair<std::string, std::vector<float>>>;

template <class T>
void view_array(Embeddings* self, const Rows<T>& array) {
  new (self) Embeddings(array.data(), array.shape(0), array.shape(1));
}

Model fit_embedded(const StoredCorpus& corpus, const Embeddings& embeddings,
                   const std::string& encoder, const Descriptions& descriptions,
                   const FitOptions& options, Workers& workers) {
  std::vector<DescribedTheme> themes;
  themes.reserve(descriptions.size());
  for (const auto& [name, embedding] : descriptions) {
    themes.push_back({.name = name, .embedding = embedding});
  }
  Model model = fit(corpus, embeddings, options, workers, themes);
  if (model.landmarks) model.landmarks->encoder = encoder;
  return model;
}

// The documents as a joint model counts them, or nothing if they have not been placed.
std::optional<TextCorpus> joint_counts(const TextCorpus& corpus) {
  if (!corpus.placement) return std::nullopt;
  TextCorpus both;
  both.counts = joined(corpus.counts, corpus.placement->counts);
  both.blank = corpus.blank;
  return both;
}

}  // namespace

void bind_meaning(nb::module_& m) {
  nb::class_<Embeddings>(m, "Embeddings")
      .def("__init__", view_array<float>, "array"_a.noconvert(), nb::keep_alive<1, 2>())
      .def("__init__", view_array<double>, "array"_a.noconvert(), nb::keep_alive<1, 2>())
      .def("check_rows", &Embeddings::check_rows, "documents"_a);
  m.def("fit_embedded", fit_embedded, "corpus"_a, "embeddings"_a, "encoder"_a, "descriptions"_a,
        "options"_a, "workers"_a, Release());
  m.def("update_embedded",
        nb::overload_cast<const Model&, const StoredCorpus&, const Embeddings&, const FitOptions&,
                          Workers&, const UpdateOptions&>(update),
        "model"_a, "corpus"_a, "embeddings"_a, "options"_a, "workers"_a, "growth"_a, Release());
  m.def("place", place, "model"_a, "embeddings"_a, "corpus"_a, "workers"_a, Release());
  m.def("joint_model", joint_model, "model"_a, Release());
  m.def("joint_counts", joint_counts, "corpus"_a, Release());
  m.def(
      "with_joint_topics",
      [](Model copy, const Model& joint) {
        set_joint_topics(joint, copy);
        return copy;
      },
      "model"_a, "joint"_a, Release());
}

}  // namespace killick::python
