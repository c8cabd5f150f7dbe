#include "text/contact_details.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "text/code_points.h"
#include "text/pieces.h"

namespace killick {
namespace {

// No local part or domain is longer (RFC 5321). The limit keeps the search linear.
constexpr std::size_t kMostBytes = 255;

struct Character {
  char32_t code = 0;
  std::size_t size = 1;
};

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

// Past the end, and for bytes that are not UTF-8, the code is 0.
Character character_at(std::string_view text, std::size_t at) {
  if (at >= text.size()) return {};
  const auto lead = static_cast<unsigned char>(text[at]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {.code = lead, .size = 1};
  if (size == 1 || size > 4 || size > text.size() - at) return {};
  char32_t code = lead & (0x7fU >> size);
  for (const char byte : text.substr(at + 1, size - 1)) {
    if (!continues_character(byte)) return {};
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  return {.code = code, .size = size};
}

Character character_before(std::string_view text, std::size_t end) {
  for (std::size_t size = 1; size <= std::min<std::size_t>(end, 4); ++size) {
    if (continues_character(text[end - size])) continue;
    const Character found = character_at(text, end - size);
    return found.size == size ? found : Character{};
  }
  return {};
}

bool is_digit(char32_t code) { return is_between(code, '0', '9'); }

// Beyond ASCII, whatever lies outside the main blocks of punctuation and symbols is a letter.
bool is_alphanumeric(char32_t code) {
  if (is_between(code, U'！', U'～')) code -= U'！' - U'!';
  if (code < U'À') return is_digit(code) || is_between(code | 0x20U, 'a', 'z');
  return !is_between(code, 0x2000, 0x2bff) && !is_between(code, 0x3000, 0x303f) &&
         !is_between(code, 0xfe00, 0xfe6f) && !is_between(code, 0x1f000, 0x1faff);
}

// Thai, Lao, Myanmar, Khmer, Chinese, Japanese and Korean put no space round an address. So their
// letters are part of one only where they start its local part or a label of its domain.
bool is_unspaced(char32_t code) {
  return is_between(code, 0xe00, 0xeff) || is_between(code, 0x1000, 0x109f) ||
         is_between(code, 0x1780, 0x17ff) || is_between(code, 0x3040, 0xd7af);
}

bool is_invisible(char32_t code) { return is_among(code, U"\u00ad\u200b\u200c\u200d\u2060"); }

bool is_dot(char32_t code) { return is_among(code, U".．"); }

// Where the local part that ends the text begins, if there is one.
std::optional<std::size_t> local_part_of(std::string_view text) {
  // "John Doe"@example.com, and the {ann, bob}@example.com of papers.
  if (text.size() > 2 && (text.back() == '"' || text.back() == '}')) {
    const std::size_t opening = text.rfind(text.back() == '}' ? '{' : '"', text.size() - 2);
    if (opening != std::string_view::npos) return opening;
  }
  const bool unspaced = is_unspaced(character_before(text, text.size()).code);
  std::optional<std::size_t> first_letter;
  for (std::size_t at = text.size(); at > 0;) {
    const auto [code, size] = character_before(text, at);
    at -= size;
    if (is_alphanumeric(code) && (unspaced || !is_unspaced(code))) {
      first_letter = at;
    } else if (!is_dot(code) && !is_invisible(code) && !is_among(code, U"!#$%&'’*+-/=?^_`~")) {
      break;
    }
  }
  return first_letter;
}

// The length of the domain that starts the text, or 0. "react@16.8.0" and "recall@k" have none.
std::size_t domain_length(std::string_view text) {
  constexpr std::size_t kLabelsOfIpAddress = 4;
  std::size_t length = 0;
  std::size_t at = text.starts_with('[') ? 1 : 0;
  for (std::size_t labels = 1;; ++labels) {
    const char32_t first = character_at(text, at).code;
    if (!is_alphanumeric(first)) return length;
    Character next = character_at(text, at);
    while ((is_alphanumeric(next.code) && (is_unspaced(first) || !is_unspaced(next.code))) ||
           is_invisible(next.code) || is_among(next.code, U"-_")) {
      at += next.size;
      next = character_at(text, at);
    }
    if ((labels > 1 && !is_digit(first)) || labels == kLabelsOfIpAddress) length = at;
    if (!is_dot(next.code)) return length;
    at += next.size;
  }
}

std::size_t scheme_length(std::string_view before) {
  constexpr std::string_view kScheme = "mailto:";
  const auto last = before.substr(before.size() - std::min(before.size(), kScheme.size()));
  return std::ranges::equal(last, kScheme, {}, ascii_lower) ? kScheme.size() : 0;
}

// It begins no earlier than `earliest`.
std::optional<Stretch> address_around(std::string_view text, Stretch sign, std::size_t earliest) {
  if (sign.begin > earliest && text[sign.begin - 1] == ' ' &&
      text.substr(sign.end).starts_with(' ')) {
    sign = {.begin = sign.begin - 1, .end = sign.end + 1};
  }
  const std::size_t domain = domain_length(text.substr(sign.end, kMostBytes));
  if (domain == 0) return std::nullopt;
  earliest = std::max(earliest, sign.begin - std::min(sign.begin, kMostBytes));
  const std::string_view before = text.substr(earliest, sign.begin - earliest);
  const auto local = local_part_of(before);
  if (!local) return std::nullopt;
  return Stretch{.begin = earliest + *local - scheme_length(before.substr(0, *local)),
                 .end = sign.end + domain};
}

// `groups` are the lengths of runs of digits that single marks join.
bool is_contact_number(const std::vector<std::size_t>& groups, bool may_be_id) {
  constexpr std::size_t kPhoneDigits = 10;  // With an area code. A date has at most eight.
  constexpr std::size_t kCardDigits = 15;
  constexpr std::array<std::size_t, 2> kLocalNumber{3, 4};  // 555-0101
  std::size_t digits = 0;
  for (const auto group : groups) digits += group;
  const std::size_t enough = may_be_id && groups.size() == 1 ? kCardDigits : kPhoneDigits;
  return digits >= enough || std::ranges::equal(groups, kLocalNumber);
}

}  // namespace

std::vector<Stretch> find_addresses(std::string_view text) {
  std::vector<Stretch> signs;
  for (const auto sign : kAtSigns) {
    for (auto at = text.find(sign); at != std::string_view::npos; at = text.find(sign, at + 1)) {
      signs.push_back({.begin = at, .end = at + sign.size()});
    }
  }
  std::ranges::sort(signs, {}, &Stretch::begin);
  std::vector<Stretch> addresses;
  for (const Stretch sign : signs) {
    // With nothing between two addresses, the first one's domain takes in the second's start.
    const std::size_t earliest = addresses.empty() ? 0 : addresses.back().begin;
    const auto address = address_around(text, sign, earliest);
    if (!address) continue;
    if (!addresses.empty() && address->begin < addresses.back().end) {
      addresses.back().end = std::max(addresses.back().end, address->end);
    } else {
      addresses.push_back(*address);
    }
  }
  return addresses;
}

std::string mask_addresses(std::string_view text) {
  std::string masked;
  std::size_t copied = 0;
  for (const auto [begin, end] : find_addresses(text)) {
    masked.append(text.substr(copied, begin - copied)).append("[address]");
    copied = end;
  }
  return masked.append(text.substr(copied));
}

bool starts_with_cut_address(std::span<const std::string_view> tokens) {
  return tokens.size() >= 3 && tokens[1] == "@" && domain_length(tokens[2]) > 0 &&
         local_part_of(tokens[0]).has_value();
}

bool holds_contact_number(std::string_view word, bool is_token) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::size_t kLongestJoin = 2;  // As in "(555) 010-1234".
  if (std::ranges::none_of(word, [](unsigned char c) { return is_digit(c); })) return false;
  const bool may_be_id = is_token && !word.starts_with('+');
  std::vector<std::size_t> groups;
  for (auto at = word.find_first_of(kDigits); at != std::string_view::npos;) {
    const std::size_t end = std::min(word.find_first_not_of(kDigits, at), word.size());
    groups.push_back(end - at);
    at = word.find_first_of(kDigits, end);
    const bool joined = at - end <= kLongestJoin && word.find_first_not_of("-.() ", end) == at;
    if (joined) continue;
    if (is_contact_number(groups, may_be_id)) return true;
    groups.clear();
  }
  return false;
}

}  // namespace killick
