#include "killick/paragraphs.h"

#include <algorithm>
#include <span>
#include <utility>

#include "killick/cleaning.h"
#include "text/text_lines.h"

namespace killick {
namespace {

using Lines = std::span<const TextLine>;

// Columns. Newspapers wrap at about the first, and hardly any page or editor beyond the second.
constexpr std::size_t kNarrowestMargin = 25;
constexpr std::size_t kWidestMargin = 200;
// A line is full from this share of the margin on, which allows for proportional type.
constexpr double kFullLine = 0.6;
// And from this multiple of it on, the line was not wrapped at all.
constexpr double kOverlongLine = 1.5;
// The share of all lines that must be full and stop in mid-sentence. Short paragraphs have about a
// half, and text with a paragraph on each line has next to none.
constexpr double kWrappedLines = 0.3;
// Sentences that each have a line are gathered up to this many columns, or about 70 words.
constexpr std::size_t kGatheredWidth = 400;
// Past this, a paragraph whose end cannot be seen ends at the next line that ends a sentence.
constexpr std::size_t kLongParagraph = 3000;

double ratio(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
}

std::size_t quantile(std::vector<std::size_t> values, double share) {
  if (values.empty()) return 0;
  const auto place = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, values.begin() + place);
  return values[place];
}

// How wide the line would be with the next one's first word.
std::size_t reach_of(const TextLine& first, const TextLine& second) {
  return first.width + (second.start == Letter::kUnspaced ? 0 : 1) + second.first_word;
}

bool ends_in_broken_word(const TextLine& line) {
  const Character last = Character::last_of(line.text);
  const auto rest = line.text.substr(0, line.text.size() - last.bytes);
  return (last.code == '-' || last.code == U'\u00ad') &&
         Character::last_of(rest).letter() != Letter::kNone;
}

std::size_t margin_of(Lines lines) {
  std::vector<std::size_t> widths;
  for (const TextLine& line : lines) {
    if (!line.ends_clause && line.width >= kNarrowestMargin) widths.push_back(line.width);
  }
  // Scanned text has a few lines that ran together.
  const std::size_t usual = quantile(widths, 0.5);
  std::erase_if(widths, [&](std::size_t width) { return ratio(width, usual) > kOverlongLine; });
  constexpr double kMarginQuantile = 0.85;
  return quantile(widths, kMarginQuantile);
}

// What the lines that stop in mid-sentence show about the wrapping.
struct Wrapping {
  explicit Wrapping(Lines lines);

  [[nodiscard]] bool is_full(const TextLine& line) const {
    return ratio(line.width, margin) >= kFullLine;
  }

