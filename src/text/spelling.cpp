#include "text/spelling.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "killick/error.h"
#include "text/code_points.h"
#include "text/prepared_analyzer.h"
#include "text/spelling_rules.h"
#include "text/token_stream.h"

namespace killick {
namespace {

using Pieces = std::span<const std::string_view>;

// Nearly every piece and word of English is passed over by this test.
bool could_change(std::string_view text, char other_mark) {
  return std::ranges::any_of(text, [&](char c) {
    return static_cast<unsigned char>(c) >= 0x80 || c == '.' || c == '\'' || c == other_mark;
  });
}

// Whether all its characters lie from U+4000 to U+9FFF, as nearly all of Chinese do. No rule
// changes such a word.
bool is_in_han(std::string_view word) {
  return std::ranges::all_of(word, [](unsigned char byte) {
    return is_between(byte, 0xE4, 0xE9) || is_between(byte, 0x80, 0xBF);
  });
}

std::vector<std::string> checked_words(const Language& language, Pieces pieces) {
  auto answers = language.words(pieces);
  if (answers.size() != pieces.size()) throw Error("a Language must answer for every piece");
  return answers;
}

class RespeltLanguage : public Language {
 public:
  RespeltLanguage(std::shared_ptr<const Language> language, std::span<const std::string> languages,
                  std::span<const WordSplitter> splitters, const LanguageLibraries& libraries)
      : language_(std::move(language)),
        rules_(SpellingRules::of(languages)),
        splitters_(splitters.begin(), splitters.end()),
        lend_splitter_(libraries.splitter),
        has_chinese_(std::ranges::find(languages, "chinese") != languages.end()) {}

  [[nodiscard]] std::string name() const override { return language_->name(); }

  [[nodiscard]] std::vector<std::string> words(Pieces pieces) const override {
    std::vector<std::string_view> asked(pieces.begin(), pieces.end());
    std::deque<std::string> respelt;
    std::vector<Share> shares(splitters_.size());
    const char capital = rules_.turkic == SpellingRules::Turkic::kNo ? '.' : 'I';
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (!could_change(asked[i], capital)) continue;
      const std::u32string piece = respell_piece(to_code_points(asked[i]), rules_);
      asked[i] = respelt.emplace_back(to_utf8(piece));
      if (const std::size_t splitter = splitter_of(piece); splitter < shares.size()) {
        shares[splitter].places.push_back(i);
        shares[splitter].pieces.push_back(std::exchange(asked[i], {}));
      }
    }
    auto answers = checked_words(*language_, asked);
    for (std::size_t splitter = 0; splitter < shares.size(); ++splitter) {
      const auto& [places, own] = shares[splitter];
      if (places.empty()) continue;
      auto split = checked_words(*lent(splitters_[splitter]), own);
      for (std::size_t i = 0; i < places.size(); ++i) answers[places[i]] = std::move(split[i]);
    }
    const char hyphen = rules_.suffixes.empty() ? '.' : '-';
    for (std::string& answer : answers) {
      if (could_change(answer, hyphen)) answer = respelt_words(answer);
    }
    return answers;
  }

 private:
  // The pieces that one splitter is asked about, and their places among all.
  struct Share {
    std::vector<std::size_t> places;
    std::vector<std::string_view> pieces;
  };

  // The number of splitters if the piece is for none of them.
  [[nodiscard]] std::size_t splitter_of(std::u32string_view piece) const {
    const auto reads = [&](const WordSplitter& splitter) {
      if (splitter.language == "korean") return std::ranges::any_of(piece, is_hangul);
      return std::ranges::any_of(piece, is_kana) ||
             (!has_chinese_ && std::ranges::any_of(piece, is_han));
    };
    return static_cast<std::size_t>(std::ranges::find_if(splitters_, reads) - splitters_.begin());
  }

  // It is asked for only when text needs it, so that a model can be read without it.
  [[nodiscard]] std::shared_ptr<const Language> lent(const WordSplitter& splitter) const {
    auto language = lend_splitter_ ? lend_splitter_(splitter) : nullptr;
    if (language) return language;
    throw Error("the vocabulary's " + splitter.language + " was split by \"" + splitter.name +
                "\", which this program lacks; use the Python package, or lend that splitter");
  }

  [[nodiscard]] std::string respelt_words(std::string_view words) const {
    std::string respelt;
    for_each_word(words, [&](std::string_view word) {
      if (is_in_han(word)) {
        respelt.append(word).push_back(' ');
        return;
      }
      const std::u32string one = respell_word(to_code_points(word), rules_);
      if (!one.empty()) respelt.append(to_utf8(one)).push_back(' ');
    });
    return respelt;
  }

  std::shared_ptr<const Language> language_;
  SpellingRules rules_;
  std::vector<WordSplitter> splitters_;
  decltype(LanguageLibraries::splitter) lend_splitter_;
  bool has_chinese_;
};

}  // namespace

std::shared_ptr<const Language> with_spelling(std::shared_ptr<const Language> language,
                                              std::span<const std::string> languages,
                                              std::span<const WordSplitter> splitters,
                                              const LanguageLibraries& libraries) {
  return std::make_shared<RespeltLanguage>(std::move(language), languages, splitters, libraries);
}

HiddenWords hide_words_in_any_language(const std::vector<std::string>& words,
                                       const LanguageLibraries& libraries) {
  const auto as_written = latest_language(Cleaning(), libraries);
  HiddenWords hidden = hide_words(words, *as_written);
  for (const auto& name : language_names()) {
    // With Chinese, the splitter for Japanese does not cut up Chinese words.
    const std::vector<std::string> languages = {name, "chinese"};
    const auto splitters = splitters_for(languages, libraries);
    if (name != "english" && splitters.empty() && !has_own_spelling(languages)) continue;
    hidden.add(hide_words(words, *with_spelling(as_written, languages, splitters, libraries)));
  }
  return hidden;
}

std::vector<WordSplitter> splitters_for(std::span<const std::string> languages,
                                        const LanguageLibraries& libraries) {
  std::vector<WordSplitter> splitters;
  for (const auto& language : languages) {
    if (!libraries.splitter_name || (language != "japanese" && language != "korean")) continue;
    std::string name = libraries.splitter_name(language);
    if (!name.empty()) splitters.push_back({.language = language, .name = std::move(name)});
  }
  return splitters;
}

bool has_own_spelling(std::span<const std::string> languages) {
  return SpellingRules::of(languages) != SpellingRules();
}

void add_respellings(std::vector<std::string>& words) {
  const std::size_t written = words.size();
  for (std::size_t i = 0; i < written; ++i) {
    if (!could_change(words[i], '.')) continue;
    std::string respelt = to_utf8(respell_word(to_code_points(words[i]), {}));
    if (!respelt.empty() && respelt != words[i]) words.push_back(std::move(respelt));
  }
}

}  // namespace killick
