// A text need not be HTML, and angle brackets have other uses: a < b, vector<int>, "a <div>". So a
// bare name between them is a tag only if something else shows that the text is marked up.
#include <cstdint>
#include <optional>
#include <unordered_set>

#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;

enum class Role : std::uint8_t {
  kUnknown,
  kWithinWord,
  kBetweenWords,
  kLineEnd,
  kBlock,
  kQuotation,
  kCode,
  kHidden,
  kSignature
};

Role role_of(std::string_view name) {
  static const Phrases kWithinWord(
      "abbr|acronym|b|bdi|bdo|big|cite|del|dfn|em|font|i|ins|kbd|mark|nobr|s|samp|small|span|"
      "strike|strong|sub|tt|u|var|wbr");
  static const Phrases kBlocks(
      "address|article|aside|body|caption|center|dd|details|div|dl|dt|fieldset|figcaption|figure|"
      "footer|form|h1|h2|h3|h4|h5|h6|head|header|hr|html|legend|li|main|nav|ol|p|pre|section|"
      "summary|table|tbody|tfoot|thead|title|tr|ul");
  static const Phrases kBetweenWords(
      "a|area|audio|base|button|col|colgroup|embed|iframe|img|input|label|link|meta|noscript|"
      "object|option|param|picture|q|select|source|sup|td|textarea|th|time|video");
  static const Phrases kHidden("script|style|svg|template|xml");
  if (equals(name, "br")) return Role::kLineEnd;
  if (kBlocks.has(name)) return Role::kBlock;
  if (kWithinWord.has(name)) return Role::kWithinWord;
  if (kBetweenWords.has(name)) return Role::kBetweenWords;
  if (kHidden.has(name)) return Role::kHidden;
  if (equals(name, "blockquote")) return Role::kQuotation;
  return equals(name, "code") ? Role::kCode : Role::kUnknown;
}

struct Tag {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view name;
  Role role = Role::kUnknown;
  bool closes = false;
  bool certain = false;  // Whether it can be nothing but markup.
};

bool is_in_name(char c) { return is_alphanumeric(c) || c == '-' || c == ':' || c == '_'; }

// The place of the ">" that ends a tag, or the text's end. It never looks past another "<", which
// keeps the search linear.
std::size_t end_of_attributes(std::string_view text, std::size_t place) {
  std::size_t first_closing = kNone;
  char quote = 0;
  for (; place < text.size() && text[place] != '<'; ++place) {
    const char c = text[place];
    if (c == '>') {
      if (quote == 0) return place;
      first_closing = std::min(first_closing, place);
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'') && text[place - 1] == '=') {
      quote = c;
    }
  }
  return first_closing == kNone && place == text.size() ? place : first_closing;
}

// The first byte of the first value, if names and an equals sign start the attributes.
std::optional<char> first_value(std::string_view attributes) {
  const auto sign = skip(attributes, 0, [](char c) { return is_in_name(c) || is_space(c); });
  if (at(attributes, sign) != '=' || !is_letter(at(attributes, 0))) return std::nullopt;
  // Text that was taken from JSON or CSV may still have its quotes escaped.
  const char value =
      at(attributes, skip(attributes, sign + 1, [](char c) { return is_space(c) || c == '\\'; }));
  return value == '=' ? std::nullopt : std::optional(value);
}

std::optional<Tag> element_at(std::string_view text, std::size_t begin) {
  Tag tag;
  tag.begin = begin;
  tag.closes = at(text, begin + 1) == '/';
  const std::size_t name = begin + (tag.closes ? 2 : 1);
  const std::size_t name_end = skip(text, name, is_in_name);
  const char next = at(text, name_end);
  const bool name_is_whole = is_space(next) || next == '>' || next == '/';
  if (!is_letter(at(text, name)) || !name_is_whole) return {};
  const std::size_t last = end_of_attributes(text, name_end);
  if (last == kNone) return {};
  tag.name = between(text, name, name_end);
  tag.role = role_of(tag.name);
  tag.end = std::min(last + 1, text.size());
  const bool is_known = tag.role != Role::kUnknown;
  const bool is_cut_off = last == text.size();
  const std::string_view attributes = trimmed(text.substr(name_end, last - name_end));

  if (const auto value = first_value(attributes)) {
    const bool is_quoted = is_one_of(*value, "\"'");
    if (is_cut_off && (!is_known || !is_quoted || contains(attributes, "\n"))) return {};
    // In "a<b and c=d or e>f", a word without a value comes first.
    const bool has_flag = count_words(attributes.substr(0, attributes.find('='))).all > 1;
    tag.certain = is_quoted || (is_known && !has_flag);
    if (contains(attributes, "gmail_signature")) tag.role = Role::kSignature;
    return tag;
  }
  if (is_cut_off) return {};
  if (attributes.empty() || attributes == "/") {
    // Such as the "<p>" of "one.<p>Two", which needs no closing.
    const bool parts_text = (equals(tag.name, "p") || equals(tag.name, "li")) &&
                            !is_space(at(text, tag.end)) && !is_one_of(text[tag.end], ".,;?()>") &&
                            !is_alphanumeric(at(text, begin - 1));
    tag.certain = tag.closes || !attributes.empty() || tag.role == Role::kLineEnd ||
                  equals(tag.name, "hr") || parts_text;
    return tag;
  }
  // A flag, as in "<td nowrap>".
  if (is_known && std::ranges::all_of(attributes, is_lower)) return tag;
  return {};
}

