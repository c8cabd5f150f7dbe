// A line of a log starts with a time and then a sender, or with a sender and then a time. Prose
// may start with a time too, so the less the time looks like a machine's, the more the sender must
// look like a name.
#include <map>
#include <optional>

#include "text/clean/mail_phrases.h"
#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;

// No time and sender together are longer.
constexpr std::size_t kLongestStart = 160;
constexpr std::string_view kDirectionMark = "\u200e";

struct Stamp {
  std::size_t end = 0;
  bool is_bracketed = false;
  bool is_precise = false;  // Whether it has a date or seconds.
  bool has_word = false;    // Such as "pm".
};

std::size_t skip_blanks(std::string_view line, std::size_t place) {
  static const Phrases kBlanks(" |\t|\r|\u00a0|\u202f|\u200e|\u200f|\ufeff");
  while (place < line.size() && !is_alphanumeric(line[place])) {
    const std::size_t size = kBlanks.starting(line.substr(place));
    if (size == 0) break;
    place += size;
  }
  return place;
}

// The length of a word that can be part of a date or a time, or 0.
std::size_t time_word_starting(std::string_view text) {
  static const Phrases kWords(
      "am|pm|a.m.|p.m.|a. m.|p. m.|a.\u00a0m.|p.\u00a0m.|at|um|à|às|uhr|klo|kl.|utc|gmt|today|"
      "yesterday|vorm.|nachm.|上午|下午|晚上|中午|凌晨|午前|午後|오전|오후|년|월|일|年|月|日|г.|ص|"
      "م|"
      "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec");
  const std::size_t size = kWords.starting(text);
  const bool goes_on = is_letter(at(text, size)) || at(text, size) == ':' ||
                       (size > 0 && !is_ascii(text[0]) && !is_ascii(at(text, size)));
  return goes_on && !equals(text.substr(1, 2), "m:") ? 0 : size;
}

// A date and a time in any order and style, or a time alone.
std::optional<Stamp> stamp_at(std::string_view line, std::size_t place) {
  constexpr std::size_t kNumbersOfDateAndTime = 5;
  Stamp stamp;
  stamp.is_bracketed = is_one_of(at(line, place), "[(");
  if (stamp.is_bracketed) ++place;
  std::size_t numbers = 0;
  bool has_clock = false;
  bool has_dotted_clock = false;
  while (place < line.size()) {
    if (is_digit(line[place])) {
      const std::size_t end = skip(line, place, is_digit);
      const bool is_minutes = end - place == 2 && is_digit(at(line, place - 2));
      has_clock |= is_minutes && line[place - 1] == ':';
      has_dotted_clock = is_minutes && line[place - 1] == '.';
      ++numbers;
      place = end;
    } else if (const std::size_t size = time_word_starting(line.substr(place));
               size > 0 && (!stamp.has_word || stamp.is_bracketed)) {
      stamp.has_word |= has_clock;
      place += size;
    } else {
      break;
    }
    stamp.end = place;
    if (is_one_of(at(line, place), "/.-:,TZ") && !is_letter(at(line, place + 1))) ++place;
    place = skip_blanks(line, place);
  }
  if (!has_clock && (!has_dotted_clock || numbers < kNumbersOfDateAndTime)) return {};
  if (stamp.is_bracketed) {
    if (!is_one_of(at(line, place), "])")) return {};
    stamp.end = place + 1;
  }
  stamp.is_precise = numbers > 2;
  return stamp;
}

// Whether the words before a colon head an entry in an agenda or in a program's log.
bool is_heading(std::string_view label) {
  static const Phrases kWords(
      "error|warning|warn|info|debug|fatal|critical|failed|failure|refused|denied|timeout|down|"
      "outage|alert|incident|delayed|cancelled|meeting|call|review|update|session|talk|keynote|"
      "workshop|break|breakfast|lunch|dinner|standup|demo|training|presentation|discussion|"
      "interview|appointment|arrival|departure|delivery|payment|reminder|note|status|issue");
  if (label.ends_with("Exception") || label.ends_with("Error")) return true;
  return kWords.has(label.substr(0, label.find(' '))) ||
         kWords.has(label.substr(label.rfind(' ') + 1));
}

