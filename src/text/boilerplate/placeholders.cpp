#include "text/boilerplate/placeholders.h"

#include <algorithm>
#include <array>
#include <map>

#include "text/boilerplate/sampling.h"
#include "text/token_stream.h"

namespace killick::boilerplate {
namespace {

// Answers to a survey are seldom this long as a rule, but abstracts and articles are.
constexpr std::size_t kLongDocument = 60;
// At most one document in so many may open with a mark, for that to be a sign.
constexpr std::size_t kDocumentsForEachMarked = 10;
constexpr std::size_t kLongestMarked = 8;

bool has_one_of(std::span<const Code> words, std::string_view listed) {
  bool found = false;
  for_each_word(listed, [&](std::string_view word) {
    found = found || std::ranges::find(words, code_of(word)) != words.end();
  });
  return found;
}

// "No response" and "not available" may be real complaints, so the text itself must be named.
bool says_text_is_missing(std::span<const Code> words) {
  constexpr std::string_view kTexts =
      "abstract summary description comment comments text transcript title message post review";
  constexpr std::string_view kAbsences =
      "no not none without unavailable missing deleted removed omitted withheld empty";
  constexpr std::string_view kOthers =
      "this the an is was has been have does there for by available provided given found yet "
      "article item record paper user author moderator";
  return has_one_of(words, kTexts) && has_one_of(words, kAbsences) &&
         std::ranges::all_of(words, [&](const Code& word) {
           return std::ranges::any_of(std::array{kTexts, kAbsences, kOthers},
                                      [&](auto listed) { return has_one_of({&word, 1}, listed); });
         });
}

struct Copies {
  std::size_t all = 0;
  std::size_t distinct = 0;  // They may differ in other boilerplate.
  std::size_t marked = 0;
};

}  // namespace

std::vector<std::vector<Code>> find_placeholders(const SampleText& text, const WordCounts& counts,
                                                 const DocumentCensus& census) {
  std::map<std::vector<Code>, Copies> short_documents;
  std::size_t long_documents = 0;
  std::size_t marked_documents = 0;
  std::vector<Code> words;
  for (std::size_t d = 0; d < text.documents(); ++d) {
    words.clear();
    for (Place at = text.starts[d]; at < text.starts[d + 1] && words.size() < kLongDocument; ++at) {
      if (text.is_left(at)) words.push_back(text.words[at]);
    }
    const bool marked = text.after_break[text.starts[d] + 1] != 0;
    marked_documents += marked ? 1 : 0;
    long_documents += words.size() >= kLongDocument ? 1 : 0;
    if (words.empty() || words.size() > kLongestPlaceholder) continue;
    Copies& copies = short_documents[words];
    copies.all += text.copies[d];
    copies.marked += marked ? text.copies[d] : 0;
    ++copies.distinct;
  }

  const std::size_t many = many_copies(census);
  const std::size_t in_corpus = documents_in(census);
  std::vector<std::vector<Code>> found;
  for (const auto& [document, copies] : short_documents) {
    if (copies.all < many) continue;
    const bool is_marked = copies.marked == copies.all && document.size() <= kLongestMarked &&
                           marked_documents * kDocumentsForEachMarked <= text.documents();
    // The word is in a smaller share of the other documents than half the share of the copies.
    const auto is_seldom = [&](Code word) {
      const std::size_t others = counts.documents(word) - copies.distinct;
      return 2 * others * in_corpus < copies.all * text.documents();
    };
    const bool is_foreign =
        4 * long_documents >= 3 * text.documents() && std::ranges::any_of(document, is_seldom);
    if (is_marked || is_foreign || says_text_is_missing(document)) found.push_back(document);
  }
  return found;
}

}  // namespace killick::boilerplate
