#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "killick/killick.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

void bind_inverse(nb::module_& m) {
  nb::class_<InverseOptions>(m, "InverseOptions")
      .def(nb::init<>())
      .def_rw("delta", &InverseOptions::delta)
      .def_rw("tolerance", &InverseOptions::tolerance)
      .def_rw("max_iterations", &InverseOptions::max_iterations);
  nb::class_<Inverse>(m, "Inverse")
      .def("matrix", [](const Inverse& self) { return to_numpy(self.matrix.transposed()); })
      .def("witnesses", [](const Inverse& self) { return to_numpy(self.witnesses); })
      .def("meets", &Inverse::meets, "options"_a)
      .def_ro("lower", &Inverse::lower)
      .def_ro("upper", &Inverse::upper)
      .def_ro("delta", &Inverse::delta)
      .def_ro("bias", &Inverse::bias)
      .def_ro("converged", &Inverse::converged);
  m.def("invert", invert, "model"_a, "options"_a, "workers"_a, Release());
}

void bind_options(nb::module_& m) {
  nb::enum_<Method> methods(m, "Method");
  for (const MethodSteps& steps : kMethods) methods.value(steps.name, steps.method);
  m.def(
      "method_takes",
      [](Method method, std::string_view option) { return steps_of(method).takes(option); },
      "method"_a, "option"_a);
  nb::enum_<Threshold>(m, "Threshold")
      .value("practical", Threshold::kPractical)
      .value("theorem", Threshold::kTheorem)
      .value("none", Threshold::kNone);
  nb::enum_<Bound>(m, "Bound").value("repeats", Bound::kRepeats).value("theorem", Bound::kTheorem);
  nb::class_<InferOptions>(m, "InferOptions")
      .def(nb::init<>())
      .def("needs_inverse", &InferOptions::needs_inverse)
      .def("takes_embeddings", &InferOptions::takes_embeddings)
      .def("check_given", &InferOptions::check_given, "names"_a)
      .def_rw("method", &InferOptions::method)
      .def_rw("threshold", &InferOptions::threshold)
      .def_rw("top", &InferOptions::top)
      .def_rw("normalise", &InferOptions::normalise)
      .def_rw("tolerance", &InferOptions::tolerance)
      .def_rw("max_iterations", &InferOptions::max_iterations)
      .def_rw("inverse", &InferOptions::inverse)
      .def_rw("seed", &InferOptions::seed)
      .def_rw("burn_in", &InferOptions::burn_in)
      .def_rw("samples", &InferOptions::samples)
      .def_rw("confidence", &InferOptions::confidence)
      .def_rw("bound", &InferOptions::bound)
      .def_rw("standard_errors", &InferOptions::standard_errors);
}

void bind_inferrer(nb::module_& m) {
  nb::class_<Inference>(m, "Inference")
      .def("proportions", [](const Inference& self) { return to_numpy(self.proportions); })
      .def("low", [](const Inference& self) { return to_numpy(self.low); })
      .def("high", [](const Inference& self) { return to_numpy(self.high); })
      .def("standard_errors", [](const Inference& self) { return to_numpy(self.standard_errors); })
      .def("tokens", [](const Inference& self) { return to_numpy(self.tokens); })
      .def("dropped", [](const Inference& self) { return to_numpy(self.dropped); })
      .def("converged", [](const Inference& self) { return to_numpy(self.converged); })
      .def("misfit", [](const Inference& self) { return to_numpy(self.misfit); })
      .def_ro("weighted", &Inference::weighted)
      .def("status", [](const Inference& self) {
        std::vector<std::string_view> names(self.status.size());
        std::ranges::transform(self.status, names.begin(), [](Status s) { return status_name(s); });
        return names;
      });
  nb::class_<Inferrer>(m, "Inferrer")
      .def(nb::init<const Model&, const InferOptions&, Workers&, const Inverse*>(), "model"_a,
           "options"_a, "workers"_a, "inverse"_a.none(), nb::keep_alive<1, 2>(),
           nb::keep_alive<1, 5>(), Release())
      .def("infer", nb::overload_cast<const TextCorpus&, Workers&>(&Inferrer::infer, nb::const_),
           "corpus"_a, "workers"_a, Release());
}

// Each is one call where the general way takes several, which matters for one text at a time.
void bind_shortcuts(nb::module_& m) {
  m.def(
      "count_texts",
      [](const Vectorizer& vectorizer, const std::vector<std::string_view>& texts,
         Workers& workers) {
        TextCounter counter(workers, {}, vectorizer.analyzer().cleaning);
        counter.add(texts);
        return counter.count_known(vectorizer);
      },
      "vectorizer"_a, "texts"_a, "workers"_a, Release());
  m.def(
      "proportions",
      [](const Model& model, const TextCorpus& corpus, Workers& workers) {
        Inference found;
        {
          const nb::gil_scoped_release released;
          found = infer(model, corpus, workers);
        }
        return to_numpy(found.proportions);
      },
      "model"_a, "corpus"_a, "workers"_a);
}

void bind_diagnose(nb::module_& m) {
  nb::class_<Confusion>(m, "Confusion")
      .def_ro("topic", &Confusion::topic)
      .def_ro("weight", &Confusion::weight);
  nb::class_<Conditioning>(m, "Conditioning")
      .def_ro("kappa", &Conditioning::kappa)
      .def_ro("restricted_kappa", &Conditioning::restricted_kappa)
      .def_ro("confusions", &Conditioning::confusions)
      .def_ro("guaranteed_words", &Conditioning::guaranteed_words)
      .def_ro("typical_words", &Conditioning::typical_words);
  m.def(
      "diagnose",
      [](const Model& model, const Inverse& inverse, double accuracy, double confidence,
         std::size_t topics_per_document, Workers& workers) {
        return diagnose(model, inverse,
                        {.accuracy = accuracy,
                         .confidence = confidence,
                         .topics_per_document = topics_per_document},
                        workers);
      },
      "model"_a, "inverse"_a, "accuracy"_a, "confidence"_a, "topics_per_document"_a, "workers"_a,
      Release());
}

}  // namespace

void bind_inference(nb::module_& m) {
  m.attr("LEAST_PRIOR") = Model::kLeastPrior;
  bind_inverse(m);
  bind_options(m);
  bind_inferrer(m);
  bind_shortcuts(m);
  bind_diagnose(m);
}

}  // namespace killick::python
