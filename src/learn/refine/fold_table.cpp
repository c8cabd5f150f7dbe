#include "learn/refine/fold_table.h"

#include <algorithm>
#include <utility>

#include "kernels/dense.h"
#include "kernels/dispatch.h"

namespace killick {
namespace {

// A packed slot has room for this many counts, and so many more for each token. Whole rows give no
// better perplexity or coherence.
constexpr double kLeastRoom = 16;
constexpr double kRoomPerToken = 8;

// However large the corpus, the slots are on average no longer than this, or than this share of a
// row. Even then most words are rare, and have no use for more.
constexpr std::size_t kLongestMeanSlot = 256;
constexpr std::size_t kRowsInMeanSlot = 4;

std::size_t slot_size(float tokens, double room_per_token, std::size_t stride) {
  if (tokens == 0) return 0;
  if (stride <= kernels::kMostUnpackedColumns) return stride;
  const double room = std::min(kLeastRoom + (room_per_token * tokens), static_cast<double>(stride));
  const std::size_t marks_and_floor = (stride / 32) + 2;
  const std::size_t packed =
      Matrix::padded(static_cast<std::size_t>(room) + kernels::kWidestVector + marks_and_floor);
  // Packing takes time, which a small saving does not repay.
  return 2 * packed <= stride ? packed : stride;
}

}  // namespace

std::size_t FoldTable::most_bytes_per_word(std::size_t topics) {
  const std::size_t stride = Matrix::padded(topics);
  return sizeof(float) * std::min(stride, std::max(kLongestMeanSlot, stride / kRowsInMeanSlot));
}

FoldTable FoldTable::uncounted(std::vector<float> tokens, std::size_t topics) {
  FoldTable table;
  table.topics_ = topics;
  table.starts_.resize(tokens.size() + 1);
  table.tokens_ = std::move(tokens);
  return table;
}

FoldTable::FoldTable(std::vector<float> tokens, std::size_t topics)
    : FoldTable(uncounted(std::move(tokens), topics)) {
  constexpr double kTightening = 0.8;
  const std::size_t stride = Matrix::padded(topics);
  const std::size_t most = words() * most_bytes_per_word(topics) / sizeof(float);
  double room_per_token = kRoomPerToken;
  do {
    for (std::size_t w = 0; w < words(); ++w) {
      starts_[w + 1] =
          starts_[w] + static_cast<std::uint32_t>(slot_size(tokens_[w], room_per_token, stride));
    }
    room_per_token *= kTightening;
  } while (starts_.back() > most);
  slots_ = Matrix(1, starts_.back());
}

kernels::FoldRows FoldTable::rows(std::size_t begin, std::size_t end) const {
  return {.words = end - begin,
          .columns = topics_,
          .stride = Matrix::padded(topics_),
          .tokens = tokens_.data() + begin,
          .starts = starts_.data() + begin,
          .values = slots_.data()};
}

// NOLINTNEXTLINE(readability-make-member-function-const): the kernel writes to the slots.
std::vector<double> FoldTable::assign(const Matrix& rows, const std::vector<float>& scales,
                                      Workers& workers) {
  constexpr std::size_t kGrain = 512;
  Matrix sums((words() + kGrain - 1) / kGrain, topics_);
  workers.for_ranges(words(), kGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    kernels::active().store_fold(this->rows(begin, end), rows.data(begin), &scales[begin],
                                 sums.data(begin / kGrain));
  });
  return column_sums(sums);
}

void FoldTable::add_to(Matrix& sums, std::size_t begin, std::size_t end) const {
  kernels::active().add_fold(rows(begin, end), sums.data(begin));
}

Matrix FoldTable::unpacked() const {
  Matrix counts(words(), topics_);
  add_to(counts, 0, words());
  return counts;
}

}  // namespace killick
