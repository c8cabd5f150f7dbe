// The part of TokenStream that takes a sample of its documents as they were written.
#include <algorithm>
#include <atomic>
#include <bit>
#include <tuple>

#include "base/hashing.h"
#include "base/random.h"
#include "text/pieces.h"
#include "text/token_runs.h"

namespace killick {
namespace {

constexpr std::uint32_t kAbsent = Interner::kAbsent;
// A piece that is longer than its word by more than this has more than an ending or an accent.
constexpr std::size_t kLongestAffix = 4;

bool is_letter(std::string_view piece) {
  return piece.size() == 1 && ascii_lower(piece[0]) >= 'a' && ascii_lower(piece[0]) <= 'z';
}

std::uint64_t key_of(std::span<const std::uint32_t> pieces,
                     const std::vector<std::uint64_t>& hashes) {
  std::uint64_t key = 0;
  for (const std::uint32_t piece : pieces) {
    key = std::rotl(key, 5) + (hashes[piece & ~kAfterBreak] ^ (piece & kAfterBreak));
  }
  return mix(key) >> 1U;
}

// Leaves the stretches that the sample has room for, in order, and returns the key of the first
// that it has none for.
std::uint64_t trim(std::vector<SpeltDocument>& sample) {
  std::ranges::sort(sample, {}, [](const SpeltDocument& one) {
    return std::tie(one.place.key, one.document, one.place.row);
  });
  const auto own_key = [](const SpeltDocument& one) { return one.place.key; };
  sample.erase(std::ranges::unique(sample, {}, own_key).begin(), sample.end());
  std::size_t pieces = 0;
  for (auto one = sample.begin(); one != sample.end(); ++one) {
    if (const std::uint64_t key = one->place.key; !PhraseSample::has_room(key, pieces)) {
      sample.erase(one, sample.end());
      return key;
    }
    pieces += one->place.pieces;
  }
  return UINT64_MAX;
}

void append(std::uint32_t word, std::string_view spelling, bool is_spaced, SpeltDocument& to) {
  if (is_spaced) to.text += ' ';
  const auto begin = static_cast<std::uint32_t>(to.text.size());
  to.text += spelling;
  to.words.push_back(word);
  to.spans.push_back({begin, static_cast<std::uint32_t>(to.text.size())});
}

void append_break(SpeltDocument& to) {
  if (to.words.empty() || to.words.back() != kAbsent) append(kAbsent, {}, false, to);
}

// Words that touch within a piece, as in Chinese, are written without a space.
void append_words(std::string_view piece, std::span<const std::uint32_t> words,
                  const Interner& spellings, SpeltDocument& to) {
  std::size_t end = std::string_view::npos;
  for (const std::uint32_t word : words) {
    const std::string_view spelling = word == kAbsent ? std::string_view() : spellings[word];
    const std::size_t begin = piece.find(spelling, end == std::string_view::npos ? 0 : end);
    const bool touches = begin == end && begin != std::string_view::npos;
    if (!touches) append_break(to);
    append(word, spelling, !touches, to);
    end = begin == std::string_view::npos ? begin : begin + spelling.size();
  }
  append_break(to);
}

}  // namespace

SpeltDocument TokenStream::spelt(const Expansion& expansion, std::span<const std::uint32_t> pieces,
                                 SampledRow place) const {
  constexpr std::size_t kUsualBytes = 7;
  SpeltDocument result{.place = place};
  result.text.reserve(kUsualBytes * place.pieces);
  result.words.reserve(place.pieces + (place.pieces / 4) + 1);
  result.spans.reserve(result.words.capacity());
  for (const std::uint32_t marked : pieces) {
    if ((marked & kAfterBreak) != 0) append_break(result);
    const std::uint32_t piece = marked & ~kAfterBreak;
    const std::string_view written = expansion.spellings[piece];
    const std::uint32_t word = expansion.only_word[piece];
    if (word == Expansion::kSeveral) {
      append_words(written, expansion.of(piece), words(), result);
    } else if (word != kAbsent) {
      const bool is_plain = written.size() <= words()[word].size() + kLongestAffix &&
                            written.find(kAddressMark) == std::string_view::npos;
      append(word, is_plain ? written : words()[word], true, result);
    } else if (is_letter(written)) {
      append(SpeltDocument::kFirstLetter + (ascii_lower(written[0]) - 'a'), written, true, result);
    } else {
      append_break(result);
    }
  }
  return result;
}

std::vector<SpeltDocument> TokenStream::sample_as_written() const {
  const auto with_spellings = [&](Expansion expansion) {
    expansion.buffer = std::make_shared<std::string>();
    for_each_packed(store_.get(expansion.stored_pieces, *expansion.buffer),
                    [&](std::string_view piece, double) {
                      expansion.spellings.push_back(piece);
                      expansion.sums.push_back(xxh64(piece));
                    });
    return expansion;
  };
  // A thread that reads an old ceiling only offers more than is kept.
  std::atomic<std::uint64_t> ceiling = UINT64_MAX;
  const auto make = [&](const Run& run, const Expansion& expansion, std::size_t) {
    std::vector<SpeltDocument> some;
    for (std::size_t d = 0; d + 1 < run.starts.size(); ++d) {
      const auto whole = run.pieces_of(d);
      const std::uint64_t document = key_of(whole, expansion.sums);
      // Boilerplate is known only in a whole document, so one that has some is not cut.
      const bool loses = loses_words(run, d);
      const std::size_t step = loses ? whole.size() : PhraseSample::kPiecesInStretch;
      for (std::size_t first = 0; first < whole.size(); first += step) {
        const auto pieces = whole.subspan(first, std::min(step, whole.size() - first));
        const std::uint64_t key = step < whole.size() ? key_of(pieces, expansion.sums) : document;
        if (key >= ceiling.load(std::memory_order_relaxed)) continue;
        SpeltDocument& one = some.emplace_back(
            spelt(expansion, pieces, {.row = d, .key = key, .pieces = pieces.size()}));
        one.document = document;
        // In a script without spaces, a piece is a whole clause.
        one.place.pieces = std::max(one.place.pieces, one.words.size() / 2);
        if (loses) one.apply(left_out_, one.words);
      }
    }
    return std::pair(std::move(some), run.starts.size() - 1);
  };
  constexpr std::size_t kPiecesBetweenTrims = 150'000;
  std::vector<SpeltDocument> sample;
  std::size_t rows = 0;
  std::size_t untrimmed = 0;
  for_each_run(with_spellings, make, [&](std::size_t, auto made) {
    for (SpeltDocument& one : made.first) {
      one.place.row += rows;
      untrimmed += one.place.pieces;
      sample.push_back(std::move(one));
    }
    rows += made.second;
    if (untrimmed < kPiecesBetweenTrims) return;
    ceiling = std::min(ceiling.load(), trim(sample));
    untrimmed = 0;
  });
  std::erase_if(sample, [&](const SpeltDocument& one) { return one.place.key >= ceiling; });
  trim(sample);
  std::ranges::sort(sample, {},
                    [](const SpeltDocument& one) { return std::tie(one.document, one.place.key); });
  return sample;
}

}  // namespace killick
