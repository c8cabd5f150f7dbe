// Square brackets also index arrays, so a name in them is a tag only if the text closes it too.
#include <optional>
#include <set>
#include <string>

#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;

struct Tag {
  Stretch place;
  std::string name;  // In lower case.
  bool closes = false;
};

// No search passes a "[", so each byte is read once.
std::optional<Tag> tag_at(std::string_view text, std::size_t begin) {
  static const Phrases kNames(
      "b|i|u|s|url|img|email|quote|code|color|size|font|center|left|right|indent|list|li|ul|ol|"
      "table|tr|td|th|spoiler|attach|media|youtube|user|strike|sub|sup|h1|h2|h3");
  const bool closes = at(text, begin + 1) == '/';
  const std::size_t first = begin + (closes ? 2 : 1);
  const std::size_t last = skip(text, first, is_alphanumeric);
  std::string name(between(text, first, last));
  if (!kNames.has(name) || !is_one_of(at(text, last), "]=: ")) return {};
  const std::size_t end = skip(text, last, [](char c) { return !is_one_of(c, "[]\n"); });
  if (at(text, end) != ']') return {};
  std::ranges::transform(name, name.begin(), ascii_lower);
  return Tag{.place = {.begin = begin, .end = end + 1}, .name = std::move(name), .closes = closes};
}

std::string_view html_for(const Tag& tag) {
  if (tag.name == "quote") return tag.closes ? "</blockquote>" : "<blockquote>";
  if (tag.name == "code") return tag.closes ? "</code>" : "<code>";
  return " ";
}

}  // namespace

void translate_bbcode(Rewriter& text) {
  const std::string_view source = text.text();
  if (!contains(source, "[/")) return;
  std::vector<Tag> tags;
  std::set<std::string> closed;
  for (auto place = source.find('['); place != kNone; place = source.find('[', place + 1)) {
    auto tag = tag_at(source, place);
    if (!tag) continue;
    if (tag->closes) closed.insert(tag->name);
    tags.push_back(std::move(*tag));
  }
  bool in_code = false;
  for (const Tag& tag : tags) {
    if (!closed.contains(tag.name) || (in_code && tag.name != "code")) continue;
    in_code = tag.name == "code" && !tag.closes;
    text.replace(tag.place.begin, tag.place.end, html_for(tag));
  }
}

}  // namespace killick
