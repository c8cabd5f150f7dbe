// Each line of a mail has a depth: its ">" marks, and one more for each "Original Message" or the
// like above it. The least depth that says anything stays. That is the sender's own text, unless
// the mail is nothing but a quotation. A forwarded mail is new to its reader, and is no deeper.
#include <cstdint>
#include <limits>

#include "text/clean/mail_phrases.h"
#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;
using mail::Field;

enum class Kind : std::uint8_t { kText, kCode, kSubject, kAdded };

// One that is not blank.
struct Line {
  Stretch whole;
  std::string_view words;  // Without its marks, and without "Subject:".
  std::size_t marks = 0;
  std::size_t depth = 0;
  Kind kind = Kind::kText;
  bool after_blank = false;
};

// Takes a final colon, or its full-width form, off the text.
bool take_colon(std::string_view& text) {
  for (const std::string_view colon : {":", "："}) {
    if (!text.ends_with(colon)) continue;
    text.remove_suffix(colon.size());
    return true;
  }
  return false;
}

bool ends_attribution(std::string_view words) {
  return words.size() <= mail::kLongestAttribution && take_colon(words) &&
         mail::closes_attribution(words);
}

std::vector<Line> lines_of(std::string_view text) {
  constexpr std::size_t kUsualLines = 8;
  std::vector<Line> lines;
  lines.reserve(kUsualLines);
  Stretches code = find_code(text);
  bool after_blank = false;
  char other_mark = '>';
  for_each_line(text, [&](std::size_t begin, std::size_t end) {
    Line line{.whole = {.begin = begin, .end = end}, .words = trimmed(between(text, begin, end))};
    line.after_blank = std::exchange(after_blank, line.words.empty());
    if (line.words.empty()) return;
    if (is_one_of(line.words.front(), "|:}") && !lines.empty() &&
        ends_attribution(lines.back().words)) {
      other_mark = line.words.front();
    }
    if (begin > 0 && code.cover(begin - 1)) line.kind = Kind::kCode;
    while (line.kind == Kind::kText && !line.words.empty() &&
           (line.words.front() == '>' || line.words.front() == other_mark)) {
      ++line.marks;
      line.words = trimmed(line.words.substr(1));
    }
    lines.push_back(line);
  });
  return lines;
}

// Such as ">50%", ">= 2" and "> 5 days".
bool is_comparison(std::string_view line) {
  static const Phrases kUnits("%|sec|min|hour|hr|day|week|month|year|times|km|kg|mb|gb");
  constexpr std::size_t kMostWords = 3;
  if (is_digit(at(line, 1)) || at(line, 1) == '=') return true;
  const std::size_t number = skip(line, 1, [](char c) { return c == ' ' || c == '$'; });
  const std::size_t unit =
      skip(line, number, [](char c) { return is_digit(c) || is_one_of(c, "., "); });
  return is_digit(at(line, number)) &&
         (kUnits.starting(line.substr(unit)) > 0 || count_words(line).all <= kMostWords);
}

bool is_error_message(std::string_view words) {
  static const Phrases kSigns(
      "Error:|error:|ERROR|Exception:|Exception in |ERR!|Traceback (|fatal:");
  return kSigns.one_is_in(words);
}

// Python's prompt, a comparison, a mailbox's ">From ", and an error or a list that the writer shows
// are no quotations.
void unmark_other_uses(std::string_view text, std::vector<Line>& lines) {
  constexpr std::size_t kPrompt = 3;
  const bool only_prompts = std::ranges::all_of(
      lines, [](const Line& line) { return line.marks == 0 || line.marks == kPrompt; });
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Line& line = lines[i];
    if (line.marks == 0) continue;
    if (i > 0 && (lines[i - 1].marks > 0 || ends_attribution(lines[i - 1].words))) continue;
    if (i > 0 && line.marks == 1 &&
        (mail::presents_own_matter(lines[i - 1].words) || is_error_message(line.words))) {
      for (; i < lines.size() && lines[i].marks == 1; ++i) lines[i].marks = 0;
      continue;
    }
    const std::string_view whole = trimmed(between(text, line.whole.begin, line.whole.end));
    const bool is_alone = i + 1 == lines.size() || lines[i + 1].marks == 0;
    const bool is_sign = is_comparison(whole) || whole.starts_with(">From ");
    if (only_prompts || (is_alone && is_sign)) {
      line.marks = 0;
      line.words = whole;
    }
  }
}

