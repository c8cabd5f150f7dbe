// What a model keeps in order to leave the same things out of new text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace killick {

/// What is taken out of a text before it is split into words, with a flag for each kind. A file
/// that was saved before a flag existed has it off, and so reads text as it always did.
struct Cleaning {
  bool addresses = false;     // E-mail addresses.
  bool markup = false;        // HTML with its entities, and Markdown.
  bool links = false;         // Web addresses, @handles and retweet marks.
  bool mail = false;          // Headers, quoted replies and signatures.
  bool chat = false;          // The time and the sender that start the lines of a log.
  bool broken_words = false;  // The hyphen and the line end within a word.
  bool boilerplate = false;   // Passages that many documents repeat.
  bool near_copies = false;   // In learning, all but one of the documents that hardly differ.
  bool spelling = false;      // Differences between the ways to write one word.

  /// That of new models and corpora.
  static constexpr Cleaning all() {
    return {.addresses = true,
            .markup = true,
            .links = true,
            .mail = true,
            .chat = true,
            .broken_words = true,
            .boilerplate = true,
            .near_copies = true,
            .spelling = true};
  }

  bool operator==(const Cleaning&) const = default;
};

/// XXH64 with seed 0. It stands for a word that must not be readable in a file. Someone who guesses
/// the word can still test the guess.
std::uint64_t word_hash(std::string_view word);

/// The words that a user asked to leave out. They are often names, so only their hashes are kept.
struct HiddenWords {
  /// Both are sorted, without repeats.
  std::vector<std::uint64_t> words;
  std::vector<std::uint64_t> stems;

  /// Of exactly these spellings. `hide_words` (language.h) also covers normal forms.
  static HiddenWords of(std::span<const std::string> words,
                        std::span<const std::string> stems = {});

  void add(const HiddenWords& others);
  void remove(const HiddenWords& others);

  [[nodiscard]] bool empty() const { return words.empty() && stems.empty(); }
  [[nodiscard]] bool has_word(std::string_view word) const;
  [[nodiscard]] bool has_stem(std::string_view stem) const;

  bool operator==(const HiddenWords&) const = default;
};

/// The function words of one language.
struct StopList {
  std::string language;
  std::vector<std::string> words;
  /// Those of the words that are also common in the corpus's other languages, as the German "war"
  /// is in English. They are no evidence of a document's language. Counting finds them.
  // NOLINTNEXTLINE(readability-redundant-member-init): callers may then leave it out unwarned.
  std::vector<std::string> ambiguous = {};
};

/// How many documents held each word that was too rare to enter during updates.
///
/// This is a Misra-Gries summary of the words' hashes: when it is over capacity, every count falls
/// by as much as makes room. So a count is never too high, and is too low by at most the sum of all
/// that was added, divided by the capacity.
struct RareWords {
  /// It adds at most 0.8 MB to a model.
  static constexpr std::size_t kCapacity = 65'536;

  std::vector<std::uint64_t> hashes;  // Sorted.
  std::vector<std::uint32_t> documents;

  using Sighting = std::pair<std::uint64_t, std::uint32_t>;  // A hash and its documents.

  [[nodiscard]] std::uint32_t documents_with(std::uint64_t hash) const;

  /// With the sightings added, and without the words whose hashes are `known`.
  [[nodiscard]] RareWords after(std::span<const Sighting> sightings,
                                std::span<const std::uint64_t> known) const;
};

}  // namespace killick
