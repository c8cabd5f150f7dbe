#include "killick/landmarks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/bytes.h"
#include "killick/error.h"

namespace killick {
namespace {

template <class Values>
bool are_finite(const Values& values) {
  return std::ranges::all_of(values, [](float x) { return std::isfinite(x); });
}

template <class AnyLandmarks>
auto tables_of(AnyLandmarks& all) {
  return std::array{&all.axes, &all.word_meanings, &all.word_topics, &all.points,
                    &all.descriptions};
}

template <class AnyLandmarks>
auto vectors_of(AnyLandmarks& all) {
  return std::array{&all.mean, &all.usual_topics, &all.least_cosines, &all.sure_cosines};
}

template <class AnyLandmarks>
auto numbers_of(AnyLandmarks& all) {
  return std::tie(all.weight_of_meanings, all.weight_of_topics, all.sets, all.nearest, all.tokens,
                  all.description_tokens, all.usual_agreement, all.low_closeness,
                  all.least_closeness);
}

}  // namespace

void Landmarks::check() const {
  const std::size_t themes = descriptions.columns();
  const bool has_shape =
      axes.rows() == mean.size() && axes.columns() > 0 &&
      word_meanings.columns() == axes.columns() && word_topics.columns() == usual_topics.size() &&
      points.rows() == axes.columns() + usual_topics.size() && sets > 0 &&
      points.columns() % sets == 0 && nearest > 0 && nearest <= points.columns() / sets &&
      (themes == 0 || descriptions.rows() == mean.size()) && least_cosines.size() == themes &&
      sure_cosines.size() == themes;
  const auto is_finite = [](const Matrix* table) {
    return are_finite(std::span(table->data(), table->data(table->rows())));
  };
  if (!has_shape || tokens <= 0 || weight_of_topics < 0 || !are_finite(mean) ||
      !are_finite(usual_topics) || !std::ranges::all_of(tables_of(*this), is_finite)) {
    throw Error("the landmarks are malformed");
  }
}

std::string Landmarks::to_bytes() const {
  std::string bytes;
  for (const Matrix* table : tables_of(*this)) {
    append_value(bytes, std::array{table->rows(), table->columns()});
    append_rows(bytes, *table);
  }
  for (const auto* values : vectors_of(*this)) append_vector(bytes, *values);
  std::apply([&](auto... number) { (append_value(bytes, number), ...); }, numbers_of(*this));
  return bytes + encoder;
}

Landmarks Landmarks::from_bytes(std::string_view bytes) {
  ByteReader reader(bytes);
  Landmarks landmarks;
  for (Matrix* table : tables_of(landmarks)) {
    const auto [rows, columns] = reader.value<std::array<std::size_t, 2>>();
    *table = reader.table<float>(rows, columns);
  }
  for (auto* values : vectors_of(landmarks)) *values = reader.vector<float>();
  std::apply([&]<class... T>(T&... number) { ((number = reader.value<T>()), ...); },
             numbers_of(landmarks));
  landmarks.encoder = reader.rest();
  landmarks.check();
  return landmarks;
}

}  // namespace killick
