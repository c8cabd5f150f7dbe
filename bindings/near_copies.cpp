// Near copies (killick/near_copies.h) among examples. A cluster's steps are in cluster.cpp.
#include "killick/near_copies.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include "killick/text.h"
#include "parts.h"

namespace killick::python {

void bind_near_copies(nanobind::module_& m) {
  using namespace nanobind::literals;
  m.def("merges_near_copies", merges_near_copies, "analyzer"_a);
  m.def(
      "first_distinct_rows",
      [](const TextCorpus& documents, std::size_t most) {
        return first_distinct_rows(documents.counts, most);
      },
      "documents"_a, "most"_a);
}

}  // namespace killick::python
