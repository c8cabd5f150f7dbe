#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace killick {

namespace detail {

/// The memory is zero. A large block takes its pages as they are first used, on any thread.
void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

template <class T>
struct AlignedAllocator {
  using value_type = T;
  AlignedAllocator() = default;
  template <class Other>
  explicit AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept {
    free_aligned(memory, count * sizeof(T));
  }
  // A vector may therefore not shrink and then grow again.
  static void construct(T* /*already_zero*/) {}
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace detail

/// A dense row-major array. Each row starts on a cache line and is padded with zeros to a multiple
/// of kRowAlignment entries, so that vector loops need no remainder case.
template <class T>
class Table {
 public:
  static constexpr std::size_t kRowAlignment = 16;

  static constexpr std::size_t padded(std::size_t columns) {
    return (columns + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  }

  Table() = default;
  Table(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * padded(columns)) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t stride() const { return padded(columns_); }

  [[nodiscard]] T* data(std::size_t row = 0) { return values_.data() + (row * stride()); }
  [[nodiscard]] const T* data(std::size_t row = 0) const {
    return values_.data() + (row * stride());
  }
  [[nodiscard]] std::span<T> row(std::size_t row) { return {data(row), columns_}; }
  [[nodiscard]] std::span<const T> row(std::size_t row) const { return {data(row), columns_}; }
  T& operator()(std::size_t row, std::size_t column) { return data(row)[column]; }
  const T& operator()(std::size_t row, std::size_t column) const { return data(row)[column]; }

  /// Gives the table this shape. Its entries are zero if the shape changed, and kept otherwise.
  void reshape(std::size_t rows, std::size_t columns) {
    if (rows == rows_ && columns == columns_) return;
    *this = Table();  // The old and the new never take memory together.
    *this = Table(rows, columns);
  }

  template <class Other>
  [[nodiscard]] Table<Other> cast() const {
    Table<Other> result(rows_, columns_);
    std::ranges::transform(values_, result.data(), [](T x) { return static_cast<Other>(x); });
    return result;
  }

  [[nodiscard]] Table transposed() const {
    Table result(columns_, rows_);
    for (std::size_t first = 0; first < rows_; first += kRowAlignment) {
      const std::size_t last = std::min(rows_, first + kRowAlignment);
      for (std::size_t j = 0; j < columns_; ++j) {
        for (std::size_t i = first; i < last; ++i) result(j, i) = (*this)(i, j);
      }
    }
    return result;
  }

  bool operator==(const Table&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  detail::AlignedVector<T> values_;
};

using Matrix = Table<float>;

}  // namespace killick
