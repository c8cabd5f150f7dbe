#include "text/clean/scan.h"
#include "text/clean/steps.h"

namespace killick {
namespace {

using namespace scan;

// The end of the (target "title") that starts at `begin`, or kNone. Code, such as calls[i](x), has
// no path there. No search passes a "]", so each byte is read once.
std::size_t end_of_target(std::string_view text, std::size_t begin) {
  std::size_t end = begin + 1;
  for (int depth = 1; !is_space(at(text, end)) && text[end] != ']'; ++end) {
    if (text[end] == '(') ++depth;
    if (text[end] == ')' && --depth == 0) break;
  }
  if (between(text, begin, end).find_first_of("/.#:") == kNone) return kNone;
  if (at(text, end) == ' ' && at(text, end + 1) == '"') {
    end = skip(text, end + 2, [](char c) { return !is_one_of(c, "\"]\n"); }) + 1;
  }
  return at(text, end) == ')' ? end + 1 : kNone;
}

// Such as "[manual]: https://example.com".
bool defines_reference(std::string_view text, std::size_t opening, std::size_t closing) {
  static const Phrases kTargets(": http|: <http|: /|: ./|: ../|: #");
  return (opening == 0 || text[opening - 1] == '\n') &&
         kTargets.starting(text.substr(closing + 1)) > 0;
}

}  // namespace

void strip_markdown(Rewriter& text) {
  // What mail programs leave in place of a picture.
  static const Phrases kPictures("[cid:|[image: ");
  const std::string_view source = text.text();
  if (source.find(']') == kNone) return;
  Stretches code = find_code(source);
  std::size_t done = 0;
  for (auto closing = source.find(']'); closing != kNone; closing = source.find(']', done)) {
    const std::size_t inner = between(source, done, closing).rfind('[');
    const std::size_t opening = inner == kNone ? kNone : done + inner;
    done = closing + 1;
    if (code.cover(closing)) continue;
    if (at(source, done) == '(') {
      const std::size_t end = end_of_target(source, done);
      const bool is_index = opening != kNone && is_alphanumeric(at(source, opening - 1));
      if (end != kNone && !is_index) text.replace(done, end, "");
    } else if (opening != kNone && defines_reference(source, opening, closing)) {
      done = std::min(source.find('\n', done), source.size());
      text.replace(opening, done, "");
    } else if (opening != kNone && kPictures.starting(source.substr(opening)) > 0) {
      text.replace(opening, done, " ");
    }
  }
}

}  // namespace killick
