// The places where the library calls back into Python. All are entered without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "killick/language.h"
#include "killick/workers.h"

namespace killick::python {

namespace nb = nanobind;

/// Raises KeyboardInterrupt after Ctrl-C, and passes progress on unless `listener` is None.
inline ProgressCallback interruptible(nb::object listener) {
  return [listener = std::move(listener)](std::string_view stage, double fraction) {
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!listener.is_none()) listener(stage, fraction);
  };
}

/// Calls a function of the module that holds Python's language libraries. It is found by its name,
/// so that C++ keeps no reference that would need the GIL to be copied or released.
template <class Result = std::vector<std::string>, class... Arguments>
Result call_library(const char* function, const Arguments&... arguments) {
  const nb::gil_scoped_acquire gil;
  const nb::module_ libraries = nb::module_::import_("killick._text.libraries");
  return nb::cast<Result>(libraries.attr(function)(arguments...));
}

inline LanguageLibraries python_libraries() {
  using Words = std::span<const std::string_view>;
  LanguageLibraries libraries;
  libraries.language = [](int version) {
    return std::make_shared<UnicodeLanguage>([version](Words pieces) {
      return call_library("normalise", std::vector(pieces.begin(), pieces.end()), version);
    });
  };
  libraries.stemmer = [](const std::string& language) {
    return [language](Words words) {
      return call_library("stem", std::vector(words.begin(), words.end()), language);
    };
  };
  libraries.stop_list = [](const std::string& language) {
    return call_library("stop_list", language);
  };
  libraries.splitter_name = [](const std::string& language) {
    return call_library<std::string>("splitter_name", language);
  };
  libraries.splitter = [](const WordSplitter& splitter) {
    return std::make_shared<UnicodeLanguage>([name = splitter.name](Words pieces) {
      return call_library("split", std::vector(pieces.begin(), pieces.end()), name);
    });
  };
  return libraries;
}

}  // namespace killick::python
