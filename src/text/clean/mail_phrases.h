// Recognises the lines that mail programs and letter writers add, in the major languages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace killick::mail {

/// No "On ..., Ann Oak wrote:" is longer.
constexpr std::size_t kLongestAttribution = 240;
/// Nor is the name of a header's field.
constexpr std::size_t kLongestFieldName = 40;

enum class Field : std::uint8_t { kNoField, kFrom, kSent, kDate, kTo, kSubject, kOther };
Field field_named(std::string_view name);

/// Whether the text starts as an attribution does: "On" and a date, or the like.
bool opens_attribution(std::string_view text);
/// Whether it may be an attribution, less its colon: it has "wrote", or ends with an address.
bool closes_attribution(std::string_view text);
/// Whether it has a time, an address or a date as programs write them, which prose seldom has.
bool is_from_program(std::string_view attribution);
/// Whether it tells of a letter, as "On 5/3/2023 the bank wrote" does.
bool is_narration(std::string_view attribution);

/// Whether the line leads into what its writer shows with ">", such as an error or a list.
bool presents_own_matter(std::string_view line);
/// Whether the line is no more than "Hi Ann," or "Ticket: 12", which come before a message.
bool is_preamble(std::string_view line);
/// Whether the words are a sentence, however short, as a name or a title is not.
bool is_sentence(std::string_view words);

/// The length of the "Original Message" or the "Forwarded message" that starts the text, or 0.
std::size_t reply_title_starting(std::string_view text);
std::size_t forward_title_starting(std::string_view text);

/// The length of the "Sent from my iPhone" that starts the text, or 0.
std::size_t device_line_starting(std::string_view text);

/// The length of the "Kind regards" that starts the text, or 0.
std::size_t sign_off_starting(std::string_view text);

}  // namespace killick::mail
