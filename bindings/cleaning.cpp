// What is taken out of a text before it is counted.
#include "killick/cleaning.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>

#include "arrays.h"
#include "callbacks.h"
#include "killick/analyzer.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

// Python counts characters, and the core counts bytes.
std::vector<std::size_t> origins_in_characters(const CleanedText& cleaned, std::string_view text) {
  std::vector<std::size_t> origins;
  std::size_t byte = 0;
  std::size_t characters = 0;
  for (std::size_t i = 0; i < cleaned.origins.size(); ++i) {
    if (i < cleaned.text.size() && !starts_character(cleaned.text[i])) continue;
    for (; byte < cleaned.origins[i]; ++byte) characters += starts_character(text[byte]) ? 1 : 0;
    origins.push_back(characters);
  }
  return origins;
}

}  // namespace

void bind_cleaning(nb::module_& m) {
  nb::class_<Cleaning>(m, "Cleaning")
      .def(nb::init<>())
      .def_static("all", &Cleaning::all)
      .def_ro("boilerplate", &Cleaning::boilerplate)
      .def_ro("near_copies", &Cleaning::near_copies)
      .def("__getstate__",
           [](const Cleaning& self) {
             Analyzer holder;
             holder.cleaning = self;
             return holder.to_json();
           })
      .def("__setstate__", [](Cleaning* self, std::string_view json) {
        new (self) Cleaning(Analyzer::from_json(json).cleaning);
      });
  m.def(
      "clean_text",
      [](std::string_view text, const Cleaning& cleaning) {
        return clean_text(text, cleaning).text;
      },
      "text"_a, "cleaning"_a);
  m.def(
      "clean_text_with_origins",
      [](std::string_view text, const Cleaning& cleaning) {
        CleanedText cleaned = clean_text(text, cleaning);
        auto origins = origins_in_characters(cleaned, text);
        return std::pair(std::move(cleaned.text), std::move(origins));
      },
      "text"_a, "cleaning"_a,
      "The cleaned text, and the place in `text` of each of its characters and of its end.");
}

}  // namespace killick::python