  std::size_t margin = 0;
  std::size_t room = 0;             // A word that would end before this column is seldom put off.
  std::size_t spacing = 0;          // The blank lines within a paragraph.
  std::size_t running = 0;          // The full lines that stop in mid-sentence.
  std::size_t before_small = 0;     // Of those, the ones that a small letter follows,
  std::size_t before_caseless = 0;  // and a letter that has no case.
  std::size_t inner_sentence_ends = 0;
  std::size_t final_sentence_ends = 0;
  bool is_exact = false;  // Whether a word is put off only if it would pass the margin.
  bool is_wrapped = false;
};

Wrapping::Wrapping(Lines lines) : margin(margin_of(lines)) {
  for (const TextLine& line : lines) {
    inner_sentence_ends += line.inner_sentence_ends;
    if (line.ends_sentence) ++final_sentence_ends;
  }
  if (margin == 0 || margin > kWidestMargin) return;
  std::vector<std::size_t> reaches;
  std::vector<std::size_t> blanks;
  std::size_t widest = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const TextLine& line = lines[i - 1];
    const TextLine& next = lines[i];
    if (line.ends_clause || !is_full(line) || next.starts_item) continue;
    ++running;
    if (ratio(line.width, margin) <= kOverlongLine) widest = std::max(widest, line.width);
    blanks.push_back(next.blanks_before);
    if (next.start == Letter::kSmall) ++before_small;
    if (next.start == Letter::kCaseless || next.start == Letter::kUnspaced) ++before_caseless;
    if (next.start != Letter::kCapital) reaches.push_back(reach_of(line, next));
  }
  constexpr double kRoomQuantile = 0.05;
  constexpr double kSpacingQuantile = 0.3;
  constexpr double kReachQuantile = 0.15;
  constexpr double kExactReach = 0.97;
  room = std::min(quantile(reaches, kRoomQuantile), widest + 1);
  spacing = quantile(blanks, kSpacingQuantile);
  is_exact = ratio(quantile(reaches, kReachQuantile), widest) >= kExactReach;
  // A list of titles or messages has lines without an end too, but has hardly any sentences.
  constexpr std::size_t kLinesThatShowAMargin = 8;
  constexpr double kLeastSentenceEnds = 0.08;
  constexpr double kLeastContinuedLines = 0.3;
  const bool has_sentences =
      ratio(inner_sentence_ends + final_sentence_ends, lines.size()) >= kLeastSentenceEnds;
  const bool is_prose = has_sentences && (before_small >= before_caseless || is_exact ||
                                          inner_sentence_ends > final_sentence_ends);
  is_wrapped = ratio(running, lines.size()) >= kWrappedLines &&
               ratio(before_small + before_caseless, running) >= kLeastContinuedLines &&
               (is_prose || (is_exact && spacing == 0 && running >= kLinesThatShowAMargin));
}

// Says of each line whether it starts a paragraph.
class Layout {
 public:
  explicit Layout(Lines lines) : lines_(lines), wrapping_(lines), starts_(lines.size()) {
    if (wrapping_.is_wrapped) {
      mark_wrapped();
    } else {
      mark_unwrapped();
    }
  }

  [[nodiscard]] bool starts_paragraph(std::size_t i) const { return starts_[i]; }

 private:
  // Whether a line goes on with the sentence before it, whatever lies between them.
  [[nodiscard]] bool continues(std::size_t i) const {
    const TextLine& before = lines_[i - 1];
    const TextLine& line = lines_[i];
    if (before.ends_clause || line.starts_item) return false;
    if (ends_in_broken_word(before) && line.blanks_before == 0) return true;
    const bool is_long =
        wrapping_.is_wrapped ? wrapping_.is_full(before) : before.width > wrapping_.margin / 2;
    if (line.starts_page) return is_long || line.start == Letter::kSmall;
    return line.start == Letter::kSmall && before.width >= kNarrowestMargin;
  }

  // Whether the shape of the lines shows a new paragraph where no blank line does.
  [[nodiscard]] bool looks_new(std::size_t i) const {
    const TextLine& before = lines_[i - 1];
    const TextLine& line = lines_[i];
    const double filled = ratio(reach_of(before, line), wrapping_.room);
    if (line.starts_item) return before.ends_clause || before.starts_item || filled < kFullLine;
    if (line.start == Letter::kSmall && !before.ends_sentence) return false;
    const bool stands_out = i + 1 == lines_.size() || line.indent > lines_[i + 1].indent;
    if (line.indent > before.indent && !before.starts_item &&
        (before.ends_sentence || stands_out)) {
      return true;
    }
    if (before.ends_sentence)
      return filled < 1 || ratio(before.width, wrapping_.margin) > 2 * kOverlongLine;
    if (before.ends_clause || before.text.ends_with(',')) return false;
    // A heading, or a paragraph that lacks its full stop.
    constexpr double kRegularRoom = 0.9;
    constexpr double kFullExactLine = 0.9;
    const bool is_regular = ratio(wrapping_.room, wrapping_.margin) >= kRegularRoom;
    const bool alone = i == 1 || starts_[i - 1];
    return (alone || is_regular) && filled < (wrapping_.is_exact ? kFullExactLine : kFullLine);
  }

