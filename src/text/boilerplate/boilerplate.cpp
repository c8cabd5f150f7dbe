#include "killick/boilerplate.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "text/boilerplate/matcher.h"

namespace killick {

std::string_view kind_name(BoilerplateKind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"header",      "footer",      "passage",
                                                      "page header", "form letter", "placeholder"};
  return kNames.at(static_cast<std::size_t>(kind));
}

void add_boilerplate(const std::vector<Boilerplate>& more, std::vector<Boilerplate>& known) {
  for (const Boilerplate& passage : more) {
    const auto same = std::ranges::find(known, passage.shingles, &Boilerplate::shingles);
    if (same == known.end()) {
      known.push_back(passage);
    } else {
      same->documents += passage.documents;
    }
  }
}

std::vector<bool> words_in_boilerplate(const std::vector<Boilerplate>& passages,
                                       const std::vector<std::string>& words) {
  std::vector<boilerplate::Code> document{boilerplate::kStart};
  for (const auto& word : words) document.push_back(boilerplate::code_of(word));
  document.push_back(boilerplate::kEnd);
  std::vector<std::uint8_t> taken(document.size());
  std::ignore = boilerplate::Matcher(passages).mark(document, taken);
  return {taken.begin() + 1, taken.end() - 1};
}

}  // namespace killick