struct HeaderLine {
  Field field = Field::kNoField;
  std::string_view value;
};

HeaderLine as_header(std::string_view words) {
  const std::string_view start = words.substr(0, mail::kLongestFieldName);
  std::size_t colon = start.find(':');
  if (colon == kNone) colon = start.find("：");
  if (colon == kNone) return {};
  // Outlook's bold names arrive as *From:*.
  const std::size_t name = skip(start, 0, [](char c) { return c == '*'; });
  const std::size_t value = colon + (start[colon] == ':' ? 1 : std::string_view("：").size());
  return {.field = mail::field_named(trimmed(between(start, name, colon))),
          .value = trimmed(words.substr(value))};
}

// A ticket's "Summary: charged twice" may stand among the fields of a header.
bool is_remark(std::string_view line) {
  static const Phrases kOfPrograms("x-|received|organization");
  const auto [field, value] = as_header(line);
  if (field != Field::kOther || kOfPrograms.starting(line) > 0) return false;
  const WordCount words = count_words(value);
  return words.all > 1 && 2 * words.lower_case >= words.all &&
         value.find_first_of("@=/<:") == kNone;
}

// Whether a line under a name is a title, a firm, a number or an address, and no sentence or code.
bool fits_name_block(std::string_view words, std::size_t most_lower_case = 2) {
  static const Phrases kPostscripts("ps |ps:|ps.|p.s|edit|update");
  constexpr std::size_t kMostBytes = 100;
  return words.empty() ||
         (words.size() <= kMostBytes && count_words(words).lower_case <= most_lower_case &&
          !mail::is_sentence(words) && !is_one_of(words.back(), "?:;{}") &&
          kPostscripts.starting(words) == 0);
}

// Whether the words are more than "FYI" or "please see below".
bool says_something(std::string_view words) {
  static const Phrases kPointers(
      "fyi|fw|fwd|forwarding|please|pls|see|below|can|could|you|take|a|look|at|into|this|the|"
      "mail|email|message|hi|hello|hey");
  for (std::size_t place = 0; place < words.size();) {
    if (!is_ascii(words[place])) return true;
    const std::size_t end = skip(words, place, is_letter);
    if (end > place && !kPointers.has(between(words, place, end))) return true;
    place = std::max(end, place + 1);
  }
  return false;
}

// Gives each line its kind and its depth.
class MailReader {
 public:
  MailReader(std::string_view text, std::vector<Line>& lines) : text_(text), lines_(lines) {}

  /// Returns the depth that stays.
  std::size_t read() {
    for (std::size_t i = 0; i < lines_.size();) {
      std::size_t end = lines_[i].kind == Kind::kCode ? i : end_of_added_lines(i);
      const bool is_added = end > i;
      for (end = std::max(end, i + 1); i < end; ++i) settle(i, is_added);
    }
    return least_depth_;
  }

 private:
  // Each of these returns the end of the lines that it recognises at `first`, or else `first`.
  std::size_t end_of_added_lines(std::size_t first) {
    for (const auto part :
         {&MailReader::title, &MailReader::header, &MailReader::attribution,
          &MailReader::device_line, &MailReader::signature, &MailReader::sign_off}) {
      if (const std::size_t end = (this->*part)(first); end > first) return end;
    }
    return first;
  }

  std::size_t title(std::size_t first) {
    constexpr std::size_t kLongestTitle = 140;
    const std::string_view words = lines_[first].words;
    if (words.size() > kLongestTitle) return first;
    const std::size_t rule = skip(words, 0, [](char c) { return is_one_of(c, "-_=# "); });
    const std::string_view rest = words.substr(rule);
    if (const auto size = mail::forward_title_starting(rest);
        size > 0 && (rule > 1 || rest.substr(size) == ":")) {
      is_forwarding_ = true;
      return first + 1;
    }
    if (rule <= 1 || mail::reply_title_starting(rest) == 0) return first;
    start_earlier_mail(first);
    return first + 1;
  }

  // A run of fields, which may be a header.
  struct Fields {
    std::size_t end = 0;
    std::size_t count = 0;
    std::size_t subject = kNone;
    bool has_sender = false;
    bool has_date = false;
    bool has_recipient = false;
    bool is_sure = false;
  };