class TagFinder {
 public:
  explicit TagFinder(std::string_view text) : text_(text) {}

  std::vector<Tag> all() {
    constexpr std::size_t kUsualTags = 16;
    std::vector<Tag> tags;
    tags.reserve(kUsualTags);
    // Backticks mean nothing in a whole page, or within HTML's own code.
    const bool is_page = starts_with(text_, "<!doctype") || starts_with(text_, "<html");
    Stretches code = find_code(is_page ? "" : text_);
    bool in_code_element = false;
    for (std::size_t place = text_.find('<'); place != kNone;) {
      const auto tag = !in_code_element && code.cover(place) ? std::nullopt : tag_at(place);
      if (tag) tags.push_back(*tag);
      if (tag && tag->role == Role::kCode) in_code_element = !tag->closes;
      place = text_.find('<', tag ? tag->end : place + 1);
    }
    return tags;
  }

 private:
  std::optional<Tag> tag_at(std::size_t begin) {
    if (is_one_of(at(text_, begin + 1), "!?")) {
      const std::size_t end = end_of_declaration(begin);
      if (end == kNone) return {};
      return Tag{
          .begin = begin, .end = end, .name = {}, .role = Role::kWithinWord, .certain = true};
    }
    auto tag = element_at(text_, begin);
    if (tag && tag->role == Role::kHidden && !tag->closes && text_[tag->end - 2] != '/') {
      take_in_content(*tag);
    }
    return tag;
  }

  std::size_t end_of_declaration(std::size_t begin) {
    static const Phrases kDeclarations("<!doctype|<![if|<![endif|<?xml");
    constexpr std::string_view kRawText = "<![CDATA[";
    const std::string_view rest = text_.substr(begin);
    if (rest.starts_with(kRawText)) return begin + kRawText.size();
    if (kDeclarations.starting(rest) > 0) {
      const std::size_t last = end_of_attributes(text_, begin + 1);
      return last < text_.size() ? last + 1 : kNone;
    }
    if (!rest.starts_with("<!--") || comment_is_unclosed_) return kNone;
    const std::size_t closing = text_.find("-->", begin);
    comment_is_unclosed_ = closing == kNone;
    return comment_is_unclosed_ ? kNone : closing + 3;
  }

  void take_in_content(Tag& tag) {
    const auto is_same = [&](std::string_view name) {
      return std::ranges::equal(name, tag.name, {}, ascii_lower, ascii_lower);
    };
    if (std::ranges::any_of(unclosed_, is_same)) return;
    for (auto end = text_.find("</", tag.end); end != kNone; end = text_.find("</", end + 2)) {
      if (!is_same(text_.substr(end + 2, tag.name.size()))) continue;
      tag.end = end;
      tag.certain = true;
      return;
    }
    unclosed_.push_back(tag.name);
  }

  std::string_view text_;
  // These spare a second search to the end.
  bool comment_is_unclosed_ = false;
  std::vector<std::string_view> unclosed_;
};

// Whether a text's only tag is what a sentence speaks of, as in 'The <input type="radio"> is off'.
bool is_spoken_of(std::string_view text, const Tag& tag) {
  static const Phrases kNeverAlone(
      "input|select|option|button|form|textarea|label|meta|link|table|td|body|head");
  return kNeverAlone.has(tag.name) && tag.begin > 0 && text[tag.begin - 1] == ' ';
}

std::string_view plain_form(Role role, bool is_quoted) {
  switch (role) {
    case Role::kWithinWord:
      return "";
    case Role::kLineEnd:
      return is_quoted ? "\n> " : "\n";
    case Role::kBlock:
    case Role::kQuotation:
      return is_quoted ? "\n\n> " : "\n\n";
    case Role::kSignature:
      return is_quoted ? "\n> -- \n> " : "\n-- \n";
    case Role::kCode:
      return is_quoted ? " " : " ``` ";
    default:
      return " ";
  }
}

void join_lines(Rewriter& text, std::size_t begin, std::size_t end) {
  const std::string_view some = text.text().substr(0, end);
  for (auto place = some.find('\n', begin); place != kNone; place = some.find('\n', place + 1)) {
    text.replace(place, place + 1, " ");
  }
}

}  // namespace

void strip_html(Rewriter& text) {
  const std::string_view source = text.text();
  if (source.find('<') == kNone) return;
  const std::vector<Tag> tags = TagFinder(source).all();
  if (std::ranges::none_of(tags, &Tag::certain)) return;
  if (tags.size() == 1 && is_spoken_of(source, tags.front())) return;
  std::unordered_set<std::string_view> closed;
  for (const Tag& tag : tags) {
    if (tag.closes && tag.role == Role::kUnknown) closed.insert(tag.name);
  }
  std::size_t quotations = 0;
  std::size_t done = 0;
  for (const Tag& tag : tags) {
    if (!tag.certain && tag.role == Role::kUnknown && !closed.contains(tag.name)) continue;
    if (quotations > 0) join_lines(text, done, tag.begin);
    if (tag.role == Role::kQuotation && !tag.closes) ++quotations;
    if (tag.role == Role::kQuotation && tag.closes && quotations > 0) --quotations;
    const std::string_view plain = plain_form(tag.role, quotations > 0);
    done = plain.starts_with('\n') ? skip(source, tag.end, is_space) : tag.end;
    text.replace(tag.begin, done, plain);
  }
  if (quotations > 0) join_lines(text, done, source.size());
}

}  // namespace killick
