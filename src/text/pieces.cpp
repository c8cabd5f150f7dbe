#include "text/pieces.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "text/cleaner.h"
#include "text/contact_details.h"

namespace killick {
namespace {

constexpr std::size_t kWindow = 64;

constexpr auto kOnlyJoins = [] {
  std::array<std::uint8_t, 256> joins{};
  joins['.'] = joins['\''] = joins['-'] = 1;
  return joins;
}();

using Bytes [[gnu::vector_size(16)]] = unsigned char;

// Bit i says whether byte i belongs to a piece. Finding edges in bits avoids a branch for each
// byte.
std::uint64_t piece_bits(const char* window) {
  const auto within = [](Bytes x, unsigned char first, unsigned char last) {
    return x - first <= static_cast<unsigned char>(last - first);
  };
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kWindow; i += sizeof(Bytes)) {
    Bytes c;
    std::memcpy(&c, window + i, sizeof c);
    const auto flags = (c >= 0x80) | within(c | 0x20, 'a', 'z') | within(c, '0', '9') |
                       within(c, '&', '\'') | within(c, '-', '.') | (c == '+') | (c == '#') |
                       (c == '_');
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(flags & 1);
    constexpr std::uint64_t kGather = 0x0102040810204080U;  // Eight flags into the top byte.
    bits |= (((low * kGather) >> 56U) | (((high * kGather) >> 56U) << 8U)) << i;
  }
  return bits;
}

// Gathers whether any window had the first byte of an at sign. Most short texts have none, and
// this is much cheaper than searching each of them.
class AtSignWatch {
 public:
  void look_at(const char* window) {
    for (std::size_t i = 0; i < kWindow; i += sizeof(Bytes)) {
      Bytes c;
      std::memcpy(&c, window + i, sizeof c);
      seen_ |= starts<0>(c) | starts<1>(c) | starts<2>(c);
    }
  }

  [[nodiscard]] bool saw_one() const {
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(seen_);
    return (low | high) != 0;
  }

 private:
  static_assert(kAtSigns.size() == 3);
  template <std::size_t Sign>
  static Bytes starts(Bytes c) {
    constexpr auto kFirst = static_cast<unsigned char>(kAtSigns[Sign].front());
    return std::bit_cast<Bytes>(c == kFirst);
  }

  Bytes seen_{};
};

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

// Each step is a loop of its own over many pieces, with no branch that is often taken wrongly.
class Splitter {
 public:
  Splitter(Interner& pieces, std::vector<std::uint32_t>& ids) : pieces_(pieces), ids_(ids) {}

  void split(std::string_view text) {
    text_ = text;
    last_end_ = 0;
    next_address_ = 0;
    addresses_.clear();
    const bool is_short = text.size() + 1 < kEdges;  // Then all its pieces are taken at the end.
    if (!is_short) addresses_ = find_addresses(text);
    AtSignWatch watch;
    std::uint64_t inside = 0;
    std::size_t count = 0;
    // The last window may be empty, to close a piece that ends with the text.
    for (std::size_t offset = 0; offset <= text_.size(); offset += kWindow) {
      const char* window = window_at(offset);
      if (is_short) watch.look_at(window);
      const std::uint64_t bits = piece_bits(window);
      for (auto edges = bits ^ ((bits << 1U) | inside); edges != 0;) {
        // Eight at a time, so that the loop's length is easy to foresee.
        for (int i = 0; i < 8; ++i, edges &= edges - 1) {
          edges_[count] = offset + std::countr_zero(edges | (std::uint64_t{1} << 63U));
          count += edges != 0 ? 1 : 0;
        }
      }
      inside = bits >> (kWindow - 1);
      if (count < kEdges) continue;
      take(count / 2);
      edges_[0] = edges_[count - 1];
      count %= 2;
    }
    if (watch.saw_one()) addresses_ = find_addresses(text);
    take(count / 2);
  }

 private:
  static constexpr std::size_t kEdges = 512;
  static constexpr std::size_t kMostPieces = (kEdges + kWindow) / 2;

  const char* window_at(std::size_t offset) {
    if (offset + kWindow <= text_.size()) return text_.data() + offset;
    last_window_.fill(' ');
    text_.copy(last_window_.data(), kWindow, offset);
    return last_window_.data();
  }