  [[nodiscard]] Fields fields_from(std::size_t first) const {
    // No search is longer, so that a long list of fields that is no header costs linear time.
    constexpr std::size_t kLinesToDecide = 100;
    Fields found{.end = first + (is_envelope(first) ? 1 : 0)};
    for (auto& i = found.end; i < lines_.size() && lines_[i].marks == lines_[first].marks; ++i) {
      const auto [field, value] = as_header(lines_[i].words);
      if (field == Field::kNoField) {
        if (continues_field(i, found.subject)) continue;
        break;
      }
      // A blank line ends a header, but HTML may have one between any two fields.
      const bool may_be_over = found.subject != kNone || field == Field::kOther;
      if (lines_[i].after_blank && i > first && may_be_over) break;
      ++found.count;
      found.has_sender |= field == Field::kFrom;
      found.has_date |= field == Field::kSent || field == Field::kDate;
      found.has_recipient |= field == Field::kTo;
      found.is_sure |= field == Field::kSent || field == Field::kSubject || contains(value, "@");
      if (field == Field::kSubject) found.subject = i;
      if (!found.is_sure && i - first > kLinesToDecide) break;
    }
    return found;
  }

  std::size_t header(std::size_t first) {
    if (!may_start_header(first)) return first;
    const Fields fields = fields_from(first);
    const bool has_subject = fields.subject != kNone;
    const bool is_top = first == 0 && has_subject;
    const bool is_full =
        fields.has_sender && fields.is_sure && (fields.count > 1 || is_bare_sender(first));
    if (!is_top && !is_full) {
      no_header_before_ = fields.end;
      return first;
    }
    // A program that quotes a mail gives more of its header than someone who pastes one.
    if (fields.has_recipient ||
        (has_subject && (fields.has_date || is_reply(lines_[fields.subject].words)))) {
      start_earlier_mail(first);
    }
    if (std::exchange(is_forwarding_, false)) forwarded_marks_ = lines_[first].marks;
    for (Line& line : std::span(lines_).subspan(first, fields.end - first)) {
      if (is_remark(line.words)) line.kind = Kind::kSubject;
    }
    if (has_subject) {
      Line& line = lines_[fields.subject];
      line.words = without_prefixes(as_header(line.words).value);
      line.kind = Kind::kSubject;
    }
    return fields.end;
  }

  static bool is_reply(std::string_view subject_line) {
    return starts_with(as_header(subject_line).value, "re:");
  }

  // Such as "From: Ann <ann@example.com>".
  [[nodiscard]] bool is_bare_sender(std::size_t i) const {
    const std::string_view sender = as_header(lines_[i].words).value;
    return contains(sender, "@") && count_words(sender).lower_case <= 1;
  }

  // The line that starts a message in a mailbox.
  [[nodiscard]] bool is_envelope(std::size_t i) const {
    return i == 0 && lines_[i].words.starts_with("From ") && contains(lines_[i].words, "@");
  }

  [[nodiscard]] bool may_start_header(std::size_t i) const {
    if (i < no_header_before_) return false;
    const Field field = as_header(lines_[i].words).field;
    if (field == Field::kNoField) return is_envelope(i);
    return field != Field::kOther || !has_text_;
  }

  // A long field is folded with an indent, and a list of recipients also without one.
  [[nodiscard]] bool continues_field(std::size_t i, std::size_t subject) const {
    if (i == 0 || lines_[i].after_blank || subject == i - 1) return false;
    return is_one_of(text_[lines_[i].whole.begin], " \t") ||
           (subject == kNone &&
            is_one_of(at(lines_[i - 1].words, lines_[i - 1].words.size() - 1), ",;"));
  }

  std::size_t attribution(std::size_t first) {
    constexpr std::size_t kMostWordsWithoutDate = 5;
    const Line& line = lines_[first];
    if (line.words.size() > mail::kLongestAttribution) return first;
    const bool is_dated = mail::opens_attribution(line.words);
    // Usenet's programs cut a long one short, and lose its verb.
    if (line.words.starts_with("In article <") && first + 1 < lines_.size() &&
        lines_[first + 1].marks > line.marks) {
      return first + 1;
    }
    std::size_t last = first;
    if (!ends_attribution(line.words)) {
      if (!is_dated || !completes_attribution(first + 1)) return first;
      ++last;
    }
    const std::size_t end = last + 1;
    const bool from_program =
        mail::is_from_program(line.words) || contains(lines_[last].words, "@");
    if (end < lines_.size() && lines_[end].marks > line.marks) {
      if (is_dated && has_text_) mark_lazy_quotation(end);
      const bool is_short = count_words(line.words).all <= kMostWordsWithoutDate;
      return is_dated || from_program || is_short ? end : first;
    }
    const bool is_recent = is_dated && contains(line.words, " 20") && has_text_;
    const bool is_sure = from_program && (is_dated || contains(line.words, "@"));
    if ((!is_sure && !is_recent) || mail::is_narration(line.words)) return first;
    start_earlier_mail(first);
    return end;
  }

