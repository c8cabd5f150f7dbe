// Numbers to and from little-endian bytes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/error.h"
#include "killick/table.h"

namespace killick {

static_assert(std::endian::native == std::endian::little, "big-endian machines are not supported");

template <class T>
void append_values(std::string& bytes, std::span<const T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

template <class T>
void append_value(std::string& bytes, T value) {
  append_values(bytes, std::span<const T>(&value, 1));
}

/// With its size in front.
template <class T>
void append_vector(std::string& bytes, const std::vector<T>& values) {
  append_value<std::uint64_t>(bytes, values.size());
  append_values(bytes, std::span(values));
}

template <class T>
void append_rows(std::string& bytes, const Table<T>& table) {
  for (std::size_t i = 0; i < table.rows(); ++i) append_values(bytes, table.row(i));
}

/// Throws Error, before allocating anything, when asked for more than the bytes hold.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count, std::size_t size = 1) {
    if (count > rest_.size() / size) throw Error("the data end too early");
    const auto taken = rest_.substr(0, count * size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class T>
  T value() {
    T result{};
    const auto bytes = take(sizeof(T));
    std::memcpy(&result, bytes.data(), bytes.size());
    return result;
  }

  /// What append_vector wrote.
  template <class T>
  std::vector<T> vector() {
    return values<T>(value<std::uint64_t>());
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

  template <class T>
  std::vector<T> values(std::size_t count) {
    const auto bytes = take(count, sizeof(T));
    std::vector<T> result(count);
    if (count > 0) std::memcpy(result.data(), bytes.data(), bytes.size());
    return result;
  }

  template <class T>
  Table<T> table(std::size_t rows, std::size_t columns) {
    if (rows == 0 || columns == 0) return {};
    const std::size_t row_bytes = ByteReader(rest_).take(columns, sizeof(T)).size();
    const auto bytes = take(rows, row_bytes);
    Table<T> result(rows, columns);
    for (std::size_t i = 0; i < rows; ++i) {
      std::memcpy(result.data(i), bytes.data() + (i * row_bytes), row_bytes);
    }
    return result;
  }

 private:
  std::string_view rest_;
};

}  // namespace killick
