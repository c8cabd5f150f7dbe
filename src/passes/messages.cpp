#include "passes/messages.h"

#include <algorithm>
#include <functional>

#include "base/bytes.h"
#include "killick/error.h"

namespace killick {
namespace {

enum class Kind : std::uint8_t { kTotals, kCooccurrence, kExpectation, kCompletion };

std::string heading(Kind kind, FoldSet folds) {
  std::string bytes;
  append_value(bytes, kind);
  append_value(bytes, folds);
  return bytes;
}

void append_matrix(std::string& bytes, const Matrix& matrix) {
  append_value<std::uint64_t>(bytes, matrix.rows());
  append_value<std::uint64_t>(bytes, matrix.columns());
  append_rows(bytes, matrix);
}

Matrix read_matrix(ByteReader& reader) {
  const auto rows = reader.value<std::uint64_t>();
  const auto columns = reader.value<std::uint64_t>();
  return reader.table<float>(rows, columns);
}

std::span<FixedSum> one(FixedSum& sum) { return {&sum, 1}; }

}  // namespace

std::string serialise(const TotalsRequest& request) {
  return heading(Kind::kTotals, request.folds);
}

std::string serialise(const CooccurrenceRequest& request) {
  std::string bytes = heading(Kind::kCooccurrence, request.folds);
  append_matrix(bytes, request.vectors);
  append_vector(bytes, request.units);
  return bytes;
}

std::string serialise(const ExpectationRequest& request) {
  std::string bytes = heading(Kind::kExpectation, request.folds);
  append_matrix(bytes, request.topics);
  append_vector(bytes, request.prior);
  append_vector(bytes, request.units);
  return bytes;
}

std::string serialise(const CompletionRequest& request) {
  std::string bytes = heading(Kind::kCompletion, request.folds);
  append_matrix(bytes, request.topics);
  append_vector(bytes, request.prior);
  return bytes;
}

AnyRequest parse_request(std::string_view bytes) {
  ByteReader reader(bytes);
  const auto kind = reader.value<Kind>();
  const auto folds = reader.value<FoldSet>();
  switch (kind) {
    case Kind::kTotals:
      return TotalsRequest{.folds = folds};
    case Kind::kCooccurrence:
      return CooccurrenceRequest{
          .folds = folds, .vectors = read_matrix(reader), .units = reader.vector<float>()};
    case Kind::kExpectation:
      return ExpectationRequest{.folds = folds,
                                .topics = read_matrix(reader),
                                .prior = reader.vector<float>(),
                                .units = reader.vector<float>()};
    case Kind::kCompletion:
      return CompletionRequest{
          .folds = folds, .topics = read_matrix(reader), .prior = reader.vector<float>()};
  }
  throw Error("these bytes are not the request for a pass");
}

void ResultParts::add_sums(const ResultParts& other) const {
  for (std::size_t part = 0; part < sums.size(); ++part) {
    for (std::size_t i = 0; i < sums[part].size(); ++i) {
      sums[part][i].steps += other.sums[part][i].steps;
    }
  }
}

void ResultParts::add(const ResultParts& other) const {
  add_sums(other);
  if (by_word == nullptr) return;
  std::transform(by_word->data(), by_word->data(by_word->rows()), other.by_word->data(),
                 by_word->data(), std::plus{});
}

ResultParts parts_of(TotalsResult& result) {
  ResultParts parts;
  for (TotalsResult::Fold& fold : result.folds) {
    parts.sums.insert(parts.sums.end(),
                      {one(fold.documents), one(fold.fractional_counts), fold.tokens,
                       fold.self_pairs, fold.repeats, fold.document_frequencies});
  }
  return parts;
}

ResultParts parts_of(CooccurrenceResult& result) {
  return {.sums = {}, .by_word = &result.product};
}

ResultParts parts_of(ExpectationResult& result) {
  return {.sums = {result.topic_tokens, result.tables, one(result.exposure)},
          .by_word = &result.counts};
}

ResultParts parts_of(CompletionResult& result) {
  return {.sums = {one(result.log_likelihood), one(result.hidden_tokens)}, .by_word = nullptr};
}

}  // namespace killick