  // Whether line `i` is the second half of one that was wrapped.
  [[nodiscard]] bool completes_attribution(std::size_t i) const {
    if (i == lines_.size() || lines_[i].after_blank) return false;
    const std::string_view words = lines_[i].words;
    if (ends_attribution(words)) return !mail::opens_attribution(words);
    return contains(lines_[i - 1].words, " schrieb ") && words.ends_with(':');
  }

  // Some programs mark only the first line of the mail that stands below a reply.
  void mark_lazy_quotation(std::size_t quoted) {
    constexpr std::size_t kLongestGreeting = 60;
    if (bytes_of_text_ <= kLongestGreeting || std::exchange(has_attribution_, true)) return;
    const auto rest = std::span(lines_).subspan(quoted + 1);
    if (rest.empty() || rest.front().after_blank || std::ranges::any_of(rest, &Line::marks)) return;
    for (Line& line : rest) line.marks = lines_[quoted].marks;
  }

  std::size_t device_line(std::size_t first) {
    constexpr std::size_t kLongestModel = 24;
    const std::size_t size = mail::device_line_starting(lines_[first].words);
    if (size == 0) return first;
    const std::string_view rest = lines_[first].words.substr(size);
    const std::size_t most_lower_case = has_text_ ? 1 : 0;
    const bool is_model =
        rest.size() <= kLongestModel && count_words(rest).lower_case <= most_lower_case;
    return is_model ? first + 1 : first;
  }

  std::size_t signature(std::size_t first) {
    // More lines than this under two hyphens are a section, and no signature.
    constexpr std::size_t kMostLines = 12;
    constexpr std::size_t kMostLinesOfKey = 40;
    constexpr std::size_t kLongestJobTitle = 6;  // In words without a capital.
    const Line& line = lines_[first];
    if (!line.words.starts_with("--")) return first;
    if (line.words.starts_with("-----BEGIN PGP SIGNED")) {
      const bool has_hash =
          first + 1 < lines_.size() && lines_[first + 1].words.starts_with("Hash:");
      return first + (has_hash ? 2 : 1);
    }
    const bool is_key = line.words.starts_with("-----BEGIN PGP");
    if (!is_key && (line.words != "--" || !has_text_)) return first;
    const bool is_standard = contains(between(text_, line.whole.begin, line.whole.end), "-- ");
    std::size_t end = first + 1;
    if (!is_key && !is_standard && !ends_message(end, first) && !starts_name_block(end) &&
        mail::sign_off_starting(lines_[end].words) == 0) {
      return first;
    }
    for (; !ends_message(end, first); ++end) {
      if (lines_[end].words.starts_with("-----END PGP")) return end + 1;
      if (end - first > (is_key ? kMostLinesOfKey : kMostLines)) return first;
      if (!is_key && !is_standard && !fits_name_block(lines_[end].words, kLongestJobTitle))
        return first;
    }
    return end;
  }

  [[nodiscard]] bool starts_name_block(std::size_t i) const {
    const std::string_view name = lines_[i].words;
    return (count_words(name).all == 1 && fits_name_block(name)) ||
           (is_name(name.substr(0, name.find_first_of(",|(<"))) && !mail::is_sentence(name));
  }

  std::size_t sign_off(std::size_t first) {
    constexpr std::size_t kMostLines = 10;
    const std::string_view words = lines_[first].words;
    const std::size_t size = has_message_ ? mail::sign_off_starting(words) : 0;
    if (size == 0) return first;
    const std::string_view rest =
        words.substr(skip(words, size, [](char c) { return is_one_of(c, ",.!- "); }));
    std::size_t end = first + 1;
    if (!rest.empty()) {
      if (at(words, size) != ',' || is_lower(rest.front()) || count_words(rest).lower_case > 1 ||
          rest.back() == '?' || mail::is_sentence(rest)) {
        return first;
      }
    } else if (!ends_message(end, first)) {
      if (!starts_name_block(end)) return first;
      // Without its comma, "Best" may head a list.
      const bool is_only_name =
          count_words(lines_[end].words).all <= 2 && ends_message(end + 1, first);
      if (equals(words, "best") && !is_only_name) return first;
    }
    while (!ends_message(end, first) && fits_name_block(lines_[end].words)) {
      if (++end - first > kMostLines) break;
    }
    return end;
  }

