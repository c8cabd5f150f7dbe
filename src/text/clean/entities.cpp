#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;

// HTML's names for consecutive characters, with a hyphen for one that has none.
struct Names {
  char32_t first;
  std::string_view listed;
};

constexpr std::array<Names, 14> kNames{{
    {.first = U'!',
     .listed = "excl quot num dollar percnt amp apos lpar rpar ast plus comma - period sol "},
    {.first = U':', .listed = "colon semi lt equals gt quest commat "},
    {.first = U'[', .listed = "lsqb bsol rsqb Hat lowbar grave "},
    {.first = U'{', .listed = "lcub vert rcub "},
    {.first = 0xa0,
     .listed =
         "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
         "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 "
         "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml "
         "Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave "
         "Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil "
         "egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde "
         "ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml Amacr amacr Abreve abreve "
         "Aogon aogon Cacute cacute Ccirc ccirc Cdot cdot Ccaron ccaron Dcaron dcaron Dstrok "
         "dstrok Emacr emacr - - Edot edot Eogon eogon Ecaron ecaron Gcirc gcirc Gbreve gbreve "
         "Gdot gdot Gcedil - Hcirc hcirc Hstrok hstrok Itilde itilde Imacr imacr - - Iogon iogon "
         "Idot imath IJlig ijlig Jcirc jcirc Kcedil kcedil kgreen Lacute lacute Lcedil lcedil "
         "Lcaron lcaron Lmidot lmidot Lstrok lstrok Nacute nacute Ncedil ncedil Ncaron ncaron "
         "napos ENG eng Omacr omacr - - Odblac odblac OElig oelig Racute racute Rcedil rcedil "
         "Rcaron rcaron Sacute sacute Scirc scirc Scedil scedil Scaron scaron Tcedil tcedil Tcaron "
         "tcaron Tstrok tstrok Utilde utilde Umacr umacr Ubreve ubreve Uring uring Udblac udblac "
         "Uogon uogon Wcirc wcirc Ycirc ycirc Yuml Zacute zacute Zdot zdot Zcaron zcaron "},
    {.first = 0x391,
     .listed =
         "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho "
         "- Sigma Tau Upsilon Phi Chi Psi Omega - - - - - - - alpha beta gamma delta epsilon zeta "
         "eta theta iota kappa lambda mu nu xi omicron pi rho sigmaf sigma tau upsilon phi chi psi "
         "omega "},
    {.first = 0x200b,
     .listed = "ZeroWidthSpace zwnj zwj lrm rlm hyphen - - ndash mdash horbar - - lsquo rsquo "
               "sbquo - ldquo rdquo bdquo - dagger Dagger bull - - nldr hellip "},
    {.first = 0x2030, .listed = "permil - prime Prime - - - - - lsaquo rsaquo "},
    {.first = 0x20ac, .listed = "euro "},
    {.first = 0x2122, .listed = "trade "},
    {.first = 0x2190, .listed = "larr uarr rarr darr harr "},
    {.first = 0x2212, .listed = "minus "},
    {.first = 0x2260, .listed = "ne equiv - - le ge "},
    {.first = 0x2660, .listed = "spades - - clubs - hearts diams "},
}};

// Spaces, and symbols that only part words.
constexpr std::string_view kLikeSpaces =
    "ensp emsp thinsp hairsp numsp puncsp Tab NewLine lArr rArr uArr dArr hArr crarr asymp approx "
    "infin radic prop isin notin forall nabla oplus otimes perp sdot lowast lang rang loz starf "
    "check circ tilde fnof frasl oline lbrack rbrack lbrace rbrace ";

std::unordered_map<std::string_view, char32_t> named_characters() {
  std::unordered_map<std::string_view, char32_t> named{
      {"AMP", U'&'}, {"LT", U'<'}, {"GT", U'>'}, {"QUOT", U'"'}, {"NBSP", U' '}};
  const auto add = [&](std::string_view listed, char32_t code, char32_t step) {
    for (; !listed.empty(); code += step) {
      const std::string_view name = listed.substr(0, listed.find(' '));
      named.emplace(name, code);
      listed.remove_prefix(name.size() + 1);
    }
  };
  for (const Names& names : kNames) add(names.listed, names.first, 1);
  add(kLikeSpaces, U' ', 0);
  return named;
}

struct Entity {
  char32_t code;
  std::size_t end;
};

// `place` is that of the "#".
std::optional<Entity> numbered_at(std::string_view text, std::size_t place) {
  const bool is_hex = ascii_lower(at(text, place + 1)) == 'x';
  const std::string_view digits = text.substr(place + (is_hex ? 2 : 1));
  std::uint32_t code = 0;
  const auto [last, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 10);
  if (error != std::errc()) return {};
  const auto end = static_cast<std::size_t>(last - text.data());
  return Entity{.code = code, .end = end + (at(text, end) == ';' ? 1 : 0)};
}

// `place` is just after the "&".
std::optional<Entity> entity_at(std::string_view text, std::size_t place) {
  static const auto kNamed = named_characters();
  static const Phrases kOftenUnclosed("amp|gt|lt|nbsp|quot");
  if (at(text, place) == '#') return numbered_at(text, place);
  const std::size_t end = skip(text, place, is_alphanumeric);
  const auto found = kNamed.find(between(text, place, end));
  if (found == kNamed.end()) return {};
  if (at(text, end) == ';') return Entity{.code = found->second, .end = end + 1};
  if (!is_lower(text[place]) || !kOftenUnclosed.has(found->first)) return {};
  return Entity{.code = found->second, .end = end};
}

std::string spelled(char32_t code) {
  // Browsers read these numbers as Windows-1252 does.
  constexpr std::u32string_view kFrom128 = U"€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
  constexpr char32_t kSoftHyphen = 0xad;
  if (code >= 0x80 && code < 0xa0) code = kFrom128[code - 0x80];
  if (code == kSoftHyphen) return "";
  const bool is_invalid = (code >= 0xd800 && code < 0xe000) || code > 0x10ffff;
  if (is_invalid || code == U'\u00a0' || (code < U' ' && code != U'\n')) return " ";
  if (code < 0x80) return {static_cast<char>(code)};
  std::string bytes;
  char32_t room_in_lead = 0x3f;
  for (; code > room_in_lead; code >>= 6U, room_in_lead >>= 1U) {
    bytes.insert(bytes.begin(), static_cast<char>(0x80U | (code & 0x3fU)));
  }
  bytes.insert(bytes.begin(), static_cast<char>((~room_in_lead << 1U) | code));
  return bytes;
}

}  // namespace

void decode_entities(Rewriter& text) {
  const std::string_view source = text.text();
  for (auto begin = source.find('&'); begin != kNone; begin = source.find('&', begin + 1)) {
    auto entity = entity_at(source, begin + 1);
    if (!entity) continue;
    while (entity->code == U'&') {
      const auto inner = entity_at(source, entity->end);
      if (!inner) break;
      entity = inner;
    }
    text.replace(begin, entity->end, spelled(entity->code));
  }
}

}  // namespace killick
