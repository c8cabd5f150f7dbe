#include "passes/slices.h"

#include <cstring>

#include "base/bytes.h"
#include "killick/error.h"

namespace killick {
namespace {

// Large enough to be worth a row of a shuffle, and small enough to spread a table over a cluster.
constexpr std::size_t kSliceBytes = std::size_t{1} << 20U;

template <class Sum>
std::string add_sums(std::string_view first, std::string_view second) {
  std::string total(first);
  for (std::size_t at = sizeof(SliceKind); at + sizeof(Sum) <= total.size(); at += sizeof(Sum)) {
    Sum sum = 0;
    Sum term = 0;
    std::memcpy(&sum, &total[at], sizeof sum);
    std::memcpy(&term, &second[at], sizeof term);
    sum += term;
    std::memcpy(&total[at], &sum, sizeof sum);
  }
  return total;
}

}  // namespace

void append_slices(SliceKind kind, std::string_view sums, Slices& slices) {
  for (std::size_t at = 0; at < sums.size(); at += kSliceBytes) {
    std::string& slice = slices.emplace_back();
    append_value(slice, kind);
    slice += sums.substr(at, kSliceBytes);
  }
}

std::string histogram_slice(const Histogram& histogram) {
  std::string slice;
  append_value(slice, SliceKind::kHistogram);
  for (const auto& [key, count] : histogram) {
    append_value(slice, key);
    append_value(slice, count);
  }
  return slice;
}

void add_pairs(std::string_view bytes, Histogram& histogram) {
  ByteReader reader(bytes);
  while (!reader.rest().empty()) {
    const auto key = reader.value<std::uint64_t>();
    histogram[key] += reader.value<std::uint64_t>();
  }
}

std::string join(const Slices& slices) {
  std::size_t size = 0;
  for (const std::string& slice : slices) size += slice.size();
  std::string numbers;
  numbers.reserve(size);
  for (const std::string& slice : slices) {
    ByteReader reader(slice);
    reader.value<SliceKind>();
    numbers += reader.rest();
  }
  return numbers;
}

std::string add_slices(std::string_view first, std::string_view second) {
  ByteReader one(first);
  ByteReader other(second);
  const auto kind = one.value<SliceKind>();
  const bool same_kind = kind == other.value<SliceKind>();
  if (same_kind && kind == SliceKind::kHistogram) {
    Histogram total;
    add_pairs(one.rest(), total);
    add_pairs(other.rest(), total);
    return histogram_slice(total);
  }
  if (!same_kind || first.size() != second.size()) {
    throw Error("only slices from the same position and the same step can be added");
  }
  if (kind == SliceKind::kSums32) return add_sums<std::uint32_t>(first, second);
  return add_sums<std::uint64_t>(first, second);
}

}  // namespace killick