  void mark_wrapped() {
    std::vector<bool> spaced(lines_.size());
    std::size_t unspaced = 0;
    std::size_t width = 0;
    for (std::size_t i = 1; i < lines_.size(); ++i) {
      const TextLine& line = lines_[i];
      width += lines_[i - 1].width;
      if (continues(i)) continue;
      spaced[i] = line.blanks_before > wrapping_.spacing && !line.starts_page;
      const bool overdue = width > kLongParagraph && lines_[i - 1].ends_sentence;
      starts_[i] = spaced[i] || overdue || looks_new(i);
      if (starts_[i]) width = 0;
      if (starts_[i] && !spaced[i] && !line.starts_page) ++unspaced;
    }
    // Where blank lines mark most paragraphs, the other short lines are lists, verse or addresses.
    if (std::cmp_less(std::ranges::count(spaced, true), unspaced)) return;
    for (std::size_t i = 1; i < lines_.size(); ++i) {
      starts_[i] = spaced[i] || (starts_[i] && lines_[i].starts_page);
    }
  }

  [[nodiscard]] bool has_a_sentence_on_each_line() const {
    constexpr std::size_t kLeastLines = 12;
    const auto is_sentence = [](const TextLine& line) {
      return line.ends_clause && line.inner_sentence_ends == 0 && !line.starts_item;
    };
    const auto is_short = [](const TextLine& line) { return line.width <= kWidestMargin; };
    constexpr double kLeastSentenceLines = 0.8;
    constexpr double kLeastShortLines = 0.5;
    return lines_.size() >= kLeastLines &&
           ratio(std::ranges::count_if(lines_, is_sentence), lines_.size()) >=
               kLeastSentenceLines &&
           ratio(std::ranges::count_if(lines_, is_short), lines_.size()) >= kLeastShortLines;
  }

  void mark_unwrapped() {
    const auto is_spaced = [](const TextLine& line) {
      return line.blanks_before > 0 && !line.starts_page;
    };
    constexpr double kLeastEndedLines = 0.5;
    const bool punctuated = ratio(wrapping_.final_sentence_ends, lines_.size()) >= kLeastEndedLines;
    const bool by_sentence = has_a_sentence_on_each_line();
    const auto blanks =
        static_cast<std::size_t>(std::ranges::count_if(lines_.subspan(1), is_spaced));
    // One blank line under a title does not make a single paragraph of all that follows.
    constexpr std::size_t kMostLinesOfBlock = 25;
    const bool by_blanks = blanks > 0 && lines_.size() <= kMostLinesOfBlock * (blanks + 1) &&
                           (by_sentence || !has_a_paragraph_on_most_lines(blanks));
    std::size_t width = 0;
    for (std::size_t i = 1; i < lines_.size(); ++i) {
      const TextLine& before = lines_[i - 1];
      const TextLine& line = lines_[i];
      width += before.width;
      if ((punctuated || ends_in_broken_word(before)) && continues(i)) continue;
      if (by_blanks || is_spaced(line)) {
        starts_[i] = line.blanks_before > 0 || line.starts_page;
      } else {
        starts_[i] = !by_sentence || line.starts_item || width >= kGatheredWidth;
      }
      if (starts_[i]) width = 0;
    }
  }

  // Whether more whole paragraphs follow one another directly than after a blank line.
  [[nodiscard]] bool has_a_paragraph_on_most_lines(std::size_t blanks) const {
    std::size_t unspaced = 0;
    for (std::size_t i = 1; i < lines_.size(); ++i) {
      if (lines_[i].blanks_before == 0 && lines_[i - 1].width > kWidestMargin && !continues(i)) {
        ++unspaced;
      }
    }
    return unspaced >= blanks;
  }

  Lines lines_;
  Wrapping wrapping_;
  std::vector<bool> starts_;
};

