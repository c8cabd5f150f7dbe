#include "learn/spectral/eigensolver.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "kernels/dense.h"

namespace killick {
namespace {

constexpr std::size_t kGrain = 2048;

class BlockLanczos {
 public:
  BlockLanczos(const SymmetricOperator& apply, std::size_t dimension, std::size_t capacity,
               std::size_t block, Workers& workers)
      : apply_(apply),
        workers_(workers),
        dimension_(dimension),
        block_(block),
        // Extra coordinates, on which M is zero, keep a small space from running out of directions.
        basis_(std::max(dimension, capacity + (2 * block_)), capacity),
        next_(basis_.rows(), block_),
        last_(basis_.rows(), block_),
        projected_(capacity, capacity) {
    for (std::size_t j = 0; j < block_; ++j) randomise_column(j);
    orthonormalise_next(0);
  }

  void fill_basis() {
    while (size_ < basis_.columns()) extend();
  }

  [[nodiscard]] SymmetricEigen<float> ritz_pairs() const {
    return symmetric_eigen(projected_, workers_);
  }

  [[nodiscard]] double residual(const SymmetricEigen<float>& ritz, std::size_t pair) const {
    double squares = 0;
    for (std::size_t i = 0; i < block_; ++i) {
      double sum = 0;
      for (std::size_t j = 0; j < block_; ++j) {
        sum += coupling_(i, j) * ritz.vectors(size_ - block_ + j, pair);
      }
      squares += sum * sum;
    }
    return std::sqrt(squares);
  }

  void restart(const SymmetricEigen<float>& ritz, std::size_t kept) {
    multiply_in_place(basis_, corner(ritz.vectors, size_, kept), workers_);
    projected_ = Matrix(size_, size_);
    for (std::size_t j = 0; j < kept; ++j) projected_(j, j) = ritz.values[j];
    size_ = kept;
    coupled_from_ = 0;
  }

  Matrix ritz_vectors(const SymmetricEigen<float>& ritz, std::size_t count) {
    auto basis = view(basis_);
    basis.rows = dimension_;
    return product(basis, corner(ritz.vectors, size_, count), workers_);
  }

 private:
  void randomise_column(std::size_t column) {
    const double scale = std::sqrt(12.0 / static_cast<double>(next_.rows()));
    for (std::size_t i = 0; i < next_.rows(); ++i) {
      next_(i, column) = static_cast<float>((random_.uniform() - 0.5) * scale);
    }
  }

  void extend() {
    std::swap(next_, last_);
    workers_.for_ranges(basis_.rows(), kGrain,
                        [&](std::size_t begin, std::size_t end, std::size_t) {
                          for (std::size_t i = begin; i < end; ++i) {
                            std::copy_n(last_.data(i), block_, basis_.data(i) + size_);
                          }
                        });
    size_ += block_;
    apply_(last_, next_);
    std::fill(next_.data(dimension_), next_.data(next_.rows()), 0.0F);
    orthonormalise_next(coupled_from_);
    coupled_from_ = size_ - block_;
  }

  // The first round removes the large components, which lie along the recent blocks. Later rounds
  // remove what rounding left along the whole basis; one is enough unless the block lost rank.
  void orthonormalise_next(std::size_t first_column) {
    constexpr int kMostRounds = 8;
    constexpr double kFullRank = 0.5;  // A least singular value above this lost no precision.
    coupling_ = Table<double>(block_, block_);
    for (std::size_t j = 0; j < block_; ++j) coupling_(j, j) = 1;
    for (int round = 0; round < kMostRounds; ++round) {
      if (size_ > 0) project_out(round == 0 ? first_column : 0);
      const double least_singular_value = normalise_next();
      if (round > 0 && least_singular_value > kFullRank) break;
    }
  }

