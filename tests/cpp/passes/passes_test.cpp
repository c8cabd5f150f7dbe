#include "killick/passes.h"

#include "killick/runners.h"
#include "learn/spectral/cooccurrence.h"
#include "passes/messages.h"
#include "support.h"

namespace killick::test {
namespace {

TEST(Passes, ATruncatedMessageIsRefused) {
  ExpectationRequest request;
  request.topics = random_matrix(3, 2, 1);
  const std::string bytes = serialise(request);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(parse_request(bytes.substr(0, size)), Error);
  }
}

TEST(Cooccurrence, EqualsTheMatrixThatItNeverForms) {
  constexpr std::size_t kWords = 30;
  Workers workers(3);
  const Counts all = planted_counts(planted_topics(kWords, 3, 0.1), 300, 9);
  const auto prepared = prepare(all, workers);
  ASSERT_EQ(prepared.columns.size(), kWords);
  Table<double> q(kWords, kWords);
  for (std::size_t d = 0; d < all.documents(); ++d) {
    const auto words = all.words(d);
    const auto counts = all.counts(d);
    for (std::size_t a = 0; a < words.size(); ++a) {
      for (std::size_t b = 0; b < words.size(); ++b) {
        q(words[a], words[b]) += a == b ? 0 : counts[a] * counts[b] / 8;
      }
    }
  }
  const auto runner = make_runner(prepared, workers);
  const FoldTotals totals(*runner);
  EXPECT_DOUBLE_EQ(totals.all().all_tokens(), 300 * 9);
  Matrix identity(kWords, kWords);
  for (std::size_t w = 0; w < kWords; ++w) identity(w, w) = 1;
  Matrix m(kWords, kWords);
  Cooccurrence(*runner, kAllFolds, totals.all(), {}, workers)
      .apply(identity, std::vector(kWords, 0.25), m);
  const auto s = word_scaling(totals.all().tokens, {});
  for (std::size_t w = 0; w < kWords; ++w) {
    for (std::size_t v = 0; v < kWords; ++v) {
      EXPECT_NEAR(m(w, v), w == v ? 0.25 : s[w] * q(w, v) * s[v], 1e-6);
    }
  }
}

}  // namespace
}  // namespace killick::test