// Where to cut what cleaning took out from between two paragraphs. The second gets only the marks
// on its own line or the tags that open it, so that a quotation or a script stays in one piece.
std::size_t cut_within(std::string_view gap) {
  const std::size_t line = gap.find_last_of("\n\r\f");
  if (line != std::string_view::npos && gap.find('>', line) == std::string_view::npos) {
    return line + 1;
  }
  std::size_t cut = gap.size();
  for (gap = gap.substr(0, gap.find_last_not_of(" \t\n\r") + 1); gap.ends_with('>');) {
    const std::size_t tag = gap.rfind('<');
    if (tag == std::string_view::npos || gap.find('>', tag) + 1 < gap.size() ||
        Character::first_of(gap.substr(tag + 1)).letter() == Letter::kNone) {
      break;
    }
    cut = tag;
    gap = gap.substr(0, gap.substr(0, tag).find_last_not_of(" \t\n\r") + 1);
  }
  return cut;
}

}  // namespace

std::vector<std::string_view> paragraphs_of(std::string_view text) {
  Cleaning cleaning = Cleaning::all();
  cleaning.broken_words = false;  // That would move the ends of lines.
  const CleanedText cleaned = clean_text(text, cleaning);
  const std::vector<TextLine> lines = lines_of(cleaned.text);
  if (lines.empty()) return {trimmed(text)};
  const Layout layout(lines);
  const auto origin_of = [&](const char* at) { return cleaned.origins[at - cleaned.text.data()]; };
  std::vector<std::string_view> paragraphs;
  std::size_t begin = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (!layout.starts_paragraph(i)) continue;
    const std::size_t first = origin_of(lines[i].text.data());
    const std::size_t after = std::min(first, origin_of(&lines[i - 1].text.back()) + 1);
    const std::size_t end = after + cut_within(text.substr(after, first - after));
    if (end <= begin) continue;
    paragraphs.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end;
  }
  paragraphs.push_back(trimmed(text.substr(begin)));
  return paragraphs;
}

bool is_wrapped_prose(std::string_view text) {
  constexpr std::size_t kLeastLines = 20;
  constexpr double kNearMargin = 0.7;
  // These are shares of the lines.
  constexpr double kLeastExcessOfSmallStarts = 0.4;
  constexpr double kLeastEndedLines = 0.02;
  constexpr double kLeastLinesNearMargin = 0.55;
  constexpr double kMostOverlongLines = 0.02;
  constexpr double kLeastInnerSentenceEnds = 0.05;
  const std::vector<TextLine> lines = lines_of(text);
  const Wrapping wrapping(lines);
  if (lines.size() < kLeastLines || !wrapping.is_wrapped) return false;
  // Separate messages are of any length, and start alike however the one before them ended.
  std::size_t near_margin = 0;
  std::size_t beyond_margin = 0;
  std::size_t ended = 0;
  std::size_t small_after_end = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const double filled = ratio(lines[i - 1].width, wrapping.margin);
    if (filled >= kNearMargin) ++near_margin;
    if (filled > kOverlongLine) ++beyond_margin;
    if (!lines[i - 1].ends_sentence) continue;
    ++ended;
    if (lines[i].start == Letter::kSmall) ++small_after_end;
  }
  const double small = ratio(wrapping.before_small, wrapping.running);
  const bool runs_on = wrapping.before_caseless > wrapping.before_small
                           ? wrapping.is_exact
                           : small >= ratio(small_after_end, ended) + kLeastExcessOfSmallStarts;
  return runs_on && ratio(ended, lines.size()) >= kLeastEndedLines &&
         ratio(near_margin, lines.size()) >= kLeastLinesNearMargin &&
         ratio(beyond_margin, lines.size()) <= kMostOverlongLines &&
         ratio(wrapping.inner_sentence_ends, lines.size()) >= kLeastInnerSentenceEnds;
}

}  // namespace killick
