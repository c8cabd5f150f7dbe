// Chooses the rules for spelling and the splitters that a text's languages need.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "killick/language.h"

namespace killick {

/// The names of the splitters that the libraries now have for these languages.
std::vector<WordSplitter> splitters_for(std::span<const std::string> languages,
                                        const LanguageLibraries& libraries);

/// Whether any of the languages has rules for spelling beyond those that all text gets.
bool has_own_spelling(std::span<const std::string> languages);

/// Adds each word as the rules that all text gets spell it.
void add_respellings(std::vector<std::string>& words);

}  // namespace killick