  // Whether line `i` is past the message that has line `own`.
  [[nodiscard]] bool ends_message(std::size_t i, std::size_t own) const {
    if (i == lines_.size()) return true;
    const Line& line = lines_[i];
    const std::string_view title =
        line.words.substr(skip(line.words, 0, [](char c) { return c == '-' || c == ' '; }));
    return line.marks != lines_[own].marks || line.kind == Kind::kCode || line.words == "--" ||
           mail::reply_title_starting(title) > 0 || mail::forward_title_starting(title) > 0 ||
           as_header(line.words).field == Field::kFrom || ends_attribution(line.words) ||
           (mail::opens_attribution(line.words) && mail::is_from_program(line.words));
  }

  // Within marked lines, the marks alone give the depth.
  void start_earlier_mail(std::size_t i) {
    if (!has_message_ || is_forwarding_ || lines_[i].marks > least_depth_) return;
    ++earlier_mails_;
  }

  std::string_view without_prefixes(std::string_view subject) {
    static const Phrases kReplies("re:|aw:|sv:|antw:");
    static const Phrases kForwards("fw:|fwd:|wg:");
    static const Phrases kWarnings("[external]|[ext]|[external email]|[external sender]");
    while (true) {
      subject = trimmed(subject.substr(kWarnings.starting(subject)));
      const std::size_t forward = kForwards.starting(subject);
      const std::size_t size = std::max(forward, kReplies.starting(subject));
      if (size == 0 || at(subject, size) == ':') return subject;
      is_forwarding_ |= forward > 0 && !has_text_ && !is_reply_;
      is_reply_ |= forward == 0;
      subject = trimmed(subject.substr(size));
    }
  }

  void settle(std::size_t i, bool is_added) {
    // A subject that is longer has the rest of a flattened mail behind it.
    constexpr std::size_t kLongestSubject = 120;
    Line& line = lines_[i];
    line.depth =
        earlier_mails_ + line.marks - std::min(line.marks, is_forwarding_ ? 1 : forwarded_marks_);
    if (is_added && line.kind != Kind::kSubject) line.kind = Kind::kAdded;
    if (i == 0 && line.kind == Kind::kText) line.words = without_prefixes(line.words);
    const bool is_only_subject =
        line.kind == Kind::kSubject && line.words.size() <= kLongestSubject;
    if (line.kind == Kind::kAdded || is_only_subject || !says_something(line.words)) return;
    has_text_ = true;
    has_message_ = has_message_ || !mail::is_preamble(line.words);
    bytes_of_text_ += line.words.size();
    least_depth_ = std::min(least_depth_, line.depth);
  }

  std::string_view text_;
  std::vector<Line>& lines_;
  std::size_t earlier_mails_ = 0;
  std::size_t forwarded_marks_ = 0;
  std::size_t least_depth_ = std::numeric_limits<std::size_t>::max();
  std::size_t bytes_of_text_ = 0;
  std::size_t no_header_before_ = 0;
  bool has_text_ = false;
  bool has_message_ = false;  // Whether that text is more than a greeting or a ticket's number.
  bool has_attribution_ = false;
  bool is_forwarding_ = false;  // Whether the next mail that starts is a forwarded one.
  bool is_reply_ = false;
};

}  // namespace

void strip_mail(Rewriter& text) {
  const std::string_view source = text.text();
  std::vector<Line> lines = lines_of(source);
  unmark_other_uses(source, lines);
  const std::size_t kept_depth = MailReader(source, lines).read();
  for (const Line& line : lines) {
    const auto words = static_cast<std::size_t>(line.words.data() - source.data());
    if (line.kind == Kind::kAdded || line.depth > kept_depth) {
      text.replace(line.whole.begin, line.whole.end, "");
    } else if (!trimmed(between(source, line.whole.begin, words)).empty()) {
      text.replace(line.whole.begin, words, "");
    }
  }
}

}  // namespace killick
