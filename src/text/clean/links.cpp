#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;

constexpr std::size_t kLongestHost = 80;

// Latin, Greek, Cyrillic, Hebrew and Arabic letters take two bytes. Longer characters, such as
// Chinese, emoji and quotation marks, often follow a link or a handle with no space.
bool starts_short_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0xc3 && byte < 0xe0;
}

template <class Wanted>
std::size_t skip_with_letters(std::string_view text, std::size_t place, Wanted wanted) {
  place = skip(text, place, wanted);
  while (starts_short_letter(at(text, place))) {
    place = skip(text, std::min(place + 2, text.size()), wanted);
  }
  return place;
}

std::size_t end_of_link(std::string_view text, std::size_t place) {
  const std::size_t end = skip_with_letters(
      text, place, [](char c) { return is_ascii(c) && !is_space(c) && !is_one_of(c, "<>\"|`"); });
  return skip_back(text, end, end - place, [](char c) { return is_one_of(c, ".,;:!?)]'"); });
}

bool is_in_host(char c) { return is_alphanumeric(c) || c == '-' || c == '.'; }

std::optional<Stretch> link_with_scheme(std::string_view text, std::size_t colon) {
  constexpr std::size_t kLongestScheme = 10;
  if (!text.substr(colon).starts_with("://")) return {};
  std::size_t begin = skip_back(text, colon, kLongestScheme, is_alphanumeric);
  // A word may run into it.
  if (const auto web = between(text, begin, colon).find("http"); web != kNone) begin += web;
  return Stretch{.begin = begin, .end = end_of_link(text, colon + 3)};
}

// A host alone, such as amazon.com, is a name. So is the first half of "asp.net/c#".
std::optional<Stretch> link_without_scheme(std::string_view text, std::size_t dot) {
  static const Phrases kDomains(
      "com|org|edu|gov|info|co|ly|gl|gd|gg|to|be|me|tv|fm|eu|uk|de|fr|nl|ru|cn|jp|br|au|ca|ch");
  static const Phrases kDomainsOfProducts("net|io|ai|app|dev");
  if (!is_alphanumeric(at(text, dot + 1))) return {};
  if (equals(before(text, dot, 3), "www") && !is_alphanumeric(at(text, dot - 4))) {
    return Stretch{.begin = dot - 3, .end = end_of_link(text, dot)};
  }
  const std::size_t slash = skip(text, dot + 1, is_lower);
  if (at(text, slash) != '/' || !is_alphanumeric(at(text, dot - 1))) return {};
  const std::string_view domain = between(text, dot + 1, slash);
  const std::string_view path = text.substr(slash + 1, kLongestHost);
  const bool is_deep = at(path, skip(path, 0, is_in_host)) == '/';
  if (!kDomains.has(domain) && !(is_deep && kDomainsOfProducts.has(domain))) return {};
  return Stretch{.begin = skip_back(text, dot, kLongestHost, is_in_host),
                 .end = end_of_link(text, slash)};
}

// Most texts have many full stops and no link. Compilers do not vectorise this search.
bool may_have_link_without_scheme(std::string_view text) {
  if (text.find('/', 1) != kNone) return true;
  using Bytes [[gnu::vector_size(16)]] = unsigned char;
  Bytes doubled{};
  std::size_t place = 0;
  for (; place + sizeof(Bytes) < text.size(); place += sizeof(Bytes)) {
    Bytes first;
    Bytes second;
    std::memcpy(&first, &text[place], sizeof first);
    std::memcpy(&second, &text[place + 1], sizeof second);
    doubled |= std::bit_cast<Bytes>((first == second) & ((first | 0x20) == 'w'));
  }
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(doubled);
  return (low | high) != 0 || contains(text.substr(place), "ww") ||
         contains(text.substr(place), "WW");
}

