// The options of a fit, to and from a dict of keywords.
#include "killick/options.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "killick/error.h"
#include "parts.h"

namespace killick::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Keywords = nb::typed<nb::dict, nb::str, nb::any>;

std::string text_of(nb::handle object) { return nb::str(object).c_str(); }

// NumPy's scalars count as numbers. Anything else becomes its text, which the library refuses by
// name if it wanted a number.
OptionValue value_of(nb::handle object) {
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (nb::isinstance<nb::str>(object)) return text_of(object);
  if (std::int64_t whole = 0; nb::try_cast(object, whole, /*convert=*/false)) return whole;
  if (double real = 0; nb::try_cast(object, real)) return real;
  return text_of(object);
}

void set_tuning(nb::handle changes, FitOptions& options) {
  if (changes.is_none()) return;
  if (!nb::hasattr(changes, "items")) throw invalid_option("tuning", "a dict of names and numbers");
  for (const nb::handle item : changes.attr("items")()) {
    options.set_tuning(text_of(item[0]), value_of(item[1]));
  }
}

FitOptions options_from(const Keywords& keywords) {
  FitOptions options;
  for (const auto& [key, value] : keywords) {
    const std::string name = text_of(key);
    if (name == "tuning") {
      set_tuning(value, options);
    } else {
      options.set(name, value_of(value));
    }
  }
  options.check();
  return options;
}

// The numbers of topics and parents are left out, since Python may leave them open until it counts.
// Of the tuning, only what differs from the defaults is given.
Keywords keywords_of(const FitOptions& options) {
  nb::dict keywords;
  for (const auto& [name, value] : options.values()) {
    if (name != "topics" && name != "parents") keywords[name.c_str()] = value;
  }
  const NamedValues defaults = FitOptions().tuning_values();
  const NamedValues values = options.tuning_values();
  nb::dict changes;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != defaults[i]) changes[values[i].first.c_str()] = values[i].second;
  }
  keywords["tuning"] = nb::none();
  if (!changes.empty()) keywords["tuning"] = changes;
  return nb::borrow<Keywords>(keywords);
}

std::vector<std::pair<std::string, std::vector<std::string>>> themes_of(const FitOptions& options) {
  std::vector<std::pair<std::string, std::vector<std::string>>> themes;
  themes.reserve(options.themes.size());
  for (const Theme& theme : options.themes) themes.emplace_back(theme.name, theme.words);
  return themes;
}

}  // namespace

void bind_fit_options(nb::module_& m) {
  nb::class_<FitOptions>(m, "FitOptions")
      .def(
          "__init__",
          [](FitOptions* self, const Keywords& keywords) {
            new (self) FitOptions(options_from(keywords));
          },
          "keywords"_a)
      .def("keywords", keywords_of)
      .def_prop_rw(
          "topics", [](const FitOptions& self) { return self.topics; },
          [](FitOptions& self, nb::handle topics) { self.set("topics", value_of(topics)); },
          nb::for_setter(nb::arg("topics").none()))
      .def_rw("parents", &FitOptions::parents)
      .def_prop_ro("themes", themes_of)
      .def(
          "add_theme",
          [](FitOptions& self, std::string name, std::vector<std::string> words) {
            self.themes.push_back({.name = std::move(name), .words = std::move(words)});
          },
          "name"_a, "words"_a)
      .def_rw("storage", &FitOptions::storage)
      .def_rw("checkpoints", &FitOptions::checkpoints)
      .def_rw("save_every_pass", &FitOptions::save_every_pass)
      .def_rw("keep_checkpoints", &FitOptions::keep_checkpoints);
  m.attr("DEFAULT_OPTIONS") = keywords_of(FitOptions());
}

}  // namespace killick::python
