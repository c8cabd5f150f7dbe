// A passage that many documents repeat and that is no part of their subjects, as a model keeps it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace killick {

enum class BoilerplateKind : std::uint8_t {
  kHeader,
  kFooter,
  kPassage,     // Within documents.
  kPageHeader,  // Or a page's footer.
  kFormLetter,
  kPlaceholder  // A whole document that stands for a missing one.
};

/// Such as "footer" or "form letter".
std::string_view kind_name(BoilerplateKind kind);

/// A passage has fixed words, and may have slots between them for a name or a date. It is known by
/// the hashes of its shingles, which are its runs of four fixed words. So it cannot be read, though
/// someone who guesses its words can test the guess.
struct Boilerplate {
  BoilerplateKind kind = BoilerplateKind::kFooter;
  std::size_t words = 0;      // The fixed ones.
  std::size_t documents = 0;  // Of the fit and its updates, those that it was taken out of.

  /// Sorted. A placeholder has one hash, of all its words.
  std::vector<std::uint32_t> shingles;
  /// The most words that may stand between two shingles, or beyond the outermost.
  std::size_t reach = 0;
  /// Whether those words stay, because the documents have no others.
  bool keeps_slots = false;
  /// Where the passage goes on beyond its first or last shingle, a hash of that shingle together
  /// with the outermost word. Otherwise zero.
  std::uint32_t opening = 0;
  std::uint32_t closing = 0;

  /// Its first fixed words, to show to whoever gave the text. This is never saved.
  std::string quotation;
};

/// Adds the passages that are new, and the documents of those that are known.
void add_boilerplate(const std::vector<Boilerplate>& more, std::vector<Boilerplate>& known);

/// For each of one document's words, as its Language gives them, whether it lies in a passage.
std::vector<bool> words_in_boilerplate(const std::vector<Boilerplate>& passages,
                                       const std::vector<std::string>& words);

}  // namespace killick