// Whether the name after an at sign is an annotation, a decorator or a package's scope.
bool is_code(std::string_view name, std::string_view rest) {
  static const Phrases kAnnotations(
      "override|autowired|deprecated|suppresswarnings|nullable|nonnull|notnull|inject|bean|"
      "component|controller|entity|transactional|test|property|staticmethod|classmethod|"
      "abstractmethod|dataclass|param|return|returns|throws|interface|implementation|synthesize|"
      "selector|import|media|keyframes|font-face|mixin|include");
  static const Phrases kDeclarations(
      "def |async def |public class |public void |public static |private final |private static ");
  static const Phrases kDeclarationsOnNextLine("class |public |private |protected |fun |func ");
  if (kAnnotations.has(name) || rest.starts_with('(')) return true;
  if (rest.starts_with('/') && is_lower(at(rest, 1))) return true;
  const std::size_t next = skip(rest, 0, is_space);
  if (!is_lower(at(rest, next))) return false;
  return kDeclarations.starting(rest.substr(next)) > 0 ||
         (contains(rest.substr(0, next), "\n") &&
          kDeclarationsOnNextLine.starting(rest.substr(next)) > 0);
}

std::optional<Stretch> handle_at(std::string_view text, std::size_t sign) {
  static const Phrases kRetweetMarks("rt |mt |cc |rt: |cc: |rt");
  const auto is_in_handle = [](char c) { return is_alphanumeric(c) || c == '_'; };
  std::size_t begin = sign;
  for (const std::size_t size : {2, 3, 4}) {
    const std::string_view mark = before(text, sign, size);
    if (kRetweetMarks.has(mark) && !is_in_handle(at(text, sign - mark.size() - 1))) {
      begin = sign - mark.size();
    }
  }
  if (is_in_handle(at(text, begin - 1)) || at(text, sign - 1) == '@') return {};
  std::size_t end = skip_with_letters(text, sign + 1, is_in_handle);
  if (end == sign + 1) return {};
  // As in @ann.oak, @ann-oak and @ann@example.social, but not "@ann.Thanks".
  while (is_one_of(at(text, end), ".-@") && is_lower(at(text, end + 1))) {
    end = skip_with_letters(text, end + 1, is_in_handle);
  }
  if (is_code(between(text, sign + 1, end), text.substr(end))) return {};
  return Stretch{.begin = begin, .end = end};
}

// A retweet that is too long ends in the middle of its link.
void strip_cut_link(Rewriter& text) {
  constexpr std::string_view kScheme = "https:/";
  std::string_view source = text.text();
  if (!source.ends_with("…")) return;
  source.remove_suffix(std::string_view("…").size());
  const std::size_t begin =
      skip_back(source, source.size(), kScheme.size() + 1, [](char c) { return !is_space(c); });
  if (kScheme.starts_with(source.substr(begin))) text.replace(begin, source.size(), "");
}

}  // namespace

void strip_links(Rewriter& text) {
  const std::string_view source = text.text();
  // Half of an e-mail address must not go, or the other half would no longer be recognised.
  std::optional<Stretches> addresses;
  const auto is_in_address = [&](std::size_t place) {
    if (!addresses) addresses.emplace(find_addresses(source));
    return addresses->cover(place);
  };
  std::size_t colon = source.find(':');
  std::size_t dot = may_have_link_without_scheme(source) ? source.find('.') : kNone;
  std::size_t sign = source.find('@');
  Stretches code = find_code(sign == kNone ? "" : source);
  for (std::size_t place = 0; (place = std::min({colon, dot, sign})) != kNone;) {
    std::optional<Stretch> found;
    if (place == colon) {
      found = link_with_scheme(source, place);
    } else if (place == dot) {
      found = link_without_scheme(source, place);
    } else if (!code.cover(place)) {
      found = handle_at(source, place);
    }
    if (found && (place == colon || !is_in_address(place))) {
      text.replace(found->begin, found->end, " ");
    }
    const std::size_t done = std::max(place + 1, found ? found->end : 0);
    if (colon < done) colon = source.find(':', done);
    if (dot < done) dot = source.find('.', done);
    if (sign < done) sign = source.find('@', done);
  }
  strip_cut_link(text);
}

}  // namespace killick
