#include "killick/markers.h"

#include <nanobind/nanobind.h>

#include "arrays.h"
#include "parts.h"

namespace killick::python {

using namespace nb::literals;

void bind_markers(nb::module_& m) {
  m.def(
      "find_markers",
      [](const Model& model, const StoredCorpus& corpus, double confidence, Workers& workers) {
        Markers found;
        {
          const nb::gil_scoped_release released;
          found = find_markers(model, corpus.counts, confidence, workers);
        }
        nb::dict figures;
        const auto add = [&](const char* name, std::vector<double>& values) {
          figures[name] = adopt(std::move(values), {found.columns.size(), model.topic_count()});
        };
        add("log_ratio", found.log_ratio);
        add("low", found.low);
        add("high", found.high);
        add("p", found.p);
        add("q", found.q);
        std::vector<std::int64_t> columns(found.columns.begin(), found.columns.end());
        return nb::make_tuple(found.documents, to_numpy(std::move(columns)), figures);
      },
      "model"_a, "corpus"_a, "confidence"_a, "workers"_a,
      "The number of documents, the tested columns, and an array of columns x topics by name.");
}

}  // namespace killick::python
