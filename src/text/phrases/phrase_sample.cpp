#include <algorithm>

#include "base/bytes.h"
#include "killick/error.h"
#include "killick/phrases.h"

namespace killick {
namespace {

// A small corpus is taken whole. Of a large one, which may have many topics, the sample grows to
// a sixteenth. Keys are below 2⁶³.
constexpr std::size_t kUsualPieces = 100'000;
constexpr std::size_t kMostPieces = 1'000'000;
constexpr std::uint64_t kKeysOfLargeSample = (std::uint64_t{1} << 63U) / 16;

void append_strings(std::string& bytes, const std::vector<std::string>& strings) {
  append_value<std::uint64_t>(bytes, strings.size());
  for (const std::string& one : strings) {
    append_value(bytes, static_cast<std::uint32_t>(one.size()));
    bytes += one;
  }
}

std::vector<std::string> read_strings(ByteReader& reader) {
  std::vector<std::string> strings;
  for (auto left = reader.value<std::uint64_t>(); left > 0; --left) {
    strings.emplace_back(reader.take(reader.value<std::uint32_t>()));
  }
  return strings;
}

Lists read_lists(ByteReader& reader, std::size_t count, std::size_t limit) {
  Lists lists{.starts = reader.vector<std::uint32_t>(), .items = reader.vector<std::uint32_t>()};
  const bool is_sound = lists.starts.size() == count + 1 && std::ranges::is_sorted(lists.starts) &&
                        lists.starts.back() == lists.items.size() &&
                        std::ranges::all_of(lists.items, [&](auto item) { return item < limit; });
  if (!is_sound) throw Error("the sample of phrases is malformed");
  return lists;
}

}  // namespace

bool PhraseSample::has_room(std::uint64_t key, std::size_t pieces_before) {
  return pieces_before < (key < kKeysOfLargeSample ? kMostPieces : kUsualPieces);
}

std::string PhraseSample::to_bytes() const {
  std::string bytes;
  append_strings(bytes, words);
  append_strings(bytes, spellings);
  append_vector(bytes, documents);
  for (const Lists* lists : {&words_of_phrases, &words_of_passages, &phrases_of_passages}) {
    append_vector(bytes, lists->starts);
    append_vector(bytes, lists->items);
  }
  return bytes;
}

PhraseSample PhraseSample::from_bytes(std::string_view bytes) {
  ByteReader reader(bytes);
  PhraseSample sample;
  sample.words = read_strings(reader);
  sample.spellings = read_strings(reader);
  sample.documents = reader.vector<std::uint32_t>();
  const std::size_t phrases = sample.spellings.size();
  sample.words_of_phrases = read_lists(reader, phrases, sample.words.size());
  sample.words_of_passages = read_lists(reader, sample.documents.size(), sample.words.size());
  sample.phrases_of_passages = read_lists(reader, sample.documents.size(), phrases);
  return sample;
}

}  // namespace killick
