#include "killick/near_copies.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "base/random.h"
#include "corpus/near_copy_search.h"

namespace killick {
namespace {

// 300 forms of 40 words, each in five letters that have four more words of their own.
Counts letters() {
  constexpr std::size_t kWords = 5000;
  Counts counts(kWords);
  Random own(0);
  for (std::size_t letter = 0; letter < 1500; ++letter) {
    Random form(1 + (letter % 300));
    std::vector<std::uint32_t> words(44);
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = (i < 40 ? form : own).bits() % kWords;
    counts.add_document(words, std::vector<float>(words.size(), 1));
  }
  return counts;
}

TEST(NearCopies, OneLetterOfEachFormStaysWhateverTheMemory) {
  const Counts counts = letters();
  Workers one(1);
  Workers three(3);
  const auto left_out = find_near_copies(counts, {}, one);
  std::vector<std::size_t> staying(300);
  for (std::size_t row = 0; row < counts.documents(); ++row) {
    if (!std::ranges::binary_search(left_out, counts.fingerprint(row))) ++staying[row % 300];
  }
  EXPECT_EQ(std::ranges::count(staying, 0), 0);
  EXPECT_GE(std::ranges::count(staying, 1), 297);
  EXPECT_EQ(find_near_copies(counts, {.memory = 1}, three), left_out);
}

}  // namespace
}  // namespace killick