  void project_out(std::size_t first_column) {
    const auto columns = view(basis_, first_column, size_);
    const Table<double> overlap = inner_products(columns, view(next_), workers_);
    add_product(columns, overlap.cast<float>(), -1, next_, workers_);
    const Table<double> entries = product(view(overlap), coupling_, workers_);
    for (std::size_t i = 0; i < entries.rows(); ++i) {
      for (std::size_t j = 0; j < block_; ++j) {
        projected_(first_column + i, size_ - block_ + j) += static_cast<float>(entries(i, j));
      }
    }
  }

  // Returns the block's least singular value before the change.
  double normalise_next() {
    constexpr double kVanished = 1e-7;
    constexpr double kGramPrecision = 1e-3;
    const auto gram = symmetric_eigen(inner_products(view(next_), view(next_), workers_), workers_);
    const auto singular = [&](std::size_t j) { return std::sqrt(std::max(gram.values[j], 0.0)); };
    const double least_divisor = std::max(kVanished, kGramPrecision * singular(0));
    Matrix whitening(block_, block_);
    Table<double> undo(block_, block_);
    for (std::size_t j = 0; j < block_; ++j) {
      const double divisor = std::max(singular(j), least_divisor);
      for (std::size_t i = 0; i < block_; ++i) {
        whitening(i, j) = static_cast<float>(gram.vectors(i, j) / divisor);
        undo(j, i) = gram.vectors(i, j) * divisor;
      }
    }
    multiply_in_place(next_, whitening, workers_);
    coupling_ = product(view(undo), coupling_, workers_);
    // The basis spans an invariant subspace in these directions, so the search goes on elsewhere.
    for (std::size_t j = 0; j < block_; ++j) {
      if (singular(j) >= kVanished || column_norm(j) * least_divisor >= kVanished) continue;
      randomise_column(j);
      std::ranges::fill(coupling_.row(j), 0.0);
    }
    return singular(block_ - 1);
  }

  [[nodiscard]] double column_norm(std::size_t column) const {
    double squares = 0;
    for (std::size_t i = 0; i < next_.rows(); ++i) squares += next_(i, column) * next_(i, column);
    return std::sqrt(squares);
  }

  const SymmetricOperator& apply_;
  Workers& workers_;
  std::size_t dimension_;
  std::size_t block_;
  Matrix basis_;            // B
  Matrix next_;             // W
  Matrix last_;             // B E
  Matrix projected_;        // H, upper triangle
  Table<double> coupling_;  // R
  std::size_t size_ = 0;
  std::size_t coupled_from_ = 0;
  Random random_{0};
};

}  // namespace

Eigenpairs largest_eigenpairs(const SymmetricOperator& apply, std::size_t dimension,
                              std::size_t count, const EigenOptions& options, Workers& workers) {
  const std::size_t block = options.width * Matrix::kRowAlignment;
  const auto whole_blocks = [&](std::size_t size) { return (size + block - 1) / block * block; };
  // A restart keeps a few pairs more than are wanted, which lets the last wanted ones settle. The
  // room to grow between restarts is what memory_demand allows for.
  const std::size_t kept = whole_blocks(count + 8 + (count / 8));
  const std::size_t capacity = kept + whole_blocks(std::max(3 * count / 2, 5 * block));
  BlockLanczos lanczos(apply, dimension, capacity, block, workers);
  for (std::size_t restarts = 0;; ++restarts) {
    lanczos.fill_basis();
    const auto ritz = lanczos.ritz_pairs();
    const double allowed =
        std::max(options.tolerance * ritz.values[count], Eigenpairs::kLeastNoise);
    std::size_t settled = 0;
    for (std::size_t pair = 0; pair < count; ++pair) {
      if (lanczos.residual(ritz, pair) <= allowed) ++settled;
    }
    if (settled == count || restarts == options.max_restarts) {
      return {.values = {ritz.values.begin(), ritz.values.begin() + static_cast<long>(count)},
              .vectors = lanczos.ritz_vectors(ritz, count),
              .next_value = ritz.values[count],
              .converged = settled == count};
    }
    lanczos.restart(ritz, kept);
  }
}

}  // namespace killick
