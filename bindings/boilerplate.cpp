// Boilerplate, and the steps of learning it on a cluster.
#include <nanobind/nanobind.h>

#include "callbacks.h"
#include "killick/boilerplate_sample.h"
#include "killick/text.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

// Something that is measured on each part of a corpus, and then added up.
template <class Sum>
void bind_sum(nb::module_& m, const char* name) {
  nb::class_<Sum>(m, name)
      .def(nb::init<>())
      .def("add", nb::overload_cast<const Sum&>(&Sum::add), "other"_a, Release())
      .def("__getstate__",
           [](const Sum& self) {
             const std::string bytes = self.to_bytes();
             return nb::make_tuple(nb::bytes(bytes.data(), bytes.size()));
           })
      .def("__setstate__", [](Sum* self, const nb::tuple& state) {
        const auto bytes = nb::cast<nb::bytes>(state[0]);
        new (self) Sum(Sum::from_bytes({bytes.c_str(), bytes.size()}));
      });
}

}  // namespace

void bind_boilerplate(nb::module_& m) {
  nb::class_<Boilerplate>(m, "Boilerplate")
      .def_prop_ro("kind", [](const Boilerplate& self) { return kind_name(self.kind); })
      .def_ro("words", &Boilerplate::words)
      .def_rw("documents", &Boilerplate::documents)
      .def_ro("quotation", &Boilerplate::quotation);
  bind_sum<DocumentCensus>(m, "DocumentCensus");
  bind_sum<DocumentSample>(m, "DocumentSample");
  m.def("learn_boilerplate", learn_boilerplate, "census"_a, "sample"_a, Release());
  m.def("words_in_boilerplate", words_in_boilerplate, "passages"_a, "words"_a);
}

}  // namespace killick::python
