#pragma once

#include <cstddef>
#include <span>
#include <variant>

namespace killick {

/// A caller's documents × dimensions array, which is not copied and must outlive this. Only the
/// direction of a row counts, and a row of zeros means that its document has no embedding.
class Embeddings {
 public:
  static constexpr std::size_t kMaxDimensions = 16'384;

  /// The rows follow each other with no gaps. Throws Error for too few or too many dimensions.
  Embeddings(std::variant<const float*, const double*> values, std::size_t rows,
             std::size_t dimensions);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }

  /// Writes the row at unit length, and returns whether it is other than zero. Throws Error if an
  /// entry is not finite.
  [[nodiscard]] bool read(std::size_t row, std::span<float> direction) const;

  /// Throws Error unless there is one row for each of so many documents.
  void check_rows(std::size_t documents) const;

 private:
  std::variant<const float*, const double*> values_;
  std::size_t rows_;
  std::size_t dimensions_;
};

}  // namespace killick