// Where the message begins, if a sender starts the text.
std::optional<std::size_t> after_sender(std::string_view text, bool is_surely_log) {
  constexpr std::size_t kMostWords = 4;
  if (text.starts_with('<')) {
    const std::size_t closing = text.find('>');
    if (closing == kNone || count_words(text.substr(2, closing - 1)).all > 1) return {};
    return closing + 1;
  }
  const std::size_t colon = std::min(text.find(':'), text.find("："));
  if (colon == kNone || (text[colon] == ':' && !is_space(at(text, colon + 1)))) return {};
  const std::string_view sender = trimmed(text.substr(0, colon));
  if (is_heading(sender)) return {};
  // Zoom writes "From Ann Oak to Everyone". A telephone number may stand for a name.
  const bool is_long_form = sender.starts_with("From ") || std::ranges::none_of(sender, is_letter);
  const bool fits = is_surely_log && (is_long_form || count_words(sender).all <= kMostWords);
  if (!fits && !is_name(sender)) return {};
  return colon + (text[colon] == ':' ? 1 : std::string_view("：").size());
}

// What WhatsApp writes in place of a message.
bool is_placeholder(std::string_view message) {
  static const Phrases kPlaceholders(
      "<media omitted>|image omitted|video omitted|audio omitted|sticker omitted|gif omitted|"
      "document omitted|contact card omitted|this message was deleted|you deleted this message|"
      "this message was deleted.|you deleted this message.|missed voice call|missed video call");
  return kPlaceholders.has(message);
}

// In any language, it puts its own words in angle brackets or after a direction mark.
bool is_from_program(std::string_view message) {
  return is_placeholder(message) || message == "null" || message.starts_with(kDirectionMark) ||
         message.ends_with("(file attached)") ||
         (message.starts_with('<') && message.find('>') == message.size() - 1);
}

// Whether what follows a time, with no sender, is a subtitle's end or a notice about the group.
bool is_notice(std::string_view rest) {
  static const Phrases kStarts("-->|-!-|*** |=== |<--");
  static const Phrases kNotices(
      "end-to-end encrypted| created group | joined using this group| changed this group|"
      " changed the group | changed the subject |our security code with | has joined #| has left #|"
      " has quit (| has quit [| joined the channel| left the channel");
  return kStarts.starting(rest) > 0 || kNotices.one_is_in(rest);
}

// These two return how much of the line goes.
std::size_t time_first(std::string_view line, std::size_t begin) {
  const std::string_view start = line.substr(0, kLongestStart);
  const auto stamp = stamp_at(start, begin);
  if (!stamp) return 0;
  std::size_t place = skip_blanks(start, stamp->end);
  if (is_notice(start.substr(place))) return line.size();
  if (at(start, place) == '-' || at(start, place) == ',') place = skip_blanks(start, place + 1);
  const bool is_surely_log = stamp->is_bracketed || stamp->is_precise;
  if (const auto sender = after_sender(start.substr(place), is_surely_log)) {
    return is_from_program(trimmed(line.substr(place + *sender))) ? line.size() : place + *sender;
  }
  // Teams gives the sender a line of its own.
  if (stamp->is_bracketed && stamp->has_word && is_name(line.substr(place))) return line.size();
  return is_surely_log ? stamp->end : 0;
}

std::size_t sender_first(std::string_view line, bool is_last) {
  const std::string_view start = line.substr(0, kLongestStart);
  const std::size_t place = std::min(
      {start.find_first_of("[(0123456789"), start.find("Today "), start.find("Yesterday ")});
  if (place == 0 || place == kNone || !is_space(start[place - 1])) return 0;
  const auto stamp = stamp_at(start, place);
  if (!stamp) return 0;
  const std::string_view sender = trimmed(start.substr(0, place));
  const bool has_colon = at(line, stamp->end) == ':';
  if (!is_name(sender) && (!has_colon || count_words(sender).all != 1)) return 0;
  if (is_heading(sender)) return 0;
  if (stamp->is_bracketed && (has_colon || stamp->has_word)) return stamp->end;
  const bool is_set_off =
      stamp->is_bracketed || (stamp->has_word && !is_last) || is_space(at(line, place - 2));
  return is_set_off && stamp->end == line.size() ? line.size() : 0;
}

