// The places where the library calls back into Python. All are entered without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "killick/text.h"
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

/// No stemmer if `stem` is None.
inline Stemmer stemmer_of(nb::handle stem) {
  if (stem.is_none()) return {};
  return [stem](std::span<const std::string_view> words) {
    const nb::gil_scoped_acquire gil;
    return nb::cast<std::vector<std::string>>(stem(std::vector(words.begin(), words.end())));
  };
}

/// The plain rules, after Python's Unicode libraries have normalised the pieces that are not ASCII.
class UnicodeLanguage : public PlainLanguage {
 public:
  explicit UnicodeLanguage(nb::handle normalise) : normalise_(normalise) {}

  [[nodiscard]] std::string name() const override { return std::string(TextSettings::kUnicode); }

  [[nodiscard]] std::vector<std::string> words(
      std::span<const std::string_view> pieces) const override {
    const auto needs_unicode = [](std::string_view piece) {
      return std::ranges::any_of(piece, [](unsigned char byte) { return byte >= 0x80; });
    };
    std::vector<std::string_view> asked;
    std::ranges::copy_if(pieces, std::back_inserter(asked), needs_unicode);
    std::vector<std::string> answers;
    if (!asked.empty()) {
      const nb::gil_scoped_acquire gil;
      answers = nb::cast<std::vector<std::string>>(normalise_(asked));
    }
    std::vector<std::string_view> normalised(pieces.begin(), pieces.end());
    std::size_t next = 0;
    for (auto& piece : normalised) {
      if (needs_unicode(piece)) piece = answers.at(next++);
    }
    return PlainLanguage::words(normalised);
  }

 private:
  nb::handle normalise_;
};

/// A model that was fitted from C++ keeps to the plain rules.
inline std::unique_ptr<Language> language_for(const TextSettings& settings, nb::handle normalise) {
  auto plain = std::make_unique<PlainLanguage>();
  if (settings.language == plain->name()) return plain;
  return std::make_unique<UnicodeLanguage>(normalise);
}

}  // namespace killick::python
