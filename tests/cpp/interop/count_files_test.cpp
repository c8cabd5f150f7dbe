#include <array>

#include "../fuzz/parsers.h"
#include "support.h"

namespace killick::test {
namespace {

TEST(CountReader, ReadsBackAnyMatrixInEachFormat) {
  const Counts counts = planted_counts(planted_topics(30, 3, 0.1), 20, 9);
  const std::string entries = std::to_string(counts.entries()) + "\n";
  std::array<std::string, 3> files{
      "20\n30\n" + entries, "", "%%MatrixMarket matrix coordinate real general\n30 20 " + entries};
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    files[1] += std::to_string(counts.words(d).size());
    for (std::size_t i = 0; i < counts.words(d).size(); ++i) {
      const std::string word = std::to_string(counts.words(d)[i] + 1) + " ";
      const std::string count = std::to_string(counts.counts(d)[i]);
      files[0].append(std::to_string(d + 1)).append(" ").append(word).append(count).append("\n");
      files[1].append(" ").append(std::to_string(counts.words(d)[i])).append(":").append(count);
      files[2].append(word).append(std::to_string(d + 1)).append("\t").append(count).append("\r\n");
    }
    files[1] += '\n';
  }
  for (std::size_t format = 0; format < files.size(); ++format) {
    CountReader reader({.format = static_cast<CountFormat>(format), .words = 30});
    for (const char& byte : files[format]) reader.feed({&byte, 1});
    const StoredCounts stored = reader.finish().counts;
    EXPECT_EQ(stored.read(0, stored.blocks()), counts) << format;
  }
}

TEST(Parsers, AcceptOrRefuseAnyDamageHoweverItIsCut) {
  const std::array<std::string, 5> files{
      "3\n4\n3\n1 1 2\n3 2 1.5\n1 4 1\n", "2 0:1 3:2e0\n0\n1 2:7\n",
      "%%MatrixMarket matrix coordinate real general\n%\n4 3 2\n1 1 2\n4 3 1\n",
      "#doc\n#alpha : 1 2\n#beta : 0.1\n0 a b 0 0 x 0\n0 NA 1 5 y 1\n",
      "%%MatrixMarket matrix array real symmetric\n%\n3 3\n10.5\n0.000\n200\n300\n0.0\n400\n"};
  // The format, and in the higher bits a vocabulary of four words.
  const std::array<unsigned, 5> kinds{16, 17, 18, 19, 18};
  const std::string_view likely = "0123456789 \n\r:.-e%#\xff";
  Random random(1);
  for (std::size_t i = 0; i < files.size(); ++i) {
    ASSERT_TRUE(check_parser(kinds.at(i), files.at(i)));
    int accepted = 0;
    for (int trial = 0; trial < 500; ++trial) {
      std::string bytes = files.at(i);
      bytes.replace(random.bits() % bytes.size(), random.bits() % 3, random.bits() % 4,
                    likely[random.bits() % likely.size()]);
      accepted += check_parser(kinds.at(i), bytes) ? 1 : 0;
    }
    EXPECT_GT(accepted, 25);
    EXPECT_LT(accepted, 475);
  }
}

}  // namespace
}  // namespace killick::test
