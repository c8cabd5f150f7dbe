#include "text/word_list.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/hashing.h"

namespace killick {

std::uint32_t WordList::add(std::string_view word, double times) {
  const std::uint32_t id = words.intern(word);
  if (id == tokens.size()) tokens.push_back(0);
  tokens[id] += times;
  return id;
}

std::vector<std::uint32_t> WordList::add(std::span<const std::string_view> more,
                                         std::span<const double> times) {
  std::vector<std::uint32_t> ids(more.size());
  words.intern(more, ids.data());
  tokens.resize(words.size());
  for (std::size_t i = 0; i < ids.size(); ++i) tokens[ids[i]] += times[i];
  return ids;
}

WordList WordList::unpack(std::string_view bytes) {
  WordList list;
  for_each_packed(bytes, [&](std::string_view word, double times) { list.add(word, times); });
  return list;
}

std::string WordList::pack() const {
  std::string bytes;
  for (std::size_t id = 0; id < words.size(); ++id) {
    append_value(bytes, tokens[id]);
    append_value(bytes, static_cast<std::uint32_t>(words[id].size()));
    bytes += words[id];
  }
  return bytes;
}

void for_each_packed(std::string_view bytes, const WordVisit& visit) {
  for (ByteReader reader(bytes); !reader.rest().empty();) {
    const auto times = reader.value<double>();
    visit(reader.take(reader.value<std::uint32_t>()), times);
  }
}

WordList commonest_words(const std::function<void(const WordVisit&)>& source, std::size_t listed,
                         std::size_t most) {
  const std::size_t parts = listed <= most ? 1 : 1 + (listed / most);
  WordList kept;
  double too_few = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    source([&](std::string_view word, double times) {
      if (parts == 1 || xxh64(word) % parts == part) kept.add(word, times);
    });
    if (kept.tokens.size() > most) {
      std::vector<double> sorted = kept.tokens;
      const auto first_lost = sorted.begin() + static_cast<std::ptrdiff_t>(most);
      std::ranges::nth_element(sorted, first_lost, std::greater{});
      too_few = std::max(too_few, *first_lost);
    }
    if (too_few == 0) continue;
    WordList fewer;
    for (std::size_t id = 0; id < kept.tokens.size(); ++id) {
      if (kept.tokens[id] > too_few) fewer.add(kept.words[id], kept.tokens[id]);
    }
    kept = std::move(fewer);
  }
  return kept;
}

}  // namespace killick
