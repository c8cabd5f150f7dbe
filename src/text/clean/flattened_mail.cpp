// Within a line there is less to go by, so only what is unmistakable gets a line of its own.
#include "text/clean/mail_phrases.h"
#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;
using mail::Field;

// Places for a line end.
using Breaks = std::vector<std::size_t>;

// The start of the capitalised words, as in "Ann Oak", that end at `end`.
std::size_t start_of_name(std::string_view line, std::size_t end) {
  constexpr std::size_t kMostWords = 2;
  constexpr std::size_t kLongestWord = 24;
  for (std::size_t words = 0; words < kMostWords && end > 0; ++words) {
    const std::size_t begin = skip_back(line, end - 1, kLongestWord, is_letter);
    if (!is_upper(line[begin]) || !is_space(at(line, begin - 1))) break;
    end = begin;
  }
  return end;
}

void find_attribution(std::string_view line, std::size_t colon, Breaks& breaks) {
  const std::string_view near = before(line, colon, mail::kLongestAttribution);
  if (!mail::closes_attribution(near)) return;
  const bool quote_follows = line.substr(colon).starts_with(": >");
  for (std::size_t size = 1; size <= near.size(); ++size) {
    const std::string_view attribution = before(line, colon, size);
    if (!is_upper(attribution.front()) || is_alphanumeric(at(line, colon - size - 1))) continue;
    // The "AM" of a time is not the German word.
    if (is_upper(at(attribution, 1)) || !mail::opens_attribution(attribution)) continue;
    if (!quote_follows && (!mail::is_from_program(attribution) || mail::is_narration(attribution)))
      continue;
    breaks.insert(breaks.end(), {colon - size, colon + 1});
    return;
  }
  constexpr std::string_view kVerb = "wrote";
  if (quote_follows && near.ends_with(kVerb)) {
    breaks.insert(breaks.end(), {start_of_name(line, colon - kVerb.size()), colon + 1});
  }
}

// A header is "From:" and at least two more fields, each soon after the one before.
class HeaderFinder {
 public:
  explicit HeaderFinder(Breaks& breaks) : breaks_(breaks) {}

  void look_at(std::string_view line, std::size_t colon) {
    constexpr std::size_t kLongestValue = 300;
    constexpr std::size_t kLeastFields = 3;
    const std::size_t end = colon - (colon > 0 && line[colon - 1] == ' ' ? 1 : 0);
    const std::size_t begin = skip_back(line, end, mail::kLongestFieldName, [](char c) {
      return is_letter(c) || c == '-' || !is_ascii(c);
    });
    if (is_lower(at(line, begin))) return;
    const Field field = mail::field_named(between(line, begin, end));
    if (field == Field::kNoField) return;
    if (field == Field::kFrom || (!fields_.empty() && begin - fields_.back() > kLongestValue)) {
      fields_.clear();
    }
    if (field == Field::kFrom || !fields_.empty()) fields_.push_back(begin);
    if (field != Field::kSubject) return;
    if (fields_.size() >= kLeastFields) {
      breaks_.insert(breaks_.end(), fields_.begin(), fields_.end());
    }
    fields_.clear();
  }

 private:
  Breaks& breaks_;
  Breaks fields_;
};

void find_titles(std::string_view line, Breaks& breaks) {
  const auto is_rule = [](char c) { return c == '-' || c == ' '; };
  for (std::size_t begin = line.find("---"); begin != kNone;) {
    const std::size_t title = skip(line, begin, is_rule);
    const std::size_t size = std::max(mail::reply_title_starting(line.substr(title)),
                                      mail::forward_title_starting(line.substr(title)));
    const std::size_t end = skip(line, title + size, is_rule);
    if (size > 0 && contains(between(line, title + size, end), "--")) {
      breaks.insert(breaks.end(), {begin, end});
    }
    begin = line.find("---", end);
  }
}

void find_device_lines(std::string_view line, Breaks& breaks) {
  for (const std::string_view start : {"Sent from my ", "Get Outlook for "}) {
    for (auto begin = line.find(start); begin != kNone; begin = line.find(start, begin + 1)) {
      const std::size_t size = mail::device_line_starting(line.substr(begin));
      const bool goes_on = begin == 0 && is_lower(at(line, size + 1));
      if (size > 0 && !goes_on) breaks.insert(breaks.end(), {begin, begin + size});
    }
  }
}

// A sign-off that starts a sentence shortly before `end`, with little but names after it.
void find_sign_off(std::string_view line, std::size_t end, Breaks& breaks) {
  constexpr std::size_t kLongestNameBlock = 120;
  constexpr std::size_t kLongestSignOff = 28;
  const std::size_t earliest = end - std::min(end, kLongestNameBlock);
  const std::string_view text = line.substr(0, end);
  for (auto comma = text.find(',', earliest); comma != kNone; comma = text.find(',', comma + 1)) {
    if (!is_upper(at(text, comma + 2))) continue;
    for (std::size_t size = std::min(comma, kLongestSignOff); size > 0; --size) {
      const std::size_t begin = comma - size;
      if (!is_upper(text[begin]) || begin == 0 || !is_space(text[begin - 1])) continue;
      if (mail::sign_off_starting(text.substr(begin)) != size) continue;
      const std::string_view name = trimmed(text.substr(comma + 1));
      if (count_words(name).lower_case > 1 || mail::is_sentence(name)) continue;
      breaks.push_back(begin);
      return;
    }
  }
}

void find_breaks(std::string_view line, Breaks& breaks) {
  HeaderFinder headers(breaks);
  for (auto colon = line.find(':'); colon != kNone; colon = line.find(':', colon + 1)) {
    if (!is_space(at(line, colon + 1)) && line[colon + 1] != '>') continue;
    find_attribution(line, colon, breaks);
    headers.look_at(line, colon);
  }
  find_titles(line, breaks);
  find_device_lines(line, breaks);
  find_sign_off(line, breaks.empty() ? line.size() : std::ranges::min(breaks), breaks);
  std::ranges::sort(breaks);
}

}  // namespace

void restore_mail_lines(Rewriter& text) {
  const std::string_view source = text.text();
  Breaks breaks;
  for_each_line(source, [&](std::size_t begin, std::size_t end) {
    const std::string_view line = between(source, begin, end);
    const std::size_t first = skip(line, 0, is_space);
    // The parts of a quoted line would lose their mark.
    if (first == line.size() || is_one_of(line[first], ">|")) return;
    breaks.clear();
    find_breaks(line, breaks);
    for (const std::size_t place : breaks) {
      if (place > first && place < line.size()) text.replace(begin + place, begin + place, "\n");
    }
  });
}

}  // namespace killick
