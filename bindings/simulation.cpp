#include <nanobind/nanobind.h>

#include "arrays.h"
#include "killick/killick.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

TextCorpus corpus_of(Counts counts) {
  TextCorpus corpus;
  corpus.blank.resize(counts.documents());
  corpus.counts = std::move(counts);
  return corpus;
}

}  // namespace

void bind_simulation(nb::module_& m) {
  m.def(
      "plant_topics",
      [](std::size_t topics, std::size_t words, double anchor_probability, double concentration,
         std::uint64_t seed) {
        return plant_topics({.topics = topics,
                             .words = words,
                             .anchor_probability = anchor_probability,
                             .concentration = concentration,
                             .seed = seed});
      },
      "topics"_a, "words"_a, "anchor_probability"_a, "concentration"_a, "seed"_a, Release());
  m.def("plant_hard_topics", plant_hard_topics, "topics"_a, "words"_a, "seed"_a, Release());

  nb::enum_<Proportions>(m, "Proportions")
      .value("sparse", Proportions::kSparse)
      .value("even", Proportions::kEven)
      .value("dirichlet", Proportions::kDirichlet)
      .value("prior", Proportions::kPrior)
      .value("single", Proportions::kSingle)
      .value("logistic-normal", Proportions::kLogisticNormal)
      .value("pachinko", Proportions::kPachinko);
  nb::class_<SimulateOptions>(m, "SimulateOptions")
      .def(nb::init<>())
      .def_rw("documents", &SimulateOptions::documents)
      .def_rw("length", &SimulateOptions::length)
      .def_rw("proportions", &SimulateOptions::proportions)
      .def_rw("topics_per_document", &SimulateOptions::topics_per_document)
      .def_rw("groups", &SimulateOptions::groups)
      .def_rw("correlation", &SimulateOptions::correlation)
      .def_rw("seed", &SimulateOptions::seed);
  m.def(
      "simulate",
      [](const Model& model, const SimulateOptions& options, Workers& workers) {
        Simulation result;
        {
          const nb::gil_scoped_release release;
          result = simulate(model, options, workers);
        }
        return nb::make_tuple(corpus_of(std::move(result.counts)), to_numpy(result.proportions));
      },
      "model"_a, "options"_a, "workers"_a);
  m.def(
      "draw_documents",
      [](const Model& model, const Rows<double>& proportions, std::size_t length,
         std::uint64_t seed, Workers& workers) {
        return corpus_of(draw_documents(model, to_table(proportions), length, seed, workers));
      },
      "model"_a, "proportions"_a, "length"_a, "seed"_a, "workers"_a, Release());
}

}  // namespace killick::python
