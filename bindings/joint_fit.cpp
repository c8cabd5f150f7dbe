// The steps of a fit with embeddings over a cluster (killick/joint_fit.h).
#include "killick/joint_fit.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "arrays.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

// The identities and the preferences.
nb::tuple keys_of(const TextCorpus& documents, const Embeddings& embeddings) {
  std::vector<std::int64_t> identities;
  std::vector<std::int64_t> preferences;
  for (const EmbeddedKey& key : embedded_keys(documents.counts, embeddings)) {
    identities.push_back(key.identity);
    preferences.push_back(key.preference);
  }
  return nb::make_tuple(to_numpy(std::move(identities)), to_numpy(std::move(preferences)));
}

TextCorpus count_jointly(const Landmarks& landmarks, const TextCorpus& documents,
                         const Embeddings& embeddings) {
  Workers alone(1);
  TextCorpus both;
  both.counts = joint_counts(landmarks, documents.counts, embeddings, alone);
  return both;
}

}  // namespace

void bind_joint_fit(nb::module_& m) {
  m.def("embedded_keys", keys_of, "documents"_a, "embeddings"_a);
  m.def("landmark_sample_size", landmark_sample_size, "dimensions"_a, "documents"_a, "entries"_a);
  nb::class_<Landmarks>(m, "Landmarks")
      .def("joint_counts", count_jointly, "documents"_a, "embeddings"_a, Release())
      .def_prop_ro("size", &Landmarks::size)
      .def("__getstate__",
           [](const Landmarks& self) {
             const std::string bytes = self.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Landmarks* self, const nb::bytes& bytes) {
        new (self) Landmarks(Landmarks::from_bytes({bytes.c_str(), bytes.size()}));
      });
  nb::class_<JointFit>(m, "JointFit")
      .def(
          "__init__",
          [](JointFit* self, const StoredCorpus& words, const TextCorpus& sample,
             const Embeddings& embeddings, double embedded_share, const FitOptions& options,
             Workers& workers) {
            new (self) JointFit(words, sample.counts, embeddings, embedded_share, options, workers);
          },
          "words"_a, "sample"_a, "embeddings"_a, "embedded_share"_a, "options"_a, "workers"_a,
          nb::keep_alive<1, 2>(), Release())
      .def("landmarks", &JointFit::landmarks)
      .def("warning", &JointFit::warning)
      .def("words", &JointFit::words)
      .def("options", &JointFit::options)
      .def(
          "separate",
          [](const JointFit& self, const Model& joint, std::size_t blank, std::size_t copies,
             std::size_t near_copies, const PhraseSample* phrases, Workers& workers) {
            return self.separate(joint,
                                 {.blank = blank, .copies = copies, .near_copies = near_copies},
                                 phrases != nullptr ? *phrases : PhraseSample(), workers);
          },
          "joint"_a, "blank"_a, "copies"_a, "near_copies"_a, "phrases"_a.none(), "workers"_a,
          Release());
}

}  // namespace killick::python
