// Parents, splits, names and examples.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "killick/killick.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

void bind_phrases(nb::module_& m) {
  nb::class_<SampledRow>(m, "SampledRow")
      .def_ro("row", &SampledRow::row)
      .def_ro("key", &SampledRow::key)
      .def_ro("pieces", &SampledRow::pieces);
  nb::class_<PhraseSample>(m, "PhraseSample")
      .def_static("has_room", PhraseSample::has_room, "key"_a, "pieces_before"_a);
  m.def("name_by_phrases",
        nb::overload_cast<Model&, const PhraseSample&, Workers&>(name_by_phrases), "model"_a,
        "sample"_a, "workers"_a, Release());
}

}  // namespace

void bind_levels(nb::module_& m) {
  bind_phrases(m);
  m.def("parent_model", parent_model, "model"_a, Release());
  m.def(
      "sum_by_parent",
      [](const Model& model, const Rows<double>& shares) {
        return to_numpy(sum_by_parent(model, to_table(shares)));
      },
      "model"_a, "shares"_a);
  m.def("sum_unbiased_by_parent", nb::overload_cast<const Model&, UnbiasedShares>(sum_by_parent),
        "model"_a, "shares"_a, Release());
  m.def("split", split, "model"_a, "id"_a, "corpus"_a, "parts"_a, "workers"_a, "storage"_a,
        Release());
  m.def(
      "best_examples",
      [](const TextCorpus& documents, const Vector<double>& shares, double least_share,
         std::size_t most) {
        return best_examples(documents.counts, {shares.data(), shares.size()}, least_share, most);
      },
      "documents"_a, "shares"_a, "least_share"_a, "most"_a, Release());
  m.attr("CHOOSE_PARENTS") = FitOptions::kChooseParents;
}

}  // namespace killick::python
