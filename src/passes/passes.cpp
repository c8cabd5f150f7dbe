#include "passes/passes.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/bytes.h"
#include "killick/error.h"
#include "passes/word_totals.h"

namespace killick {
namespace {

template <class T>
void write_table(std::string& bytes, const Table<T>& table) {
  append_value<std::uint64_t>(bytes, table.rows());
  append_value<std::uint64_t>(bytes, table.columns());
  append_rows(bytes, table);
}

template <class T>
Table<T> read_table(ByteReader& reader) {
  const auto rows = reader.value<std::uint64_t>();
  return reader.table<T>(rows, reader.value<std::uint64_t>());
}

}  // namespace

PassRequest expectation_request(const std::vector<double>& tokens) {
  PassRequest request;
  request.kind = PassKind::kExpectation;
  for (const double count : tokens) {
    request.units.push_back(static_cast<float>(0x1p30 / std::max(count, 1.0)));
  }
  return request;
}

PassResult result_for(const PassRequest& request, std::size_t words) {
  const std::size_t k = request.state.columns();
  PassResult result;
  if (!request.units.empty()) result.by_word.reshape(words, k);
  const std::array sums{kFolds * FoldTotals::sums_in_a_fold(words), std::size_t{0}, (2 * k) + 1,
                        std::size_t{2}};
  result.sums.resize(sums.at(static_cast<std::size_t>(request.kind)));
  return result;
}

PassResult& PassResult::operator+=(const PassResult& other) {
  if (by_word.rows() == 0) by_word.reshape(other.by_word.rows(), other.by_word.columns());
  if (sums.empty()) sums.resize(other.sums.size());
  if (by_word.rows() != other.by_word.rows() || by_word.columns() != other.by_word.columns() ||
      sums.size() != other.sums.size()) {
    throw Error("the results of one pass differ in shape");
  }
  std::transform(by_word.data(), by_word.data(by_word.rows()), other.by_word.data(), by_word.data(),
                 std::plus{});
  std::ranges::transform(sums, other.sums, sums.begin(), std::plus{});
  return *this;
}

std::string serialise(const PassRequest& request) {
  std::string bytes;
  append_value(bytes, request.kind);
  append_value(bytes, request.folds);
  write_table(bytes, request.state);
  append_vector(bytes, request.units);
  append_vector(bytes, request.prior);
  return bytes;
}

PassRequest parse_request(std::string_view bytes) {
  ByteReader reader(bytes);
  return {.kind = reader.value<PassKind>(),
          .folds = reader.value<FoldSet>(),
          .state = read_table<float>(reader),
          .units = reader.vector<float>(),
          .prior = reader.vector<float>()};
}

}  // namespace killick
