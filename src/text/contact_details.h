// Recognises e-mail addresses, and telephone and card numbers.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace killick {

/// The bytes of a text from `begin` up to `end`.
struct Stretch {
  std::size_t begin;
  std::size_t end;
};

/// The usual one, that of a link, and the full-width one.
constexpr std::array<std::string_view, 3> kAtSigns{"@", "%40", "＠"};

/// In order, and in time linear in the text. An address is a local part, an at sign, and a domain
/// with a dot in it. A "mailto:" before it is part of it. The sign may have a space on each side,
/// as in tokenised text.
std::vector<Stretch> find_addresses(std::string_view text);

/// The text with "[address]" in place of each.
std::string mask_addresses(std::string_view text);

/// Whether the tokens start with an address that a tokeniser cut in three: local part, @, domain.
bool starts_with_cut_address(std::span<const std::string_view> tokens);

/// Whether a word holds what looks like a telephone or card number. Among given tokens, unbroken
/// digits shorter than a card's do not count, since they are usually ids of products or genes.
bool holds_contact_number(std::string_view word, bool is_token);

}  // namespace killick