std::size_t start_of_message(std::string_view line, bool is_last) {
  constexpr std::size_t kLatestClock = 64;
  const std::size_t begin = skip_blanks(line.substr(0, kLongestStart), 0);
  if (is_placeholder(line.substr(begin)) || line == "WEBVTT") return line.size();
  // A speaker in subtitles.
  if (line.starts_with("<v ")) return line.substr(0, kLongestStart).find('>') + 1;
  if (is_digit(at(line, begin)) || is_one_of(at(line, begin), "[(")) return time_first(line, begin);
  const std::size_t colon = line.substr(0, kLatestClock).find(':');
  if (colon == kNone || !is_digit(at(line, colon - 1))) return 0;
  const std::size_t taken = sender_first(line, is_last);
  return taken > 0 ? taken : time_first(line, begin);
}

// The length of the "<nick>" that starts a line, or 0.
std::size_t nickname_starting(std::string_view line) {
  if (!line.starts_with('<')) return 0;
  const std::size_t closing = skip(line, 1, [](char c) { return !is_space(c) && c != '>'; });
  return line.substr(closing).starts_with("> ") ? closing + 1 : 0;
}

// Without times, only the number of lines that start with a nickname shows it.
bool is_untimed_log(std::string_view text) {
  if (!text.starts_with('<')) return false;
  std::size_t lines = 0;
  std::size_t messages = 0;
  for_each_line(text, [&](std::size_t begin, std::size_t end) {
    ++lines;
    if (nickname_starting(between(text, begin, end)) > 0) ++messages;
  });
  return messages > 1 && 2 * messages > lines;
}

struct Label {
  std::string_view speaker;
  std::size_t end = 0;  // Zero if the line has none.
};

// The "Ann:" or "10:32 ann:" that starts a line.
Label label_starting(std::string_view line) {
  constexpr std::size_t kLongestLabel = 48;
  const std::string_view start = line.substr(0, kLongestLabel);
  const std::size_t colon = start.find(": ");
  if (colon == kNone) return {};
  const auto stamp = stamp_at(start.substr(0, colon), 0);
  const std::string_view speaker = trimmed(between(start, stamp ? stamp->end : 0, colon));
  const bool is_nickname = stamp && count_words(speaker).all == 1;
  if ((!is_name(speaker) && !is_nickname) || is_heading(speaker)) return {};
  if (!is_letter(speaker.front()) && is_ascii(speaker.front())) return {};
  if (mail::field_named(speaker) != mail::Field::kNoField) return {};
  return {.speaker = speaker, .end = colon + 1};
}

// In a transcript, most labels are those of speakers who come back or are known by their role.
bool is_transcript(std::string_view text) {
  static const Phrases kRoles(
      "agent|customer|caller|visitor|operator|user|assistant|bot|human|speaker|interviewer|"
      "interviewee|respondent|participant|moderator|host|guest|doctor|patient");
  if (!contains(text, "\n")) return false;
  std::map<std::string_view, std::size_t> turns;
  for_each_line(text, [&](std::size_t begin, std::size_t end) {
    const Label label = label_starting(between(text, begin, end));
    if (label.end > 0) ++turns[label.speaker];
  });
  std::size_t all = 0;
  std::size_t of_speakers = 0;
  for (const auto& [speaker, times] : turns) {
    all += times;
    if (times > 1 || kRoles.has(speaker.substr(0, speaker.find(' ')))) of_speakers += times;
  }
  return turns.size() > 1 && 2 * of_speakers > all;
}

}  // namespace

void strip_chat(Rewriter& text) {
  constexpr std::string_view kEdited = "<This message was edited>";
  const std::string_view source = text.text();
  const bool has_nicknames = is_untimed_log(source);
  const bool has_labels = is_transcript(source);
  for_each_line(source, [&](std::size_t begin, std::size_t end) {
    const bool is_last = end + 1 >= source.size();
    end = skip_back(source, end, end - begin, is_space);
    if (begin == end) return;
    const std::string_view line = between(source, begin, end);
    std::size_t taken = has_nicknames ? nickname_starting(line) : start_of_message(line, is_last);
    if (taken == 0 && has_labels) taken = label_starting(line).end;
    if (taken > 0) text.replace(begin, begin + taken, "");
    if (line.ends_with(kEdited)) text.replace(end - kEdited.size(), end, "");
  });
}

}  // namespace killick
