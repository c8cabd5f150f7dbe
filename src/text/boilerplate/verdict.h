// Tells boilerplate from a formula that carries its documents' subject.
//
// "To amend the Internal Revenue Code" opens many bills, but it is not boilerplate: the rest of
// those bills speak of tax. So a passage's holders are compared with the other documents. A word is
// a *marker* if it is in a share p of the holders, outside the passage, and in a share q of the
// others, where a G-test finds that p > q. A word that follows a header more often than it starts
// other documents is one too, and likewise before a footer: the passage is then part of a sentence.
//
// The longer a passage is, the less likely it is that people wrote it alike by themselves, so the
// p − q that is tolerated grows with its length. A long passage at an edge needs no test, since the
// footer of one mailing list among several does go with a subject.
//
// Besides, a passage must be an addition to its documents. Either they have words of their own, or
// they are longer than the others by about its length. Otherwise it may be all that they say.
#pragma once

#include <optional>

#include "text/boilerplate/pattern.h"

namespace killick::boilerplate {

class Judge {
 public:
  /// Make a new one whenever more of the text is taken.
  Judge(const SampleText& text, const WordCounts& counts, bool is_update)
      : text_(text), counts_(counts), is_update_(is_update) {}

  /// The pattern as boilerplate, if it is that.
  std::optional<Boilerplate> verdict(Pattern pattern);

  /// How many words it has looked at.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  struct Side;
  struct Holder;
  struct Shape {
    std::size_t words;
    bool at_edge;
    bool leads;  // Whether it is nearer the start.
    bool has_own_words;
  };
  struct Document {
    std::size_t left = 0;  // Words that are not taken.
    std::size_t own = 0;
    Code first = kEnd;  // Of those that are left.
    Code last = kStart;
  };

  const std::vector<Document>& documents();
  Side side_from(Place place, bool forwards);
  std::vector<Holder> holders_of(const Pattern& pattern);
  void trim_usual_endings(Pattern& pattern);
  [[nodiscard]] bool heads_pages(const Pattern& pattern) const;
  [[nodiscard]] bool may_be_tag_line(const Pattern& pattern) const;
  bool lengthens(std::span<const Holder> holders, std::size_t words);
  static bool is_at_edge(std::span<const Holder> holders, std::size_t words);
  bool is_independent(std::span<const Holder> holders, const Shape& shape);
  double word_marker(std::span<const Holder> holders, bool own_only);
  double neighbour_marker(std::span<const Holder> holders, bool after);

  const SampleText& text_;
  const WordCounts& counts_;
  bool is_update_;
  std::vector<Document> documents_;  // Made at first use.
  std::size_t work_ = 0;
};

}  // namespace killick::boilerplate