  void take(std::size_t runs) {
    const char* text = text_.data();
    std::size_t count = 0;
    std::size_t last_end = last_end_;
    for (std::size_t run = 0; run < runs; ++run) {
      const std::size_t start = edges_[2 * run];
      std::size_t end = edges_[(2 * run) + 1];
      end -= kOnlyJoins[static_cast<unsigned char>(text[end - 1])];
      while (end > start && kOnlyJoins[static_cast<unsigned char>(text[end - 1])] != 0) --end;
      if (end == start) continue;
      std::uint32_t mark = is_space(text[last_end]) ? 0 : kAfterBreak;
      if ((mark == 0 ? start - last_end : 0) > 1 || start == 0) {
        mark = std::all_of(text + last_end, text + start, is_space) ? 0 : kAfterBreak;
      }
      marks_[count] = mark;
      found_[count++] = {text + start, end - start};
      last_end = end;
    }
    last_end_ = last_end;
    if (next_address_ < addresses_.size()) mark_addresses(count);
    const std::size_t first = ids_.size();
    ids_.resize(first + count);
    std::uint32_t* ids = ids_.data() + first;
    pieces_.intern({found_.data(), count}, ids, text_);
    for (std::size_t i = 0; i < count; ++i) ids[i] |= marks_[i];
  }

  void mark_addresses(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto start = static_cast<std::size_t>(found_[i].data() - text_.data());
      const std::size_t end = start + found_[i].size();
      while (next_address_ < addresses_.size() && addresses_[next_address_].end <= start) {
        ++next_address_;
      }
      std::string& spelling = marked_[i];
      spelling.clear();
      std::size_t copied = start;
      for (auto a = next_address_; a < addresses_.size() && addresses_[a].begin < end; ++a) {
        for (const auto edge :
             {std::max(start, addresses_[a].begin), std::min(end, addresses_[a].end)}) {
          spelling.append(text_.substr(copied, edge - copied)).push_back(kAddressMark);
          copied = edge;
        }
      }
      if (!spelling.empty()) found_[i] = spelling.append(text_.substr(copied, end - copied));
    }
  }

  std::string_view text_;
  Interner& pieces_;
  std::vector<std::uint32_t>& ids_;
  std::size_t last_end_ = 0;
  std::array<char, kWindow> last_window_{};
  std::array<std::size_t, kEdges + kWindow> edges_{};
  std::array<std::string_view, kMostPieces> found_;
  std::array<std::uint32_t, kMostPieces> marks_{};
  std::vector<Stretch> addresses_;
  std::size_t next_address_ = 0;
  std::array<std::string, kMostPieces> marked_;
};

}  // namespace

std::string cleaned(std::string_view piece, const Cleaning& cleaning) {
  std::string kept;
  bool in_address = false;
  for (const char c : piece) {
    if (c == kAddressMark) {
      in_address = !in_address;
      if (in_address && cleaning.addresses && !kept.empty()) kept += ' ';
    } else if (!in_address || !cleaning.addresses) {
      kept += c;
    }
  }
  return kept;
}

void intern_tokens(std::span<const std::vector<std::string_view>> documents, Interner& pieces,
                   std::vector<std::uint32_t>& ids, std::vector<std::size_t>& ends) {
  constexpr std::size_t kTokensOfAddress = 3;
  for (const std::span<const std::string_view> tokens : documents) {
    const std::size_t first = ids.size();
    ids.resize(first + tokens.size());
    std::size_t done = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (i < done || tokens[i + 1] != "@" || !starts_with_cut_address(tokens.subspan(i))) continue;
      pieces.intern(tokens.subspan(done, i - done), ids.data() + first + done);
      for (done = i; done < i + kTokensOfAddress; ++done) {
        ids[first + done] = pieces.intern(kAddressMark + std::string(tokens[done]) + kAddressMark);
      }
    }
    pieces.intern(tokens.subspan(done), ids.data() + first + done);
    ends.push_back(ids.size());
  }
}

void intern_pieces(std::span<const std::string_view> texts, const Cleaning& cleaning,
                   Interner& pieces, std::vector<std::uint32_t>& ids,
                   std::vector<std::size_t>& ends) {
  Splitter splitter(pieces, ids);
  Rewriter rewriter;
  for (const auto text : texts) {
    rewriter.start(text);
    clean(rewriter, cleaning);
    if (!rewriter.text().empty()) splitter.split(rewriter.text());
    ends.push_back(ids.size());
  }
}

}  // namespace killick
