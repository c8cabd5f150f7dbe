// Finding paragraphs (killick/paragraphs.h), in text that Python has encoded.
#include "killick/paragraphs.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include "parts.h"

namespace killick::python {

namespace nb = nanobind;

void bind_paragraphs(nb::module_& m) {
  using namespace nb::literals;
  m.def(
      "paragraphs_of",
      [](const nb::bytes& text) {
        std::vector<nb::bytes> parts;
        for (const auto part : paragraphs_of({text.c_str(), text.size()})) {
          parts.emplace_back(part.data(), part.size());
        }
        return parts;
      },
      "text"_a);
  m.def(
      "is_wrapped_prose",
      [](const nb::bytes& text) { return is_wrapped_prose({text.c_str(), text.size()}); },
      "text"_a);
}

}  // namespace killick::python
